package dev.tenon.catalog;

import dev.tenon.common.Settings;
import dev.tenon.expression.Call;
import dev.tenon.expression.Casts;
import dev.tenon.expression.Column;
import dev.tenon.expression.Evaluator;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.fs.Directories;
import dev.tenon.fs.FileSystems;
import dev.tenon.storage.table.Partitions;
import dev.tenon.storage.table.Table;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Field;
import dev.tenon.vector.Type;
import dev.tenon.vector.Values;
import dev.tenon.vector.Vector;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Hive's names for partitions, such as {@code day=2026-01-31/hour=7}. There may be very many, so they are read a column at a time. */
public final class PartitionNames {
    private PartitionNames() {}

    public static String of(Table table, List<Literal> values) {
        return String.join("/", Partitions.folders(table.partitionColumns(), values));
    }

    /** Where a new partition lies unless something else is said. */
    public static String usualFolder(String qualifiedLocation, String name) {
        return name.isEmpty()
                ? qualifiedLocation
                : Directories.below(FileSystems.path(qualifiedLocation), "/" + name)
                        .toString();
    }

    /** Its values as they are spelt, without escapes. */
    public static List<String> texts(String name) {
        List<String> texts = new ArrayList<>();
        for (int start = 0, end; start < name.length(); start = end + 1) {
            int slash = name.indexOf('/', start);
            end = slash < 0 ? name.length() : slash;
            texts.add(Partitions.unescape(name.substring(Math.min(end, name.indexOf('=', start) + 1), end)));
        }
        return texts;
    }

    /** As in Hive, a text that is not of its column's type is NULL. */
    public static List<List<Literal>> values(Table table, List<String> names) {
        List<Field> columns = table.partitionColumns();
        List<List<Literal>> values = new ArrayList<>();
        inBatches(columns, names, (batch, first) -> {
            for (int row = 0; row < batch.size(); row++) {
                Literal[] literals = new Literal[columns.size()];
                for (int column = 0; column < literals.length; column++) {
                    Type type = columns.get(column).type();
                    literals[column] = new Literal(type, Values.get(type, batch.column(column), row));
                }
                values.add(List.of(literals));
            }
        });
        return values;
    }

    /** Those whose rows may meet a filter over {@link Table#filterColumn}s. */
    public static List<String> matching(Table table, List<String> names, Expression filter) {
        List<Column> columns = IntStream.range(
                        table.columns().size(), table.allColumns().size())
                .mapToObj(table::filterColumn)
                .toList();
        Expression implied = Expressions.impliedFor(filter, Set.copyOf(columns));
        int needed = Expressions.columns(implied).stream()
                        .mapToInt(columns::indexOf)
                        .max()
                        .orElse(-1)
                + 1;
        // Neighbours mostly begin alike, as the hours of one day do, and then one answer serves for all.
        List<String> beginnings = new ArrayList<>();
        int[] starts = new int[names.size() + 1];
        String previous = null;
        for (int index = 0; index < names.size(); index++) {
            String beginning = beginning(names.get(index), needed);
            if (!beginning.equals(previous)) {
                starts[beginnings.size()] = index;
                beginnings.add(beginning);
            }
            previous = beginning;
        }
        starts[beginnings.size()] = names.size();
        Evaluator condition = Evaluator.compile(implied, columns.subList(0, needed));
        List<String> matching = new ArrayList<>();
        inBatches(
                table.partitionColumns().subList(0, needed),
                beginnings,
                (batch, first) -> IntStream.of(condition.matching(batch))
                        .forEach(row -> matching.addAll(names.subList(starts[first + row], starts[first + row + 1]))));
        return matching;
    }

    private static String beginning(String name, int columns) {
        int end = 0;
        for (int column = 0; column < columns && end >= 0; column++) {
            end = name.indexOf('/', end + 1);
        }
        return end < 0 ? name : name.substring(0, end);
    }

    /** By their place among the partition columns, the strings to which a filter holds any of them. Those have only one spelling. */
    public static Map<Integer, String> fixedTexts(Table table, Expression filter) {
        Map<Integer, String> texts = new HashMap<>();
        for (Expression term : Expressions.conjuncts(filter)) {
            if (term instanceof Call call && call.function().equals(Call.EQUAL)) {
                for (int side = 0; side < 2; side++) {
                    if (call.arguments().get(side) instanceof Column column
                            && column.id() >= table.columns().size()
                            && column.type().equals(Type.STRING)
                            && call.arguments().get(1 - side) instanceof Literal literal
                            && literal.value() instanceof String text) {
                        texts.put(column.id() - table.columns().size(), text);
                    }
                }
            }
        }
        return texts;
    }

    private static void inBatches(List<Field> columns, List<String> names, ObjIntConsumer<Batch> action) {
        int most = Settings.DEFAULTS.getInt(Settings.BATCH_ROWS);
        for (int first = 0; first < names.size(); first += most) {
            List<List<String>> rows = names.subList(first, Math.min(names.size(), first + most)).stream()
                    .map(PartitionNames::texts)
                    .toList();
            List<Vector> vectors = new ArrayList<>();
            for (Field column : columns) {
                List<@Nullable String> texts = new ArrayList<>(rows.size());
                for (List<String> row : rows) {
                    String text = row.get(vectors.size());
                    texts.add(text.isEmpty() || text.equals(column.nullName()) ? null : text);
                }
                vectors.add(Casts.cast(Values.toVector(Type.STRING, texts), Type.STRING, column.type()));
            }
            action.accept(new Batch(rows.size(), vectors), first);
        }
    }
}
