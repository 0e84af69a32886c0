package dev.tenon.storage.format.schema;

import dev.tenon.common.TenonException;
import dev.tenon.expression.Casts;
import dev.tenon.vector.Field;
import dev.tenon.vector.ListVector;
import dev.tenon.vector.StructVector;
import dev.tenon.vector.Type;
import dev.tenon.vector.Vector;
import dev.tenon.vector.Vectors;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Brings a column from the type that a file has to the type that its table declares, with the values that Hive reads. */
public record Evolution(String file, String column, Evolution.Conversion conversion) {
    private static final List<Type> INTEGERS = List.of(Type.TINYINT, Type.SMALLINT, Type.INT, Type.BIGINT);

    /** Changes the type of values that are not nested. Each of Hive's readers has its own habits in this. */
    @FunctionalInterface
    public interface Conversion {
        Vector apply(Vector vector, Type stored, Type declared);

        /** Unless it says otherwise, the changes that ALTER TABLE makes without being forced, and a few that lose as little. */
        default boolean allows(Type stored, Type declared) {
            return isAllowed(stored, declared) && Casts.isPossible(stored, declared);
        }
    }

    /** {@code matching} is for the type's members. */
    public UnaryOperator<Vector> change(Type stored, Type declared, Matching matching) {
        return between(stored, declared, matching).orElseThrow(() -> mismatch(file, column, stored, declared));
    }

    public static TenonException mismatch(String file, String column, Type stored, Type declared) {
        return TenonException.data(
                "Column " + column + " is declared as " + declared + ", but " + file + " holds it as " + stored
                        + ". Declare it as that, and CAST it in the query.",
                null);
    }

    /** Nothing if the change is not one that a table can have gone through. */
    private Optional<UnaryOperator<Vector>> between(Type stored, Type declared, Matching matching) {
        if (stored.equals(declared)) {
            return Optional.of(vector -> vector);
        }
        if (!stored.isNested() && !declared.isNested()) {
            return !stored.isNested() && conversion.allows(stored, declared)
                    ? Optional.of(vector -> conversion.apply(vector, stored, declared))
                    : Optional.empty();
        }
        if (stored.kind() != declared.kind()) {
            return Optional.empty();
        }
        if (stored.layout() == Type.Layout.LIST) {
            // The entries of a map are structs to Tenon, but no level of nesting in a file.
            Matching ofElements = stored.kind() == Type.Kind.MAP ? matching : matching.inner();
            return between(stored.elementType(), declared.elementType(), ofElements)
                    .map(elements -> vector -> {
                        ListVector lists = (ListVector) vector;
                        return new ListVector(elements.apply(lists.elements()), lists.slices(), lists.nulls());
                    });
        }
        if (stored.kind() == Type.Kind.STRUCT) {
            return betweenMembers(stored, declared, sourcesOfMembers(stored, declared, matching), matching.inner());
        }
        int members = stored.memberTypes().size();
        return members > declared.memberTypes().size()
                ? Optional.empty()
                : betweenMembers(
                        stored,
                        declared,
                        IntStream.range(0, declared.memberTypes().size())
                                .map(index -> index < members ? index : ColumnMapping.MISSING)
                                .toArray(),
                        matching.inner());
    }

    private int[] sourcesOfMembers(Type stored, Type declared, Matching matching) {
        int[] sources = matching.sources(declared.children(), stored.children());
        for (int member = 0; member < sources.length; member++) {
            Optional<Field> former = sources[member] == ColumnMapping.MISSING
                    ? matching.formerly(member, sources, stored.children())
                    : Optional.empty();
            if (former.isPresent()) {
                throw matching.renamed(
                        file, column + "." + declared.children().get(member).name(), former.get());
            }
        }
        return sources;
    }

    private Optional<UnaryOperator<Vector>> betweenMembers(
            Type stored, Type declared, int[] sources, Matching matching) {
        List<Function<StructVector, Vector>> members = new ArrayList<>();
        for (int index = 0; index < sources.length; index++) {
            Type type = declared.memberTypes().get(index);
            int source = sources[index];
            if (source == ColumnMapping.MISSING) {
                members.add(struct -> Vectors.allNull(type, struct.size()));
                continue;
            }
            Optional<UnaryOperator<Vector>> change =
                    between(stored.memberTypes().get(source), type, matching);
            if (change.isEmpty()) {
                return Optional.empty();
            }
            members.add(struct -> change.get().apply(struct.members().get(source)));
        }
        return Optional.of(vector -> new StructVector(
                vector.size(),
                members.stream()
                        .map(member -> member.apply((StructVector) vector))
                        .toList(),
                vector.nulls()));
    }

    private static boolean isAllowed(Type stored, Type declared) {
        return switch (declared.kind()) {
            case TINYINT, SMALLINT, INT, BIGINT -> stored.isIntegral() && isWiderInteger(declared, stored);
            case FLOAT -> stored.isIntegral() || stored.kind() == Type.Kind.DECIMAL;
            case DOUBLE -> stored.isNumeric() || stored.isText();
            case DECIMAL -> stored.isIntegral() || stored.kind() == Type.Kind.DECIMAL || stored.isText();
            case STRING, VARCHAR, CHAR -> true;
            case BINARY -> stored.isText();
            case TIMESTAMP -> stored.kind() == Type.Kind.DATE || stored.kind() == Type.Kind.INSTANT;
            case INSTANT -> stored.kind() == Type.Kind.TIMESTAMP || stored.kind() == Type.Kind.INSTANT;
            case VOID, BOOLEAN, DATE, INTERVAL, ARRAY, MAP, STRUCT, UNION -> false;
        };
    }

    public static boolean isWiderInteger(Type type, Type other) {
        return INTEGERS.indexOf(type) > INTEGERS.indexOf(other);
    }
}
