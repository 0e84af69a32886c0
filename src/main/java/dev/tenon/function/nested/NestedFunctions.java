package dev.tenon.function.nested;

import static java.util.Objects.requireNonNull;

import dev.tenon.common.Spelling;
import dev.tenon.common.TenonException;
import dev.tenon.expression.Call;
import dev.tenon.expression.Casts;
import dev.tenon.expression.Coercions;
import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Kernel;
import dev.tenon.expression.Literal;
import dev.tenon.expression.Traits;
import dev.tenon.function.define.Definition;
import dev.tenon.function.define.Invocation;
import dev.tenon.function.operator.InList;
import dev.tenon.value.Words;
import dev.tenon.vector.Field;
import dev.tenon.vector.ListVector;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Nulls;
import dev.tenon.vector.Slices;
import dev.tenon.vector.StructVector;
import dev.tenon.vector.Type;
import dev.tenon.vector.Vector;
import dev.tenon.vector.Vectors;
import dev.tenon.vector.key.KeyFormat;
import dev.tenon.vector.key.Keys;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** Reaches into arrays, maps and structs. What is not there is NULL. */
public final class NestedFunctions {
    public static final List<Definition> DEFINITIONS = List.of(
            Definition.of(
                    "size",
                    "size(a): the entries of an array or a map; -1 for NULL",
                    Traits.LENIENT,
                    NestedFunctions::resolveSize,
                    (call, arguments) -> input -> {
                        ListVector lists = (ListVector) arguments.get(0).evaluate(input);
                        return Words.compute(lists.size(), null, row -> lists.isNull(row) ? -1 : lists.length(row));
                    }),
            Definition.of(
                    Call.FIELD,
                    "s.name: a field of a struct, or of each struct in an array",
                    Traits.STRICT.picking(),
                    NestedFunctions::resolveField,
                    NestedFunctions::compileField),
            Definition.of(
                    Call.ELEMENT,
                    "a[i], m[key]: an element of an array, counted from 0, or a value of a map",
                    Traits.STRICT.picking(),
                    NestedFunctions::resolveElement,
                    NestedFunctions::compileElement));

    private NestedFunctions() {}

    private static Expression resolveSize(Invocation given) {
        if (given.expect(1).type(0).layout() != Type.Layout.LIST) {
            throw given.wrong(0, "an array or a map");
        }
        return given.returning(Type.INT, given.arguments());
    }

    private static Expression resolveField(Invocation given) {
        if (!(given.expect(2).get(1) instanceof Literal literal && literal.value() instanceof String)) {
            throw given.wrong(1, "the name of a field");
        }
        Type type = given.type(0);
        Type struct = structIn(type);
        String name = fieldName(given.get(1));
        if (struct.kind() != Type.Kind.STRUCT) {
            throw TenonException.usage(
                    Coercions.describe(given.get(0)) + " is not a struct, so it has no field " + name + ".");
        }
        int index = indexOf(struct, name);
        if (index < 0) {
            List<String> names = struct.children().stream().map(Field::name).toList();
            throw TenonException.usage(
                    Expressions.toSql(given.get(0)) + " has no field " + name + "." + Spelling.suggestion(name, names));
        }
        Type member = struct.children().get(index).type();
        return given.returning(type.kind() == Type.Kind.ARRAY ? Type.array(member) : member, given.arguments());
    }

    private static Type structIn(Type type) {
        return type.kind() == Type.Kind.ARRAY ? type.elementType() : type;
    }

    private static String fieldName(Expression literal) {
        return (String) requireNonNull(((Literal) literal).value());
    }

    private static int indexOf(Type struct, String name) {
        return IntStream.range(0, struct.children().size())
                .filter(index -> struct.children().get(index).name().equalsIgnoreCase(name))
                .findFirst()
                .orElse(-1);
    }

    private static Kernel compileField(Call call, List<Kernel> arguments) {
        int index = indexOf(structIn(call.argument(0).type()), fieldName(call.argument(1)));
        return input -> {
            Vector values = arguments.get(0).evaluate(input);
            return values instanceof ListVector lists
                    ? new ListVector(member(lists.elements(), index), lists.slices(), lists.nulls())
                    : member(values, index);
        };
    }

    static Vector member(Vector structs, int index) {
        return ((StructVector) structs).member(index);
    }

    private static Expression resolveElement(Invocation given) {
        Type type = given.expect(2).type(0);
        if (type.kind() == Type.Kind.ARRAY) {
            return given.returning(type.elementType(), given.get(0), given.integer(1));
        }
        if (type.kind() != Type.Kind.MAP) {
            throw given.wrong(0, "an array or a map");
        }
        Expression wanted = soughtAmong(given, "a key", type.children().get(0).type());
        return given.returning(type.children().get(1).type(), given.get(0), wanted);
    }

    /** Converts the second argument, but not so that it equals an item that it differs from, as rounding 1.5 would. */
    static Expression soughtAmong(Invocation given, String role, Type itemType) {
        Column item = new Column(0, role + " of " + Expressions.toSql(given.get(0)), itemType);
        List<Expression> sides = Coercions.comparable(item, given.get(1), given.settings());
        return sides.get(0).equals(item)
                ? sides.get(1)
                : Coercions.cast(sides.get(1), sides.get(0).type());
    }

    /** The elements may be those of a whole hash table, of which only these rows' should be converted. */
    static ListVector ownElements(ListVector lists) {
        return lists.elements().size() > Slices.totalLength(lists.slices()) ? lists.packed() : lists;
    }

    private static Kernel compileElement(Call call, List<Kernel> arguments) {
        Type container = call.argument(0).type();
        return input -> {
            ListVector lists = (ListVector) arguments.get(0).evaluate(input);
            Vector wanted = arguments.get(1).evaluate(input);
            return container.kind() == Type.Kind.ARRAY
                    ? arrayElement(call, lists, (LongVector) wanted)
                    : mapValue(call, lists, wanted);
        };
    }

    private static Vector arrayElement(Call call, ListVector arrays, LongVector indices) {
        return pick(call.type(), arrays.elements(), arrays, indices, row -> {
            long index = indices.values()[row];
            return index >= 0 && index < arrays.length(row) ? arrays.start(row) + (int) index : -1;
        });
    }

    private static Vector mapValue(Call call, ListVector stored, Vector wanted) {
        ListVector maps = ownElements(stored);
        Type keyType = call.argument(0).type().children().get(0).type();
        Type wantedType = call.argument(1).type();
        Vector keys = member(maps.elements(), 0);
        KeyFormat format = InList.keyFormat(wantedType);
        Keys present = InList.keys(
                format, Coercions.isHeldAlike(keyType, wantedType) ? keys : Casts.cast(keys, keyType, wantedType));
        Keys sought = InList.keys(format, wanted);
        return pick(call.type(), member(maps.elements(), 1), maps, wanted, row -> {
            for (int entry = maps.start(row); entry < maps.start(row) + maps.length(row); entry++) {
                if (sought.equal(row, present, entry)) {
                    return entry;
                }
            }
            return -1;
        });
    }

    /** For each row, the value at the position that {@code locate} gives, or NULL if that is negative. */
    private static Vector pick(Type type, Vector values, ListVector lists, Vector wanted, IntUnaryOperator locate) {
        if (values.size() == 0) {
            return Vectors.allNull(type, lists.size());
        }
        int[] positions = new int[lists.size()];
        boolean[] missing = new boolean[positions.length];
        for (int row = 0; row < positions.length; row++) {
            int position = lists.isNull(row) || wanted.isNull(row) ? -1 : locate.applyAsInt(row);
            missing[row] = position < 0;
            positions[row] = Math.max(position, 0);
        }
        Vector picked = values.gather(positions, 0, positions.length);
        return picked.withNulls(Nulls.either(picked.nulls(), missing));
    }
}
