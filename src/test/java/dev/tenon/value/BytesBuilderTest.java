package dev.tenon.value;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.vector.BytesVector;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class BytesBuilderTest {
    @Test
    void writesDigitsAsTheJdkDoes() {
        Random random = new Random(1);
        long[] values = Stream.of(
                        // Each half of eight digits is worked out by itself.
                        LongStream.range(0, 10_000).flatMap(half -> LongStream.of(half, 10_001 * half)),
                        LongStream.iterate(1, power -> 10 * power)
                                .limit(19)
                                .flatMap(power -> LongStream.of(power - 1, power, power + 1)),
                        random.longs(20_000).map(word -> word >> random.nextInt(Long.SIZE)),
                        LongStream.of(Long.MIN_VALUE, Long.MAX_VALUE))
                .flatMapToLong(part -> part.flatMap(value -> LongStream.of(value, -value)))
                .toArray();
        BytesBuilder builder = new BytesBuilder(values.length, 0);
        for (int row = 0; row < values.length; row++) {
            builder.appendDigits(values[row]);
            builder.endRow(row);
        }
        BytesVector texts = builder.build(null);

        assertThat(IntStream.range(0, values.length).mapToObj(texts::textAt).toList())
                .isEqualTo(Arrays.stream(values).mapToObj(Long::toString).toList());
    }
}
