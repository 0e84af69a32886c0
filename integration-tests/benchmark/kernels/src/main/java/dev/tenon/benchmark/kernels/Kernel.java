package dev.tenon.benchmark.kernels;

import dev.tenon.vector.Batch;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Slices;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** Every benchmark passes over the same number of rows, so that its score is in nanoseconds a row. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@OperationsPerInvocation(Kernel.ROWS)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 5, time = 1)
@Fork(
        value = 1,
        jvmArgsAppend = {"-Xmx2g", "-XX:+UseParallelGC"})
public abstract class Kernel {
    protected static final int ROWS = 1 << 20;
    protected static final int BATCH_ROWS = 4096;

    private static final int TEXT_BYTES = 16;

    /** Batches of a key, which is a function of the row's number, a random number and a random text. */
    protected static List<Batch> batches(LongUnaryOperator key) {
        SplittableRandom random = new SplittableRandom(1);
        return IntStream.range(0, ROWS / BATCH_ROWS)
                .mapToObj(index -> new Batch(
                        BATCH_ROWS,
                        List.of(
                                new LongVector(
                                        LongStream.range(0, BATCH_ROWS)
                                                .map(row -> key.applyAsLong((long) index * BATCH_ROWS + row))
                                                .toArray(),
                                        null),
                                new LongVector(
                                        random.longs(BATCH_ROWS, 0, 100_000).toArray(), null),
                                texts(random))))
                .toList();
    }

    private static BytesVector texts(SplittableRandom random) {
        byte[] data = new byte[BATCH_ROWS * TEXT_BYTES];
        for (int index = 0; index < data.length; index++) {
            data[index] = (byte) Character.forDigit(random.nextInt(16), 16);
        }
        long[] slices = IntStream.range(0, BATCH_ROWS)
                .mapToLong(row -> Slices.of(row * TEXT_BYTES, TEXT_BYTES))
                .toArray();
        return new BytesVector(data, slices, null);
    }
}
