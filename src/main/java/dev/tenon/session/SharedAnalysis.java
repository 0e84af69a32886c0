package dev.tenon.session;

import static java.util.Objects.requireNonNull;

import dev.tenon.catalog.Figures;
import dev.tenon.catalog.PartitionNames;
import dev.tenon.catalog.QualifiedName;
import dev.tenon.catalog.View;
import dev.tenon.catalog.Written;
import dev.tenon.common.Settings;
import dev.tenon.expression.Casts;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Literal;
import dev.tenon.plan.logical.Query;
import dev.tenon.session.ddl.PartitionSpecs;
import dev.tenon.session.state.SessionSettings;
import dev.tenon.session.write.TableWrite;
import dev.tenon.sql.bind.Binder;
import dev.tenon.sql.bind.Namespace;
import dev.tenon.sql.parse.Parser;
import dev.tenon.sql.parse.TableText;
import dev.tenon.sql.syntax.Statement;
import dev.tenon.storage.scan.Tables;
import dev.tenon.storage.table.Chunk;
import dev.tenon.storage.table.FileIdentity;
import dev.tenon.storage.table.Table;
import dev.tenon.storage.table.TableFiles;
import dev.tenon.storage.table.Transactions;
import dev.tenon.vector.BatchSource;
import dev.tenon.vector.Field;
import dev.tenon.vector.Type;
import dev.tenon.vector.Values;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** ANALYZE TABLE for a catalog that keeps the statistics, by partition. Other programs rely on those, so they are exact. */
final class SharedAnalysis {
    /** Each distinct count copies the rows once more. */
    private static final int COLUMNS_PER_QUERY = 16;

    private static final int FIGURES_PER_COLUMN = 5;

    private final Statement.Analyze statement;
    private final Namespace namespace;
    private final Tables tables;
    private final TableWrite subject;
    private final Table table;
    private final PartitionSpecs specs;
    private final Map<List<Literal>, Long> rows = new HashMap<>();
    private final Map<List<Literal>, List<Figures.OfColumn>> columns = new HashMap<>();

    SharedAnalysis(Statement.Analyze statement, Namespace namespace, Tables tables, SessionSettings settings) {
        this.statement = statement;
        this.namespace = namespace;
        this.tables = tables;
        subject = TableWrite.of(statement.name(), namespace, settings);
        table = subject.table();
        specs = new PartitionSpecs(statement.name(), table, subject.settings());
    }

    void run(Analysis.Runner runner, Consumer<String> warnings) {
        Transactions.requireNone(table, "ANALYZE TABLE");
        QualifiedName name = namespace.qualified(statement.name());
        Expression filter = specs.filter(statement.partition());
        List<String> names = table.partitionColumns().isEmpty()
                ? List.of("")
                : specs.existing(subject.catalog().partitionList(name, table), statement.partition());
        TableFiles files = tables.list(table, filter, subject.configuration());
        List<Field> wanted = Analysis.positions(statement, table).stream()
                .map(table.columns()::get)
                // Hive's versions keep the figures of timestamps in different ways.
                .filter(column ->
                        statement.forColumns() && (column.type().equals(Type.DATE) || !Casts.isTime(column.type())))
                .toList();
        boolean counts = statement.scan() && (!wanted.isEmpty() || !files.rowsAreExact());
        for (int first = 0; counts && first < Math.max(1, wanted.size()); first += COLUMNS_PER_QUERY) {
            count(wanted.subList(first, Math.min(wanted.size(), first + COLUMNS_PER_QUERY)), runner);
        }
        subject.catalog()
                .locks()
                .exclude(Map.of(name, table.partitionColumns().isEmpty() ? Set.of() : Set.copyOf(names)));
        if (!identities(tables.list(table, filter, subject.configuration())).equals(identities(files))) {
            warnings.accept("The table " + name + " was written while it was analyzed, so no statistics were stored.");
            return;
        }
        Map<List<Literal>, List<Chunk>> chunks =
                files.chunks().stream().collect(Collectors.groupingBy(Chunk::partitionValues));
        List<List<Literal>> values = PartitionNames.values(table, names);
        List<Figures> figures = new ArrayList<>();
        Map<List<Literal>, Long> spellings =
                values.stream().collect(Collectors.groupingBy(partition -> partition, Collectors.counting()));
        for (int index = 0; index < names.size(); index++) {
            List<Literal> partition = values.get(index);
            // The rows of n=1 and n=01 cannot be told apart.
            if (spellings.getOrDefault(partition, 0L) == 1) {
                figures.add(figuresOf(names.get(index), partition, chunks.getOrDefault(partition, List.of()), counts));
            }
        }
        subject.catalog().store(name, figures);
    }

    private static Set<FileIdentity> identities(TableFiles files) {
        return files.chunks().stream()
                .map(chunk -> new FileIdentity(chunk.path(), chunk.fileLength(), chunk.fileModified()))
                .collect(Collectors.toSet());
    }

    /** Tenon skips blank lines of text, which Hive counts. */
    private Figures figuresOf(String name, List<Literal> partition, List<Chunk> chunks, boolean counted) {
        boolean exact = chunks.stream().allMatch(Chunk::rowsAreExact);
        Map<String, Long> lengths =
                chunks.stream().collect(Collectors.toMap(Chunk::path, Chunk::fileLength, (one, same) -> one));
        return new Figures(
                new Written.Part(
                        name,
                        Written.Need.NOTHING,
                        exact
                                ? chunks.stream().mapToLong(Chunk::rows).sum()
                                : counted ? rows.getOrDefault(partition, 0L) : -1,
                        lengths.size(),
                        lengths.values().stream().mapToLong(Long::longValue).sum()),
                exact,
                columns.getOrDefault(partition, List.of()));
    }

    private void count(List<Field> some, Analysis.Runner runner) {
        List<String> keys = table.partitionColumns().stream()
                .map(column -> TableText.quote(column.name()))
                .toList();
        List<String> items = new ArrayList<>(keys);
        items.add("count(*)");
        for (Field column : some) {
            String value = TableText.quote(column.name());
            String measure = column.type().isText()
                    ? "octet_length(" + value + ")"
                    : column.type().equals(Type.BOOLEAN) ? "CAST(" + value + " AS INT)" : value;
            items.addAll(List.of(
                    "count(" + value + ")",
                    "count(DISTINCT " + value + ")",
                    "min(" + measure + ")",
                    "max(" + measure + ")",
                    measure.equals(value) ? "0D" : "nvl(avg(" + measure + "), 0D)"));
        }
        QualifiedName name = namespace.qualified(statement.name());
        String text = "SELECT " + String.join(", ", items) + " FROM " + TableText.quote(name.database()) + "."
                + TableText.quote(name.name()) + " WHERE " + specs.condition(statement.partition())
                + (keys.isEmpty() ? "" : " GROUP BY " + String.join(", ", keys));
        // Strict mode would refuse to read every partition.
        Settings settings =
                subject.settings().with(Settings.MODE.name(), "nonstrict").with(Settings.QUOTED_NAMES.name(), "column");
        Query query = Binder.bind(
                Parser.parse(name, new View(name.database(), List.of(), text)).query(), namespace, settings);
        runner.run(new Request(query, null, settings, subject.configuration()), new Observer() {
            @Override
            public void result(List<Field> fields, BatchSource groups) throws IOException {
                groups.readInto(batch -> IntStream.range(0, batch.size())
                        .forEach(row -> note(
                                some,
                                IntStream.range(0, fields.size())
                                        .mapToObj(index -> new Literal(
                                                fields.get(index).type(),
                                                Values.get(fields.get(index).type(), batch.column(index), row)))
                                        .toList())));
            }
        });
    }

    private void note(List<Field> some, List<Literal> row) {
        int keys = table.partitionColumns().size();
        List<Literal> partition = row.subList(0, keys);
        rows.put(partition, number(row.get(keys)).longValue());
        for (int index = 0; index < some.size(); index++) {
            List<Literal> found = row.subList(keys + 1 + index * FIGURES_PER_COLUMN, row.size());
            columns.computeIfAbsent(partition, unused -> new ArrayList<>())
                    .add(new Figures.OfColumn(
                            some.get(index),
                            number(found.get(0)).longValue(),
                            number(found.get(1)).longValue(),
                            found.get(2).value(),
                            found.get(3).value(),
                            number(found.get(4)).doubleValue()));
        }
    }

    private static Number number(Literal literal) {
        return (Number) requireNonNull(literal.value());
    }
}
