package dev.tenon.function.nested;

import static java.util.Objects.requireNonNull;

import dev.tenon.expression.Call;
import dev.tenon.expression.Coercions;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Input;
import dev.tenon.expression.Kernel;
import dev.tenon.expression.Literal;
import dev.tenon.expression.Traits;
import dev.tenon.function.aggregate.BasicAggregates;
import dev.tenon.function.define.Accumulator;
import dev.tenon.function.define.AggregateCall;
import dev.tenon.function.define.Definition;
import dev.tenon.function.define.Invocation;
import dev.tenon.function.define.Operands;
import dev.tenon.function.operator.Conditionals;
import dev.tenon.function.operator.InList;
import dev.tenon.function.text.Growth;
import dev.tenon.value.BytesBuilder;
import dev.tenon.value.NullFlags;
import dev.tenon.value.ValueText;
import dev.tenon.value.Words;
import dev.tenon.vector.Batch;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.ListVector;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Nulls;
import dev.tenon.vector.Slices;
import dev.tenon.vector.StructVector;
import dev.tenon.vector.Type;
import dev.tenon.vector.Values;
import dev.tenon.vector.Vector;
import dev.tenon.vector.Vectors;
import dev.tenon.vector.key.KeyFormat;
import dev.tenon.vector.key.Keys;
import dev.tenon.vector.key.Ordering;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** Edits arrays, and treats them as sets. Elements are equal as keys are, so here NULL equals NULL. */
public final class ArrayFunctions {
    public static final List<Definition> DEFINITIONS = List.of(
            Definition.of(
                    "array_append",
                    "array_append(a, value): the array with the value, even NULL, at its end",
                    Traits.LENIENT,
                    ArrayFunctions::withValue,
                    (call, arguments) -> input -> appended(
                            packed(arguments, 0, input), arguments.get(1).evaluate(input))),
            Definition.of(
                    "array_compact",
                    "array_compact(a): the elements but NULL",
                    Traits.STRICT,
                    given -> ofArrays(given.expect(1)),
                    (call, arguments) -> input -> {
                        ListVector arrays = packed(arguments, 0, input);
                        return Elements.filter(
                                arrays, (row, element) -> !arrays.elements().isNull(element));
                    }),
            Definition.of(
                    "array_distinct",
                    "array_distinct(a): the first of each distinct element",
                    Traits.STRICT,
                    given -> ofArrays(given.expect(1)),
                    (call, arguments) -> input -> distinct(call.type(), packed(arguments, 0, input))),
            Definition.of(
                    "array_union",
                    "array_union(a, b): the distinct elements of both",
                    Traits.STRICT,
                    given -> ofArrays(given.expect(2)),
                    (call, arguments) -> input -> distinct(
                            call.type(), concatenated(packed(arguments, 0, input), packed(arguments, 1, input)))),
            compared("array_intersect", "the distinct elements of a that b has", true),
            compared("array_except", "the distinct elements of a that b lacks", false),
            Definition.of(
                    "array_remove",
                    "array_remove(a, value): the elements that do not equal the value",
                    Traits.STRICT,
                    ArrayFunctions::withValue,
                    (call, arguments) -> input -> {
                        Matches matches = new Matches(call, arguments, input);
                        return Elements.filter(matches.arrays, (row, element) -> !matches.at(row, element));
                    }),
            Definition.of(
                    "array_position",
                    "array_position(a, value): the place of the first element that equals the value, counted from 1; 0 if none does",
                    Traits.STRICT,
                    given -> given.returning(Type.INT, widened(given)),
                    (call, arguments) -> input -> new Matches(call, arguments, input).first()),
            Definition.of(
                    "array_slice",
                    "array_slice(a, start, length): so many elements from start, counted from 0; empty unless the array has them all",
                    Traits.STRICT,
                    given -> given.expect(3)
                            .returning(array(given, 0).type(), array(given, 0), given.integer(1), given.integer(2)),
                    (call, arguments) -> input -> slice(new Operands(arguments, input))),
            extreme("array_min", "least", -1),
            extreme("array_max", "greatest", 1),
            Definition.of(
                    "array_join",
                    "array_join(a, separator[, instead]): the elements as one text, with instead for NULL or else without it; NULL if a is empty",
                    Traits.LENIENT.failingIf(call -> !Growth.isShort(call.argument(1))
                            || (call.arguments().size() == 3 && !Growth.isShort(call.argument(2)))),
                    ArrayFunctions::resolveJoin,
                    (call, arguments) -> input -> join(call.argument(0).type().elementType(), arguments, input)),
            Definition.of(
                    "sort_array_by",
                    "sort_array_by(a, 'field', ...[, 'ASC' | 'DESC']): an array of structs in the order of those fields, with NULL as the least value",
                    Traits.STRICT,
                    ArrayFunctions::resolveSortBy,
                    ArrayFunctions::compileSortBy));

    private ArrayFunctions() {}

    private static ListVector packed(List<Kernel> arguments, int index, Input input) {
        return Elements.packed(arguments.get(index).evaluate(input));
    }

    private static Expression array(Invocation given, int index) {
        Type type = given.type(index).equals(Type.VOID) ? Type.array(Type.VOID) : given.type(index);
        return given.as(index, type, actual -> actual.kind() == Type.Kind.ARRAY, "an array");
    }

    private static Expression ofArrays(Invocation given) {
        Invocation arrays = given.with(given.each(index -> array(given, index)));
        Type type = Conditionals.commonType(arrays, index -> true);
        return given.returning(type, arrays.each(index -> Coercions.cast(arrays.get(index), type)));
    }

    /** An array and a value, brought to one type of element. */
    private static List<Expression> widened(Invocation given) {
        Expression array = array(given.expect(2), 0);
        Type type = Coercions.common(array.type(), Type.array(given.type(1)))
                .orElseThrow(() -> given.wrong(1, "a value that goes with an " + array.type()));
        return List.of(Coercions.cast(array, type), Coercions.cast(given.get(1), type.elementType()));
    }

    private static Expression withValue(Invocation given) {
        List<Expression> arguments = widened(given);
        return given.returning(arguments.get(0).type(), arguments);
    }

    private static ListVector appended(ListVector arrays, Vector values) {
        return concatenated(
                arrays,
                new ListVector(
                        values,
                        Words.compute(values.size(), null, row -> Slices.of(row, 1))
                                .values(),
                        null));
    }

    private static ListVector concatenated(ListVector first, ListVector second) {
        boolean[] nulls = Nulls.either(first.nulls(), second.nulls());
        Vector all = Vectors.concatenate(
                List.of(first.elements().compact(), second.elements().compact()));
        int[] picked = new int[all.size()];
        long[] slices = new long[first.size()];
        int count = 0;
        for (int row = 0; row < slices.length; row++) {
            slices[row] = Slices.of(count, first.length(row) + second.length(row));
            for (int index = 0; index < first.length(row); index++) {
                picked[count++] = first.start(row) + index;
            }
            for (int index = 0; index < second.length(row); index++) {
                picked[count++] = first.elements().size() + second.start(row) + index;
            }
        }
        return new ListVector(all.gather(picked, 0, count), slices, nulls);
    }

    private static ListVector distinct(Type type, ListVector arrays) {
        Elements.Numbering numbering = new Elements.Numbering(type.elementType());
        int[] numbers = numbering.of(arrays, arrays.elements());
        return Elements.firstOfEach(arrays, numbers, new boolean[numbering.size()]);
    }

    private static Definition compared(String name, String result, boolean keepsShared) {
        return Definition.of(
                name,
                name + "(a, b): " + result,
                Traits.STRICT,
                given -> ofArrays(given.expect(2)),
                (call, arguments) -> input -> {
                    ListVector first = packed(arguments, 0, input);
                    ListVector second = packed(arguments, 1, input);
                    Elements.Numbering numbering =
                            new Elements.Numbering(call.type().elementType());
                    int[] numbers = numbering.of(first, first.elements());
                    int[] others = numbering.of(second, second.elements());
                    boolean[] unwanted = new boolean[numbering.size()];
                    Arrays.fill(unwanted, keepsShared);
                    for (int number : others) {
                        unwanted[number] = !keepsShared;
                    }
                    return Elements.firstOfEach(first, numbers, unwanted)
                            .withNulls(Nulls.either(first.nulls(), second.nulls()));
                });
    }

    /** Which elements of each row's array equal that row's value. */
    private static final class Matches {
        private final ListVector arrays;
        private final Keys elements;
        private final Keys values;

        Matches(Call call, List<Kernel> arguments, Input input) {
            Operands operands = new Operands(arguments, input);
            KeyFormat format = InList.keyFormat(call.argument(1).type());
            arrays = Elements.packed(operands.vector(0).withNulls(operands.nulls()));
            elements = InList.keys(format, arrays.elements());
            values = InList.keys(format, operands.vector(1));
        }

        boolean at(int row, int element) {
            return values.equal(row, elements, element);
        }

        Vector first() {
            return Words.compute(arrays.size(), arrays.nulls(), row -> {
                for (int index = 0; index < arrays.length(row); index++) {
                    if (at(row, arrays.start(row) + index)) {
                        return index + 1L;
                    }
                }
                return 0;
            });
        }
    }

    private static Vector slice(Operands operands) {
        ListVector arrays = (ListVector) operands.vector(0);
        LongVector slices = Words.compute(arrays.size(), operands.nulls(), row -> {
            long start = operands.word(1, row);
            long length = operands.word(2, row);
            if (start < 0 || length < 0) {
                return operands.noAnswer(row);
            }
            return length > arrays.length(row) - start
                    ? Slices.EMPTY
                    : Slices.of(arrays.start(row) + (int) start, (int) length);
        });
        return new ListVector(arrays.elements(), slices.values(), operands.nulls());
    }

    /** This is the aggregate, with each array as a group. */
    private static Definition extreme(String name, String which, int sign) {
        return Definition.of(
                name,
                name + "(a): the " + which + " element but NULL",
                Traits.STRICT,
                given -> given.expect(1).returning(array(given, 0).type().elementType(), array(given, 0)),
                (call, arguments) -> input -> {
                    ListVector arrays = packed(arguments, 0, input);
                    int[] rows = new int[arrays.elements().size()];
                    for (int row = 0; row < arrays.size(); row++) {
                        Arrays.fill(rows, arrays.start(row), arrays.start(row) + arrays.length(row), row);
                    }
                    Accumulator best = new AggregateCall(
                                    sign < 0 ? BasicAggregates.MIN : BasicAggregates.MAX,
                                    List.of(call.type()),
                                    call.type())
                            .newAccumulator();
                    best.add(List.of(arrays.elements()), rows, arrays.size());
                    return best.results(0, arrays.size());
                });
    }

    private static Expression resolveJoin(Invocation given) {
        if (array(given.expect(2, 3), 0).type().elementType().isNested()) {
            throw given.wrong(0, "an array of primitive values");
        }
        return given.returning(Type.STRING, given.each(index -> index == 0 ? array(given, 0) : given.text(index)));
    }

    private static Vector join(Type type, List<Kernel> arguments, Input input) {
        ListVector arrays = packed(arguments, 0, input);
        BytesVector separators = arguments.get(1).bytes(input);
        BytesVector insteads = arguments.size() == 3
                ? arguments.get(2).bytes(input)
                : (BytesVector) Vectors.allNull(Type.STRING, input.size());
        Vector elements = arrays.elements();
        BytesVector texts = elements instanceof BytesVector own
                ? own
                : BytesBuilder.ofText(elements, element -> {
                    Object value = requireNonNull(Values.get(type, elements, element));
                    return ValueText.format(
                            type, value instanceof BigDecimal decimal ? decimal.stripTrailingZeros() : value);
                });
        BytesBuilder result = new BytesBuilder(input.size());
        NullFlags nulls = new NullFlags(separators);
        for (int row = 0; row < input.size(); row++) {
            if (nulls.isSet(row) || arrays.length(row) == 0) {
                nulls.set(row);
                continue;
            }
            Growth.check(
                    "array_join",
                    (double) arrays.length(row)
                            * (separators.length(row) + (insteads.isNull(row) ? 0 : insteads.length(row))));
            boolean first = true;
            for (int element = arrays.start(row); element < arrays.start(row) + arrays.length(row); element++) {
                boolean missing = texts.isNull(element);
                if (!missing || !insteads.isNull(row)) {
                    result.append(separators.data(), separators.start(row), first ? 0 : separators.length(row));
                    result.append(missing ? insteads : texts, missing ? row : element);
                    first = false;
                }
            }
            result.endRow(row);
            input.allowance().requireRoomFor(result.length());
        }
        return result.build(nulls.toArray());
    }

    /** The call gets the direction, and then the places of the fields. */
    private static Expression resolveSortBy(Invocation given) {
        Type element = array(given.expect(2, Invocation.ANY), 0).type().elementType();
        if (element.kind() != Type.Kind.STRUCT) {
            throw given.wrong(0, "an array of structs");
        }
        List<String> fields = element.children().stream()
                .map(field -> field.name().toLowerCase(Locale.ROOT))
                .toList();
        List<Expression> arguments = new ArrayList<>(List.of(given.get(0), Literal.TRUE));
        for (int index = 1; index < given.size(); index++) {
            String name =
                    given.constant(index, String.class, "the name of a field").toLowerCase(Locale.ROOT);
            if (index > 1 && index == given.size() - 1 && (name.equals("asc") || name.equals("desc"))) {
                arguments.set(1, name.equals("asc") ? Literal.TRUE : Literal.FALSE);
            } else if (fields.contains(name)) {
                arguments.add(new Literal(Type.INT, (long) fields.indexOf(name)));
            } else {
                throw given.wrong(index, "one of the fields " + String.join(", ", fields));
            }
        }
        return given.returning(given.type(0), arguments);
    }

    private static Kernel compileSortBy(Call call, List<Kernel> arguments) {
        List<Type> types = call.type().elementType().memberTypes();
        Ordering ordering = new Ordering(call.arguments().stream()
                .skip(2)
                .map(place -> ((Long) requireNonNull(((Literal) place).value())).intValue())
                .map(place -> new Ordering.Part(
                        place, types.get(place), call.argument(1).equals(Literal.TRUE)))
                .toList());
        return input -> {
            ListVector arrays = packed(arguments, 0, input);
            StructVector structs = (StructVector) arrays.elements();
            return Elements.sorted(
                    arrays,
                    ordering.keysOf(new Batch(
                            structs.size(),
                            IntStream.range(0, types.size())
                                    .mapToObj(structs::member)
                                    .toList())));
        };
    }
}
