package dev.tenon.storage.acid;

import dev.tenon.common.Units;
import dev.tenon.storage.format.orc.OrcEvents;
import dev.tenon.storage.table.FileIdentity;
import dev.tenon.storage.table.RowId;
import dev.tenon.storage.table.Sieve;
import java.io.IOException;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.apache.hadoop.conf.Configuration;

/**
 * Answers whether rows have been deleted. It holds a bit for each row in a window of ids, and reads the files again for the next
 * window, one at a time. So its memory depends neither on how many deletes there are nor on how many files.
 */
final class Deletions {
    private static final int BLOCK_ROWS = 1024;

    /** The bits of a block, its key and its place in the tree. */
    private static final int BLOCK_BYTES = BLOCK_ROWS / Byte.SIZE + 96;

    /** Two megabytes, for at least nine million neighbouring rows. */
    static final int MOST_BLOCKS = (int) (2 * Units.MB / BLOCK_BYTES);

    private static final long[] UNTOUCHED = new long[BLOCK_ROWS / Long.SIZE];

    private final Sieve sieve;
    private final RowId last;
    private final int mostBlocks;
    private final Configuration configuration;

    /** By the id of their first row. All those from the {@code start} to before the {@code end} that have a delete are here. */
    private final NavigableMap<RowId, long[]> blocks = new TreeMap<>();

    private RowId start = RowId.LAST;
    private RowId end = RowId.LAST;

    /** It is quickest if it is asked in the order of the ids, and for none beyond the {@code last}. */
    Deletions(Sieve sieve, RowId last, int mostBlocks, Configuration configuration) {
        this.sieve = sieve;
        this.last = last;
        this.mostBlocks = mostBlocks;
        this.configuration = configuration;
    }

    /** Sets a flag for each of some events whose row is deleted or was never committed. */
    void mark(OrcEvents.Envelopes events, int from, int to, boolean[] gone, int offset) throws IOException {
        for (int first = from, next; first < to; first = next) {
            next = endOfRun(events, first, to);
            boolean committed = sieve.writes().has(events.makers()[first]);
            long[] bits = committed ? bitsOf(blockOf(events.id(first))) : UNTOUCHED;
            for (int event = first; event < next; event++) {
                long row = events.rows()[event];
                gone[offset + event - from] = !committed || (bits[wordOf(row)] >>> row & 1) != 0;
            }
        }
    }

    /** A run has one block and one maker. */
    private static int endOfRun(OrcEvents.Envelopes events, int first, int to) {
        int next = first + 1;
        while (next < to
                && (events.rows()[next] & -BLOCK_ROWS) == (events.rows()[first] & -BLOCK_ROWS)
                && events.writes()[next] == events.writes()[first]
                && events.writers()[next] == events.writers()[first]
                && events.makers()[next] == events.makers()[first]) {
            next++;
        }
        return next;
    }

    private static RowId blockOf(RowId id) {
        return new RowId(id.write(), id.writer(), id.row() & -BLOCK_ROWS);
    }

    private static int wordOf(long row) {
        return (int) (row & (BLOCK_ROWS - 1)) / Long.SIZE;
    }

    private long[] bitsOf(RowId block) throws IOException {
        if (block.compareTo(start) < 0 || block.compareTo(end) >= 0) {
            blocks.clear();
            start = block;
            end = block.compareTo(last) <= 0 ? blockOf(last).plus(BLOCK_ROWS) : RowId.LAST;
            for (FileIdentity file : sieve.deletes()) {
                load(file);
            }
        }
        return blocks.getOrDefault(block, UNTOUCHED);
    }

    private void load(FileIdentity file) throws IOException {
        try (OrcEvents deletes = OrcEvents.open(file.path(), file.length(), configuration)) {
            deletes.search(start, end);
            for (OrcEvents.Envelopes events = deletes.next(); events.size() > 0; events = deletes.next()) {
                for (int first = 0, next; first < events.size(); first = next) {
                    next = endOfRun(events, first, events.size());
                    add(events, first, next);
                }
            }
        }
    }

    private void add(OrcEvents.Envelopes events, int first, int next) {
        RowId block = blockOf(events.id(first));
        if (block.compareTo(start) < 0
                || block.compareTo(end) >= 0
                || !sieve.writes().has(events.makers()[first])) {
            return;
        }
        long[] bits = blocks.computeIfAbsent(block, unused -> new long[UNTOUCHED.length]);
        for (int event = first; event < next; event++) {
            bits[wordOf(events.rows()[event])] |= 1L << events.rows()[event];
        }
        if (blocks.size() > mostBlocks) {
            end = blocks.pollLastEntry().getKey();
        }
    }

    long bytes() {
        return (long) blocks.size() * BLOCK_BYTES;
    }
}
