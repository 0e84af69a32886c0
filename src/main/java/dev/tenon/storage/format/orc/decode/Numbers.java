package dev.tenon.storage.format.orc.decode;

import static org.apache.orc.OrcProto.Stream.Kind.DATA;
import static org.apache.orc.OrcProto.Stream.Kind.SECONDARY;

import dev.tenon.storage.format.orc.codec.Varints;
import dev.tenon.vector.Type;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.time.DateTimeException;
import java.util.stream.LongStream;
import org.apache.orc.FileFormatException;
import org.apache.orc.impl.DateUtils;
import org.apache.orc.impl.PositionProvider;

/** The values of the columns of numbers and dates. */
final class Numbers {
    private Numbers() {}

    static class Whole implements WordDecoder.Source {
        private final Integers runs;

        Whole(StripeData stripe, int column) throws IOException {
            runs = new Integers(stripe.open(column, DATA), true);
        }

        @Override
        public void read(long[] words, int count) throws IOException {
            runs.read(words, 0, count);
        }

        @Override
        public void skip(long count) throws IOException {
            runs.skip(count);
        }

        @Override
        public void seek(PositionProvider positions) throws IOException {
            runs.seek(positions);
        }
    }

    static final class Days extends Whole {
        /** From this day in 1582 on, the calendars agree. */
        private static final int FIRST_GREGORIAN_DAY = -141_427;

        private final boolean proleptic;

        Days(StripeData stripe, int column, boolean proleptic) throws IOException {
            super(stripe, column);
            this.proleptic = proleptic;
        }

        @Override
        public void read(long[] words, int count) throws IOException {
            super.read(words, count);
            for (int index = 0; index < count; index++) {
                if (words[index] != (int) words[index]) {
                    throw new DateTimeException("a date is beyond any calendar");
                }
                if (!proleptic && words[index] < FIRST_GREGORIAN_DAY) {
                    words[index] = DateUtils.convertDateToProleptic((int) words[index]);
                }
            }
        }
    }

    static final class Floating implements WordDecoder.Source {
        private static final VarHandle FLOATS =
                MethodHandles.byteArrayViewVarHandle(float[].class, ByteOrder.LITTLE_ENDIAN);
        private static final VarHandle WORDS =
                MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

        private final Input input;
        private final int size;

        Floating(StripeData stripe, int column, int size) throws IOException {
            input = new Input(stripe.open(column, DATA));
            this.size = size;
        }

        @Override
        public void read(long[] words, int count) throws IOException {
            for (int first = 0; first < count; first += Input.WINDOW_BYTES / size) {
                int some = Math.min(count - first, Input.WINDOW_BYTES / size);
                int start = input.take(some * size);
                for (int index = 0; index < some; index++) {
                    words[first + index] = size == Double.BYTES
                            ? (long) WORDS.get(input.bytes, start + Double.BYTES * index)
                            : Double.doubleToRawLongBits((float) FLOATS.get(input.bytes, start + Float.BYTES * index));
                }
            }
        }

        @Override
        public void skip(long count) throws IOException {
            input.skip(count * size);
        }

        @Override
        public void seek(PositionProvider positions) throws IOException {
            input.seek(positions);
        }
    }

    /** Decimals of up to 18 digits. Each has a scale of its own, since most writers drop trailing zeros. */
    static final class Scaled implements WordDecoder.Source {
        private final Input digits;
        private final Integers scales;
        /** What a value is multiplied by, for each scale that it lacks. */
        private final long[] factors = LongStream.iterate(1, power -> 10 * power)
                .limit(Type.MAX_SHORT_PRECISION + 1)
                .toArray();

        private final int scale;
        private final Scratch scratch;

        Scaled(StripeData stripe, int column, int scale, Scratch scratch) throws IOException {
            this.scratch = scratch;
            digits = new Input(stripe.open(column, DATA));
            scales = new Integers(stripe.open(column, SECONDARY), true);
            this.scale = scale;
        }

        @Override
        public void read(long[] words, int count) throws IOException {
            digits.nextVarints(words, count);
            long[] own = scratch.scales(count);
            scales.read(own, 0, count);
            for (int index = 0; index < count; index++) {
                long lacking = scale - own[index];
                if (lacking < 0 || lacking >= factors.length) {
                    throw new FileFormatException(
                            "a decimal has the scale " + own[index] + ", and its column " + scale);
                }
                words[index] = Varints.unzigzag(words[index]) * factors[(int) lacking];
            }
        }

        @Override
        public void skip(long count) throws IOException {
            scales.skip(count);
            digits.skipVarints(count);
        }

        @Override
        public void seek(PositionProvider positions) throws IOException {
            digits.seek(positions);
            scales.seek(positions);
        }
    }
}
