package dev.tenon.storage.format.parquet.read;

import static java.util.Objects.requireNonNull;

import dev.tenon.storage.format.parquet.encoding.Malformed;
import dev.tenon.storage.format.parquet.encoding.PageInput;
import dev.tenon.storage.format.parquet.encoding.RunDecoder;
import dev.tenon.storage.format.parquet.encoding.ValueDecoder;
import dev.tenon.storage.format.parquet.file.Levels;
import dev.tenon.storage.format.parquet.file.Node;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Type;
import dev.tenon.vector.Vector;
import dev.tenon.vector.Vectors;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.parquet.format.Encoding;
import org.jspecify.annotations.Nullable;

/** Decodes one chunk of a leaf. A dictionary is converted once, and the rows that use it share its bytes. */
final class LeafReader {
    /** The most entries of one row. Each takes a few words while it is put together. */
    private static final long LONGEST_ROW =
            Math.min(1 << 26, Runtime.getRuntime().maxMemory() / 128);

    private static final int SKIPPED_ROWS_AT_ONCE = 4096;

    private final Node.Leaf leaf;
    private final Levels levels;
    private final UnaryOperator<Vector> meaning;
    private final Pages pages;
    private final @Nullable Vector dictionary;

    private Pages.@Nullable Page page;
    private RunDecoder repetitions;
    private RunDecoder definitions;

    /** Made when the page's first value is wanted, since a page of NULLs may have no bytes for them. */
    private @Nullable ValueDecoder values;

    /** The entries of the page that have not been given. */
    private int left;

    /** The repetition levels of the next of those, by which rows are counted before their values are decoded. */
    private final int[] ahead;

    private int aheadStart;
    private int aheadEnd;

    private double entriesPerRow = 1;

    LeafReader(Node.Leaf leaf, UnaryOperator<Vector> meaning, Pages pages, int lookahead) throws IOException {
        this.leaf = leaf;
        this.meaning = meaning;
        this.pages = pages;
        levels = leaf.levels();
        ahead = new int[levels.repetition() == 0 ? 0 : lookahead];
        repetitions = new RunDecoder(PageInput.copyOf(new byte[0]), 0);
        definitions = repetitions;
        Pages.Page entries = pages.dictionary();
        dictionary = entries == null ? null : meaning.apply(decoderOf(entries).read(entries.entries()));
    }

    long bufferBytes() {
        return pages.bufferBytes()
                + (long) Integer.BYTES * ahead.length
                + (dictionary == null ? 0 : dictionary.retainedBytes());
    }

    /** How many rows, up to those that are wanted, can be read from what is in memory: at least one. */
    int available(int wanted) throws IOException {
        Malformed.unless(hasEntries(), "a column ends before its rows do");
        if (levels.repetition() == 0) {
            return Math.min(wanted, left);
        }
        int end = endOfRows(wanted);
        int rows = rowsIn(ahead, aheadStart, end);
        entriesPerRow = (double) (end - aheadStart) / Math.max(1, rows);
        boolean lastMayGoOn = end == aheadEnd && aheadEnd - aheadStart < left;
        return Math.max(1, lastMayGoOn ? rows - 1 : rows);
    }

    /** About what each of the {@link #available} rows will take. */
    double bytesPerRow() {
        boolean copiesStrings = leaf.physical().isBytes()
                && !usesDictionary(currentPage())
                && currentPage().values().remaining() > 0;
        return entriesPerRow * (double) (Long.BYTES + (copiesStrings ? values().stringBytes() : 0));
    }

    /** Only as many rows as are {@link #available}. */
    Entries read(int rows) throws IOException {
        if (levels.repetition() == 0) {
            return take(rows, null);
        }
        Malformed.unless(ahead[aheadStart] == 0, "a row starts within a list");
        List<Entries> parts = new ArrayList<>();
        long entries = 0;
        int wanted = rows;
        // The last row may go on in the levels that are not yet decoded, or in the next page.
        while (hasEntries() && (wanted > 0 || ahead[aheadStart] != 0)) {
            int end = endOfRows(wanted);
            wanted -= rowsIn(ahead, aheadStart, end);
            entries += end - aheadStart;
            Malformed.unless(entries <= LONGEST_ROW, "a row has more elements than there is memory for");
            parts.add(takeUpTo(end));
        }
        return Entries.concatenate(parts);
    }

    /** Before anything is read. */
    void skip(long rows) throws IOException {
        long rest = rows - pages.pass(rows);
        // The header of a first-version page does not count its rows, but its levels can be counted without its values.
        while (levels.repetition() > 0 && rest > 0 && hasEntries()) {
            long own = rowsInPage();
            if (own > rest) {
                break;
            }
            rest -= own;
            left = 0;
        }
        while (levels.repetition() > 0 && hasEntries() && ahead[aheadStart] != 0) {
            takeUpTo(endOfRows(0));
        }
        while (rest > 0) {
            int available = available((int) Math.min(rest, SKIPPED_ROWS_AT_ONCE));
            int count = (int) Math.max(1, Math.min(available, Batch.TARGET_BYTES / bytesPerRow()));
            read(count);
            rest -= count;
        }
    }

    private long rowsInPage() {
        RunDecoder all = new RunDecoder(currentPage().repetitions().fork(), RunDecoder.widthOf(levels.repetition()));
        long rows = 0;
        for (int rest = currentPage().entries(); rest > 0; rest -= ahead.length) {
            int count = Math.min(rest, ahead.length);
            rows += rowsIn(all.read(count), 0, count);
        }
        return rows;
    }

    private static int rowsIn(int[] repetitions, int from, int to) {
        int rows = 0;
        for (int entry = from; entry < to; entry++) {
            rows += repetitions[entry] == 0 ? 1 : 0;
        }
        return rows;
    }

    /** Where, among the levels ahead, the row after so many starts, or else their end. */
    private int endOfRows(int rows) {
        int started = 0;
        for (int entry = aheadStart; entry < aheadEnd; entry++) {
            started += ahead[entry] == 0 ? 1 : 0;
            if (started > rows) {
                return entry;
            }
        }
        return aheadEnd;
    }

    /** Makes sure that a page has some left, and that the levels of the next are decoded. False at the end of the chunk. */
    private boolean hasEntries() throws IOException {
        while (left == 0) {
            Pages.Page next = pages.next();
            if (next == null) {
                return false;
            }
            page = next;
            left = next.entries();
            repetitions = new RunDecoder(next.repetitions().fork(), RunDecoder.widthOf(levels.repetition()));
            definitions = new RunDecoder(next.definitions(), RunDecoder.widthOf(levels.present()));
            values = null;
            aheadStart = 0;
            aheadEnd = 0;
        }
        int held = aheadEnd - aheadStart;
        if (held < Math.min(left, ahead.length / 2)) {
            System.arraycopy(ahead, aheadStart, ahead, 0, held);
            aheadStart = 0;
            aheadEnd = Math.min(left, ahead.length);
            repetitions.read(ahead, held, aheadEnd);
        }
        return true;
    }

    private Entries takeUpTo(int end) {
        int[] repeated = Arrays.copyOfRange(ahead, aheadStart, end);
        aheadStart = end;
        return take(repeated.length, repeated);
    }

    private Entries take(int count, int @Nullable [] repeated) {
        left -= count;
        if (repeated == null && (levels.present() == 0 || definitions.skipIfAll(levels.present(), count))) {
            return new Entries(count, null, null, valuesOf(count));
        }
        int[] defined = definitions.read(count);
        boolean[] nulls = Entries.nullsOf(levels, repeated, defined);
        int present = nulls.length - Entries.countOf(nulls);
        Vector dense = valuesOf(present);
        return new Entries(count, repeated, defined, present == nulls.length ? dense : Entries.spread(dense, nulls));
    }

    private Vector valuesOf(int count) {
        if (count == 0) {
            return meaning.apply(Vectors.allNull(leaf.physical().isBytes() ? Type.BINARY : Type.BIGINT, 0));
        }
        Vector read = values().read(count);
        return usesDictionary(currentPage()) ? read : meaning.apply(read);
    }

    private Pages.Page currentPage() {
        return requireNonNull(page);
    }

    private static boolean usesDictionary(Pages.Page page) {
        return page.encoding() == Encoding.PLAIN_DICTIONARY || page.encoding() == Encoding.RLE_DICTIONARY;
    }

    private ValueDecoder values() {
        if (values == null) {
            values = decoderOf(currentPage());
        }
        return values;
    }

    private ValueDecoder decoderOf(Pages.Page source) {
        PageInput bytes = source.values().fork();
        if (!usesDictionary(source)) {
            return ValueDecoder.of(source.encoding(), leaf.physical(), leaf.width(), bytes, source.entries());
        }
        Vector entries = dictionary;
        if (entries == null) {
            throw new Malformed("a column lacks its dictionary");
        }
        RunDecoder numbers = new RunDecoder(bytes, bytes.readByte());
        return count -> entries.gather(numbers.read(count), 0, count);
    }
}
