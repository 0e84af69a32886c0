package dev.tenon.storage.format.parquet.write;

import dev.tenon.common.Units;
import dev.tenon.storage.format.parquet.encoding.PageOutput;
import dev.tenon.storage.format.parquet.encoding.RunDecoder;
import dev.tenon.vector.Vector;
import org.apache.parquet.format.Encoding;

/** Keeps a dictionary if the first page shows that it pays, and until it is full. The pages after that are plain. */
abstract class DictionaryBuffer implements ValueBuffer {
    /** What finding an entry takes, beside its bytes, when its table has just grown. */
    private static final int MEMORY_PER_ENTRY = 48;

    private final long mostMemory;
    private final Numbers numbers = new Numbers();
    private final PageOutput plain = new PageOutput();
    private boolean coding;
    private boolean committed;

    /** With no memory there is no dictionary. */
    DictionaryBuffer(long mostMemory) {
        this.mostMemory = mostMemory;
        coding = mostMemory > 0;
    }

    /** Sees every value once, to count its bytes. */
    abstract void measure(Vector values);

    /** Makes the entries that there are not yet. */
    abstract void lookUp(Vector values, int[] entries, int start);

    abstract void putPlain(Vector values, PageOutput page);

    /** All the entries, in order. */
    abstract Vector dictionary();

    abstract int entries();

    abstract long entryBytes();

    /** What all the values so far would take if they were plain. */
    abstract long plainBytes();

    abstract void dropDictionary();

    @Override
    public final void add(Vector values) {
        measure(values);
        if (coding) {
            int start = numbers.extend(values.size());
            lookUp(values, numbers.array(), start);
        } else {
            putPlain(values, plain);
        }
    }

    @Override
    public final Encoding endPage(PageOutput page) {
        int count = numbers.size();
        if (count == 0) {
            page.put(plain.data(), 0, plain.size());
            plain.clear();
            return Encoding.PLAIN;
        }
        numbers.clear();
        int width = Math.max(1, RunDecoder.widthOf(entries() - 1));
        if (!committed && entryBytes() + (long) count * width / Byte.SIZE >= plainBytes()) {
            putPlain(dictionary().gather(numbers.array(), 0, count), page);
            dropDictionary();
            coding = false;
            return Encoding.PLAIN;
        }
        page.put(width, 1);
        page.putRuns(numbers.array(), count, width);
        committed = true;
        coding = dictionaryMemory() < mostMemory && entryBytes() < Units.MB;
        return Encoding.PLAIN_DICTIONARY;
    }

    @Override
    public final int writeDictionary(PageOutput page) {
        putPlain(dictionary(), page);
        return entries();
    }

    @Override
    public final long dictionaryMemory() {
        return 2 * entryBytes() + (long) MEMORY_PER_ENTRY * entries();
    }
}
