package dev.tenon.storage.format.parquet.encoding;

import dev.tenon.common.Units;

/**
 * DELTA_BINARY_PACKED: a first value, and then the differences between neighbours.
 *
 * <pre>
 * header:  values in a block, miniblocks in a block, values in all, first value
 * block:   least difference, the bits of each miniblock, miniblocks of what each difference has above the least
 * </pre>
 */
final class DeltaDecoder {
    private static final int PIECE = 1024;

    private final PageInput page;
    private final boolean halfWords;
    private final int miniblocks;
    private final int miniblockValues;

    private int left;
    private long value;
    private boolean started;

    private long leastDifference;
    private int widths;
    private int nextMiniblock;
    private int leftInMiniblock;
    private int width;
    private long bit;

    /** With {@code halfWords}, sums wrap around at 32 bits. */
    DeltaDecoder(PageInput page, boolean halfWords, int mostValues) {
        this.page = page;
        this.halfWords = halfWords;
        int blockValues = page.readCount();
        miniblocks = page.readCount();
        Malformed.unless(miniblocks > 0 && blockValues >= miniblocks, "a block of differences has no values");
        miniblockValues = blockValues / miniblocks;
        left = page.readCount();
        Malformed.unless(left <= mostValues, "a page has more values than it says");
        value = page.readSigned();
        nextMiniblock = miniblocks;
    }

    long[] read(int count) {
        Malformed.unless(count <= left, "a page ends before its values do");
        long[] values = new long[count];
        for (int index = 0; index < count; index++) {
            if (started) {
                value += nextDifference();
            }
            started = true;
            left--;
            values[index] = halfWords ? (int) value : value;
        }
        return values;
    }

    /** Leaves the page at what follows the numbers, and returns the greatest of them, or 0. */
    long skipAll() {
        long greatest = 0;
        while (left > 0) {
            for (long next : read(Math.min(left, PIECE))) {
                greatest = Math.max(greatest, next);
            }
        }
        return greatest;
    }

    private long nextDifference() {
        if (leftInMiniblock == 0) {
            startMiniblock();
        }
        leftInMiniblock--;
        int start = (int) (bit >>> 3);
        int shift = (int) (bit & 7);
        bit += width;
        long bits = PageInput.longAt(page.data(), start) >>> shift;
        if (shift + width > Long.SIZE) {
            bits |= (long) page.data()[start + Long.BYTES] << (Long.SIZE - shift);
        }
        return leastDifference + (width == Long.SIZE ? bits : bits & ((1L << width) - 1));
    }

    private void startMiniblock() {
        if (nextMiniblock == miniblocks) {
            leastDifference = page.readSigned();
            widths = page.take(miniblocks);
            nextMiniblock = 0;
        }
        width = Byte.toUnsignedInt(page.data()[widths + nextMiniblock++]);
        Malformed.unless(width <= Long.SIZE, "numbers are packed into too many bits");
        leftInMiniblock = Math.min(left, miniblockValues);
        // The last one may lack its padding.
        long needed = Units.divideRoundingUp((long) leftInMiniblock * width, Byte.SIZE);
        long padded = (long) miniblockValues * width / Byte.SIZE;
        bit = (long) page.take(Math.max(needed, Math.min(padded, page.remaining()))) * Byte.SIZE;
    }
}
