package dev.tenon.storage.format.parquet.file;

import com.github.luben.zstd.Zstd;
import dev.tenon.common.Units;
import dev.tenon.storage.format.parquet.encoding.Malformed;
import io.airlift.compress.Compressor;
import io.airlift.compress.Decompressor;
import io.airlift.compress.lz4.Lz4Compressor;
import io.airlift.compress.lz4.Lz4Decompressor;
import io.airlift.compress.lzo.LzoDecompressor;
import io.airlift.compress.snappy.SnappyCompressor;
import io.airlift.compress.snappy.SnappyDecompressor;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.parquet.format.CompressionCodec;
import org.jspecify.annotations.Nullable;

/** Compresses and decompresses whole pages. An instance serves one thread. */
public final class Codec {
    /** Zstandard's level in Apache's writer. A lower one makes prose up to 5% larger. */
    private static final int TEXT_LEVEL = 3;

    /** Numbers have few long matches to search for, so this is quicker and as small. Level 1 makes them larger. */
    private static final int NUMBER_LEVEL = 2;

    /** Hadoop's reader of LZ4 has a buffer of 256 KB. */
    private static final int FRAME_BYTES = 1 << 17;

    private static final int FRAME_HEADER_BYTES = 2 * Integer.BYTES;

    private final CompressionCodec kind;
    private @Nullable Compressor compressor;
    private byte[] scratch = new byte[0];

    public Codec(CompressionCodec kind) {
        this.kind = kind;
    }

    public CompressionCodec kind() {
        return kind;
    }

    /** Fills a range of the target exactly. */
    public void decompress(byte[] source, int start, int length, byte[] target, int offset, int size)
            throws IOException {
        long done = switch (kind) {
            case UNCOMPRESSED -> {
                System.arraycopy(source, start, target, offset, Math.min(length, size));
                yield length;
            }
            case SNAPPY -> new SnappyDecompressor().decompress(source, start, length, target, offset, size);
            case ZSTD -> Zstd.decompressByteArray(target, offset, size, source, start, length);
            case LZ4_RAW -> new Lz4Decompressor().decompress(source, start, length, target, offset, size);
            case LZO ->
                unframe(new LzoDecompressor(), source, ByteBuffer.wrap(source, start, length), target, offset, size);
            // Under this one name, Hadoop writes frames and early Arrow wrote a bare block.
            case LZ4 ->
                isFramed(source, start, length, size)
                        ? unframe(
                                new Lz4Decompressor(),
                                source,
                                ByteBuffer.wrap(source, start, length),
                                target,
                                offset,
                                size)
                        : new Lz4Decompressor().decompress(source, start, length, target, offset, size);
            case GZIP -> Gzip.decompress(source, start, length, target, offset, size);
            case BROTLI -> throw new UnsupportedOperationException(kind.name());
        };
        Malformed.unless(done == size, "a page is not of the size that it says");
    }

    private static boolean isFramed(byte[] source, int start, int length, int size) {
        if (length < FRAME_HEADER_BYTES) {
            return false;
        }
        ByteBuffer header = ByteBuffer.wrap(source, start, length);
        int plain = header.getInt();
        int compressed = header.getInt();
        return plain > 0 && plain <= size && compressed > 0 && compressed <= header.remaining();
    }

    /** Each frame says how much it holds, and then has one or more blocks, each after its length. */
    private static int unframe(
            Decompressor decompressor, byte[] source, ByteBuffer frames, byte[] target, int offset, int size) {
        int done = 0;
        while (done < size) {
            for (long end = (long) done + frames.getInt(); done < end; ) {
                int length = frames.getInt();
                done += decompressor.decompress(source, frames.position(), length, target, offset + done, size - done);
                frames.position(frames.position() + length);
            }
        }
        return done;
    }

    public byte[] compress(byte[] page, int size, boolean holdsText) throws IOException {
        return switch (kind) {
            case UNCOMPRESSED -> Arrays.copyOf(page, size);
            case SNAPPY, LZ4_RAW -> block(page, 0, size);
            case ZSTD -> {
                byte[] room = room(Math.toIntExact(Zstd.compressBound(size)));
                long length = Zstd.compressByteArray(
                        room, 0, room.length, page, 0, size, holdsText ? TEXT_LEVEL : NUMBER_LEVEL);
                yield Arrays.copyOf(room, (int) length);
            }
            case LZ4 -> {
                ByteArrayOutputStream frames = new ByteArrayOutputStream();
                for (int start = 0; start < size; start += FRAME_BYTES) {
                    int length = Math.min(FRAME_BYTES, size - start);
                    byte[] block = block(page, start, length);
                    frames.writeBytes(ByteBuffer.allocate(FRAME_HEADER_BYTES)
                            .putInt(length)
                            .putInt(block.length)
                            .array());
                    frames.writeBytes(block);
                }
                yield frames.toByteArray();
            }
            case GZIP -> Gzip.compress(page, size);
            case LZO, BROTLI -> throw new UnsupportedOperationException(kind.name());
        };
    }

    private byte[] block(byte[] page, int start, int length) {
        if (compressor == null) {
            compressor = kind == CompressionCodec.SNAPPY ? new SnappyCompressor() : new Lz4Compressor();
        }
        byte[] room = room(compressor.maxCompressedLength(length));
        return Arrays.copyOf(room, compressor.compress(page, start, length, room, 0, room.length));
    }

    /** That for a page with a giant value is not kept. */
    private byte[] room(int bytes) {
        byte[] room = scratch.length >= bytes ? scratch : new byte[bytes];
        scratch = room.length <= 2 * Units.MB ? room : scratch;
        return room;
    }
}
