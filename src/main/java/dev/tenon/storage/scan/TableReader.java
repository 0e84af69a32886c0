package dev.tenon.storage.scan;

import static java.util.Objects.requireNonNull;

import dev.tenon.expression.Evaluator;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.storage.acid.LiveRows;
import dev.tenon.storage.format.FileFormat;
import dev.tenon.storage.format.FormatReader;
import dev.tenon.storage.format.Formats;
import dev.tenon.storage.table.Chunk;
import dev.tenon.storage.table.Oddities;
import dev.tenon.storage.table.Table;
import dev.tenon.storage.table.TableScan;
import dev.tenon.vector.Batch;
import dev.tenon.vector.BatchCursor;
import dev.tenon.vector.Type;
import dev.tenon.vector.Values;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/**
 * Turns chunks of a table into batches. The same arguments always give the same batches. A damaged file is a {@link
 * TenonException}, and only a failure of the file system is an {@link IOException}.
 */
public final class TableReader implements BatchCursor, Closeable {
    private final TableScan scan;
    private final Table table;
    private final int batchRows;
    private final Configuration configuration;
    private final Iterator<List<Chunk>> runs;
    private final Deque<Batch> ready = new ArrayDeque<>();
    private @Nullable FormatReader file;

    /** Of the file that is open, if any of its bytes are read. */
    private @Nullable Chunk touched;

    private UnaryOperator<Batch> arrangement = UnaryOperator.identity();
    private Oddities oddities = Oddities.NONE;
    private long rows;
    private long batchBytes;

    public TableReader(TableScan scan, List<Chunk> chunks, int batchRows, Configuration configuration) {
        this.scan = scan;
        this.table = scan.table();
        this.batchRows = batchRows;
        this.configuration = configuration;
        runs = adjacentRuns(chunks).iterator();
    }

    /** One value of a file, all of whose chunks are given. They must be {@link #canSeek fit for it}. */
    public static Literal valueAt(Table table, int position, List<Chunk> file, long row, Configuration configuration)
            throws IOException {
        Type type = table.columns().get(position).type();
        Chunk first = file.get(0);
        StoredColumns columns = new StoredColumns(new TableScan(table, List.of(position), Literal.TRUE), first);
        if (columns.request().positions().isEmpty()) {
            return new Literal(type, null);
        }
        try (FormatReader reader = formatOf(first).reader(columns.request(), file, 1, configuration)) {
            reader.seek(row);
            Object value = Values.get(
                    type, columns.arrange(requireNonNull(reader.next())).column(0), 0);
            first.requireListedFile(configuration);
            return new Literal(type, value);
        }
    }

    /** Whether a row of any of these can be found by its number. */
    public static boolean canSeek(List<Chunk> chunks) {
        return chunks.stream()
                .allMatch(chunk -> chunk.rowsAreExact() && formatOf(chunk).canSeek());
    }

    private static FileFormat formatOf(Chunk chunk) {
        return Formats.named(chunk.storage().format());
    }

    @Override
    public @Nullable Batch next() throws IOException {
        while (ready.isEmpty() && (file != null || runs.hasNext())) {
            if (file == null) {
                open(runs.next());
                continue;
            }
            Batch batch = file.next();
            if (batch == null) {
                close();
            } else {
                rows += batch.size();
                batchBytes = batch.retainedBytes();
                arrangement.apply(batch).forEachPiece(Batch.LARGEST_BYTES, ready::add);
            }
        }
        return ready.poll();
    }

    private void open(List<Chunk> run) throws IOException {
        if (run.get(0).unlikely() && !holdsWantedKey(run)) {
            return;
        }
        Chunk first = run.get(0);
        StoredColumns columns = new StoredColumns(scan, first);
        arrangement = columns::arrange;
        if (columns.request().positions().isEmpty() && run.stream().allMatch(Chunk::rowsAreExact)) {
            file = new Counter(run);
            return;
        }
        first.requireListedFile(configuration);
        touched = first;
        file = first.sieve() == null
                ? formatOf(first).reader(columns.request(), run, batchRows, configuration)
                : LiveRows.open(columns.request(), run, batchRows, configuration);
    }

    /** A declaration may be false, so a bucket that the filter rules out is skipped only once its keys have been looked at. */
    private boolean holdsWantedKey(List<Chunk> run) throws IOException {
        TableScan keys = new TableScan(
                table, requireNonNull(TableLayouts.declared(table)).columns(), scan.filter());
        Evaluator wanted = Evaluator.compile(
                Expressions.impliedFor(scan.filter(), Set.copyOf(keys.filterColumns())), keys.filterColumns());
        List<Chunk> plain = run.stream().map(Chunk::asLikely).toList();
        try (TableReader reader = new TableReader(keys, plain, batchRows, configuration)) {
            Batch batch = reader.next();
            while (batch != null && wanted.matching(batch).length == 0) {
                batch = reader.next();
            }
            return batch != null;
        }
    }

    private static List<List<Chunk>> adjacentRuns(List<Chunk> chunks) {
        List<List<Chunk>> runs = new ArrayList<>();
        int start = 0;
        for (int end = 1; end <= chunks.size(); end++) {
            if (end == chunks.size() || !follows(chunks.get(end - 1), chunks.get(end))) {
                runs.add(chunks.subList(start, end));
                start = end;
            }
        }
        return runs;
    }

    private static boolean follows(Chunk previous, Chunk next) {
        return next.path().equals(previous.path())
                && next.offset() == previous.offset() + previous.length()
                && next.partitionValues().equals(previous.partitionValues());
    }

    /** The memory that the open file and its latest batch take. */
    public long heldBytes() {
        return file == null ? 0 : file.bufferBytes() + batchBytes;
    }

    public long rowsRead() {
        return file == null ? rows : rows + file.screenedRows();
    }

    public Oddities oddities() {
        return file == null ? oddities : oddities.plus(file.oddities());
    }

    /** Closes the file that is open. */
    @Override
    public void close() throws IOException {
        FormatReader open = file;
        oddities = oddities();
        rows = rowsRead();
        Chunk read = touched;
        file = null;
        touched = null;
        if (open != null) {
            open.close();
        }
        if (read != null) {
            read.requireListedFile(configuration);
        }
    }

    /** With no stored column wanted, the footers have already said all there is to know. */
    private final class Counter implements FormatReader {
        private long left;

        Counter(List<Chunk> chunks) {
            left = chunks.stream().mapToLong(Chunk::rows).sum();
        }

        @Override
        public @Nullable Batch next() {
            int size = (int) Math.min(left, batchRows);
            left -= size;
            return size == 0 ? null : new Batch(size, List.of());
        }

        @Override
        public void close() {}
    }
}
