package dev.tenon.expression;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.sql.Playground;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Nulls;
import dev.tenon.vector.PairVector;
import dev.tenon.vector.Type;
import dev.tenon.vector.Values;
import dev.tenon.vector.Vector;
import dev.tenon.vector.Vectors;
import java.math.BigDecimal;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CastsTest {
    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '#', textBlock = """
            int => # +12.9 # => 12
            int => 1e1 => -
            int => ## => -
            int => . => -
            int => 2147483648 => -
            bigint => -9223372036854775808 => -9223372036854775808
            bigint => 9223372036854775808 => -
            bigint => 92233720368547758080 => -
            boolean => TRUE => true
            boolean => 1 => -
            double => -0.0 => -0.0
            double => 1e1 => 10.0
            double => -Infinity => -Infinity
            double => 1,5 => -
            float => 0.1 => 0.1
            decimal(4,2) => -1.005 => -1.01
            decimal(4,2) => 99.995 => -
            decimal(4,2) => 5e-3 => 0.01
            decimal(4,2) => 1e999999999 => -
            decimal(4,2) => 1e-999999999 => 0.00
            decimal(38,10) => 123456789012345678901233.0123456789 => 123456789012345678901233.0123456789
            char(4) => #é # => #é   #
            varchar(2) => 😀😀😀 => 😀😀
            date => 2024-2-29 => 2024-02-29
            date => 2024-02-29T10:00 => 2024-02-29
            date => 2024-02-290 => -
            date => 24-02-29 => 0024-02-29
            timestamp => 0001-01-01 => 0001-01-01 00:00:00
            timestamp => 1960-05-05T01:02:03.120Z => 1960-05-05 01:02:03.12
            timestamp => 2024-01-01 24:00:00 => -
            timestamp => 2024-01-01 10:00:00 soon => -
            timestamp with local time zone => 2024-01-01 01:00:00+02:00 => 2023-12-31 23:00:00.0 UTC
            """)
    void readsText(String type, String text, String expected) {
        assertThat(new Playground().table("t", "c " + type, text).run("SELECT c FROM t"))
                .containsExactly(expected);
    }

    @Test
    void readsDoublesAsJavaDoes() {
        Random random = new Random(1);
        List<String> texts = Stream.generate(
                        () -> BigDecimal.valueOf(random.nextLong() >> random.nextInt(64), random.nextInt(20))
                                .toPlainString())
                .limit(5000)
                .toList();
        LongVector doubles = (LongVector) Casts.cast(Values.toVector(Type.STRING, texts), Type.STRING, Type.DOUBLE);
        for (int row = 0; row < texts.size(); row++) {
            assertThat(doubles.doubleAt(row)).as(texts.get(row)).isEqualTo(Double.parseDouble(texts.get(row)));
        }
    }

    @Test
    void noCastLooksUnderNulls() {
        List<Type> types = List.of(
                Type.BOOLEAN,
                Type.TINYINT,
                Type.BIGINT,
                Type.FLOAT,
                Type.DOUBLE,
                Type.decimal(5, 2),
                Type.decimal(38, 30),
                Type.STRING,
                Type.character(2),
                Type.BINARY,
                Type.DATE,
                Type.TIMESTAMP);
        long[] garbage = {Long.MIN_VALUE, Long.MAX_VALUE, -1};
        boolean[] nulls = Nulls.all(3);
        for (Type from : types) {
            Vector vector = switch (from.layout()) {
                case LONG -> new LongVector(garbage, nulls);
                case PAIR -> new PairVector(garbage, garbage, nulls);
                default -> Vectors.allNull(from, 3);
            };
            types.stream()
                    .filter(to -> Casts.isPossible(from, to))
                    .forEach(to ->
                            assertThat(Casts.cast(vector, from, to).nulls()).containsExactly(true, true, true));
        }
    }
}
