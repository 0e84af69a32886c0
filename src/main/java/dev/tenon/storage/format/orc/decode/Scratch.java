package dev.tenon.storage.format.orc.decode;

/** Words for the decoders of one stripe to work in. They take turns, so the words stay in the processor's cache. */
public final class Scratch {
    public static final int BYTES_PER_ROW = 2 * Long.BYTES;

    private long[] values = {};
    private long[] scales = {};

    /** With one to spare. */
    long[] values(int count) {
        values = values.length > count ? values : new long[count + 1];
        return values;
    }

    long[] scales(int count) {
        scales = scales.length >= count ? scales : new long[count];
        return scales;
    }
}
