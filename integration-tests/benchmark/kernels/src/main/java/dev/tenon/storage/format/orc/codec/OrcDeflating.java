package dev.tenon.storage.format.orc.codec;

import dev.tenon.benchmark.kernels.Kernel;
import dev.tenon.storage.format.Libdeflate;
import dev.tenon.vector.Batch;
import dev.tenon.vector.BytesVector;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.orc.CompressionCodec;
import org.apache.orc.OrcFile;
import org.apache.orc.OrcProto;
import org.apache.orc.impl.SerializationUtils;
import org.apache.orc.impl.ZlibCodec;
import org.apache.orc.impl.writer.StreamOptions;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.infra.Blackhole;

/** ZLIB on the stream of a column of texts, with the options that a writer has by default. */
public class OrcDeflating extends Kernel {
    private static final int BLOCK_BYTES = 256 << 10;

    public enum Coder {
        TENON,
        APACHE
    }

    @Param
    public Coder coder;

    private final List<byte[]> plain = new ArrayList<>();
    private final List<ByteBuffer> packed = new ArrayList<>();
    private final ByteBuffer out = ByteBuffer.allocate(BLOCK_BYTES);
    private CompressionCodec codec;
    private CompressionCodec.Options options;

    @Setup
    public void makeBlocks() throws IOException {
        CompressionCodec apache = new ZlibCodec();
        options = SerializationUtils.getCustomizedCodec(
                        new StreamOptions(BLOCK_BYTES).withCodec(apache, apache.getDefaultOptions()),
                        OrcFile.CompressionStrategy.SPEED,
                        OrcProto.Stream.Kind.DATA)
                .getCodecOptions();
        for (Batch batch : batches(row -> row)) {
            byte[] block = ((BytesVector) batch.column(2)).data();
            ByteBuffer buffer = ByteBuffer.allocate(block.length);
            if (!apache.compress(ByteBuffer.wrap(block), buffer, null, options)) {
                throw new IllegalStateException("The texts do not compress");
            }
            plain.add(block);
            packed.add(buffer.flip());
        }
        codec = coder == Coder.APACHE
                ? apache
                : Deflate.replacing(apache, Libdeflate.FAST).orElseThrow();
    }

    @Benchmark
    public void compress(Blackhole sink) throws IOException {
        for (byte[] block : plain) {
            sink.consume(codec.compress(ByteBuffer.wrap(block), out.clear(), null, options));
        }
    }

    @Benchmark
    public void decompress(Blackhole sink) throws IOException {
        for (ByteBuffer block : packed) {
            codec.decompress(block.duplicate(), out.clear());
            sink.consume(out);
        }
    }
}
