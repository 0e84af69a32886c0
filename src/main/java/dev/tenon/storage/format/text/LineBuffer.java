package dev.tenon.storage.format.text;

import java.util.Arrays;

/** Lines that are being spelt, which can be looked at and taken back until they are written. */
final class LineBuffer {
    private byte[] data = new byte[1 << 17];
    private int size;

    byte[] data() {
        return data;
    }

    int size() {
        return size;
    }

    void cutTo(int position) {
        size = position;
    }

    void put(int next) {
        makeRoom(1);
        data[size++] = (byte) next;
    }

    void put(byte[] bytes) {
        put(bytes, 0, bytes.length);
    }

    void put(byte[] bytes, int start, int end) {
        makeRoom(end - start);
        System.arraycopy(bytes, start, data, size, end - start);
        size += end - start;
    }

    /** Whether all that follows a position is just these bytes. */
    boolean endsAs(int position, byte[] bytes) {
        return size - position == bytes.length && Arrays.equals(data, position, size, bytes, 0, bytes.length);
    }

    private void makeRoom(int count) {
        if (count > data.length - size) {
            data = Arrays.copyOf(data, Math.max(size + count, data.length + data.length / 2));
        }
    }
}
