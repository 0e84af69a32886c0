package dev.tenon.storage.format.parquet.encoding;

import dev.tenon.vector.LongVector;
import dev.tenon.vector.Vector;
import java.util.Arrays;
import org.apache.parquet.format.Encoding;

/** Reads the values of one page, of which none is NULL. No vector that it gives points into the page. */
public interface ValueDecoder {
    Vector read(int count);

    /** About the bytes that it copies for each value, if those are strings. */
    default long stringBytes() {
        return 0;
    }

    /** For each encoding but that by a dictionary. The page has at most {@code count} values. */
    static ValueDecoder of(Encoding encoding, Physical type, int width, PageInput page, int count) {
        boolean integers = type == Physical.INT32 || type == Physical.INT64;
        if (encoding == Encoding.PLAIN) {
            return new PlainDecoder(type, width, page, count);
        }
        if (encoding == Encoding.RLE && type == Physical.BOOLEAN) {
            RunDecoder runs = new RunDecoder(page.part(page.readInt()), 1);
            return wanted -> new LongVector(
                    Arrays.stream(runs.read(wanted)).mapToLong(bit -> bit & 1).toArray(), null);
        }
        if (encoding == Encoding.DELTA_BINARY_PACKED && integers) {
            DeltaDecoder deltas = new DeltaDecoder(page, type == Physical.INT32, count);
            return wanted -> new LongVector(deltas.read(wanted), null);
        }
        if (encoding == Encoding.DELTA_LENGTH_BYTE_ARRAY && type == Physical.BYTE_ARRAY) {
            return new DeltaStrings(page, false, width, count);
        }
        if (encoding == Encoding.DELTA_BYTE_ARRAY && type.isBytes()) {
            return new DeltaStrings(page, true, width, count);
        }
        if (encoding == Encoding.BYTE_STREAM_SPLIT && width > 0) {
            return new SplitDecoder(type, width, page);
        }
        throw new Malformed("values of type " + type + " cannot have the encoding " + encoding);
    }
}
