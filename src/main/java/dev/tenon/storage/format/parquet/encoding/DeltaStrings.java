package dev.tenon.storage.format.parquet.encoding;

import dev.tenon.vector.BytesVector;
import dev.tenon.vector.Slices;
import dev.tenon.vector.Vector;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * DELTA_LENGTH_BYTE_ARRAY: all the lengths, and then all the bytes. DELTA_BYTE_ARRAY puts before those how many bytes each string
 * shares with the one before it, and leaves those bytes out.
 */
final class DeltaStrings implements ValueDecoder {
    private final PageInput page;
    private final int width;
    private final @Nullable DeltaDecoder shared;
    private final DeltaDecoder lengths;
    private final long stringBytes;
    private byte[] previous = new byte[0];

    DeltaStrings(PageInput page, boolean sharesPrefixes, int width, int count) {
        this.page = page;
        this.width = width;
        shared = sharesPrefixes ? new DeltaDecoder(page.fork(), true, count) : null;
        long mostShared = sharesPrefixes ? new DeltaDecoder(page, true, count).skipAll() : 0;
        lengths = new DeltaDecoder(page.fork(), true, count);
        new DeltaDecoder(page, true, count).skipAll();
        stringBytes = mostShared + page.remaining() / Math.max(1, count);
    }

    @Override
    public long stringBytes() {
        return stringBytes;
    }

    @Override
    public Vector read(int count) {
        long[] own = lengths.read(count);
        long[] prefixes = shared == null ? new long[count] : shared.read(count);
        int position = page.take(0);
        long[] slices = new long[count];
        int total = 0;
        int length = previous.length;
        for (int index = 0; index < count; index++) {
            Malformed.unless(prefixes[index] >= 0 && prefixes[index] <= length, "a string shares more than there is");
            page.take(own[index]);
            length = Math.toIntExact(prefixes[index] + own[index]);
            Malformed.unless(width == 0 || length == width, "a value is not of its column's length");
            slices[index] = Slices.of(total, length);
            total = Math.addExact(total, length);
        }
        byte[] data = new byte[total];
        for (int index = 0; index < count; index++) {
            int start = Slices.start(slices[index]);
            int prefix = (int) prefixes[index];
            System.arraycopy(
                    index == 0 ? previous : data,
                    index == 0 ? 0 : Slices.start(slices[index - 1]),
                    data,
                    start,
                    prefix);
            System.arraycopy(page.data(), position, data, start + prefix, (int) own[index]);
            position += (int) own[index];
        }
        if (shared != null) {
            previous = count == 0 ? previous : Arrays.copyOfRange(data, total - length, total);
        }
        return new BytesVector(data, slices, null);
    }
}
