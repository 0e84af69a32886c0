package dev.tenon.storage.orc;

import dev.tenon.vector.Hashing;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.io.Text;
import org.apache.orc.impl.Dictionary;
import org.apache.orc.impl.WriterImpl;
import org.apache.orc.impl.writer.StringBaseTreeWriter;
import org.apache.orc.impl.writer.StructTreeWriter;
import org.apache.orc.impl.writer.TreeWriter;

/**
 * A string dictionary for ORC's writer: the entries end to end in one array, found by linear probing.
 *
 * <p>It stands in for ORC's hash dictionary, which hashes and compares a byte at a time, and keeps several objects per
 * bucket that it leaves out of its size. With that one no stripe size bounds the writer's memory.
 */
final class FlatDictionary implements Dictionary {
    private static final int FIRST_ENTRIES = 64;

    private byte[] bytes = new byte[0];
    /** Entry {@code n} lies from {@code starts[n]} to {@code starts[n + 1]}. */
    private int[] starts = new int[FIRST_ENTRIES + 1];
    /** The high half of an entry's hash, then its number plus one. 0 is free. At most half are taken. */
    private long[] slots = new long[2 * FIRST_ENTRIES];

    private int size;

    private final KnownSlices known = new KnownSlices();

    /**
     * Gives one to each top-level string column, and returns them by column. ORC has an interface for dictionaries but
     * no way to supply one.
     */
    static Map<Integer, FlatDictionary> installIn(WriterImpl writer) {
        try {
            Object root = field(WriterImpl.class, "treeWriter").get(writer);
            TreeWriter[] columns = (TreeWriter[])
                    field(StructTreeWriter.class, "childrenWriters").get(root);
            Map<Integer, FlatDictionary> installed = new HashMap<>();
            for (int column = 0; column < columns.length; column++) {
                if (columns[column] instanceof StringBaseTreeWriter) {
                    installed.put(column, new FlatDictionary());
                    field(StringBaseTreeWriter.class, "dictionary").set(columns[column], installed.get(column));
                }
            }
            return installed;
        } catch (ReflectiveOperationException changed) {
            throw new LinkageError("The ORC on the class path is not the one that Tenon was built with", changed);
        }
    }

    private static java.lang.reflect.Field field(Class<?> owner, String name) throws NoSuchFieldException {
        java.lang.reflect.Field field = owner.getDeclaredField(name);
        field.setAccessible(true);
        return field;
    }

    /** Says that the next values lie in this array, and that it never changes. */
    void expect(byte[] source) {
        known.moveTo(source, size == 0 ? 0 : (long) source.length * size / Math.max(1, starts[size]));
    }

    @Override
    public int add(byte[] value, int offset, int length) {
        if (!known.covers(value)) {
            return findOrAppend(value, offset, length);
        }
        int entry = known.entryAt(offset);
        if (entry == KnownSlices.UNKNOWN || length(entry) != length) {
            entry = findOrAppend(value, offset, length);
            known.put(offset, entry);
        }
        return entry;
    }

    private int findOrAppend(byte[] value, int offset, int length) {
        int hash = (int) (Hashing.ofBytes(value, offset, length) >>> Integer.SIZE);
        int mask = slots.length - 1;
        int slot = hash & mask;
        for (; slots[slot] != 0; slot = (slot + 1) & mask) {
            int entry = (int) slots[slot] - 1;
            if (hashIn(slots[slot]) == hash
                    && Arrays.equals(bytes, starts[entry], starts[entry + 1], value, offset, offset + length)) {
                return entry;
            }
        }
        slots[slot] = ((long) hash << Integer.SIZE) | (size + 1);
        return append(value, offset, length);
    }

    private static int hashIn(long slot) {
        return (int) (slot >>> Integer.SIZE);
    }

    private int append(byte[] value, int offset, int length) {
        int end = Math.addExact(starts[size], length);
        if (end > bytes.length) {
            bytes = Arrays.copyOf(bytes, Math.max(end, bytes.length + bytes.length / 2));
        }
        System.arraycopy(value, offset, bytes, starts[size], length);
        starts[++size] = end;
        if (size == starts.length - 1) {
            grow();
        }
        return size - 1;
    }

    private void grow() {
        starts = Arrays.copyOf(starts, 2 * size + 1);
        long[] old = slots;
        slots = new long[2 * old.length];
        int mask = slots.length - 1;
        for (long taken : old) {
            if (taken != 0) {
                int slot = hashIn(taken) & mask;
                while (slots[slot] != 0) {
                    slot = (slot + 1) & mask;
                }
                slots[slot] = taken;
            }
        }
    }

    @Override
    public int size() {
        return size;
    }

    /** Twice the present size, since old and new arrays exist together while they grow. */
    @Override
    public long getSizeInBytes() {
        return 2 * (bytes.length + (long) Integer.BYTES * starts.length + (long) Long.BYTES * slots.length)
                + known.bytes();
    }

    @Override
    public void clear() {
        bytes = new byte[0];
        starts = new int[FIRST_ENTRIES + 1];
        slots = new long[2 * FIRST_ENTRIES];
        size = 0;
        known.clear();
    }

    @Override
    public void getText(Text result, int entry) {
        result.set(bytes, starts[entry], length(entry));
    }

    @Override
    public ByteBuffer getText(int entry) {
        return ByteBuffer.wrap(bytes, starts[entry], length(entry));
    }

    @Override
    public int writeTo(OutputStream out, int entry) throws IOException {
        out.write(bytes, starts[entry], length(entry));
        return length(entry);
    }

    private int length(int entry) {
        return starts[entry + 1] - starts[entry];
    }

    /** Visits the entries in the order in which they came. */
    @Override
    public void visit(Visitor visitor) throws IOException {
        Cursor cursor = new Cursor();
        for (cursor.entry = 0; cursor.entry < size; cursor.entry++) {
            visitor.visit(cursor);
        }
    }

    private final class Cursor implements VisitorContext {
        private int entry;

        @Override
        public int getOriginalPosition() {
            return entry;
        }

        @Override
        public void writeBytes(OutputStream out) throws IOException {
            writeTo(out, entry);
        }

        @Override
        public int getLength() {
            return length(entry);
        }

        @Override
        public Text getText() {
            Text text = new Text();
            FlatDictionary.this.getText(text, entry);
            return text;
        }
    }
}
