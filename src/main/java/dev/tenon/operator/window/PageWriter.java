package dev.tenon.operator.window;

import dev.tenon.operator.exchange.BlockFile;
import dev.tenon.plan.stage.WindowSpec;
import dev.tenon.vector.Batch;
import dev.tenon.vector.BatchSink;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.key.Ordering;
import dev.tenon.vector.key.SortKeys;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes a window's rows in order, a page at a time, and summarises them. */
final class PageWriter implements BatchSink {
    /** Summaries are joined into batches of this many, since a batch of one row is mostly overhead. */
    private static final int SUMMARIES_PER_BATCH = 64;

    private final WindowSpec window;
    private final Summaries summaries;
    private final @Nullable BlockFile file;
    private final int sharedByFirstRow;
    private final List<Batch> joined = new ArrayList<>();
    private final List<Batch> recent = new ArrayList<>();
    private final List<Place> places = new ArrayList<>();
    private final List<Batch> edges = new ArrayList<>();

    /** Without a file, the pages stay in memory. */
    PageWriter(WindowSpec window, Summaries summaries, @Nullable BlockFile file, int sharedByFirstRow) {
        this.window = window;
        this.summaries = summaries;
        this.file = file;
        this.sharedByFirstRow = sharedByFirstRow;
    }

    @Override
    public void accept(Batch batch) throws IOException {
        if (batch.size() == 0) {
            return;
        }
        Batch page = batch.with(new LongVector(sharedColumns(batch), null));
        recent.add(summaries.of(new Page(window, page, 0)));
        if (recent.size() == SUMMARIES_PER_BATCH) {
            joined.add(Batch.concatenate(recent));
            recent.clear();
        }
        if (file == null) {
            places.add(new Place.Held(page));
        } else {
            file.append(places.size(), page);
            places.add(new Place.Stored(file.ranges(places.size()).get(0), OptionalInt.empty()));
        }
    }

    private long[] sharedColumns(Batch batch) {
        Batch columns = window.ordering().key().keyColumns(batch);
        Ordering ordering = window.ordering().ofKeyColumns();
        SortKeys keys = ordering.keysOf(columns);
        long[] shared = new long[batch.size()];
        for (int row = 1; row < shared.length; row++) {
            shared[row] = keys.sharedParts(row, keys, row - 1);
        }
        if (edges.isEmpty()) {
            shared[0] = sharedByFirstRow;
            edges.add(columns.slice(0, 1).compact());
        } else {
            shared[0] = keys.sharedParts(0, ordering.keysOf(edges.remove(1)), 0);
        }
        edges.add(columns.slice(batch.size() - 1, 1).compact());
        return shared;
    }

    /** One for each page. */
    List<Place> places() {
        return places;
    }

    /** One row for each page, of which there must be some. */
    Batch summaries() {
        return Batch.concatenate(Stream.concat(joined.stream(), recent.stream()).toList());
    }

    /** The sort columns of the first row and of the last. */
    Batch edges() {
        return Batch.concatenate(edges);
    }
}
