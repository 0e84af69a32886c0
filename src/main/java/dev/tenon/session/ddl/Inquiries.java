package dev.tenon.session.ddl;

import dev.tenon.catalog.Database;
import dev.tenon.catalog.Details;
import dev.tenon.catalog.PartitionNames;
import dev.tenon.common.Settings;
import dev.tenon.sql.bind.Namespace;
import dev.tenon.sql.syntax.Statement;
import dev.tenon.sql.syntax.TableName;
import dev.tenon.storage.table.Table;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Answers SHOW and DESCRIBE from the catalogs, in Hive's columns. */
public record Inquiries(Namespace namespace, Settings settings) {
    public static List<String> columnsOf(Statement.Inquiry statement) {
        if (statement instanceof Statement.DescribeFormatted) {
            return List.of("col_name", "data_type", "comment");
        }
        if (statement instanceof Statement.DescribeDatabase) {
            return List.of("db_name", "comment", "location");
        }
        if (statement instanceof Statement.ShowProperties show) {
            return show.property() == null ? List.of("prpt_name", "prpt_value") : List.of("prpt_value");
        }
        return List.of(
                statement instanceof Statement.ShowDatabases
                        ? "database_name"
                        : statement instanceof Statement.ShowPartitions ? "partition" : "tab_name");
    }

    public List<List<String>> rowsOf(Statement.Inquiry statement) {
        if (statement instanceof Statement.DescribeFormatted describe) {
            return new Description(namespace, settings, describe.name()).of(describe.partition());
        }
        if (statement instanceof Statement.DescribeDatabase describe) {
            Database database = namespace.database(describe.name());
            return List.of(
                    List.of(database.name(), database.comment(), Objects.requireNonNullElse(database.location(), "")));
        }
        if (statement instanceof Statement.ShowProperties show) {
            Details details = detailsOf(show.name());
            Map<String, String> properties = Description.parameters(namespace.definition(show.name()), details);
            return show.property() == null
                    ? properties.entrySet().stream()
                            .map(entry -> List.of(entry.getKey(), entry.getValue()))
                            .toList()
                    : List.of(List.of(properties.getOrDefault(
                            show.property(),
                            "Table " + namespace.qualified(show.name()) + " does not have property: "
                                    + show.property())));
        }
        return names(statement).map(List::of).toList();
    }

    private Details detailsOf(TableName name) {
        namespace.definition(name);
        return namespace.catalogOf(name).details(namespace.qualified(name));
    }

    private Stream<String> names(Statement.Inquiry statement) {
        if (statement instanceof Statement.ShowDatabases show) {
            return namespace.catalogs().main().databaseNames().stream()
                    .filter(like(show.pattern()))
                    .sorted();
        }
        if (statement instanceof Statement.ShowTables show) {
            String database = show.database() == null
                    ? namespace.currentDatabase()
                    : namespace.database(show.database()).name();
            return namespace.list(database, show.onlyViews()).stream().filter(like(show.pattern()));
        }
        Statement.ShowPartitions show = (Statement.ShowPartitions) statement;
        Table table = namespace.table(show.name()).under(settings);
        PartitionSpecs specs = new PartitionSpecs(show.name(), table, settings);
        specs.requirePartitions();
        List<String> all = namespace
                .catalogOf(show.name())
                .partitionList(namespace.qualified(show.name()), table)
                .names();
        return PartitionNames.matching(table, all, specs.filter(show.partition())).stream();
    }

    private static Predicate<String> like(String pattern) {
        return Pattern.compile(Pattern.quote(pattern.toLowerCase(Locale.ROOT))
                        .replaceAll("[*%]+", "\\\\E.*\\\\Q")
                        .replace("_", "\\E.\\Q")
                        .replace("|", "\\E|\\Q"))
                .asMatchPredicate();
    }
}
