package dev.tenon.storage.format.orc;

import static org.apache.orc.impl.reader.tree.TypeReader.ReadPhase.ALL;

import dev.tenon.vector.Batch;
import dev.tenon.vector.Type;
import dev.tenon.vector.Vector;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.orc.OrcProto;
import org.apache.orc.TypeDescription;
import org.apache.orc.impl.PositionProvider;
import org.apache.orc.impl.RecordReaderImpl;
import org.apache.orc.impl.TreeReaderFactory;
import org.apache.orc.impl.TypeUtils;
import org.apache.orc.impl.reader.tree.BatchReader;
import org.jspecify.annotations.Nullable;

/** Drives ORC's decoders through one stripe, asking each time for as many rows as make {@link Batch#TARGET_BYTES}. */
final class StripeReader {
    /** The lengths of a larger row may be damaged, and the decoders would allocate what they say. */
    private static final long LARGEST_UNCHECKED_ROW_BYTES = 2 * Batch.TARGET_BYTES;

    private interface ColumnReader {
        Vector read(int size) throws IOException;
    }

    private final StripeStreams streams;
    private final TreeReaderFactory.Context context;
    private final TypeDescription root;
    private final long stripeRows;
    private final BatchReader decoder;
    private final List<Lookahead> lookaheads = new ArrayList<>();
    private final List<ColumnReader> outputs = new ArrayList<>();
    private final long fixedRowBytes;
    private final long streamBytes;
    private final VectorizedRowBatch buffer;

    /** For the first {@code measured} of the rows to come, their bytes beyond the fixed ones. */
    private final long[] rowBytes;

    private int measured;
    private long row;
    private boolean checked;

    /**
     * @param included the indexes of the root's members to read
     * @param otherRowBytes what the caller adds to each row
     */
    StripeReader(
            StripeStreams streams,
            TreeReaderFactory.Context context,
            TypeDescription root,
            long stripeRows,
            BitSet included,
            long otherRowBytes,
            int batchRows)
            throws IOException {
        this.streams = streams;
        this.context = context;
        this.root = root;
        this.stripeRows = stripeRows;
        List<TypeDescription> columns = OrcTypes.columnsOf(root);
        Map<Integer, Gauge> gauges = new HashMap<>();
        long fixedBytes = otherRowBytes;
        for (int column : included.stream().toArray()) {
            if (DirectStrings.canRead(columns.get(column), streams)) {
                fixedBytes += Long.BYTES;
            } else {
                Gauge gauge = new Gauge(columns.get(column), streams);
                gauges.put(column, gauge);
                fixedBytes += gauge.fixedBytes();
            }
        }
        fixedRowBytes = fixedBytes;
        long affordable = Math.max(1, Batch.TARGET_BYTES / Math.max(1, fixedRowBytes));
        rowBytes = new long[(int) Math.min(Math.min(batchRows, stripeRows), affordable)];
        // ORC skips the columns that have no vector.
        buffer = new VectorizedRowBatch(columns.size(), rowBytes.length);
        for (int column : included.stream().toArray()) {
            outputs.add(prepare(column, columns.get(column), gauges.get(column)));
        }
        decoder = newDecoder();
        streamBytes = streams.bufferBytes();
    }

    private ColumnReader prepare(int column, TypeDescription type, @Nullable Gauge gauge) throws IOException {
        if (gauge == null) {
            DirectStrings strings = new DirectStrings(type.getId(), streams, rowBytes.length);
            lookaheads.add(strings);
            return strings::read;
        }
        if (gauge.varies()) {
            lookaheads.add(gauge);
        }
        buffer.cols[column] =
                TypeUtils.createColumn(type, TypeDescription.RowBatchVersion.USE_DECIMAL64, rowBytes.length);
        Type stored = OrcTypes.fromOrc(type);
        return size -> FromOrc.convert(stored, buffer.cols[column], size);
    }

    private BatchReader newDecoder() throws IOException {
        BatchReader started = TreeReaderFactory.createRootReader(root, context);
        started.startStripe(streams, ALL);
        return started;
    }

    /** The streams' buffers, and ORC's vectors, which are up to three times as large as Tenon's. */
    long bufferBytes() {
        return streamBytes + 3 * fixedRowBytes * rowBytes.length;
    }

    /** The number in the stripe of the row that comes next. */
    long row() {
        return row;
    }

    /** Moves on to the start of a row group. All the rows that were asked for must have been read. */
    void seek(OrcProto.RowIndex[] index, int group, long firstRow) throws IOException {
        decoder.seek(
                IntStream.range(0, index.length)
                        .mapToObj(column -> index[column] == null ? null : positions(index[column], group))
                        .toArray(PositionProvider[]::new),
                ALL);
        for (Lookahead column : lookaheads) {
            column.seek(id -> positions(index[id], group));
        }
        row = firstRow;
    }

    private static PositionProvider positions(OrcProto.RowIndex index, int group) {
        return new RecordReaderImpl.PositionProviderImpl(index.getEntry(group));
    }

    /** Passes over rows, before any is read. */
    void skip(long rows) throws IOException {
        decoder.skipRows(rows, ALL);
        for (Lookahead column : lookaheads) {
            column.skip(rows);
        }
        row += rows;
    }

    /** Some of the rows before {@code end}, with the included columns in the order of the file. */
    Batch read(long end) throws IOException {
        int most = (int) Math.min(rowBytes.length, end - row);
        int size = lookaheads.isEmpty() ? most : takeMeasured(most);
        decoder.nextBatch(buffer, size, ALL);
        row += size;
        List<Vector> columns = new ArrayList<>(outputs.size());
        for (ColumnReader output : outputs) {
            columns.add(output.read(size));
        }
        return new Batch(size, columns);
    }

    private int takeMeasured(int most) throws IOException {
        Arrays.fill(rowBytes, measured, most, 0);
        for (Lookahead column : lookaheads) {
            column.addTo(rowBytes, measured, most);
        }
        if (rowBytes[0] > LARGEST_UNCHECKED_ROW_BYTES && !checked) {
            // Skipping allocates nothing, and fails unless the streams hold all that their lengths promise.
            newDecoder().skipRows(stripeRows, ALL);
            checked = true;
        }
        int size = 1;
        long bytes = fixedRowBytes + rowBytes[0];
        while (size < most && (bytes += fixedRowBytes + rowBytes[size]) <= Batch.TARGET_BYTES) {
            size++;
        }
        measured = most - size;
        System.arraycopy(rowBytes, size, rowBytes, 0, measured);
        return size;
    }
}
