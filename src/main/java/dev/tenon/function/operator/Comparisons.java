package dev.tenon.function.operator;

import dev.tenon.expression.Call;
import dev.tenon.expression.Coercions;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Kernel;
import dev.tenon.expression.Traits;
import dev.tenon.function.define.Definition;
import dev.tenon.function.define.Invocation;
import dev.tenon.value.Words;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Nulls;
import dev.tenon.vector.PairVector;
import dev.tenon.vector.Type;
import dev.tenon.vector.Vector;
import dev.tenon.vector.key.NestedKeys;
import java.util.Arrays;
import java.util.List;

/** The comparison operators. NaN equals itself and is greatest, the two zeros are equal, and text goes by its bytes. */
public final class Comparisons {
    // An operator is the set of outcomes that it accepts. An outcome is the bit 1 + signum(left - right).
    static final int LESS = 1;
    static final int SAME = 2;
    static final int GREATER = 4;

    public static final List<Definition> DEFINITIONS = List.of(
            operator(Call.EQUAL, "a = b: whether they are equal; NULL if either is", SAME)
                    .alsoNamed("=="),
            operator("<>", "a <> b: whether they differ", LESS | GREATER).alsoNamed("!="),
            operator("<", "a < b: whether a is less", LESS),
            operator("<=", "a <= b: whether a is less or equal", LESS | SAME),
            operator(">", "a > b: whether a is greater", GREATER),
            operator(">=", "a >= b: whether a is greater or equal", GREATER | SAME),
            Definition.of(
                    Call.NULL_SAFE_EQUAL,
                    "a <=> b: whether they are equal or both NULL",
                    Traits.LENIENT.comparing(),
                    Comparisons::resolve,
                    Comparisons::nullSafeEqual),
            Definition.shorthand("between", "a BETWEEN b AND c: a >= b AND a <= c", Comparisons::between),
            Definition.of(
                    Call.IN,
                    "a IN (b, c, ...): a = b OR a = c ...",
                    Traits.LENIENT.comparing(),
                    InList::resolve,
                    InList::compile));

    private Comparisons() {}

    private static Definition.Scalar operator(String name, String description, int accepted) {
        return Definition.of(name, description, Traits.STRICT.comparing(), Comparisons::resolve, (call, given) -> {
            List<Kernel> arguments = spelledOut(call, given);
            boolean floatingPoint = call.argument(0).type().isFloatingPoint();
            Kernel left = arguments.get(0);
            Kernel right = arguments.get(1);
            if (right instanceof Kernel.Constant constant && !constant.row().isNull(0)) {
                return withConstant(left, constant.row(), accepted, floatingPoint);
            }
            if (left instanceof Kernel.Constant constant && !constant.row().isNull(0)) {
                int mirrored = (accepted & SAME) | (accepted & LESS) << 2 | (accepted & GREATER) >> 2;
                return withConstant(right, constant.row(), mirrored, floatingPoint);
            }
            return input -> compare(left.evaluate(input), right.evaluate(input), accepted, floatingPoint);
        });
    }

    private static Kernel withConstant(Kernel value, Vector constant, int accepted, boolean floatingPoint) {
        return constant instanceof LongVector word && !floatingPoint
                ? new WordBound(value, word.values()[0], accepted)
                : input -> compare(value.evaluate(input), constant, accepted, floatingPoint);
    }

    private static Expression resolve(Invocation given) {
        given.expect(2);
        return given.returning(Type.BOOLEAN, Coercions.comparable(given.get(0), given.get(1), given.settings()));
    }

    private static Expression between(Invocation given) {
        List<Expression> operands =
                Coercions.ranged(given.expect(3).get(0), given.get(1), given.get(2), given.settings());
        return given.call(
                Call.AND,
                given.call(">=", operands.get(0), operands.get(1)),
                given.call("<=", operands.get(0), operands.get(2)));
    }

    /** Nested values are compared as their keys are, with a NULL within them as the greatest value. */
    private static List<Kernel> spelledOut(Call call, List<Kernel> arguments) {
        Type type = call.argument(0).type();
        return type.isNested()
                ? arguments.stream()
                        .<Kernel>map(argument -> input -> NestedKeys.of(type, argument.evaluate(input), false))
                        .toList()
                : arguments;
    }

    private static Kernel nullSafeEqual(Call call, List<Kernel> given) {
        List<Kernel> arguments = spelledOut(call, given);
        boolean floatingPoint = call.argument(0).type().isFloatingPoint();
        return input -> {
            Vector left = arguments.get(0).evaluate(input);
            Vector right = arguments.get(1).evaluate(input);
            LongVector equal = compare(left, right, SAME, floatingPoint);
            return equal.nulls() == null
                    ? equal
                    : Words.compute(
                            equal.size(),
                            null,
                            row -> equal.isNull(row)
                                    ? Words.of(left.isNull(row) && right.isNull(row))
                                    : equal.values()[row]);
        };
    }

    /** The right side is as long as the left, or is one row, not NULL, that stands for all. */
    static LongVector compare(Vector left, Vector right, int accepted, boolean floatingPoint) {
        long[] result = new long[left.size()];
        int mask = right.size() == result.length ? -1 : 0;
        if (left instanceof LongVector words) {
            long[] first = floatingPoint ? ordered(words) : words.values();
            long[] second = floatingPoint ? ordered((LongVector) right) : ((LongVector) right).values();
            compareWords(first, second, mask, accepted, result);
        } else if (left instanceof PairVector pairs) {
            comparePairs(pairs, (PairVector) right, mask, accepted, result);
        } else {
            compareBytes((BytesVector) left, (BytesVector) right, mask, accepted, result);
        }
        return new LongVector(result, Nulls.either(left.nulls(), right.nulls()));
    }

    /** Words that compare as signed integers the way the numbers do. */
    private static long[] ordered(LongVector numbers) {
        long[] ordered = new long[numbers.size()];
        for (int row = 0; row < ordered.length; row++) {
            // Adding zero turns -0.0 into 0.0, and this conversion gives all NaNs the same bits.
            long bits = Double.doubleToLongBits(numbers.doubleAt(row) + 0.0);
            ordered[row] = bits ^ (bits >> (Long.SIZE - 1) >>> 1);
        }
        return ordered;
    }

    private static void compareWords(long[] left, long[] right, int mask, int accepted, long[] result) {
        for (int row = 0; row < result.length; row++) {
            long first = left[row];
            long second = right[row & mask];
            result[row] = (accepted >> (1 + isLess(second, first) - isLess(first, second))) & 1;
        }
    }

    /** 1 or 0 with no branch to mispredict: the sign of the difference, corrected where that overflows. */
    private static int isLess(long first, long second) {
        long difference = first - second;
        return (int) ((difference ^ ((first ^ second) & (difference ^ first))) >>> (Long.SIZE - 1));
    }

    private static void comparePairs(PairVector left, PairVector right, int mask, int accepted, long[] result) {
        for (int row = 0; row < result.length; row++) {
            int order = Long.compare(left.high()[row], right.high()[row & mask]);
            if (order == 0) {
                order = Long.compareUnsigned(left.low()[row], right.low()[row & mask]);
            }
            result[row] = (accepted >> (1 + Integer.signum(order))) & 1;
        }
    }

    private static void compareBytes(BytesVector left, BytesVector right, int mask, int accepted, long[] result) {
        boolean orderMatters = accepted != SAME && accepted != (LESS | GREATER);
        for (int row = 0; row < result.length; row++) {
            int start = left.start(row);
            int length = left.length(row);
            int otherStart = right.start(row & mask);
            int otherLength = right.length(row & mask);
            int order = orderMatters || length == otherLength
                    ? Arrays.compareUnsigned(
                            left.data(), start, start + length, right.data(), otherStart, otherStart + otherLength)
                    : 1;
            result[row] = (accepted >> (1 + Integer.signum(order))) & 1;
        }
    }
}
