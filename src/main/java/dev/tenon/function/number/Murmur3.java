package dev.tenon.function.number;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** The steps of 32-bit Murmur3. Hive and Spark each depart from the published hash in the last bytes, so no library's fits. */
public final class Murmur3 {
    private static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

    private Murmur3() {}

    public static int ofInt(int value, int seed) {
        return finish(round(seed, value), Integer.BYTES);
    }

    public static int ofLong(long value, int seed) {
        return finish(round(round(seed, (int) value), (int) (value >>> Integer.SIZE)), Long.BYTES);
    }

    /** The last bytes are packed into one block, with their signs. */
    static int asHive(byte[] data, int start, int length, int seed) {
        int whole = length & -Integer.BYTES;
        int tail = 0;
        for (int index = whole; index < length; index++) {
            tail ^= data[start + index] << (Byte.SIZE * (index - whole));
        }
        return finish(blocks(data, start, whole, seed) ^ scramble(tail), length);
    }

    /** Each of the last bytes is a block of its own. */
    public static int asSpark(byte[] data, int start, int length, int seed) {
        int whole = length & -Integer.BYTES;
        int hash = blocks(data, start, whole, seed);
        for (int index = whole; index < length; index++) {
            hash = round(hash, data[start + index]);
        }
        return finish(hash, length);
    }

    private static int blocks(byte[] data, int start, int length, int seed) {
        int hash = seed;
        for (int index = 0; index < length; index += Integer.BYTES) {
            hash = round(hash, (int) INTS.get(data, start + index));
        }
        return hash;
    }

    private static int scramble(int block) {
        return Integer.rotateLeft(block * 0xCC9E2D51, 15) * 0x1B873593;
    }

    private static int round(int hash, int block) {
        return Integer.rotateLeft(hash ^ scramble(block), 13) * 5 + 0xE6546B64;
    }

    private static int finish(int hash, int length) {
        int mixed = hash ^ length;
        mixed = (mixed ^ (mixed >>> 16)) * 0x85EBCA6B;
        mixed = (mixed ^ (mixed >>> 13)) * 0xC2B2AE35;
        return mixed ^ (mixed >>> 16);
    }
}
