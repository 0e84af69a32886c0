package dev.tenon.function.operator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.common.Settings;
import dev.tenon.expression.Coercions;
import dev.tenon.expression.Column;
import dev.tenon.expression.Evaluator;
import dev.tenon.expression.Expression;
import dev.tenon.function.Functions;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Type;
import dev.tenon.vector.Values;
import dev.tenon.vector.Vector;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Checks the paths for one word, two words and any size against {@link BigDecimal}. */
class DecimalArithmeticTest {
    private static final int ROWS = 50;

    private final Random random = new Random(2);

    @Test
    void agreesWithBigDecimal() {
        for (int round = 0; round < 400; round++) {
            Column left = new Column(0, "l", randomType());
            Column right = new Column(1, "r", randomType());
            List<BigDecimal> lefts = randomValues(left.type());
            List<BigDecimal> rights = randomValues(right.type());
            Batch batch = new Batch(
                    ROWS, List.of(Values.toVector(left.type(), lefts), Values.toVector(right.type(), rights)));
            for (String operator : List.of("+", "-", "*", "/", "%", "cast")) {
                Expression call = operator.equals("cast")
                        ? Coercions.cast(left, right.type())
                        : Functions.call(operator, List.of(left, right), Settings.DEFAULTS);
                Vector result = Evaluator.compile(call, List.of(left, right)).evaluate(batch);
                for (int row = 0; row < ROWS; row++) {
                    assertThat(Values.get(call.type(), result, row))
                            .as("%s %s %s as %s", lefts.get(row), operator, rights.get(row), call.type())
                            .isEqualTo(expected(operator, lefts.get(row), rights.get(row), call.type()));
                }
            }
        }
    }

    private static BigDecimal expected(String operator, BigDecimal left, BigDecimal right, Type type) {
        if (right.signum() == 0 && "/%".contains(operator)) {
            return null;
        }
        BigDecimal exact = switch (operator) {
            case "+" -> left.add(right);
            case "-" -> left.subtract(right);
            case "*" -> left.multiply(right);
            case "/" -> left.divide(right, 100, RoundingMode.DOWN);
            case "%" -> left.remainder(right);
            default -> left;
        };
        BigDecimal rounded = exact.setScale(type.scale(), RoundingMode.HALF_UP);
        return rounded.precision() > type.precision() ? null : rounded;
    }

    private Type randomType() {
        int precision = 1 + random.nextInt(random.nextBoolean() ? 12 : 38);
        return Type.decimal(precision, random.nextInt(precision + 1));
    }

    private List<BigDecimal> randomValues(Type type) {
        return Stream.generate(() -> {
                    BigInteger limit = BigInteger.TEN.pow(1 + random.nextInt(type.precision()));
                    BigInteger digits = random.nextInt(5) == 0
                            ? limit.subtract(BigInteger.ONE)
                            : new BigInteger(130, random).mod(limit);
                    return new BigDecimal(random.nextBoolean() ? digits : digits.negate(), type.scale());
                })
                .limit(ROWS)
                .toList();
    }
}
