package dev.tenon.storage.format.parquet.read;

import dev.tenon.storage.format.parquet.encoding.Malformed;
import dev.tenon.storage.format.parquet.file.Node;
import dev.tenon.storage.format.parquet.file.Timekeeping;
import dev.tenon.storage.format.schema.ColumnMapping;
import dev.tenon.storage.format.schema.Evolution;
import dev.tenon.vector.Field;
import dev.tenon.vector.StructVector;
import dev.tenon.vector.Type;
import dev.tenon.vector.Vector;
import dev.tenon.vector.Vectors;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;

/** Works out which leaves of a file some declared columns need, and how to put those together. */
final class Assembly {
    /** Makes a vector of the entries of all the {@link #leaves}. */
    interface Part extends BiFunction<List<Entries>, Integer, Vector> {}

    record Reading(Node.Leaf leaf, UnaryOperator<Vector> meaning) {}

    private final String path;
    private final Timekeeping time;
    private final boolean byPosition;
    private final List<Reading> leaves = new ArrayList<>();

    Assembly(String path, Timekeeping time, boolean byPosition) {
        this.path = path;
        this.time = time;
        this.byPosition = byPosition;
    }

    List<Reading> leaves() {
        return leaves;
    }

    /** The second argument of a part is the number of values that it is to give, for those that the file lacks. */
    static Part missing(Type type) {
        return (entries, size) -> Vectors.allNull(type, size);
    }

    Part column(Field column, Node stored) {
        return part(stored, column.type(), false)
                .orElseThrow(() -> Evolution.mismatch(path, column.name(), stored.type(), column.type()));
    }

    private Optional<Part> part(Node stored, Type declared, boolean inMap) {
        int first = leaves.size();
        if (stored instanceof Node.Leaf leaf) {
            return (declared.isNested() ? Optional.<UnaryOperator<Vector>>empty() : Meanings.of(leaf, declared, time))
                    .map(meaning -> {
                        leaves.add(new Reading(leaf, meaning));
                        return (entries, size) -> entries.get(first).values();
                    });
        }
        if (stored instanceof Node.Group group) {
            return declared.kind() == Type.Kind.STRUCT
                    ? struct(group, declared, sources(group, declared, inMap), inMap)
                    : Optional.empty();
        }
        Node element = ((Node.Repeated) stored).element();
        Optional<Part> elements = Optional.empty();
        if (declared.kind() == Type.Kind.ARRAY) {
            elements = part(element, declared.elementType(), inMap);
        } else if (declared.kind() == Type.Kind.MAP
                && element instanceof Node.Group entry
                && entry.members().size() == 2) {
            elements = struct(entry, declared.elementType(), new int[] {0, 1}, true);
        }
        return elements.map(
                items -> (entries, size) -> entries.get(first).lists(stored.levels(), items.apply(entries, 0)));
    }

    /** Within a map Hive goes by position, so there the names may be any. */
    private int[] sources(Node.Group stored, Type declared, boolean inMap) {
        int[] named = ColumnMapping.byName(declared.children(), stored.fields());
        return byPosition || (inMap && ColumnMapping.findsNone(named))
                ? ColumnMapping.byPosition(declared.children(), stored.fields())
                : named;
    }

    private Optional<Part> struct(Node.Group stored, Type declared, int[] sources, boolean inMap) {
        int first = leaves.size();
        List<Part> members = new ArrayList<>();
        for (int index = 0; index < sources.length; index++) {
            Type type = declared.children().get(index).type();
            Optional<Part> member = sources[index] == ColumnMapping.MISSING
                    ? Optional.of(missing(type))
                    : part(stored.members().get(sources[index]), type, inMap);
            if (member.isEmpty()) {
                return Optional.empty();
            }
            members.add(member.get());
        }
        // Only a leaf can tell which structs are NULL.
        if (leaves.size() == first) {
            leaves.add(new Reading(stored.leaves().get(0), values -> values));
        }
        return Optional.of((entries, unused) -> {
            StructVector bare = entries.get(first).structs(stored.levels());
            List<Vector> vectors = members.stream()
                    .map(member -> member.apply(entries, bare.size()))
                    .toList();
            Malformed.unless(
                    vectors.stream().allMatch(member -> member.size() == bare.size()),
                    "the members of a struct differ in number");
            return new StructVector(bare.size(), vectors, bare.nulls());
        });
    }
}
