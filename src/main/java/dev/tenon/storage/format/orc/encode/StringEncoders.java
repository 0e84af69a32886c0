package dev.tenon.storage.format.orc.encode;

import static org.apache.orc.OrcProto.ColumnEncoding.Kind.DICTIONARY_V2;
import static org.apache.orc.OrcProto.ColumnEncoding.Kind.DIRECT_V2;

import dev.tenon.vector.Bytes;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.Slices;
import dev.tenon.vector.StringSet;
import dev.tenon.vector.Type;
import dev.tenon.vector.Vector;
import java.io.IOException;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import org.apache.orc.OrcProto;
import org.apache.orc.OrcProto.Stream.Kind;
import org.apache.orc.impl.OutStream;
import org.apache.orc.impl.Utf8Utils;
import org.apache.orc.util.BloomFilter;

/** Makes the encoder of a text or binary column for each stripe. A dictionary that has not paid is not tried again. */
final class StringEncoders implements ValueEncoder.Factory {
    private final Type type;
    /** The greatest share of distinct values for which a dictionary pays. */
    private final double threshold;

    private boolean withDictionary;

    StringEncoders(Type type, boolean withDictionary, double threshold) {
        this.type = type;
        this.withDictionary = withDictionary;
        this.threshold = threshold;
    }

    @Override
    public ValueEncoder open(Streams streams, int column) throws IOException {
        return withDictionary ? new Numbered(streams, column) : new Direct(streams, column);
    }

    /** A CHAR is stored with its padding. */
    private BytesVector stored(Vector values) {
        BytesVector strings = (BytesVector) values;
        if (type.kind() != Type.Kind.CHAR) {
            return strings;
        }
        long[] slices = new long[strings.size()];
        int length = 0;
        for (int row = 0; row < slices.length; row++) {
            int blanks = Math.max(
                    0,
                    type.precision() - Utf8Utils.charLength(strings.data(), strings.start(row), strings.length(row)));
            slices[row] = Slices.of(length, strings.length(row) + blanks);
            length += strings.length(row) + blanks;
        }
        byte[] padded = new byte[length];
        Arrays.fill(padded, (byte) ' ');
        for (int row = 0; row < slices.length; row++) {
            System.arraycopy(
                    strings.data(), strings.start(row), padded, Slices.start(slices[row]), strings.length(row));
        }
        return new BytesVector(padded, slices, null);
    }

    /** Tells the statistics of some of the strings, which must include the least and the greatest. */
    private static void note(BytesVector strings, int[] rows, int count, Statistics group) {
        if (count == 0) {
            return;
        }
        int least = rows[0];
        int greatest = rows[0];
        for (int index = 1; index < count; index++) {
            if (compare(strings, rows[index], least) < 0) {
                least = rows[index];
            } else if (compare(strings, rows[index], greatest) > 0) {
                greatest = rows[index];
            }
        }
        group.stock().updateString(strings.data(), strings.start(least), strings.length(least), 0);
        group.stock().updateString(strings.data(), strings.start(greatest), strings.length(greatest), 0);
        BloomFilter bloom = group.bloom();
        for (int index = 0; bloom != null && index < count; index++) {
            bloom.addBytes(strings.data(), strings.start(rows[index]), strings.length(rows[index]));
        }
    }

    private static int compare(BytesVector strings, int row, int other) {
        return Bytes.compare(strings.data(), strings.slices()[row], strings.data(), strings.slices()[other]);
    }

    private final class Direct implements ValueEncoder {
        private final OutStream data;
        private final IntegerRuns lengths;

        Direct(Streams streams, int column) throws IOException {
            data = streams.open(column, Kind.DATA);
            lengths = new IntegerRuns(streams.open(column, Kind.LENGTH), false);
        }

        @Override
        public void startGroup(Positions positions) throws IOException {
            data.getPosition(positions);
            lengths.recordPosition(positions);
        }

        @Override
        public void write(Vector values, Statistics group) throws IOException {
            BytesVector strings = stored(values);
            long[] slices = strings.slices();
            long[] sizes = new long[slices.length];
            int[] changes = new int[slices.length];
            int count = 0;
            for (int row = 0; row < slices.length; row++) {
                sizes[row] = strings.length(row);
                changes[count] = row;
                count += row == 0 || slices[row] != slices[row - 1] ? 1 : 0;
            }
            strings = strings.compactIfShort();
            writeBytes(strings);
            lengths.write(sizes);
            group.add(Totals.of(sizes));
            if (type.kind() != Type.Kind.BINARY) {
                note(strings, changes, count, group);
            }
        }

        /** Those that lie end to end go in one call. */
        private void writeBytes(BytesVector strings) throws IOException {
            int start = 0;
            int end = 0;
            for (long slice : strings.slices()) {
                if (Slices.start(slice) != end) {
                    data.write(strings.data(), start, end - start);
                    start = Slices.start(slice);
                }
                end = Slices.start(slice) + Slices.length(slice);
            }
            data.write(strings.data(), start, end - start);
        }

        @Override
        public OrcProto.ColumnEncoding.Builder finishStripe(List<Positions> groups) throws IOException {
            lengths.flush();
            return ValueEncoder.encoding(DIRECT_V2);
        }
    }

    /** Entries stay in the order in which they came, so a row's number is final at once. Each is compared once for a row group. */
    private final class Numbered implements ValueEncoder {
        private final Streams streams;
        private final int column;
        private final IntegerRuns numbers;
        private final StringSet entries = new StringSet();
        private final EntryOrder order = new EntryOrder(entries);
        private int[] lastGroupOfEntry = new int[0];
        private int groups;
        private long rows;

        Numbered(Streams streams, int column) throws IOException {
            this.streams = streams;
            this.column = column;
            numbers = new IntegerRuns(streams.open(column, Kind.DATA), false);
        }

        @Override
        public void startGroup(Positions positions) throws IOException {
            numbers.recordPosition(positions);
            groups++;
        }

        @Override
        public void write(Vector values, Statistics group) throws IOException {
            BytesVector strings = stored(values);
            long[] ofRow = new long[strings.size()];
            entries.expect(strings.data());
            for (int row = 0; row < ofRow.length; row++) {
                ofRow[row] = entries.add(strings.data(), strings.start(row), strings.length(row));
            }
            numbers.write(ofRow);
            rows += ofRow.length;

            if (lastGroupOfEntry.length < entries.size()) {
                lastGroupOfEntry = Arrays.copyOf(lastGroupOfEntry, 2 * entries.size());
            }
            int[] fresh = new int[ofRow.length];
            int count = 0;
            for (int row = 0; row < ofRow.length; row++) {
                fresh[count] = row;
                count += lastGroupOfEntry[(int) ofRow[row]] == groups ? 0 : 1;
                lastGroupOfEntry[(int) ofRow[row]] = groups;
            }
            note(strings, fresh, group.bloom() == null ? order.keepCandidates(fresh, count, ofRow) : count, group);
            group.add(Totals.of(BigInteger.valueOf(Slices.totalLength(strings.slices()))));
        }

        @Override
        public OrcProto.ColumnEncoding.Builder finishStripe(List<Positions> all) throws IOException {
            numbers.flush();
            long[] sizes = new long[entries.size()];
            Arrays.setAll(sizes, entries::length);
            streams.open(column, Kind.DICTIONARY_DATA).write(entries.data(), 0, entries.start(entries.size()));
            IntegerRuns lengths = new IntegerRuns(streams.open(column, Kind.LENGTH), false);
            lengths.write(sizes);
            lengths.flush();
            withDictionary = entries.size() <= threshold * rows;
            return ValueEncoder.encoding(DICTIONARY_V2).setDictionarySize(entries.size());
        }

        @Override
        public long bytes() {
            return entries.peakBytes() + order.bytes() + (long) Integer.BYTES * lastGroupOfEntry.length;
        }
    }
}
