package dev.tenon.storage.format.parquet.write;

import dev.tenon.common.TenonException;
import dev.tenon.storage.format.parquet.file.Levels;
import dev.tenon.storage.format.schema.ColumnMapping;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Field;
import dev.tenon.vector.ListVector;
import dev.tenon.vector.Rows;
import dev.tenon.vector.StructVector;
import dev.tenon.vector.Type;
import dev.tenon.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.ListType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.MapType;
import org.apache.parquet.format.SchemaElement;

/** The schema of a file, and how a table's rows are taken apart into the levels and values of its leaves. */
final class Shredding {
    /** Of the entries that the leaves below a node will get: the row of its vector that each stands for, and its levels so far. */
    private record Cursor(int[] rows, int[] repetitions, int[] definitions) {
        /** For the row of an entry that a NULL or an empty list further up has ended. */
        static final int ENDED = -1;

        /** Goes down into an optional node. */
        Cursor enter(Vector values) {
            int[] present = rows.clone();
            int[] deeper = definitions.clone();
            for (int entry = 0; entry < rows.length; entry++) {
                if (rows[entry] == ENDED || values.isNull(rows[entry])) {
                    present[entry] = ENDED;
                } else {
                    deeper[entry]++;
                }
            }
            return new Cursor(present, repetitions, deeper);
        }

        /** Goes down to the elements of lists, which repeat at some level. */
        Cursor expand(ListVector lists, int level) {
            int total = Math.toIntExact(Arrays.stream(rows)
                    .mapToLong(row -> row == ENDED ? 1 : Math.max(1, lists.length(row)))
                    .sum());
            Cursor inner = new Cursor(new int[total], new int[total], new int[total]);
            int next = 0;
            for (int entry = 0; entry < rows.length; entry++) {
                int length = rows[entry] == ENDED ? 0 : lists.length(rows[entry]);
                for (int index = 0; index < Math.max(1, length); index++, next++) {
                    inner.rows[next] = length == 0 ? ENDED : lists.start(rows[entry]) + index;
                    inner.repetitions[next] = index == 0 ? repetitions[entry] : level;
                    inner.definitions[next] = definitions[entry] + (length == 0 ? 0 : 1);
                }
            }
            return inner;
        }

        int[] liveRows() {
            return Arrays.stream(rows).filter(row -> row != ENDED).toArray();
        }
    }

    private interface Part extends BiConsumer<Vector, Cursor> {}

    private final Spellings spellings;
    private final List<SchemaElement> schema = new ArrayList<>();
    private final List<LeafWriter> leaves = new ArrayList<>();
    private final List<Consumer<Vector>> columns = new ArrayList<>();

    Shredding(List<Field> fields, Spellings spellings) {
        this.spellings = spellings;
        schema.add(new SchemaElement("hive_schema").setNum_children(fields.size()));
        List<String> names = namesOf(fields);
        for (int index = 0; index < fields.size(); index++) {
            Type type = fields.get(index).type();
            Part part = optional(type, List.of(names.get(index)), Levels.ROOT);
            columns.add(
                    type.isNested()
                            ? values -> part.accept(
                                    values,
                                    new Cursor(
                                            Rows.range(0, values.size()),
                                            new int[values.size()],
                                            new int[values.size()]))
                            : leaves.get(leaves.size() - 1)::addColumn);
        }
    }

    List<SchemaElement> schema() {
        return schema;
    }

    List<LeafWriter> leaves() {
        return leaves;
    }

    void add(Batch batch) {
        for (int column = 0; column < columns.size(); column++) {
            columns.get(column).accept(batch.column(column));
        }
    }

    private static List<String> namesOf(List<Field> fields) {
        return ColumnMapping.uniqueNames(fields.stream().map(Field::name).toList());
    }

    private static List<String> below(List<String> path, String name) {
        return Stream.concat(path.stream(), Stream.of(name)).toList();
    }

    private Part optional(Type type, List<String> path, Levels outer) {
        Part value = value(type, path, outer.optional(), FieldRepetitionType.OPTIONAL);
        return (values, cursor) -> value.accept(values, cursor.enter(values));
    }

    private Part value(Type type, List<String> path, Levels levels, FieldRepetitionType repetition) {
        String name = path.get(path.size() - 1);
        if (!type.isNested()) {
            Spellings.Form form = spellings.of(type, name, path.get(0));
            schema.add(form.element().setRepetition_type(repetition));
            LeafWriter leaf = new LeafWriter(path, levels, form);
            leaves.add(leaf);
            return (values, cursor) -> {
                int[] rows = cursor.liveRows();
                leaf.add(cursor.repetitions, cursor.definitions, values.gather(rows, 0, rows.length));
            };
        }
        SchemaElement group =
                new SchemaElement(name).setRepetition_type(repetition).setNum_children(1);
        schema.add(group);
        if (type.kind() == Type.Kind.STRUCT) {
            group.setNum_children(type.children().size());
            List<String> names = namesOf(type.children());
            return members(IntStream.range(0, names.size())
                    .mapToObj(
                            index -> optional(type.children().get(index).type(), below(path, names.get(index)), levels))
                    .toList());
        }
        Levels inner = levels.repeated();
        Part element = type.kind() == Type.Kind.MAP ? entry(group, type, path, inner) : item(group, type, path, inner);
        return (values, cursor) -> {
            ListVector lists = (ListVector) values;
            element.accept(lists.elements(), cursor.expand(lists, inner.repetition()));
        };
    }

    private Part item(SchemaElement group, Type array, List<String> path, Levels inner) {
        group.setConverted_type(ConvertedType.LIST).setLogicalType(LogicalType.LIST(new ListType()));
        return optional(array.elementType(), below(repeated(path, "list", 1), "element"), inner);
    }

    private Part entry(SchemaElement group, Type map, List<String> path, Levels inner) {
        group.setConverted_type(ConvertedType.MAP).setLogicalType(LogicalType.MAP(new MapType()));
        List<String> entry = repeated(path, "key_value", 2);
        Part key = value(map.children().get(0).type(), below(entry, "key"), inner, FieldRepetitionType.REQUIRED);
        Part checked = (keys, cursor) -> {
            if (keys.nulls() != null && Arrays.stream(cursor.liveRows()).anyMatch(keys::isNull)) {
                throw TenonException.data(
                        "Column " + path.get(0)
                                + " holds a map with a NULL key, which Parquet cannot. Replace that key with"
                                + " coalesce, or write ORC.",
                        null);
            }
            key.accept(keys, cursor);
        };
        return members(List.of(checked, optional(map.children().get(1).type(), below(entry, "value"), inner)));
    }

    private List<String> repeated(List<String> path, String name, int children) {
        schema.add(new SchemaElement(name)
                .setRepetition_type(FieldRepetitionType.REPEATED)
                .setNum_children(children));
        return below(path, name);
    }

    private static Part members(List<Part> parts) {
        return (values, cursor) -> {
            for (int index = 0; index < parts.size(); index++) {
                parts.get(index).accept(((StructVector) values).members().get(index), cursor);
            }
        };
    }
}
