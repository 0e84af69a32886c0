package dev.tenon.storage.acid;

import static java.util.Objects.requireNonNull;

import dev.tenon.common.TenonException;
import dev.tenon.storage.format.FormatReader;
import dev.tenon.storage.format.orc.OrcEvents;
import dev.tenon.storage.format.orc.OrcReader;
import dev.tenon.storage.table.Chunk;
import dev.tenon.storage.table.RowId;
import dev.tenon.storage.table.Sieve;
import dev.tenon.storage.table.TableScan;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Rows;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** Reads adjacent stripes of a transactional table's file through their {@link Sieve}. */
public final class LiveRows implements FormatReader {
    /** Beyond so many skipped rows, a seek costs less than decoding their ids. */
    private static final long LONGEST_WALK = 100_000;

    private final OrcReader rows;
    private final List<Chunk> stripes;
    private final Sieve sieve;
    private final int mostBlocks;
    private final Configuration configuration;
    private @Nullable OrcEvents events;
    private @Nullable Deletions deletions;

    /** The ids in hand, and the number in the file of the first of them. */
    private OrcEvents.Envelopes ids = OrcEvents.Envelopes.NONE;

    private long idsStart;

    public static FormatReader open(TableScan scan, List<Chunk> stripes, int batchRows, Configuration configuration)
            throws IOException {
        return new LiveRows(scan, stripes, batchRows, Deletions.MOST_BLOCKS, configuration);
    }

    LiveRows(TableScan scan, List<Chunk> stripes, int batchRows, int mostBlocks, Configuration configuration)
            throws IOException {
        this.stripes = stripes;
        this.sieve = requireNonNull(stripes.get(0).sieve());
        this.mostBlocks = mostBlocks;
        this.configuration = configuration;
        rows = OrcReader.open(scan.table(), scan.positions(), scan.filter(), stripes, batchRows, configuration);
    }

    @Override
    public @Nullable Batch next() throws IOException {
        for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
            OrcReader.Origin origin = rows.origin();
            boolean[] gone = gone(origin.first(), origin.count());
            int[] given = origin.rows();
            Batch live = batch.select(
                    given == null
                            ? Rows.where(gone, false)
                            : IntStream.range(0, given.length)
                                    .filter(row -> !gone[given[row]])
                                    .toArray());
            if (live.size() > 0) {
                return live;
            }
        }
        return null;
    }

    private boolean[] gone(long first, int count) throws IOException {
        // Not before it is needed, since the filter may rule out every stripe.
        if (deletions == null) {
            long last = rows.end() - 1;
            fetch(last);
            deletions = new Deletions(sieve, ids.id((int) (last - idsStart)), mostBlocks, configuration);
        }
        boolean[] gone = new boolean[count];
        for (int done = 0; done < count; ) {
            fetch(first + done);
            int from = (int) (first + done - idsStart);
            int size = Math.min(count - done, ids.size() - from);
            deletions.mark(ids, from, from + size, gone, done);
            done += size;
        }
        return gone;
    }

    /** Gets a row's id in hand. */
    private void fetch(long row) throws IOException {
        if (row >= idsStart && row < idsStart + ids.size()) {
            return;
        }
        RowId first = sieve.first();
        if (first != null) {
            ids = OrcEvents.Envelopes.from(first.plus(row));
            idsStart = row;
            return;
        }
        Chunk file = stripes.get(0);
        if (events == null) {
            events = OrcEvents.open(file.path(), file.fileLength(), configuration);
        }
        if (ids.size() == 0 || row < idsStart || row > idsStart + LONGEST_WALK) {
            events.seek(row);
            ids = OrcEvents.Envelopes.NONE;
            idsStart = row;
        }
        do {
            idsStart += ids.size();
            ids = events.next();
        } while (ids.size() > 0 && row >= idsStart + ids.size());
        if (ids.size() == 0) {
            throw TenonException.data(file.path() + " was replaced while the query ran. Run the query again.", null);
        }
    }

    @Override
    public long screenedRows() {
        return rows.screenedRows();
    }

    @Override
    public long bufferBytes() {
        return rows.bufferBytes()
                + (events == null ? 0 : events.bufferBytes())
                + (deletions == null ? 0 : deletions.bytes());
    }

    @Override
    public void close() throws IOException {
        try (rows) {
            if (events != null) {
                events.close();
            }
        }
    }
}
