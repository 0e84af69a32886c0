package dev.tenon.storage.format.orc.encode;

import static org.apache.orc.OrcProto.ColumnEncoding.Kind.DIRECT;
import static org.apache.orc.OrcProto.ColumnEncoding.Kind.DIRECT_V2;

import dev.tenon.storage.format.orc.codec.Varints;
import dev.tenon.vector.Int128;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.PairVector;
import dev.tenon.vector.Vector;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.orc.OrcProto;
import org.apache.orc.OrcProto.Stream.Kind;
import org.apache.orc.impl.OutStream;
import org.apache.orc.impl.RunLengthByteWriter;
import org.apache.orc.util.BloomFilter;

/** The encoders of booleans, numbers and times. */
final class NumberEncoders {
    private NumberEncoders() {}

    private static long[] noted(Vector values, Statistics group) {
        long[] words = ((LongVector) values).values();
        group.add(Totals.of(words));
        BloomFilter bloom = group.bloom();
        if (bloom != null) {
            Arrays.stream(words).forEach(bloom::addLong);
        }
        return words;
    }

    /** Dates too. */
    static final class Integers implements ValueEncoder {
        private final IntegerRuns runs;

        Integers(Streams streams, int column) throws IOException {
            runs = new IntegerRuns(streams.open(column, Kind.DATA), true);
        }

        @Override
        public void startGroup(Positions positions) throws IOException {
            runs.recordPosition(positions);
        }

        @Override
        public void write(Vector values, Statistics group) throws IOException {
            runs.write(noted(values, group));
        }

        @Override
        public OrcProto.ColumnEncoding.Builder finishStripe(List<Positions> groups) throws IOException {
            runs.flush();
            return ValueEncoder.encoding(DIRECT_V2);
        }
    }

    static final class Bytes implements ValueEncoder {
        private final RunLengthByteWriter runs;

        Bytes(Streams streams, int column) throws IOException {
            runs = new RunLengthByteWriter(streams.open(column, Kind.DATA));
        }

        @Override
        public void startGroup(Positions positions) throws IOException {
            runs.getPosition(positions);
        }

        @Override
        public void write(Vector values, Statistics group) throws IOException {
            for (long word : noted(values, group)) {
                runs.write((byte) word);
            }
        }

        @Override
        public OrcProto.ColumnEncoding.Builder finishStripe(List<Positions> groups) throws IOException {
            runs.flush();
            return ValueEncoder.encoding(DIRECT);
        }
    }

    static final class Booleans implements ValueEncoder {
        private final OutStream out;
        private final Flags flags = new Flags();

        Booleans(Streams streams, int column) throws IOException {
            out = streams.open(column, Kind.DATA);
        }

        @Override
        public void startGroup(Positions positions) {
            flags.startGroup();
        }

        @Override
        public void write(Vector values, Statistics group) {
            long[] words = ((LongVector) values).values();
            boolean[] isFalse = new boolean[words.length];
            int trues = 0;
            for (int row = 0; row < words.length; row++) {
                isFalse[row] = words[row] == 0;
                trues += isFalse[row] ? 0 : 1;
            }
            flags.addInverse(isFalse);
            group.stock().updateBoolean(true, trues);
        }

        @Override
        public OrcProto.ColumnEncoding.Builder finishStripe(List<Positions> groups) throws IOException {
            flags.writeTo(out, groups);
            return ValueEncoder.encoding(DIRECT);
        }

        @Override
        public long bytes() {
            return flags.bytes();
        }
    }

    static final class Reals implements ValueEncoder {
        private final OutStream out;
        private final boolean wide;

        Reals(Streams streams, int column, boolean wide) throws IOException {
            out = streams.open(column, Kind.DATA);
            this.wide = wide;
        }

        @Override
        public void startGroup(Positions positions) throws IOException {
            out.getPosition(positions);
        }

        @Override
        public void write(Vector values, Statistics group) throws IOException {
            ByteBuffer bytes = ByteBuffer.allocate(values.size() * Double.BYTES).order(ByteOrder.LITTLE_ENDIAN);
            for (long word : ((LongVector) values).values()) {
                double value = Double.longBitsToDouble(word);
                if (wide) {
                    bytes.putDouble(value);
                } else {
                    bytes.putFloat((float) value);
                }
                group.stock().updateDouble(value);
            }
            out.write(bytes.array(), 0, bytes.position());
        }

        @Override
        public OrcProto.ColumnEncoding.Builder finishStripe(List<Positions> groups) {
            return ValueEncoder.encoding(DIRECT);
        }
    }

    /** Each is a varint of any length, with the column's scale beside it. */
    static final class Decimals implements ValueEncoder {
        private static final int LONGEST_VARINT = 19;

        private final OutStream out;
        private final IntegerRuns scales;
        private final int scale;

        Decimals(Streams streams, int column, int scale) throws IOException {
            out = streams.open(column, Kind.DATA);
            scales = new IntegerRuns(streams.open(column, Kind.SECONDARY), true);
            this.scale = scale;
        }

        @Override
        public void startGroup(Positions positions) throws IOException {
            out.getPosition(positions);
            scales.recordPosition(positions);
        }

        @Override
        public void write(Vector values, Statistics group) throws IOException {
            int longest = values instanceof PairVector ? LONGEST_VARINT : Varints.LONGEST;
            byte[] bytes = new byte[longest * values.size() + Varints.LONGEST];
            int length = 0;
            if (values instanceof PairVector wide && !fitsWords(wide)) {
                for (int row = 0; row < wide.size(); row++) {
                    length = putWide(bytes, length, wide.high()[row], wide.low()[row]);
                    group.add(Totals.of(Int128.toBigInteger(wide.high()[row], wide.low()[row])));
                }
            } else {
                long[] words = values instanceof PairVector wide ? wide.low() : ((LongVector) values).values();
                for (long word : words) {
                    length = Varints.put(bytes, length, Varints.zigzag(word));
                }
                group.add(Totals.of(words));
            }
            out.write(bytes, 0, length);
            long[] same = new long[values.size()];
            Arrays.fill(same, scale);
            scales.write(same);
        }

        /** Most wide decimals are sums, whose values are far from their limit. */
        private static boolean fitsWords(PairVector values) {
            return IntStream.range(0, values.size())
                    .allMatch(row -> Int128.fitsLong(values.high()[row], values.low()[row]));
        }

        private static int putWide(byte[] bytes, int start, long signedHigh, long signedLow) {
            long sign = signedHigh >> (Long.SIZE - 1);
            long high = (signedHigh << 1 | signedLow >>> (Long.SIZE - 1)) ^ sign;
            long low = signedLow << 1 ^ sign;
            int position = start;
            for (; high != 0; high >>>= 7) {
                bytes[position++] = (byte) (low | 0x80);
                low = low >>> 7 | high << (Long.SIZE - 7);
            }
            return Varints.put(bytes, position, low);
        }

        @Override
        public OrcProto.ColumnEncoding.Builder finishStripe(List<Positions> groups) throws IOException {
            scales.flush();
            return ValueEncoder.encoding(DIRECT_V2);
        }
    }

    static final class Timestamps implements ValueEncoder {
        /** ORC counts from the start of 2015. */
        private static final long EPOCH_SECOND = 1_420_070_400;

        private static final int NANOS_PER_MILLI = 1_000_000;

        private final IntegerRuns seconds;
        private final IntegerRuns fractions;
        private final String name;

        Timestamps(Streams streams, int column, String name) throws IOException {
            seconds = new IntegerRuns(streams.open(column, Kind.DATA), true);
            fractions = new IntegerRuns(streams.open(column, Kind.SECONDARY), false);
            this.name = name;
        }

        @Override
        public void startGroup(Positions positions) throws IOException {
            seconds.recordPosition(positions);
            fractions.recordPosition(positions);
        }

        @Override
        public void write(Vector values, Statistics group) throws IOException {
            PairVector times = (PairVector) values;
            long[] whole = new long[times.size()];
            long[] parts = new long[times.size()];
            for (int row = 0; row < whole.length; row++) {
                int nanos = (int) times.low()[row];
                long millis = OrcTimes.millis(name, times.high()[row], nanos);
                whole[row] = millis / 1000 - EPOCH_SECOND;
                parts[row] = withoutZeros(nanos);
                group.stock().updateTimestamp(millis, nanos % NANOS_PER_MILLI);
            }
            seconds.write(whole);
            fractions.write(parts);
        }

        /** The low three bits say how many zeros were dropped, less one. A single zero stays. */
        private static long withoutZeros(int nanos) {
            int digits = nanos;
            int zeros = 0;
            for (; digits != 0 && digits % 10 == 0; digits /= 10) {
                zeros++;
            }
            return zeros < 2 ? (long) nanos << 3 : (long) digits << 3 | (zeros - 1);
        }

        @Override
        public OrcProto.ColumnEncoding.Builder finishStripe(List<Positions> groups) throws IOException {
            seconds.flush();
            fractions.flush();
            return ValueEncoder.encoding(DIRECT_V2);
        }
    }
}
