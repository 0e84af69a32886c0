package dev.tenon.session.ddl;

import static java.util.Objects.requireNonNull;

import dev.tenon.catalog.Catalog;
import dev.tenon.catalog.Details;
import dev.tenon.catalog.PartitionList;
import dev.tenon.catalog.PartitionNames;
import dev.tenon.catalog.QualifiedName;
import dev.tenon.catalog.View;
import dev.tenon.common.Settings;
import dev.tenon.sql.bind.Binder;
import dev.tenon.sql.bind.Namespace;
import dev.tenon.sql.syntax.Statement;
import dev.tenon.sql.syntax.TableName;
import dev.tenon.storage.format.FormatNames;
import dev.tenon.storage.format.Formats;
import dev.tenon.storage.table.Table;
import dev.tenon.vector.Field;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** DESCRIBE FORMATTED, with the headings by which scripts find their way in Hive's. */
final class Description {
    private final Namespace namespace;
    private final Settings settings;
    private final TableName name;
    private final List<List<String>> rows = new ArrayList<>();

    Description(Namespace namespace, Settings settings, TableName name) {
        this.namespace = namespace;
        this.settings = settings;
        this.name = name;
    }

    /** A table's own, without its SerDe's. */
    static Map<String, String> parameters(Table table, Details details) {
        Map<String, String> parameters = new TreeMap<>(table.properties());
        parameters.keySet().removeAll(details.serDeProperties());
        parameters.remove(Table.SERDE);
        parameters.putAll(details.bookkeeping());
        return parameters;
    }

    List<List<String>> of(List<Statement.PartitionValue> partition) {
        QualifiedName full = namespace.qualified(name);
        Catalog catalog = namespace.catalogOf(name);
        Optional<View> view = partition.isEmpty() ? catalog.view(full) : Optional.empty();
        if (view.isPresent()) {
            columns(Binder.columnsOf(name, namespace, settings), catalog.details(full));
            heading("Detailed Table Information");
            fact("Database", full.database());
            fact("Table Type", "VIRTUAL_VIEW");
            heading("View Information");
            fact("Expanded Query", view.get().query());
            return rows;
        }
        Table table = namespace.definition(name).under(settings);
        if (partition.isEmpty()) {
            Details details = catalog.details(full);
            overview(table, table.location(), details, "Table");
            fact("Table Type", table.isExternal() ? "EXTERNAL_TABLE" : "MANAGED_TABLE");
            properties("Table Parameters", parameters(table, details));
            storage(table, details);
            return rows;
        }
        PartitionSpecs specs = new PartitionSpecs(name, table, settings);
        specs.values(partition);
        PartitionList list = catalog.partitionList(full, table);
        PartitionList.Listed listed = list.get(specs.existing(list, partition)).get(0);
        Table stored = table.storedAs(listed.partition().storage());
        Details details = list.details(listed.name());
        overview(stored, listed.partition().location(), details, "Partition");
        fact("Partition Value", PartitionNames.texts(listed.name()).toString());
        fact("Table", full.name());
        properties("Partition Parameters", details.bookkeeping());
        storage(stored, details);
        return rows;
    }

    private void overview(Table table, String location, Details details, String kind) {
        columns(table.columns(), details);
        if (!table.partitionColumns().isEmpty()) {
            heading("Partition Information");
            columns(table.partitionColumns(), details);
        }
        heading("Detailed " + kind + " Information");
        fact("Database", namespace.qualified(name).database());
        Stream.of("Owner", "CreateTime")
                .filter(details.facts()::containsKey)
                .forEach(label -> fact(label, requireNonNull(details.facts().get(label))));
        fact("Location", location);
    }

    private void storage(Table table, Details details) {
        heading("Storage Information");
        Map<String, String> classes = details.facts();
        if (!classes.containsKey("InputFormat")) {
            FormatNames names = Formats.named(table.format()).names();
            classes = Map.of(
                    "SerDe Library",
                            table.properties()
                                    .getOrDefault(Table.SERDE, names.serDes().get(0)),
                    "InputFormat", names.inputFormat(),
                    "OutputFormat", Collections.min(names.outputFormats()));
        }
        for (String label : List.of("SerDe Library", "InputFormat", "OutputFormat")) {
            fact(label, classes.getOrDefault(label, "null"));
        }
        Table.Bucketing bucketing =
                Objects.requireNonNullElse(table.bucketing(), new Table.Bucketing(List.of(), List.of(), -1));
        fact("Num Buckets", String.valueOf(bucketing.buckets()));
        fact("Bucket Columns", bucketing.columns().toString());
        fact(
                "Sort Columns",
                bucketing.order().stream()
                        .map(sort -> "Order(col:" + sort.name() + ", order:" + (sort.ascending() ? 1 : 0) + ")")
                        .toList()
                        .toString());
        Map<String, String> ofSerDe = new HashMap<>(table.properties());
        ofSerDe.keySet().retainAll(details.serDeProperties());
        properties("Storage Desc Params", ofSerDe);
    }

    private void columns(List<Field> columns, Details details) {
        rows.add(List.of("# col_name", "data_type", "comment"));
        columns.forEach(column -> rows.add(List.of(
                column.name(), column.type().toString(), details.comments().getOrDefault(column.name(), ""))));
    }

    private void heading(String text) {
        rows.add(List.of("", "", ""));
        rows.add(List.of("# " + text, "", ""));
    }

    private void fact(String label, String value) {
        rows.add(List.of(label + ":", value, ""));
    }

    private void properties(String label, Map<String, String> properties) {
        fact(label, "");
        new TreeMap<>(properties).forEach((key, value) -> rows.add(List.of("", key, value)));
    }
}
