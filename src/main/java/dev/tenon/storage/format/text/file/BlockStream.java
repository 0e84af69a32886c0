package dev.tenon.storage.format.text.file;

import io.airlift.compress.Decompressor;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;

/**
 * Reads the framing of Hadoop's Snappy and LZ4 files, and trusts none of its lengths.
 *
 * <pre>
 * block:  bytes of text, chunk, chunk, ...        chunk:  bytes that follow, compressed bytes
 * </pre>
 */
final class BlockStream extends InputStream {
    /** Far above Hadoop's buffer of 256 KB, which bounds a chunk both before and after compression. */
    private static final int LARGEST_CHUNK_BYTES = 16 << 20;

    private final DataInputStream file;
    private final Decompressor decompressor;
    private byte[] text = new byte[0];
    private int position;
    private int limit;
    private int leftInBlock;

    BlockStream(InputStream file, Decompressor decompressor) {
        this.file = new DataInputStream(file);
        this.decompressor = decompressor;
    }

    @Override
    public int read(byte[] buffer, int offset, int count) throws IOException {
        if (count > 0 && position == limit && !readChunk()) {
            return -1;
        }
        int done = Math.min(count, limit - position);
        System.arraycopy(text, position, buffer, offset, done);
        position += done;
        return done;
    }

    @Override
    public int read() throws IOException {
        return position == limit && !readChunk() ? -1 : Byte.toUnsignedInt(text[position++]);
    }

    private boolean readChunk() throws IOException {
        // A writer may end with one empty block, and files may have been put end to end.
        for (int blocks = 0; leftInBlock == 0; blocks++) {
            byte[] length = file.readNBytes(Integer.BYTES);
            if (length.length == 0) {
                return false;
            }
            if (length.length < Integer.BYTES || blocks == 2) {
                throw new IOException("a block has no length");
            }
            leftInBlock = ByteBuffer.wrap(length).getInt();
        }
        int length = file.readInt();
        if (leftInBlock < 0 || length <= 0 || length > LARGEST_CHUNK_BYTES) {
            throw new IOException("a block has an impossible length");
        }
        byte[] chunk = file.readNBytes(length);
        if (chunk.length < length) {
            throw new EOFException("it ends within a block");
        }
        int room = Math.min(leftInBlock, LARGEST_CHUNK_BYTES);
        text = text.length < room ? new byte[room] : text;
        position = 0;
        limit = decompressor.decompress(chunk, 0, length, text, 0, room);
        if (limit <= 0) {
            throw new IOException("a block is shorter than it says");
        }
        leftInBlock -= limit;
        return true;
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
