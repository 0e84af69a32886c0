package dev.tenon.storage.format.text.line;

import java.io.OutputStream;
import java.util.Arrays;

/** Lines that are being spelt, which can be looked at and taken back until they are written. */
public final class LineBuffer extends OutputStream {
    private byte[] data = new byte[1 << 17];
    private int size;

    public byte[] data() {
        return data;
    }

    public int size() {
        return size;
    }

    void cutTo(int position) {
        size = position;
    }

    public void put(int next) {
        makeRoom(1);
        data[size++] = (byte) next;
    }

    public void put(byte[] bytes) {
        put(bytes, 0, bytes.length);
    }

    public void put(byte[] bytes, int start, int end) {
        makeRoom(end - start);
        System.arraycopy(bytes, start, data, size, end - start);
        size += end - start;
    }

    @Override
    public void write(int next) {
        put(next);
    }

    @Override
    public void write(byte[] bytes, int start, int count) {
        put(bytes, start, start + count);
    }

    /** Whether all that follows a position is just these bytes. */
    public boolean endsAs(int position, byte[] bytes) {
        return size - position == bytes.length && Arrays.equals(data, position, size, bytes, 0, bytes.length);
    }

    private void makeRoom(int count) {
        if (count > data.length - size) {
            data = Arrays.copyOf(data, Math.max(size + count, data.length + data.length / 2));
        }
    }
}
