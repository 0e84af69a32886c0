package dev.tenon.storage.format.parquet.read;

import dev.tenon.common.TenonException;
import dev.tenon.common.Units;
import dev.tenon.fs.InputFile;
import dev.tenon.storage.format.FileContents;
import dev.tenon.storage.format.FormatReader;
import dev.tenon.storage.format.parquet.encoding.Malformed;
import dev.tenon.storage.format.parquet.file.Node;
import dev.tenon.storage.format.parquet.file.ParquetSettings;
import dev.tenon.storage.format.parquet.file.Tail;
import dev.tenon.storage.format.parquet.file.Timekeeping;
import dev.tenon.storage.format.schema.ColumnMapping;
import dev.tenon.storage.table.Chunk;
import dev.tenon.storage.table.TableScan;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Field;
import dev.tenon.vector.Vector;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.format.RowGroup;
import org.jspecify.annotations.Nullable;

/** Reads adjacent parts of one file as columns of a table, less the row groups that cannot meet the filter. */
public final class ParquetReader implements FormatReader {
    /** What all columns together read ahead. */
    private static final long READ_AHEAD_BYTES = 8 * Units.MB;

    private static final int LOOKAHEAD_ENTRIES = 1 << 19;

    private record Range(RowGroup group, long firstRow, long rows) {}

    private final InputFile file;
    private final long pagesEnd;
    private final int batchRows;
    private final Assembly assembly;
    private final List<Assembly.Part> columns = new ArrayList<>();
    private final Iterator<Range> ranges;
    private final List<LeafReader> readers = new ArrayList<>();

    /** What a row takes in the columns that the file lacks. */
    private long missingBytes;

    private long rowsLeft;

    public static ParquetReader open(TableScan scan, List<Chunk> chunks, int batchRows, Configuration configuration)
            throws IOException {
        InputFile file = new InputFile(chunks.get(0).path(), chunks.get(0).fileLength(), configuration);
        return file.decodeOrClose(Tail.FORMAT, () -> new ParquetReader(file, scan, chunks, batchRows, configuration));
    }

    private ParquetReader(
            InputFile file, TableScan scan, List<Chunk> chunks, int batchRows, Configuration configuration)
            throws IOException {
        this.file = file;
        this.batchRows = batchRows;
        String path = file.path().toString();
        Tail tail = Tail.read(file);
        pagesEnd = tail.start();
        ParquetSettings settings = ParquetSettings.of(scan.table().properties(), configuration);
        Timekeeping time = Timekeeping.of(tail, settings);
        assembly = new Assembly(path, time, settings.flag(ParquetSettings.BY_POSITION, false));
        int[] sources = ParquetFooter.sources(scan.table(), path, tail.root().fields(), settings);
        Map<Integer, GroupFilter.Source> searchable = new HashMap<>();
        for (int position : scan.positions()) {
            Field column = scan.table().columns().get(position);
            if (sources[position] == ColumnMapping.MISSING) {
                columns.add(Assembly.missing(column.type()));
                missingBytes += FileContents.bytesOfNulls(column, 1);
                continue;
            }
            Node stored = tail.root().members().get(sources[position]);
            columns.add(assembly.column(column, stored));
            if (stored instanceof Node.Leaf leaf) {
                Bounds bounds = new Bounds(tail, leaf, column.type(), time);
                if (bounds.isUsable()) {
                    searchable.put(position, new GroupFilter.Source(leaf, bounds));
                }
            }
        }
        ranges = locate(chunks, tail).stream()
                .filter(range -> GroupFilter.admits(scan.filter(), searchable, range.group))
                .toList()
                .iterator();
    }

    private List<Range> locate(List<Chunk> chunks, Tail tail) {
        NavigableMap<Long, Span> spans = new TreeMap<>();
        Span.allOf(tail).forEach(span -> spans.put(span.start(), span));
        List<Range> found = new ArrayList<>();
        for (Chunk chunk : chunks) {
            Span span = Optional.ofNullable(spans.floorEntry(chunk.offset()))
                    .map(Map.Entry::getValue)
                    .filter(near -> near.holds(chunk.offset(), chunk.length())
                            && near.rowAt(chunk.offset() + chunk.length()) - near.rowAt(chunk.offset()) == chunk.rows())
                    .orElseThrow(() -> TenonException.data(
                            file.path() + " was replaced while the query ran. Run the query again.", null));
            // The chunks are adjacent, so one that starts within a row group goes on from the one before it.
            if (chunk.offset() > span.start() && !found.isEmpty()) {
                Range before = found.remove(found.size() - 1);
                found.add(new Range(before.group, before.firstRow, before.rows + chunk.rows()));
            } else {
                found.add(new Range(span.group(), span.rowAt(chunk.offset()), chunk.rows()));
            }
        }
        return found;
    }

    @Override
    public @Nullable Batch next() throws IOException {
        return rowsLeft == 0 && !ranges.hasNext() ? null : file.decode(Tail.FORMAT, this::read);
    }

    private Batch read() throws IOException {
        if (rowsLeft == 0) {
            start(ranges.next());
        }
        // Where the pages of many columns end at different rows, the steps between those are too short to be batches.
        List<Batch> steps = new ArrayList<>();
        int rows = 0;
        long bytes = 0;
        while (rowsLeft > 0 && rows <= batchRows / 4 && bytes <= Batch.TARGET_BYTES / 4) {
            Batch step = step((int) Math.min(rowsLeft, batchRows - rows));
            steps.add(step);
            rows += step.size();
            rowsLeft -= step.size();
            bytes += rows <= batchRows / 4 ? step.logicalBytes() : 0;
        }
        return steps.size() == 1 ? steps.get(0) : Batch.concatenate(steps);
    }

    private void start(Range range) throws IOException {
        readers.clear();
        int count = Math.max(1, assembly.leaves().size());
        int readAhead = (int) Math.max(16 * Units.KB, Math.min(Units.MB, READ_AHEAD_BYTES / count));
        int lookahead = Math.max(1 << 10, Math.min(1 << 15, LOOKAHEAD_ENTRIES / count));
        for (Assembly.Reading reading : assembly.leaves()) {
            Node.Leaf leaf = reading.leaf();
            Pages pages =
                    new Pages(file, pagesEnd, range.group.getColumns().get(leaf.column()), leaf.levels(), readAhead);
            LeafReader reader = new LeafReader(leaf, reading.meaning(), pages, lookahead);
            if (range.firstRow > 0) {
                reader.skip(range.firstRow);
            }
            readers.add(reader);
        }
        rowsLeft = range.rows;
    }

    /** Goes no further than the end of any page, so it takes little more memory than the pages do, however long their values. */
    private Batch step(int wanted) throws IOException {
        int available = wanted;
        double bytesPerRow = 1.0 + (double) missingBytes;
        for (LeafReader reader : readers) {
            available = reader.available(available);
            bytesPerRow += reader.bytesPerRow();
        }
        int rows = (int) Math.max(1, Math.min(available, Batch.TARGET_BYTES / bytesPerRow));
        List<Entries> entries = new ArrayList<>(readers.size());
        for (LeafReader reader : readers) {
            entries.add(reader.read(rows));
        }
        List<Vector> vectors = new ArrayList<>(columns.size());
        for (Assembly.Part column : columns) {
            Vector vector = column.apply(entries, rows);
            Malformed.unless(vector.size() == rows, "a column does not have its row group's rows");
            vectors.add(vector);
        }
        return new Batch(rows, vectors);
    }

    @Override
    public long bufferBytes() {
        return readers.stream().mapToLong(LeafReader::bufferBytes).sum();
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
