package dev.tenon.function.operator;

import dev.tenon.expression.Call;
import dev.tenon.expression.Coercions;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Literal;
import dev.tenon.function.operator.Arithmetic.Operation;
import dev.tenon.value.DecimalBuilder;
import dev.tenon.value.Decimals;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Nulls;
import dev.tenon.vector.Type;
import dev.tenon.vector.Vector;
import java.math.BigDecimal;
import java.math.RoundingMode;

/**
 * Arithmetic on decimals, either of which may be an integer. Sums and products take 64 bits where the result's type
 * allows, 128 where the operands fit a word each, and {@link BigDecimal} only beyond that. Quotients take 64 bits where the values allow.
 */
final class DecimalArithmetic {
    /** Hive keeps this much of the scale when a result would need more than 38 digits. */
    private static final int LEAST_SCALE = 6;

    private static final long HALF_RANGE = Long.MAX_VALUE / 2;

    private final Operation operation;
    private final Type type;
    private final int leftScale;
    private final int rightScale;

    /** Whether the result is a product, or a sum of multiples by the factors, with no rounding. */
    private final boolean exactInWords;

    private final long leftFactor;
    private final long rightFactor;

    /** Brings a quotient to the result's scale. The bound is 0 where nothing is divided in a word. */
    private final long dividendFactor;

    private final long largestDividend;

    DecimalArithmetic(Operation operation, Call call) {
        this.operation = operation;
        type = call.type();
        leftScale = call.argument(0).type().scale();
        rightScale = call.argument(1).type().scale();
        int leftShift = type.scale() - leftScale;
        int rightShift = type.scale() - rightScale;
        boolean sum = (operation == Operation.ADD || operation == Operation.SUBTRACT)
                && Decimals.hasPowerOfTen(leftShift)
                && Decimals.hasPowerOfTen(rightShift);
        exactInWords = sum || (operation == Operation.MULTIPLY && type.scale() == leftScale + rightScale);
        leftFactor = sum ? Decimals.powerOfTen(leftShift) : 1;
        rightFactor = sum ? Decimals.powerOfTen(rightShift) * (operation == Operation.SUBTRACT ? -1 : 1) : 1;
        boolean quotient = operation == Operation.DIVIDE && Decimals.hasPowerOfTen(leftShift + rightScale);
        dividendFactor = quotient ? Decimals.powerOfTen(leftShift + rightScale) : 1;
        largestDividend = quotient ? HALF_RANGE / dividendFactor : 0;
    }

    static Type resultType(Operation operation, Expression left, Expression right) {
        int leftDigits = integerDigits(left);
        int rightDigits = integerDigits(right);
        int leftScale = left.type().scale();
        int rightScale = right.type().scale();
        int largerScale = Math.max(leftScale, rightScale);
        return switch (operation) {
            case ADD, SUBTRACT -> bounded(Math.max(leftDigits, rightDigits) + 1, largerScale);
            case MULTIPLY -> bounded(leftDigits + rightDigits + 1, leftScale + rightScale);
            case DIVIDE ->
                bounded(leftDigits + rightScale, Math.max(LEAST_SCALE, leftScale + rightDigits + rightScale + 1));
            case REMAINDER -> bounded(Math.min(leftDigits, rightDigits), largerScale);
            case POSITIVE_REMAINDER -> bounded(rightDigits, largerScale);
        };
    }

    /** An integer literal counts only the digits that it has. */
    private static int integerDigits(Expression number) {
        return number instanceof Literal literal && literal.value() instanceof Long integer
                ? BigDecimal.valueOf(integer).precision()
                : Coercions.integerDigits(number.type());
    }

    private static Type bounded(int integerDigits, int scale) {
        int kept = Math.min(scale, Math.max(Type.MAX_PRECISION - integerDigits, LEAST_SCALE));
        return Type.decimal(Math.min(integerDigits + kept, Type.MAX_PRECISION), kept);
    }

    Vector apply(Vector left, Vector right) {
        long[] first = Decimals.lowWords(left);
        long[] second = Decimals.lowWords(right);
        boolean[] nulls = Nulls.either(left.nulls(), right.nulls());
        if (exactInWords && type.layout() == Type.Layout.LONG) {
            return new LongVector(inOneWord(first, second), nulls);
        }
        DecimalBuilder result = new DecimalBuilder(type, first.length, nulls);
        for (int row = 0; row < first.length; row++) {
            if (result.isNull(row)) {
                continue;
            }
            boolean words = Decimals.fitsWord(left, row) && Decimals.fitsWord(right, row);
            if (words && exactInWords) {
                inTwoWords(first[row], second[row], result, row);
            } else if (words && dividesInWord(first[row], second[row])) {
                long quotient = roundedQuotient(first[row] * dividendFactor, second[row]);
                result.setUnscaled(row, quotient >> (Long.SIZE - 1), quotient);
            } else {
                inFull(Decimals.get(left, row, leftScale), Decimals.get(right, row, rightScale), result, row);
            }
        }
        return result.build();
    }

    /** The result's type has room for any operands, so nothing overflows. */
    private long[] inOneWord(long[] left, long[] right) {
        long[] result = new long[left.length];
        boolean product = operation == Operation.MULTIPLY;
        for (int row = 0; row < result.length; row++) {
            result[row] = product ? left[row] * right[row] : left[row] * leftFactor + right[row] * rightFactor;
        }
        return result;
    }

    /** Both lie well within a word, so that neither their magnitudes nor twice a remainder can overflow. */
    private boolean dividesInWord(long dividend, long divisor) {
        return -largestDividend < dividend
                && dividend < largestDividend
                && -HALF_RANGE < divisor
                && divisor < HALF_RANGE
                && divisor != 0;
    }

    /** Half away from zero. */
    private static long roundedQuotient(long dividend, long divisor) {
        long quotient = dividend / divisor;
        long remainder = dividend - quotient * divisor;
        return 2 * Math.abs(remainder) < Math.abs(divisor) ? quotient : quotient + ((dividend ^ divisor) < 0 ? -1 : 1);
    }

    private void inTwoWords(long left, long right, DecimalBuilder result, int row) {
        if (operation == Operation.MULTIPLY) {
            result.setUnscaled(row, Math.multiplyHigh(left, right), left * right);
            return;
        }
        long leftLow = left * leftFactor;
        long low = leftLow + right * rightFactor;
        long carry = Long.compareUnsigned(low, leftLow) < 0 ? 1 : 0;
        result.setUnscaled(
                row, Math.multiplyHigh(left, leftFactor) + Math.multiplyHigh(right, rightFactor) + carry, low);
    }

    private void inFull(BigDecimal left, BigDecimal right, DecimalBuilder result, int row) {
        if (operation.divides() && right.signum() == 0) {
            result.setNull(row);
            return;
        }
        result.set(
                row,
                switch (operation) {
                    case ADD -> left.add(right);
                    case SUBTRACT -> left.subtract(right);
                    case MULTIPLY -> left.multiply(right);
                    case DIVIDE -> left.divide(right, type.scale(), RoundingMode.HALF_UP);
                    case REMAINDER -> left.remainder(right);
                    case POSITIVE_REMAINDER -> left.remainder(right).add(right).remainder(right);
                });
    }
}
