package dev.tenon.operator.exchange;

import dev.tenon.benchmark.kernels.Kernel;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Hashing;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.infra.Blackhole;

/** Turning batches into the blocks of a shuffle and back, with compression and checksums. */
public class BlockKernels extends Kernel {
    private final BlockEncoder encoder = new BlockEncoder();
    private final BlockDecoder decoder = new BlockDecoder();
    private final List<Batch> rows = batches(row -> Math.floorMod(Hashing.mix(row), ROWS));
    private final List<byte[]> blocks =
            rows.stream().map(batch -> encoder.encode(batch, 0)).toList();

    @Benchmark
    public void encode(Blackhole sink) {
        for (Batch batch : rows) {
            sink.consume(encoder.encode(batch, 0));
        }
    }

    @Benchmark
    public void decode(Blackhole sink) throws IOException {
        for (byte[] block : blocks) {
            InputStream in = new ByteArrayInputStream(block);
            decoder.readHeader(in);
            sink.consume(decoder.readBody(in));
        }
    }
}
