package dev.tenon.storage.scan;

import static java.util.Objects.requireNonNull;

import dev.tenon.expression.Evaluator;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.storage.format.FormatReader;
import dev.tenon.storage.format.orc.OrcReader;
import dev.tenon.storage.format.text.TextFormat;
import dev.tenon.storage.format.text.TextReader;
import dev.tenon.storage.table.Chunk;
import dev.tenon.storage.table.Oddities;
import dev.tenon.storage.table.Table;
import dev.tenon.storage.table.TableScan;
import dev.tenon.vector.Batch;
import dev.tenon.vector.BatchCursor;
import dev.tenon.vector.Type;
import dev.tenon.vector.Values;
import dev.tenon.vector.Vector;
import dev.tenon.vector.Vectors;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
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
    private final List<Integer> stored;
    private final Iterator<List<Chunk>> runs;
    private final Deque<Batch> ready = new ArrayDeque<>();
    private @Nullable FormatReader file;

    /** Of the file that is open, if any of its bytes are read. */
    private @Nullable Chunk touched;

    private List<Literal> partitionValues = List.of();
    private Oddities oddities = Oddities.NONE;
    private long rows;
    private long batchBytes;

    public TableReader(TableScan scan, List<Chunk> chunks, int batchRows, Configuration configuration) {
        this.scan = scan;
        this.table = scan.table();
        this.batchRows = batchRows;
        this.configuration = configuration;
        stored = scan.positions().stream()
                .filter(position -> position < table.columns().size())
                .distinct()
                .toList();
        runs = adjacentRuns(chunks).iterator();
    }

    /** One value of an ORC file, all of whose stripes are given. */
    public static Literal valueAt(Table table, int position, List<Chunk> file, long row, Configuration configuration)
            throws IOException {
        Type type = table.columns().get(position).type();
        try (OrcReader reader = OrcReader.open(table, List.of(position), Literal.TRUE, file, 1, configuration)) {
            reader.seek(row);
            Object value = Values.get(type, requireNonNull(reader.next()).column(0), 0);
            file.get(0).requireListedFile(configuration);
            return new Literal(type, value);
        }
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
                arrange(batch).forEachPiece(Batch.LARGEST_BYTES, ready::add);
            }
        }
        return ready.poll();
    }

    private void open(List<Chunk> run) throws IOException {
        if (run.get(0).unlikely() && !holdsWantedKey(run)) {
            return;
        }
        partitionValues = run.get(0).partitionValues();
        if (table.format() == Table.Format.TEXT || !stored.isEmpty()) {
            run.get(0).requireListedFile(configuration);
            touched = run.get(0);
        }
        if (table.format() == Table.Format.TEXT) {
            file = TextReader.open(
                    TextFormat.of(table.columns(), table.properties()), stored, run, batchRows, configuration);
        } else {
            file = stored.isEmpty()
                    ? new Counter(run)
                    : OrcReader.open(table, stored, scan.filter(), run, batchRows, configuration);
        }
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
        return next.path().equals(previous.path()) && next.offset() == previous.offset() + previous.length();
    }

    /** Puts the stored columns in the wanted order, with the partition's values among them. */
    private Batch arrange(Batch read) {
        List<Vector> columns = new ArrayList<>(scan.positions().size());
        for (int position : scan.positions()) {
            if (position < table.columns().size()) {
                columns.add(read.column(stored.indexOf(position)));
            } else {
                Literal value = partitionValues.get(position - table.columns().size());
                columns.add(Vectors.repeat(Values.toRow(value.type(), value.value()), read.size()));
            }
        }
        return new Batch(read.size(), columns);
    }

    /** The memory that the open file and its latest batch take. */
    public long heldBytes() {
        return file == null ? 0 : file.bufferBytes() + batchBytes;
    }

    public long rowsRead() {
        return rows;
    }

    public Oddities oddities() {
        return file == null ? oddities : oddities.plus(file.oddities());
    }

    /** Closes the file that is open. */
    @Override
    public void close() throws IOException {
        FormatReader open = file;
        oddities = oddities();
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

        Counter(List<Chunk> stripes) {
            left = stripes.stream().mapToLong(Chunk::rows).sum();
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
