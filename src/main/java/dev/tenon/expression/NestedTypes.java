package dev.tenon.expression;

import dev.tenon.vector.Field;
import dev.tenon.vector.ListVector;
import dev.tenon.vector.StructVector;
import dev.tenon.vector.Type;
import dev.tenon.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;

/** Brings arrays, maps and structs together, part by part. */
final class NestedTypes {
    private NestedTypes() {}

    /** Whether two nested types have the same shape, with each pair of parts passing a test. */
    static boolean allParts(Type first, Type second, BiPredicate<Type, Type> test) {
        return correspond(first, second)
                && IntStream.range(0, first.children().size())
                        .allMatch(index -> test.test(part(first, index), part(second, index)));
    }

    /** Fields go by position. Their names must agree, lest one be taken for another, unless one struct never named its own. */
    private static boolean correspond(Type first, Type second) {
        return first.isNested()
                && first.kind() == second.kind()
                && first.children().size() == second.children().size()
                && (isUnnamed(first)
                        || isUnnamed(second)
                        || IntStream.range(0, first.children().size())
                                .allMatch(index -> name(first, index).equalsIgnoreCase(name(second, index))));
    }

    private static boolean isUnnamed(Type type) {
        return IntStream.range(0, type.children().size())
                .allMatch(index -> name(type, index).equals("col" + (index + 1)));
    }

    static Optional<Type> common(Type first, Type second, BiFunction<Type, Type, Optional<Type>> ofParts) {
        if (!correspond(first, second)) {
            return Optional.empty();
        }
        List<Field> fields = new ArrayList<>();
        for (int index = 0; index < first.children().size(); index++) {
            Optional<Type> common = ofParts.apply(part(first, index), part(second, index));
            if (common.isEmpty()) {
                return Optional.empty();
            }
            fields.add(new Field(name(isUnnamed(first) ? second : first, index), common.get()));
        }
        return Optional.of(new Type(first.kind(), 0, 0, fields));
    }

    /** The keys of a map may only be widened, so that they stay distinct. */
    static boolean canCast(Type from, Type to) {
        return allParts(from, to, Casts::isPossible)
                && (from.kind() != Type.Kind.MAP
                        || Coercions.common(part(from, 0), part(to, 0)).equals(Optional.of(part(to, 0))));
    }

    static Vector cast(Vector values, Type from, Type to) {
        if (values instanceof ListVector stored) {
            ListVector lists = stored.packed();
            return new ListVector(
                    Casts.cast(lists.elements(), from.elementType(), to.elementType()), lists.slices(), lists.nulls());
        }
        List<Type> sources = from.memberTypes();
        List<Type> targets = to.memberTypes();
        List<Vector> members = IntStream.range(0, sources.size())
                .mapToObj(index ->
                        Casts.cast(((StructVector) values).member(index), sources.get(index), targets.get(index)))
                .toList();
        return new StructVector(values.size(), members, values.nulls());
    }

    private static Type part(Type type, int index) {
        return type.children().get(index).type();
    }

    private static String name(Type type, int index) {
        return type.children().get(index).name();
    }
}
