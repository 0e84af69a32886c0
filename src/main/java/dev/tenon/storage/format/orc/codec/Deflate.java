package dev.tenon.storage.format.orc.codec;

import com.fulcrumgenomics.jlibdeflate.LibdeflateCompressor;
import com.fulcrumgenomics.jlibdeflate.LibdeflateDecompressor;
import com.fulcrumgenomics.jlibdeflate.LibdeflateException;
import dev.tenon.storage.format.Libdeflate;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Optional;
import org.apache.orc.CompressionCodec;
import org.apache.orc.CompressionKind;
import org.apache.orc.FileFormatException;
import org.jspecify.annotations.Nullable;

/** ORC's ZLIB through libdeflate, which works on whole blocks and is about twice as fast as the JDK's. One that compresses serves one stream. */
public final class Deflate implements CompressionCodec {
    /** Packed numbers with no pattern take the longest to compress, and shrink by less than one part in this many. */
    private static final int LEAST_SAVING = 16;

    private static final int MOST_UNTRIED_BLOCKS = 15;

    private final int level;
    /** Since the last that was worth compressing. */
    private int futileBlocks;

    private int blocksToStore;

    private Deflate(int level) {
        this.level = level;
    }

    /** The codec to use in place of one of ORC's. There is none where the library does not load. */
    public static Optional<CompressionCodec> replacing(@Nullable CompressionCodec stock, int level) {
        return stock != null && stock.getKind() == CompressionKind.ZLIB && Libdeflate.LOADS
                ? Optional.of(new Deflate(level))
                : Optional.empty();
    }

    @Override
    public boolean compress(ByteBuffer in, ByteBuffer out, @Nullable ByteBuffer overflow, Options options) {
        if (blocksToStore > 0) {
            blocksToStore--;
            futileBlocks++;
            return false;
        }
        int room = out.remaining() + (overflow == null ? 0 : overflow.remaining());
        byte[] packed = new byte[Math.max(0, Math.min(room, in.remaining() - 1))];
        int length;
        try (LibdeflateCompressor compressor = new LibdeflateCompressor(level)) {
            length = compressor.deflateCompress(
                    in.array(), in.arrayOffset() + in.position(), in.remaining(), packed, 0, packed.length);
        }
        if (length >= 0 && length <= in.remaining() - in.remaining() / LEAST_SAVING) {
            futileBlocks = 0;
        } else if (level == Libdeflate.FAST) {
            // No more go untried than have been futile, so a stray block of noise costs its neighbours nothing.
            blocksToStore = Math.min(futileBlocks++, MOST_UNTRIED_BLOCKS);
        }
        if (length < 0) {
            return false;
        }
        int first = Math.min(length, out.remaining());
        out.put(packed, 0, first);
        if (overflow != null) {
            overflow.put(packed, first, length - first);
        }
        return true;
    }

    @Override
    public void decompress(ByteBuffer in, ByteBuffer out) throws IOException {
        try (LibdeflateDecompressor decompressor = new LibdeflateDecompressor()) {
            decompressor.deflateDecompressEx(in, out);
        } catch (LibdeflateException failure) {
            throw new FileFormatException("a compressed block does not decode: " + failure.getMessage());
        }
        out.flip();
    }

    @Override
    public Options getDefaultOptions() {
        return NullOptions.INSTANCE;
    }

    @Override
    public CompressionKind getKind() {
        return CompressionKind.ZLIB;
    }

    @Override
    public void reset() {}

    @Override
    public void destroy() {}

    @Override
    public void close() {}
}
