package dev.tenon.operator.exchange;

import dev.tenon.benchmark.kernels.Kernel;
import dev.tenon.vector.Batch;
import dev.tenon.vector.MemoryLedger;
import java.io.IOException;
import java.util.List;
import java.util.SplittableRandom;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.infra.Blackhole;

/** Sorting rows into partitions, through a buffer that fills several times. */
public class PartitionKernel extends Kernel {
    private static final long BUFFER_BYTES = 32 << 20;

    @Param({"16", "256"})
    public int partitions;

    private List<Batch> rows;
    private int[][] partitionOfRow;

    @Setup
    public void makeRows() {
        SplittableRandom random = new SplittableRandom(2);
        rows = batches(row -> row);
        partitionOfRow = rows.stream()
                .map(batch -> random.ints(batch.size(), 0, partitions).toArray())
                .toArray(int[][]::new);
    }

    @Benchmark
    public void partition(Blackhole sink) throws IOException {
        Scatter scatter =
                new Scatter(new MemoryLedger(BUFFER_BYTES), BATCH_ROWS, (group, batch) -> sink.consume(batch));
        for (int index = 0; index < rows.size(); index++) {
            scatter.add(rows.get(index), partitionOfRow[index]);
        }
        scatter.flush();
    }
}
