package dev.tenon.storage.format.orc.decode;

import dev.tenon.benchmark.kernels.IntegerKernel;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.orc.impl.BufferChunk;
import org.apache.orc.impl.InStream;
import org.apache.orc.impl.RunLengthIntegerReaderV2;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.infra.Blackhole;

/** Reading the runs that Apache ORC writes. */
public class OrcIntegerDecoding extends IntegerKernel {
    private final LongColumnVector batch = new LongColumnVector(BATCH_ROWS);
    private byte[] stream;

    @Setup
    public void makeRows() throws IOException {
        stream = makeStream();
    }

    @Benchmark
    public void tenon(Blackhole sink) throws IOException {
        Integers integers = new Integers(open(), true);
        for (int row = 0; row < ROWS; row += BATCH_ROWS) {
            integers.read(batch.vector, 0, BATCH_ROWS);
            sink.consume(batch.vector);
        }
    }

    @Benchmark
    public void apache(Blackhole sink) throws IOException {
        RunLengthIntegerReaderV2 integers = new RunLengthIntegerReaderV2(open(), true, false);
        for (int row = 0; row < ROWS; row += BATCH_ROWS) {
            batch.isRepeating = false;
            integers.nextVector(batch, batch.vector, BATCH_ROWS);
            sink.consume(batch.vector);
        }
    }

    private InStream open() {
        return InStream.create("integers", new BufferChunk(ByteBuffer.wrap(stream), 0), 0, stream.length);
    }
}
