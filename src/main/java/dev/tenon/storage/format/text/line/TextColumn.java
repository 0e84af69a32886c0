package dev.tenon.storage.format.text.line;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tenon.vector.BytesVector;
import dev.tenon.vector.Nulls;
import dev.tenon.vector.Slices;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Collects texts, of which it is not known how many there will be. */
public final class TextColumn {
    private byte[] data = new byte[0];
    private long[] slices = new long[0];
    private boolean[] nulls = new boolean[0];
    private int size;
    private int length;

    public int size() {
        return size;
    }

    public void add(@Nullable String text) {
        byte[] bytes = text == null ? new byte[0] : text.getBytes(UTF_8);
        makeRoom(bytes.length);
        System.arraycopy(bytes, 0, data, length, bytes.length);
        end(bytes.length, text == null);
    }

    public void add(char[] text, int start, int count) {
        makeRoom(count);
        int seen = 0;
        for (int index = 0; index < count; index++) {
            seen |= text[start + index];
            data[length + index] = (byte) text[start + index];
        }
        if (seen < 0x80) {
            end(count, false);
        } else {
            add(new String(text, start, count));
        }
    }

    /** Takes back all but the first so many. */
    public void cutTo(int count) {
        if (count < size) {
            length = Slices.start(slices[count]);
            size = count;
        }
    }

    private void makeRoom(int bytes) {
        if (bytes > data.length - length) {
            data = Arrays.copyOf(data, Math.max(length + bytes, 2 * data.length));
        }
        if (size == slices.length) {
            slices = Arrays.copyOf(slices, Math.max(16, 2 * size));
            nulls = Arrays.copyOf(nulls, slices.length);
        }
    }

    private void end(int bytes, boolean isNull) {
        slices[size] = Slices.of(length, bytes);
        nulls[size++] = isNull;
        length += bytes;
    }

    public BytesVector build() {
        return new BytesVector(
                Arrays.copyOf(data, length), Arrays.copyOf(slices, size), Nulls.ifAny(Arrays.copyOf(nulls, size)));
    }
}
