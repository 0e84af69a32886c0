package dev.tenon.storage.format.parquet.file;

import dev.tenon.fs.InputFile;
import dev.tenon.storage.format.parquet.encoding.Malformed;
import java.io.IOException;
import java.io.InputStream;

/** A stream of a range of a file, with a buffer and a position of its own, so that many columns can be read side by side. */
public final class Window extends InputStream {
    private final InputFile file;
    private final long end;
    private int readAhead;

    private byte[] buffer = new byte[0];
    private int next;
    private int limit;

    /** Where in the file the buffer's limit is. */
    private long fetched;

    public Window(InputFile file, long start, long end, int readAhead) {
        this.file = file;
        this.end = end;
        this.readAhead = readAhead;
        fetched = start;
    }

    public void readAhead(int bytes) {
        readAhead = bytes;
    }

    public long position() {
        return fetched - (limit - next);
    }

    public long remaining() {
        return end - position();
    }

    /** Holds the bytes that were last {@linkplain #take taken}. */
    public byte[] buffer() {
        return buffer;
    }

    /** Moves over some bytes, and returns where in the buffer they start. */
    public int take(int count) throws IOException {
        Malformed.unless(count >= 0 && count <= remaining(), "a page or the footer is cut short");
        int held = limit - next;
        if (count > held) {
            int wanted = (int) Math.min(Math.max(count, readAhead), remaining());
            byte[] target = wanted > buffer.length || wanted < buffer.length / 4 ? new byte[wanted] : buffer;
            System.arraycopy(buffer, next, target, 0, held);
            buffer = target;
            file.readFully(fetched, buffer, held, wanted - held);
            fetched += wanted - held;
            next = 0;
            limit = wanted;
        }
        next += count;
        return next - count;
    }

    /** Lets go of a buffer that has grown for one large page, once that has been used. */
    public void release() {
        if (next == limit && buffer.length > readAhead) {
            buffer = new byte[0];
            next = 0;
            limit = 0;
        }
    }

    /** Moves on without reading. */
    public void pass(long count) {
        Malformed.unless(count >= 0 && count <= remaining(), "a page lies outside its column");
        if (count <= limit - next) {
            next += (int) count;
        } else {
            fetched = position() + count;
            next = limit;
        }
    }

    @Override
    public int read() throws IOException {
        int start = take(1);
        return Byte.toUnsignedInt(buffer[start]);
    }

    @Override
    public int read(byte[] target, int offset, int count) throws IOException {
        int start = take(count);
        System.arraycopy(buffer, start, target, offset, count);
        return count;
    }
}
