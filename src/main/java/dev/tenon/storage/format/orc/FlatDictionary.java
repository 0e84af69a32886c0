package dev.tenon.storage.format.orc;

import dev.tenon.vector.StringSet;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.io.Text;
import org.apache.orc.impl.Dictionary;
import org.apache.orc.impl.WriterImpl;
import org.apache.orc.impl.writer.StringBaseTreeWriter;
import org.apache.orc.impl.writer.StructTreeWriter;
import org.apache.orc.impl.writer.TreeWriter;

/**
 * A {@link StringSet} as a dictionary for ORC's writer.
 *
 * <p>It stands in for ORC's hash dictionary, which hashes and compares a byte at a time, and keeps several objects per
 * bucket that it leaves out of its size. With that one no stripe size bounds the writer's memory.
 */
final class FlatDictionary implements Dictionary {
    private StringSet entries = new StringSet();

    /**
     * Gives one to each top-level string column, and returns them by column. ORC has an interface for dictionaries but
     * no way to supply one.
     */
    static Map<Integer, FlatDictionary> installIn(WriterImpl writer, boolean ofEvents) {
        try {
            Object root = field(WriterImpl.class, "treeWriter").get(writer);
            TreeWriter[] columns = membersOf(ofEvents ? membersOf(root)[OrcEvents.ENVELOPE.size()] : root);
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

    private static TreeWriter[] membersOf(Object struct) throws ReflectiveOperationException {
        return (TreeWriter[]) field(StructTreeWriter.class, "childrenWriters").get(struct);
    }

    private static java.lang.reflect.Field field(Class<?> owner, String name) throws NoSuchFieldException {
        java.lang.reflect.Field field = owner.getDeclaredField(name);
        field.setAccessible(true);
        return field;
    }

    /** See {@link StringSet#expect}. */
    void expect(byte[] source) {
        entries.expect(source);
    }

    @Override
    public int add(byte[] value, int offset, int length) {
        return entries.add(value, offset, length);
    }

    @Override
    public int size() {
        return entries.size();
    }

    @Override
    public long getSizeInBytes() {
        return entries.peakBytes();
    }

    @Override
    public void clear() {
        entries = new StringSet();
    }

    @Override
    public void getText(Text result, int entry) {
        result.set(entries.data(), entries.start(entry), entries.length(entry));
    }

    @Override
    public ByteBuffer getText(int entry) {
        return ByteBuffer.wrap(entries.data(), entries.start(entry), entries.length(entry));
    }

    @Override
    public int writeTo(OutputStream out, int entry) throws IOException {
        out.write(entries.data(), entries.start(entry), entries.length(entry));
        return entries.length(entry);
    }

    /** Visits the entries in the order in which they came. */
    @Override
    public void visit(Visitor visitor) throws IOException {
        Cursor cursor = new Cursor();
        for (cursor.entry = 0; cursor.entry < size(); cursor.entry++) {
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
            return entries.length(entry);
        }

        @Override
        public Text getText() {
            Text text = new Text();
            FlatDictionary.this.getText(text, entry);
            return text;
        }
    }
}
