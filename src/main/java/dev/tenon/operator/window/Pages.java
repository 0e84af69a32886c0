package dev.tenon.operator.window;

import static java.util.Objects.requireNonNull;

import dev.tenon.expression.Expression;
import dev.tenon.operator.Cancellation;
import dev.tenon.plan.stage.WindowSpec;
import dev.tenon.plan.task.BlockRange;
import dev.tenon.vector.Batch;
import dev.tenon.vector.BatchCursor;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.MemoryLedger;
import dev.tenon.vector.Vector;
import dev.tenon.vector.Vectors;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** All the sorted rows of a window, by position. It keeps the pages that were used last. */
final class Pages {
    /** A row's own page, and those in which its partition, its peers and its frames start and end. */
    private static final int MOST_KEPT = 16;

    private static final int LEAST_KEPT = 3;

    private record Kept(Page page, long bytes) {}

    private final WindowSpec window;
    private final Function<List<BlockRange>, BatchCursor> files;
    private final MemoryLedger memory;
    private final Map<Long, Kept> kept = new LinkedHashMap<>(MOST_KEPT, 1, true);
    private long keptBytes;
    private Directory directory;

    Pages(WindowSpec window, Directory directory, Function<List<BlockRange>, BatchCursor> files, MemoryLedger memory) {
        this.window = window;
        this.directory = directory;
        this.files = files;
        this.memory = memory;
    }

    /** It changes when a piece is opened, and with it the numbers of entries. Positions stay. */
    Directory directory() {
        return directory;
    }

    Page at(long position) throws IOException {
        int entry = directory.entryAt(position);
        if (open(entry)) {
            return at(position);
        }
        long start = directory.start(entry);
        Kept known = kept.get(start);
        if (known == null) {
            known = load(directory.place(entry), start);
            keep(known);
        }
        return known.page();
    }

    /** If the entry is a piece, puts its pages in its place. */
    boolean open(int entry) throws IOException {
        if (directory.place(entry) instanceof Place.Unopened piece) {
            directory = directory.opened(entry, read(piece.index()));
            return true;
        }
        return false;
    }

    private Kept load(Place place, long start) throws IOException {
        if (place instanceof Place.Held held) {
            return new Kept(new Page(window, held.page(), start), 0);
        }
        Cancellation.check();
        Place.Stored stored = (Place.Stored) place;
        Batch rows = read(stored.page());
        if (stored.sharedColumns().isPresent()) {
            int last = rows.columns().size() - 1;
            long[] shared = ((LongVector) rows.column(last)).values().clone();
            shared[0] = stored.sharedColumns().getAsInt();
            rows = new Batch(rows.size(), rows.columns().subList(0, last)).with(new LongVector(shared, null));
        }
        return new Kept(new Page(window, rows, start), rows.retainedBytes());
    }

    private Batch read(BlockRange block) throws IOException {
        return requireNonNull(files.apply(List.of(block)).next());
    }

    private void keep(Kept page) {
        kept.put(page.page().start(), page);
        keptBytes += page.bytes();
        Iterator<Kept> eldest = kept.values().iterator();
        while (kept.size() > MOST_KEPT || (kept.size() > LEAST_KEPT && keptBytes > memory.limit())) {
            keptBytes -= eldest.next().bytes();
            eldest.remove();
        }
        memory.hold(keptBytes);
    }

    /** How many marked rows lie before each position. */
    long[] marksBefore(Mark mark, long[] positions) throws IOException {
        long[] counts = new long[positions.length];
        int row = 0;
        while (row < positions.length) {
            if (positions[row] >= directory.rows()) {
                counts[row++] = directory.marks(mark);
                continue;
            }
            Page page = at(positions[row]);
            long beforePage = directory.marksBefore(mark, directory.entryAt(page.start()));
            int[] before = page.marked(mark).before();
            long start = page.start();
            for (long end = page.end();
                    row < positions.length && positions[row] >= start && positions[row] < end;
                    row++) {
                counts[row] = beforePage + before[(int) (positions[row] - start)];
            }
        }
        return counts;
    }

    /** The positions of the marked rows with these numbers: -1 before the first, and the number of rows after the last. */
    long[] marked(Mark mark, long[] numbers) throws IOException {
        long[] positions = new long[numbers.length];
        long marks = directory.marks(mark);
        int row = 0;
        while (row < numbers.length) {
            if (numbers[row] < 0 || numbers[row] >= marks) {
                positions[row] = numbers[row] < 0 ? -1 : directory.rows();
                row++;
                continue;
            }
            int entry = directory.entryWith(mark, numbers[row]);
            if (open(entry)) {
                continue;
            }
            long first = directory.marksBefore(mark, entry);
            long start = directory.start(entry);
            int[] own = at(start).marked(mark).rows();
            for (; row < numbers.length && numbers[row] >= first && numbers[row] < first + own.length; row++) {
                positions[row] = start + own[(int) (numbers[row] - first)];
            }
        }
        return positions;
    }

    /** An argument's value at each position, or NULL for a negative one. */
    Vector valuesAt(Expression argument, long[] positions) throws IOException {
        List<Vector> parts = new ArrayList<>(List.of(Vectors.allNull(argument.type(), 1)));
        int[] choices = new int[positions.length];
        int[] inPage = new int[positions.length];
        int taken = 0;
        int row = 0;
        while (row < positions.length) {
            if (positions[row] < 0) {
                row++;
                continue;
            }
            Page page = at(positions[row]);
            int count = 0;
            for (; row < positions.length && (positions[row] < 0 || page.holds(positions[row])); row++) {
                if (positions[row] >= 0) {
                    // A value that many rows want is copied once.
                    int wanted = (int) (positions[row] - page.start());
                    if (count == 0 || inPage[count - 1] != wanted) {
                        inPage[count++] = wanted;
                    }
                    choices[row] = taken + count;
                }
            }
            parts.add(page.valuesOf(argument).gather(inPage, 0, count).compact());
            taken += count;
        }
        return Vectors.concatenate(parts).gather(choices, 0, choices.length);
    }
}
