package dev.tenon.vector.key;

import static java.util.Objects.requireNonNullElse;

import dev.tenon.vector.Batch;
import dev.tenon.vector.Bytes;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.Hashing;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Nulls;
import dev.tenon.vector.PairVector;
import dev.tenon.vector.Vector;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * The keys of a batch's rows. This is the one definition of when two keys are the same: the shuffle, the sketches, the
 * spills and the hash table all take hashes and equality from here. Both sides of a join have been cast to one
 * representation; what remains is that -0.0 equals 0.0, that all NaNs are one, and what NULL equals. Nested
 * values are compared as {@link NestedKeys} spells them.
 */
public final class Keys {
    private static final long NULL_WORD = 0x5BD1E9955BD1E995L;
    private static final long CANONICAL_NAN = Double.doubleToLongBits(Double.NaN);

    private final Vector[] columns;
    private final int size;
    private final boolean @Nullable [] unmatchable;
    private final boolean hashIsKey;

    Keys(KeyFormat format, Batch batch) {
        List<KeyFormat.Part> parts = format.parts();
        boolean[] anyNull = null;
        columns = new Vector[parts.size()];
        for (int index = 0; index < columns.length; index++) {
            KeyFormat.Part part = parts.get(index);
            Vector column = batch.column(part.position());
            columns[index] = part.type().isFloatingPoint()
                    ? canonical((LongVector) column)
                    : part.type().isNested() ? NestedKeys.of(part.type(), column, true) : column;
            anyNull = part.nullSafe() ? anyNull : Nulls.either(anyNull, column.nulls());
        }
        size = batch.size();
        unmatchable = anyNull;
        hashIsKey = parts.isEmpty()
                || (parts.size() == 1
                        && columns[0] instanceof LongVector
                        && !parts.get(0).nullSafe());
    }

    static LongVector canonical(LongVector doubles) {
        long[] words = new long[doubles.size()];
        for (int row = 0; row < words.length; row++) {
            double value = doubles.doubleAt(row);
            words[row] = value == 0 ? 0 : Double.isNaN(value) ? CANONICAL_NAN : doubles.values()[row];
        }
        return new LongVector(words, doubles.nulls());
    }

    public int size() {
        return size;
    }

    /** Whether the key is a single word under {@code =}, which is then the one in {@link #column} 0. */
    public boolean isOneWord() {
        return hashIsKey && columns.length == 1;
    }

    /** A key column in which equal values have equal words. */
    public Vector column(int part) {
        return columns[part];
    }

    /** True for rows with a NULL under {@code =}, which match nothing. May be absent when there is none. */
    public boolean @Nullable [] unmatchable() {
        return unmatchable;
    }

    /** Whether equal hashes prove equal keys, as they do for one integer, so that the keys need never be compared. */
    public boolean hashIsKey() {
        return hashIsKey;
    }

    /** One per row. That of an unmatchable row means nothing. */
    public long[] hashes() {
        long[] hashes = new long[size];
        for (Vector column : columns) {
            boolean[] nulls = column.nulls();
            if (Nulls.areAll(nulls)) {
                combineWithNull(hashes);
            } else {
                combine(hashes, nulls == null ? wordsOf(column) : withNullWords(wordsOf(column), nulls));
            }
        }
        return hashes;
    }

    private static void combine(long[] hashes, long[] words) {
        for (int row = 0; row < hashes.length; row++) {
            hashes[row] = Hashing.combine(hashes[row], words[row]);
        }
    }

    /** The copies of rows for DISTINCT and for grouping sets have whole columns of NULL. */
    private static void combineWithNull(long[] hashes) {
        for (int row = 0; row < hashes.length; row++) {
            hashes[row] = Hashing.combine(hashes[row], NULL_WORD);
        }
    }

    private static long[] withNullWords(long[] words, boolean[] nulls) {
        long[] marked = new long[words.length];
        for (int row = 0; row < words.length; row++) {
            marked[row] = nulls[row] ? NULL_WORD : words[row];
        }
        return marked;
    }

    private long[] wordsOf(Vector column) {
        if (column instanceof LongVector longs) {
            return longs.values();
        }
        long[] words = new long[size];
        if (column instanceof PairVector pairs) {
            for (int row = 0; row < size; row++) {
                words[row] = Hashing.mix(pairs.high()[row]) ^ pairs.low()[row];
            }
        } else {
            BytesVector strings = (BytesVector) column;
            for (int row = 0; row < size; row++) {
                words[row] = Hashing.ofBytes(strings.data(), strings.start(row), strings.length(row));
            }
        }
        return words;
    }

    /** Compares the keys of two matchable rows. */
    public boolean equal(int row, Keys other, int otherRow) {
        for (int index = 0; index < columns.length; index++) {
            if (!equal(columns[index], row, other.columns[index], otherRow)) {
                return false;
            }
        }
        return true;
    }

    /** For each of some matchable rows, whether its key differs from that of its row in {@code other}. */
    public boolean[] unequal(int[] rows, Keys other, int[] otherRows) {
        boolean[] unequal = new boolean[rows.length];
        for (int index = 0; index < columns.length; index++) {
            Vector own = rows.length == size ? columns[index] : columns[index].gather(rows, 0, rows.length);
            markUnequal(own, other.columns[index], otherRows, unequal);
        }
        return unequal;
    }

    /**
     * Sets {@code unequal} for each row of a key column whose value is not that of its row in another. This is {@link #equal} a
     * column at a time. The other's values are fetched in a pass of their own, in which the cache misses overlap.
     */
    static void markUnequal(Vector column, Vector other, int[] otherRows, boolean[] unequal) {
        boolean[] nulls = column.nulls();
        if (Nulls.areAll(nulls)) {
            markPresent(other, otherRows, unequal);
            return;
        }
        Vector theirs = other.gather(otherRows, 0, otherRows.length);
        if (nulls == null && theirs.nulls() == null) {
            markUnequalValues(column, theirs, unequal);
            return;
        }
        boolean[] differs = new boolean[unequal.length];
        markUnequalValues(column, theirs, differs);
        boolean[] isNull = nulls == null ? new boolean[unequal.length] : nulls;
        boolean[] otherIsNull = requireNonNullElse(theirs.nulls(), new boolean[unequal.length]);
        for (int row = 0; row < unequal.length; row++) {
            unequal[row] |= isNull[row] ? !otherIsNull[row] : otherIsNull[row] || differs[row];
        }
    }

    private static void markPresent(Vector other, int[] otherRows, boolean[] unequal) {
        boolean[] nulls = other.nulls();
        for (int row = 0; row < otherRows.length; row++) {
            if (nulls == null || !nulls[otherRows[row]]) {
                unequal[row] = true;
            }
        }
    }

    /** The hashes have agreed, so a difference is rare and its branch costs nothing. */
    private static void markUnequalValues(Vector column, Vector other, boolean[] unequal) {
        if (column instanceof BytesVector strings) {
            markUnequalBytes(strings, (BytesVector) other, unequal);
        } else if (column instanceof PairVector pairs) {
            markUnequalWords(pairs.high(), ((PairVector) other).high(), unequal);
            markUnequalWords(pairs.low(), ((PairVector) other).low(), unequal);
        } else {
            markUnequalWords(((LongVector) column).values(), ((LongVector) other).values(), unequal);
        }
    }

    private static void markUnequalWords(long[] words, long[] others, boolean[] unequal) {
        if (Arrays.equals(words, others)) {
            return;
        }
        for (int row = 0; row < words.length; row++) {
            if (words[row] != others[row]) {
                unequal[row] = true;
            }
        }
    }

    private static void markUnequalBytes(BytesVector strings, BytesVector others, boolean[] unequal) {
        Prefetch.strings(others);
        for (int row = 0; row < unequal.length; row++) {
            if (!equalBytes(strings, row, others, row)) {
                unequal[row] = true;
            }
        }
    }

    private static boolean equal(Vector column, int row, Vector other, int otherRow) {
        if (column.isNull(row) || other.isNull(otherRow)) {
            return column.isNull(row) && other.isNull(otherRow);
        }
        if (column instanceof LongVector longs) {
            return longs.values()[row] == ((LongVector) other).values()[otherRow];
        }
        return column instanceof PairVector pairs
                ? equalPairs(pairs, row, (PairVector) other, otherRow)
                : equalBytes((BytesVector) column, row, (BytesVector) other, otherRow);
    }

    private static boolean equalPairs(PairVector pairs, int row, PairVector others, int otherRow) {
        return pairs.low()[row] == others.low()[otherRow] && pairs.high()[row] == others.high()[otherRow];
    }

    private static boolean equalBytes(BytesVector strings, int row, BytesVector others, int otherRow) {
        return Bytes.equal(strings.data(), strings.slices()[row], others.data(), others.slices()[otherRow]);
    }

    /** A text that two rows share exactly when their keys are {@link #equal}, in any process. */
    public String identity(int row) {
        StringJoiner identity = new StringJoiner(",");
        for (Vector column : columns) {
            if (column.isNull(row)) {
                identity.add("null");
            } else if (column instanceof LongVector longs) {
                identity.add(Long.toString(longs.values()[row]));
            } else if (column instanceof PairVector pairs) {
                identity.add(pairs.high()[row] + ":" + pairs.low()[row]);
            } else {
                identity.add(HexFormat.of().formatHex(((BytesVector) column).bytesAt(row)));
            }
        }
        return identity.toString();
    }
}
