package dev.tenon.function.nested;

import dev.tenon.common.TenonException;
import dev.tenon.expression.Call;
import dev.tenon.expression.Casts;
import dev.tenon.expression.Coercions;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Input;
import dev.tenon.expression.Kernel;
import dev.tenon.expression.Literal;
import dev.tenon.expression.Traits;
import dev.tenon.function.define.Definition;
import dev.tenon.function.define.Invocation;
import dev.tenon.function.operator.Conditionals;
import dev.tenon.function.operator.InList;
import dev.tenon.value.Words;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Field;
import dev.tenon.vector.ListVector;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Slices;
import dev.tenon.vector.StructVector;
import dev.tenon.vector.Type;
import dev.tenon.vector.Vector;
import dev.tenon.vector.Vectors;
import dev.tenon.vector.key.KeyFormat;
import dev.tenon.vector.key.Keys;
import dev.tenon.vector.key.Ordering;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Makes arrays and structs, and searches and takes apart collections. */
public final class CollectionFunctions {
    public static final List<Definition> DEFINITIONS = List.of(
            Definition.of(
                    "array",
                    "array(a, b, ...): an array of the values, in their common type",
                    Traits.LENIENT,
                    CollectionFunctions::resolveArray,
                    (call, arguments) -> input -> array(call.type(), arguments, input)),
            Definition.of(
                    "named_struct",
                    "named_struct('name', a, ...): a struct with those fields",
                    Traits.LENIENT,
                    CollectionFunctions::resolveStruct,
                    (call, arguments) -> input -> new StructVector(
                            input.size(),
                            IntStream.range(0, arguments.size() / 2)
                                    .mapToObj(field ->
                                            arguments.get(2 * field + 1).evaluate(input))
                                    .toList(),
                            null)),
            Definition.of(
                    "array_contains",
                    "array_contains(a, value): whether an element equals the value; never NULL",
                    Traits.LENIENT,
                    CollectionFunctions::resolveContains,
                    CollectionFunctions::compileContains),
            Definition.of(
                    "sort_array",
                    "sort_array(a): an array in ascending order, with NULL first",
                    Traits.STRICT,
                    CollectionFunctions::resolveSort,
                    (call, arguments) -> input -> sorted(
                            call.type().elementType(),
                            Elements.packed(arguments.get(0).evaluate(input)))),
            Definition.shorthand(
                    "struct",
                    "struct(a, b, ...): a struct with the fields col1, col2 and so on",
                    given -> struct(given, given.expect(1, Invocation.ANY).arguments())),
            Definition.of(
                    "map",
                    "map(key, value, ...): a map; of a key that repeats, the last value counts",
                    Traits.LENIENT,
                    CollectionFunctions::resolveMap,
                    (call, arguments) -> input -> map(call.type(), arguments, input)),
            mapPart("map_keys", "keys", 0),
            mapPart("map_values", "values", 1));

    private CollectionFunctions() {}

    private static Expression resolveArray(Invocation given) {
        Type common = Conditionals.commonType(given, index -> true);
        Type element = common.equals(Type.VOID) ? Type.STRING : common;
        return given.returning(Type.array(element), given.each(index -> Coercions.cast(given.get(index), element)));
    }

    private static Expression resolveMap(Invocation given) {
        if (given.size() % 2 != 0) {
            throw TenonException.usage("map takes keys and values in pairs, but the last key has no value.");
        }
        List<Type> types = Stream.of(0, 1)
                .map(part -> Conditionals.commonType(given, index -> index % 2 == part))
                .map(type -> type.equals(Type.VOID) ? Type.STRING : type)
                .toList();
        if (types.get(0).isNested()) {
            throw given.wrong(0, "keys of a primitive type");
        }
        return given.returning(
                Type.map(types.get(0), types.get(1)),
                given.each(index -> Coercions.cast(given.get(index), types.get(index % 2))));
    }

    private static Vector map(Type type, List<Kernel> arguments, Input input) {
        List<Kernel> entries = IntStream.range(0, arguments.size() / 2)
                .<Kernel>mapToObj(entry -> rows -> new StructVector(
                        rows.size(),
                        List.of(
                                arguments.get(2 * entry).evaluate(rows),
                                arguments.get(2 * entry + 1).evaluate(rows)),
                        null))
                .toList();
        return Elements.withDistinctKeys(type, array(type, entries, input));
    }

    /** A struct whose fields are named by their places. */
    public static Expression struct(Invocation given, List<Expression> members) {
        List<Expression> arguments = new ArrayList<>();
        for (Expression member : members) {
            arguments.add(new Literal(Type.STRING, "col" + (arguments.size() / 2 + 1)));
            arguments.add(member);
        }
        return given.catalog().call("named_struct", arguments, given.settings());
    }

    private static ListVector array(Type type, List<Kernel> arguments, Input input) {
        int width = arguments.size();
        int size = input.size();
        long[] slices = new long[size];
        if (width == 0) {
            return new ListVector(Vectors.allNull(type.elementType(), 0), slices, null);
        }
        Vector columns = Vectors.concatenate(arguments.stream()
                .map(element -> element.evaluate(input).compact())
                .toList());
        int[] byRow = new int[columns.size()];
        Arrays.setAll(byRow, position -> position % width * size + position / width);
        Arrays.setAll(slices, row -> Slices.of(row * width, width));
        return new ListVector(columns.gather(byRow, 0, byRow.length), slices, null);
    }

    private static Expression resolveStruct(Invocation given) {
        if (given.expect(2, Invocation.ANY).size() % 2 != 0) {
            throw TenonException.usage("named_struct takes names and values in pairs, but the last name has no value.");
        }
        List<Field> fields = new ArrayList<>();
        Set<String> names = new HashSet<>();
        for (int index = 0; index < given.size(); index += 2) {
            if (!(given.get(index) instanceof Literal literal && literal.value() instanceof String name)
                    || !names.add(name.toLowerCase(Locale.ROOT))) {
                throw given.wrong(index, "a different constant name for each field");
            }
            fields.add(new Field(name.toLowerCase(Locale.ROOT), given.type(index + 1)));
        }
        return given.returning(Type.struct(fields), given.arguments());
    }

    private static Expression resolveContains(Invocation given) {
        if (given.expect(2).type(0).kind() != Type.Kind.ARRAY) {
            throw given.wrong(0, "an array");
        }
        Expression wanted =
                NestedFunctions.soughtAmong(given, "an element", given.type(0).elementType());
        return given.returning(Type.BOOLEAN, given.get(0), wanted);
    }

    private static Kernel compileContains(Call call, List<Kernel> arguments) {
        Type elementType = call.argument(0).type().elementType();
        Type wantedType = call.argument(1).type();
        KeyFormat format = InList.keyFormat(wantedType);
        return input -> {
            ListVector arrays =
                    NestedFunctions.ownElements((ListVector) arguments.get(0).evaluate(input));
            Vector wanted = arguments.get(1).evaluate(input);
            Vector elements = Coercions.isHeldAlike(elementType, wantedType)
                    ? arrays.elements()
                    : Casts.cast(arrays.elements(), elementType, wantedType);
            Keys present = InList.keys(format, elements);
            Keys sought = InList.keys(format, wanted);
            return Words.compute(input.size(), null, row -> {
                int count = arrays.isNull(row) || wanted.isNull(row) ? 0 : arrays.length(row);
                for (int element = arrays.start(row); element < arrays.start(row) + count; element++) {
                    if (!elements.isNull(element) && sought.equal(row, present, element)) {
                        return 1;
                    }
                }
                return 0;
            });
        };
    }

    private static Expression resolveSort(Invocation given) {
        Type type = given.expect(1).type(0);
        if (type.kind() != Type.Kind.ARRAY) {
            throw given.wrong(0, "an array");
        }
        return given.returning(type, given.arguments());
    }

    private static Vector sorted(Type element, ListVector arrays) {
        return Elements.sorted(
                arrays,
                new Ordering(List.of(new Ordering.Part(0, element, true)))
                        .keysOf(new Batch(arrays.elements().size(), List.of(arrays.elements()))));
    }

    private static Definition.Scalar mapPart(String name, String part, int member) {
        return Definition.of(
                name,
                name + "(m): an array of the " + part + "; empty for NULL",
                Traits.LENIENT,
                given -> {
                    if (given.expect(1).type(0).kind() != Type.Kind.MAP) {
                        throw given.wrong(0, "a map");
                    }
                    return given.returning(
                            Type.array(given.type(0).children().get(member).type()), given.arguments());
                },
                (call, arguments) -> input -> {
                    ListVector maps = (ListVector) arguments.get(0).evaluate(input);
                    LongVector slices = Words.compute(maps.size(), maps.nulls(), row -> maps.slices()[row]);
                    return new ListVector(NestedFunctions.member(maps.elements(), member), slices.values(), null);
                });
    }
}
