package dev.tenon.benchmark.kernels;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.orc.PhysicalWriter;
import org.apache.orc.impl.OutStream;
import org.apache.orc.impl.RunLengthIntegerWriterV2;
import org.apache.orc.impl.writer.StreamOptions;
import org.openjdk.jmh.annotations.Param;

/** A benchmark on a column of integers, in each of the shapes that ORC has an encoding for. */
public abstract class IntegerKernel extends Kernel {
    protected static final int BLOCK_BYTES = 256 << 10;

    public enum Shape {
        SMALL,
        LARGE,
        RISING,
        REPEATED
    }

    @Param
    public Shape values;

    protected final long[][] makeBatches() {
        SplittableRandom random = new SplittableRandom(1);
        return IntStream.range(0, ROWS / BATCH_ROWS)
                .mapToObj(batch -> IntStream.range(batch * BATCH_ROWS, (batch + 1) * BATCH_ROWS)
                        .mapToLong(row -> switch (values) {
                            case SMALL -> random.nextInt(100);
                            case LARGE -> random.nextInt(Integer.MAX_VALUE);
                            case RISING -> 10L * row + random.nextInt(10);
                            case REPEATED -> row / 100;
                        })
                        .toArray())
                .toArray(long[][]::new);
    }

    /** The column's stream as Apache ORC encodes it. */
    protected final byte[] makeStream() throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        encodeWithApache(
                makeBatches(),
                streamTo(block ->
                        bytes.write(block.array(), block.arrayOffset() + block.position(), block.remaining())));
        return bytes.toByteArray();
    }

    protected static void encodeWithApache(long[][] batches, OutStream out) throws IOException {
        RunLengthIntegerWriterV2 writer = new RunLengthIntegerWriterV2(out, true, true);
        for (long[] batch : batches) {
            for (long value : batch) {
                writer.write(value);
            }
        }
        writer.flush();
    }

    /** It does not compress. */
    protected static OutStream streamTo(Consumer<ByteBuffer> blocks) {
        return new OutStream("integers", new StreamOptions(BLOCK_BYTES), new PhysicalWriter.OutputReceiver() {
            @Override
            public void output(ByteBuffer block) {
                blocks.accept(block);
            }

            @Override
            public void suppress() {}
        });
    }
}
