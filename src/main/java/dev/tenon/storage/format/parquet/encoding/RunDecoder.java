package dev.tenon.storage.format.parquet.encoding;

import java.util.Arrays;

/** Reads small numbers, such as levels and dictionary entries, from runs that either repeat one or pack several into bits. */
public final class RunDecoder {
    private final PageInput input;
    private final int width;

    private long left;
    private boolean packed;
    private int repeated;

    /** Where the next number of a packed run starts. */
    private long bit;

    public RunDecoder(PageInput input, int width) {
        Malformed.unless(width <= Integer.SIZE, "numbers are packed into too many bits");
        this.input = input;
        this.width = width;
    }

    /** The bits that numbers up to this one take. */
    public static int widthOf(int greatest) {
        return Integer.SIZE - Integer.numberOfLeadingZeros(greatest);
    }

    /** Moves over the next numbers only if it is plain that they are all this one. */
    public boolean skipIfAll(int value, int count) {
        if (left == 0) {
            startRun();
        }
        boolean all = !packed && repeated == value && left >= count;
        left -= all ? count : 0;
        return all;
    }

    public int[] read(int count) {
        int[] numbers = new int[count];
        read(numbers, 0, count);
        return numbers;
    }

    public void read(int[] target, int from, int to) {
        for (int start = from; start < to; ) {
            if (left == 0) {
                startRun();
            }
            int count = (int) Math.min(left, to - start);
            if (packed) {
                unpack(target, start, start + count);
            } else {
                Arrays.fill(target, start, start + count, repeated);
            }
            left -= count;
            start += count;
        }
    }

    private void unpack(int[] target, int from, int to) {
        byte[] data = input.data();
        long mask = (1L << width) - 1;
        long place = bit;
        for (int index = from; index < to; index++) {
            target[index] = (int) ((PageInput.longAt(data, (int) (place >>> 3)) >>> (place & 7)) & mask);
            place += width;
        }
        bit = place;
    }

    private void startRun() {
        int header = input.readCount();
        packed = (header & 1) != 0;
        left = (long) header >>> 1;
        if (packed) {
            // Some writers leave out the padding of the last group of eight.
            long bytes = Math.min(left * width, input.remaining());
            left = width == 0 ? left * Byte.SIZE : bytes * Byte.SIZE / width;
            bit = (long) input.take(bytes) * Byte.SIZE;
        } else {
            repeated = 0;
            for (int shift = 0; shift < width; shift += Byte.SIZE) {
                repeated |= input.readByte() << shift;
            }
        }
    }
}
