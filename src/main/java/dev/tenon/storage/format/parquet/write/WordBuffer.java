package dev.tenon.storage.format.parquet.write;

import dev.tenon.storage.format.parquet.encoding.PageOutput;
import dev.tenon.value.Words;
import dev.tenon.vector.Hashing;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Vector;
import java.util.Arrays;
import org.apache.parquet.format.ColumnMetaData;

/** Values that fit a word. */
final class WordBuffer extends DictionaryBuffer {
    /** What the words are. A decimal is written with its highest byte first. */
    enum Kind {
        INTEGER,
        DECIMAL,
        FLOAT,
        DOUBLE
    }

    private static final int FIRST_ENTRIES = 16;

    private final Kind kind;
    private final int width;

    private long[] words = new long[FIRST_ENTRIES];

    /** The number of an entry plus one, found by linear probing. At most a quarter are taken. */
    private int[] slots = new int[4 * FIRST_ENTRIES];

    private int entries;
    private long count;

    /** As {@link #ordered} gives them. */
    private long least = Long.MAX_VALUE;

    private long greatest = Long.MIN_VALUE;

    WordBuffer(Kind kind, int width, long dictionaryMemory) {
        super(dictionaryMemory);
        this.kind = kind;
        this.width = width;
    }

    @Override
    void measure(Vector values) {
        count += values.size();
    }

    @Override
    void lookUp(Vector values, int[] numbers, int start) {
        long[] given = ((LongVector) values).values();
        for (int row = 0; row < given.length; row++) {
            int slot = slotOf(given[row]);
            numbers[start + row] = slots[slot] == 0 ? append(given[row], slot) : slots[slot] - 1;
        }
    }

    private int slotOf(long word) {
        int mask = slots.length - 1;
        int slot = (int) Hashing.mix(word) & mask;
        while (slots[slot] != 0 && words[slots[slot] - 1] != word) {
            slot = (slot + 1) & mask;
        }
        return slot;
    }

    private int append(long word, int slot) {
        words[entries++] = word;
        slots[slot] = entries;
        if (entries == words.length) {
            words = Arrays.copyOf(words, 2 * entries);
            slots = new int[4 * words.length];
            for (int entry = 0; entry < entries; entry++) {
                slots[slotOf(words[entry])] = entry + 1;
            }
        }
        return entries - 1;
    }

    /** Every value passes here, as itself or as its entry, so this is where the range is found. */
    @Override
    void putPlain(Vector values, PageOutput page) {
        for (long word : ((LongVector) values).values()) {
            long place = ordered(word);
            least = Math.min(least, place);
            greatest = Math.max(greatest, place);
            page.put(spelt(word), width);
        }
    }

    /** Orders floating-point bits as signed integers, with the NaNs at the ends. It is its own inverse. */
    private long ordered(long word) {
        return kind == Kind.FLOAT || kind == Kind.DOUBLE ? word ^ ((word >> (Long.SIZE - 1)) >>> 1) : word;
    }

    private long spelt(long word) {
        if (kind == Kind.DECIMAL) {
            return Long.reverseBytes(word) >>> (Long.SIZE - width * Byte.SIZE);
        }
        return kind == Kind.FLOAT ? Float.floatToRawIntBits((float) Words.toDouble(word)) : word;
    }

    @Override
    Vector dictionary() {
        return new LongVector(Arrays.copyOf(words, entries), null);
    }

    @Override
    int entries() {
        return entries;
    }

    @Override
    long entryBytes() {
        return (long) entries * width;
    }

    @Override
    long plainBytes() {
        return count * width;
    }

    @Override
    void dropDictionary() {
        words = new long[0];
        slots = new int[0];
        entries = 0;
    }

    @Override
    public void describe(ColumnMetaData chunk) {
        if (least > greatest) {
            return;
        }
        long first = ordered(least);
        long last = ordered(greatest);
        if (kind == Kind.FLOAT || kind == Kind.DOUBLE) {
            // Readers do not agree on where NaN belongs, nor on whether the zeros differ.
            if (Double.isNaN(Words.toDouble(first)) || Double.isNaN(Words.toDouble(last))) {
                return;
            }
            first = Words.toDouble(first) == 0 ? Words.of(-0.0) : first;
            last = Words.toDouble(last) == 0 ? Words.of(0.0) : last;
        }
        chunk.getStatistics().setMin_value(bytesOf(first)).setMax_value(bytesOf(last));
        if (kind == Kind.INTEGER) {
            // The only ones that Hive 2 looks at.
            chunk.getStatistics().setMin(bytesOf(first)).setMax(bytesOf(last));
        }
    }

    private byte[] bytesOf(long word) {
        PageOutput bytes = new PageOutput();
        bytes.put(spelt(word), width);
        return Arrays.copyOf(bytes.data(), width);
    }
}
