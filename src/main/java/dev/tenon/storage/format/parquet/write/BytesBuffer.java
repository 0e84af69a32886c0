package dev.tenon.storage.format.parquet.write;

import dev.tenon.storage.format.parquet.encoding.PageOutput;
import dev.tenon.vector.Bytes;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.Slices;
import dev.tenon.vector.StringSet;
import dev.tenon.vector.Vector;
import java.util.Arrays;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.SizeStatistics;
import org.jspecify.annotations.Nullable;

/** Strings, and the values of a fixed length that do not fit a word. */
final class BytesBuffer extends DictionaryBuffer {
    /** What the bytes are. Only a string is written after its length, and an INT96 has no order. */
    enum Kind {
        STRING,
        DECIMAL,
        INT96
    }

    /** Longer bounds would bloat the footer. */
    private static final int LONGEST_BOUND = 256;

    private final Kind kind;
    private final int lengthBytes;
    private StringSet strings = new StringSet();
    private long count;
    private long totalBytes;

    /** No more than one byte past the longest bound is kept of these. */
    private byte @Nullable [] least;

    private byte @Nullable [] greatest;

    BytesBuffer(Kind kind, long dictionaryMemory) {
        super(dictionaryMemory);
        this.kind = kind;
        lengthBytes = kind == Kind.STRING ? Integer.BYTES : 0;
    }

    @Override
    void measure(Vector values) {
        count += values.size();
        totalBytes += Slices.totalLength(((BytesVector) values).slices());
    }

    @Override
    void lookUp(Vector values, int[] numbers, int start) {
        BytesVector given = (BytesVector) values;
        strings.expect(given.data());
        for (int row = 0; row < given.size(); row++) {
            numbers[start + row] = strings.add(given.data(), given.start(row), given.length(row));
        }
    }

    /** Every value passes here, as itself or as its entry, so this is where the range is found. */
    @Override
    void putPlain(Vector values, PageOutput page) {
        BytesVector given = ((BytesVector) values).compactIfShort();
        page.putStrings(given, lengthBytes);
        if (kind != Kind.INT96 && given.size() > 0) {
            widenRange(given);
        }
    }

    private void widenRange(BytesVector given) {
        byte[] data = given.data();
        long first = given.slices()[0];
        long last = first;
        for (long slice : given.slices()) {
            if (compare(data, slice, data, first) < 0) {
                first = slice;
            } else if (compare(data, slice, data, last) > 0) {
                last = slice;
            }
        }
        if (least == null || compare(data, first, least, Slices.of(0, least.length)) < 0) {
            least = beginning(data, first);
        }
        if (greatest == null || compare(data, last, greatest, Slices.of(0, greatest.length)) > 0) {
            greatest = beginning(data, last);
        }
    }

    private static byte[] beginning(byte[] data, long slice) {
        return Arrays.copyOfRange(
                data, Slices.start(slice), Slices.start(slice) + Math.min(Slices.length(slice), LONGEST_BOUND + 1));
    }

    private int compare(byte[] data, long slice, byte[] otherData, long other) {
        int start = Slices.start(slice);
        int otherStart = Slices.start(other);
        return kind == Kind.DECIMAL && data[start] != otherData[otherStart]
                ? Byte.compare(data[start], otherData[otherStart])
                : Bytes.compare(data, slice, otherData, other);
    }

    @Override
    Vector dictionary() {
        long[] slices = new long[strings.size()];
        Arrays.setAll(slices, entry -> Slices.of(strings.start(entry), strings.length(entry)));
        return new BytesVector(strings.data(), slices, null);
    }

    @Override
    int entries() {
        return strings.size();
    }

    @Override
    long entryBytes() {
        return strings.start(strings.size()) + (long) lengthBytes * strings.size();
    }

    @Override
    long plainBytes() {
        return totalBytes + lengthBytes * count;
    }

    @Override
    void dropDictionary() {
        strings = new StringSet();
    }

    @Override
    public void describe(ColumnMetaData chunk) {
        if (least != null && greatest != null && Math.max(least.length, greatest.length) <= LONGEST_BOUND) {
            chunk.getStatistics().setMin_value(least).setMax_value(greatest);
        }
        if (kind == Kind.STRING) {
            chunk.setSize_statistics(new SizeStatistics().setUnencoded_byte_array_data_bytes(totalBytes));
        }
    }
}
