package dev.tenon.storage.format.orc.encode;

import dev.tenon.benchmark.kernels.IntegerKernel;
import java.io.IOException;
import org.apache.orc.impl.OutStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.infra.Blackhole;

/** Turning integers into ORC's runs. */
public class OrcIntegerEncoding extends IntegerKernel {
    private long[][] batches;

    @Setup
    public void makeRows() {
        batches = makeBatches();
    }

    @Benchmark
    public void tenon(Blackhole sink) throws IOException {
        OutStream out = streamTo(sink::consume);
        IntegerRuns runs = new IntegerRuns(out, true);
        for (long[] batch : batches) {
            runs.write(batch);
        }
        runs.flush();
        out.flush();
    }

    @Benchmark
    public void apache(Blackhole sink) throws IOException {
        encodeWithApache(batches, streamTo(sink::consume));
    }
}
