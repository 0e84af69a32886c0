package dev.tenon.operator.sort;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class RadixSortTest {
    @Test
    void agreesWithTheLibrarysSortOnKeysOfEveryWidth() {
        Random random = new Random(1);
        int lowBits = 13;
        for (int keyBits = 0; keyBits < Long.SIZE - lowBits; keyBits++) {
            long mask = (1L << keyBits) - 1;
            long[] words = new long[1 + random.nextInt(1 << lowBits)];
            Arrays.setAll(words, index -> (random.nextLong() & mask) << lowBits | index);
            long[] expected = LongStream.of(words).sorted().toArray();

            assertThat(RadixSort.byHighBits(words, lowBits))
                    .as("%d bits", keyBits)
                    .isEqualTo(expected);
        }
    }
}
