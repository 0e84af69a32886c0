package dev.tenon.expression;

import dev.tenon.value.Decimals;
import dev.tenon.vector.Int128;
import dev.tenon.vector.PairVector;
import dev.tenon.vector.Type;
import dev.tenon.vector.Vector;
import java.math.BigInteger;
import java.util.List;

/**
 * Compares decimals by value where no type of 38 digits holds both sides. The side with fewer places gets those of the
 * other. A value that is then too large is also beyond all of the other side's, so one number can stand for all such.
 */
public final class WideDecimals {
    public static final Routine RESCALE =
            new Routine("rescale", Traits.STRICT, (call, arguments) -> compile(call, arguments.get(0)));

    private static final BigInteger BEYOND = BigInteger.TEN.pow(Type.MAX_PRECISION);

    private WideDecimals() {}

    /** The value, fit to be compared with any other of that scale. */
    static Expression atScale(Expression number, int scale) {
        Type type = Type.decimal(Type.MAX_PRECISION, scale);
        if (Coercions.integerDigits(number.type()) + scale <= Type.MAX_PRECISION) {
            return Coercions.isHeldAlike(number.type(), type) ? number : Coercions.cast(number, type);
        }
        return Evaluator.computeIfConstant(new Call(RESCALE, type, List.of(number)));
    }

    private static Kernel compile(Call call, Kernel argument) {
        int from = call.argument(0).type().scale();

        return input -> {
            Vector numbers = argument.evaluate(input);
            PairVector fitted =
                    (PairVector) Casts.cast(numbers, call.argument(0).type(), call.type());
            for (int row = 0; row < numbers.size(); row++) {
                if (fitted.isNull(row) && !numbers.isNull(row)) {
                    BigInteger extreme = Decimals.get(numbers, row, from).signum() < 0 ? BEYOND.negate() : BEYOND;
                    fitted.high()[row] = Int128.high(extreme);
                    fitted.low()[row] = Int128.low(extreme);
                }
            }
            return new PairVector(fitted.high(), fitted.low(), numbers.nulls());
        };
    }
}
