package dev.tenon.vector;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

class BytesTest {
    private static final int CASES = 100_000;

    /** Strings lie anywhere in small arrays, also at their very end, and differ in one byte at most. */
    @Test
    void comparesAsTheJdkDoes() {
        Random random = new Random(1);
        for (int trial = 0; trial < CASES; trial++) {
            byte[] one = draw(random, random.nextInt(42));
            byte[] other = Arrays.copyOf(one, random.nextInt(4) == 0 ? random.nextInt(42) : one.length);
            if (other.length > 0 && random.nextBoolean()) {
                other[random.nextInt(other.length)] ^= (byte) (1 << random.nextInt(8));
            }
            int start = random.nextInt(10);
            int otherStart = random.nextInt(10);
            byte[] data = amidNoise(random, one, start);
            byte[] otherData = amidNoise(random, other, otherStart);

            assertEquals(
                    Arrays.equals(one, other),
                    Bytes.equal(data, Slices.of(start, one.length), otherData, Slices.of(otherStart, other.length)));
            assertEquals(
                    Integer.signum(Arrays.compareUnsigned(one, other)),
                    Integer.signum(Bytes.compare(
                            data, Slices.of(start, one.length), otherData, Slices.of(otherStart, other.length))));
            assertEquals(
                    ByteBuffer.wrap(Arrays.copyOf(one, Long.BYTES)).getLong(), Bytes.prefix(data, start, one.length));
            assertEquals(
                    Arrays.equals(one, other),
                    Hashing.ofBytes(data, start, one.length) == Hashing.ofBytes(otherData, otherStart, other.length));
        }
    }

    @Test
    void copiesEndToEnd() {
        Random random = new Random(2);
        for (int trial = 0; trial < CASES / 10; trial++) {
            byte[] whole = draw(random, random.nextInt(100));
            byte[] target = new byte[whole.length];
            for (int position = 0, length; position < whole.length; position += length) {
                length = Math.min(whole.length - position, random.nextInt(20));
                int start = random.nextInt(4);
                byte[] source = amidNoise(random, Arrays.copyOfRange(whole, position, position + length), start);
                Bytes.copy(source, start, target, position, length);
            }
            assertArrayEquals(whole, target);
        }
    }

    private static byte[] amidNoise(Random random, byte[] value, int start) {
        byte[] data = draw(random, start + value.length + (random.nextBoolean() ? 0 : random.nextInt(20)));
        System.arraycopy(value, 0, data, start, value.length);
        return data;
    }

    private static byte[] draw(Random random, int length) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        return bytes;
    }
}
