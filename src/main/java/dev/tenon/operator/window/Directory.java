package dev.tenon.operator.window;

import static java.util.Objects.requireNonNull;

import dev.tenon.plan.Size;
import dev.tenon.plan.stage.WindowSpec;
import dev.tenon.plan.task.BlockRange;
import dev.tenon.plan.task.WindowPiece;
import dev.tenon.vector.Batch;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Vector;
import dev.tenon.vector.key.Ordering;
import dev.tenon.vector.key.SortKeys;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;

/** A window's rows as consecutive entries, each a page or a whole piece, with running totals of their summaries. */
final class Directory {
    private final Summaries layout;
    private final Batch summaries;
    private final List<Place> places;
    /** These have one more than there are entries. */
    private final long[] starts;

    private final Map<Mark, long[]> marksBefore = new HashMap<>();

    Directory(Summaries layout, Batch summaries, List<Place> places) {
        this.layout = layout;
        this.summaries = summaries;
        this.places = places;
        starts = totalsBefore(layout.rows(summaries));
        layout.marks().forEach(mark -> marksBefore.put(mark, totalsBefore(layout.counts(summaries, mark))));
    }

    static Directory ofPieces(WindowSpec window, Summaries layout, List<WindowPiece> pieces) {
        Ordering ordering = window.ordering().ofKeyColumns();
        List<Batch> summaries = new ArrayList<>();
        List<Place> places = new ArrayList<>();
        SortKeys before = null;
        for (WindowPiece piece : pieces) {
            SortKeys edges = ordering.keysOf(piece.edges());
            int shared = before == null ? Page.NO_ROW_BEFORE : edges.sharedParts(0, before, 1);
            summaries.add(layout.afterRowSharing(shared, piece.summary()));
            places.add(new Place.Unopened(piece.index(), shared));
            before = edges;
        }
        return new Directory(layout, Batch.concatenate(summaries), places);
    }

    /** With a piece's pages in its place. {@code index} is what {@link PieceWriter} stored. */
    Directory opened(int entry, Batch index) {
        Place.Unopened piece = (Place.Unopened) places.get(entry);
        int last = index.columns().size() - 1;
        long[] offsets = ((LongVector) index.column(last)).values();
        long[] rows = layout.rows(index);
        List<Place> all = new ArrayList<>(places.subList(0, entry));
        for (int page = 0; page < offsets.length; page++) {
            all.add(new Place.Stored(
                    new BlockRange(piece.index().path(), offsets[page], 0, new Size(rows[page], 0)),
                    page == 0 ? OptionalInt.of(piece.sharedColumns()) : OptionalInt.empty()));
        }
        all.addAll(places.subList(entry + 1, places.size()));
        Batch pages = layout.afterRowSharing(
                piece.sharedColumns(), new Batch(index.size(), index.columns().subList(0, last)));
        return new Directory(
                layout,
                Batch.concatenate(List.of(
                        summaries.slice(0, entry), pages, summaries.slice(entry + 1, places.size() - entry - 1))),
                all);
    }

    private static long[] totalsBefore(long[] counts) {
        long[] totals = new long[counts.length + 1];
        for (int entry = 0; entry < counts.length; entry++) {
            totals[entry + 1] = totals[entry] + counts[entry];
        }
        return totals;
    }

    long rows() {
        return starts[places.size()];
    }

    Place place(int entry) {
        return places.get(entry);
    }

    long start(int entry) {
        return starts[entry];
    }

    long marksBefore(Mark mark, int entry) {
        return requireNonNull(marksBefore.get(mark))[entry];
    }

    long marks(Mark mark) {
        return marksBefore(mark, places.size());
    }

    int entryAt(long position) {
        return lastAtMost(starts, position);
    }

    /** The entry of the marked row with this number. */
    int entryWith(Mark mark, long number) {
        return lastAtMost(requireNonNull(marksBefore.get(mark)), number);
    }

    private static int lastAtMost(long[] totals, long value) {
        int low = 0;
        for (int past = totals.length; past - low > 1; ) {
            int middle = (low + past) >>> 1;
            if (totals[middle] <= value) {
                low = middle;
            } else {
                past = middle;
            }
        }
        return low;
    }

    /** The states of the entries from this one on, as far as they are known and end by {@code end}. There may be none. */
    Vector statesFrom(int entry, long end, Fold fold) {
        long[] known = layout.known(summaries);
        int past = entry;
        int limit = layout.hasStatesOf(fold) ? places.size() : entry;
        while (past < limit && starts[past + 1] <= end && known[past] == 1) {
            past++;
        }
        return past == entry
                ? fold.noStates(0)
                : layout.states(summaries, fold).gather(Rows.range(entry, past - entry), 0, past - entry);
    }
}
