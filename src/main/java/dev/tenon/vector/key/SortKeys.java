package dev.tenon.vector.key;

import dev.tenon.vector.Batch;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.PairVector;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Vector;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The order of a batch's rows. Rows tie exactly when their {@link Keys} are equal. Strings go by their UTF-8 bytes, and NaN is
 * above all numbers. A NULL within a nested value goes first or last as a NULL in its place would.
 */
public final class SortKeys {
    private final Vector[] columns;
    /** The arrays of the columns, at hand for comparing row by row. Only a column of single words has words. */
    private final long[] @Nullable [] wordsOfPart;

    private final boolean[] @Nullable [] nulls;
    private final boolean[] ascending;
    private final boolean[] nullsFirst;
    private final int size;

    SortKeys(Ordering ordering, Batch batch) {
        columns = new Vector[ordering.parts().size()];
        wordsOfPart = new long[columns.length][];
        nulls = new boolean[columns.length][];
        ascending = new boolean[columns.length];
        nullsFirst = new boolean[columns.length];
        size = batch.size();
        for (int index = 0; index < columns.length; index++) {
            Ordering.Part part = ordering.parts().get(index);
            Vector column = batch.column(part.position());
            columns[index] = part.type().isFloatingPoint()
                    ? asOrderedWords((LongVector) column)
                    : part.type().isNested()
                            ? NestedKeys.of(part.type(), column, part.ascending() == part.nullsFirst())
                            : column;
            wordsOfPart[index] = columns[index] instanceof LongVector longs ? longs.values() : null;
            nulls[index] = columns[index].nulls();
            ascending[index] = part.ascending();
            nullsFirst[index] = part.nullsFirst();
        }
    }

    /** The bits of a negative double count the wrong way, so they are flipped. */
    public static LongVector asOrderedWords(LongVector doubles) {
        long[] words = Keys.canonical(doubles).values();
        Arrays.setAll(words, row -> flipNegative(words[row]));
        return new LongVector(words, doubles.nulls());
    }

    /** From a double's bits to its ordered word, and back. */
    public static long flipNegative(long word) {
        return word < 0 ? word ^ Long.MAX_VALUE : word;
    }

    public int size() {
        return size;
    }

    public int parts() {
        return columns.length;
    }

    public int compare(int row, SortKeys other, int otherRow) {
        for (int part = 0; part < columns.length; part++) {
            int order = compare(part, row, other, otherRow);
            if (order != 0) {
                return order;
            }
        }
        return 0;
    }

    /** On how many leading parts two rows tie. */
    public int sharedParts(int row, SortKeys other, int otherRow) {
        int part = 0;
        while (part < parts() && compare(part, row, other, otherRow) == 0) {
            part++;
        }
        return part;
    }

    public int compare(int part, int row, SortKeys other, int otherRow) {
        boolean isNull = isNull(part, row);
        boolean otherIsNull = other.isNull(part, otherRow);
        if (isNull || otherIsNull) {
            return nullsFirst[part] ? Boolean.compare(otherIsNull, isNull) : Boolean.compare(isNull, otherIsNull);
        }
        long[] own = wordsOfPart[part];
        long[] others = other.wordsOfPart[part];
        int order = own != null && others != null
                ? Long.compare(own[row], others[otherRow])
                : compareWide(columns[part], row, other.columns[part], otherRow);
        return ascending[part] ? order : -order;
    }

    private boolean isNull(int part, int row) {
        boolean[] flags = nulls[part];
        return flags != null && flags[row];
    }

    private static int compareWide(Vector column, int row, Vector other, int otherRow) {
        if (column instanceof PairVector pairs) {
            PairVector others = (PairVector) other;
            int order = Long.compare(pairs.high()[row], others.high()[otherRow]);
            return order != 0 ? order : Long.compareUnsigned(pairs.low()[row], others.low()[otherRow]);
        }
        BytesVector strings = (BytesVector) column;
        BytesVector others = (BytesVector) other;
        int start = strings.start(row);
        int otherStart = others.start(otherRow);
        return Arrays.compareUnsigned(
                strings.data(),
                start,
                start + strings.length(row),
                others.data(),
                otherStart,
                otherStart + others.length(otherRow));
    }

    /** One word for each of some rows. A smaller word means an earlier row, and equal words mean nothing. */
    public long[] prefixes(int part, int[] rows, int from, int to) {
        Vector column = columns[part];
        long[] words;
        if (column instanceof LongVector longs) {
            words = Rows.gather(longs.values(), rows, from, to - from);
        } else if (column instanceof PairVector pairs) {
            words = Rows.gather(pairs.high(), rows, from, to - from);
            long first = words[0];
            if (Arrays.stream(words).allMatch(word -> word == first)) {
                Arrays.setAll(words, index -> pairs.low()[rows[from + index]] ^ Long.MIN_VALUE);
            }
        } else {
            words = stringPrefixes((BytesVector) column, rows, from, to);
        }
        long flip = ascending[part] ? 0 : -1;
        long ofNull = nullsFirst[part] ? Long.MIN_VALUE : Long.MAX_VALUE;
        for (int index = 0; index < words.length; index++) {
            words[index] = isNull(part, rows[from + index]) ? ofNull : words[index] ^ flip;
        }
        return words;
    }

    /** The eight bytes after those that all these strings start with. */
    private static long[] stringPrefixes(BytesVector strings, int[] rows, int from, int to) {
        byte[] data = strings.data();
        int first = strings.start(rows[from]);
        int shared = strings.length(rows[from]);
        for (int index = from + 1; index < to && shared > 0; index++) {
            int start = strings.start(rows[index]);
            int differs = Arrays.mismatch(
                    data, first, first + shared, data, start, start + Math.min(shared, strings.length(rows[index])));
            shared = differs < 0 ? shared : differs;
        }
        long[] words = new long[to - from];
        for (int index = 0; index < words.length; index++) {
            int row = rows[from + index];
            long word = 0;
            for (int offset = shared; offset < shared + Long.BYTES; offset++) {
                word = (word << Byte.SIZE)
                        | (offset < strings.length(row) ? Byte.toUnsignedLong(data[strings.start(row) + offset]) : 0);
            }
            words[index] = word ^ Long.MIN_VALUE;
        }
        return words;
    }
}
