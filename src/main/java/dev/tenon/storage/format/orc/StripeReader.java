package dev.tenon.storage.format.orc;

import static org.apache.orc.impl.reader.tree.TypeReader.ReadPhase.ALL;

import dev.tenon.storage.format.orc.decode.ColumnDecoder;
import dev.tenon.storage.format.orc.decode.DirectStrings;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Type;
import dev.tenon.vector.Vector;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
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

/**
 * Drives the decoders through one stripe, asking each time for as many rows as make {@link Batch#TARGET_BYTES}. A column has one of
 * Tenon's own where there is one, and otherwise one of ORC's.
 */
final class StripeReader {
    /** The lengths of a larger row may be damaged, and the decoders would allocate what they say. */
    private static final long LARGEST_UNCHECKED_ROW_BYTES = 2 * Batch.TARGET_BYTES;

    private interface ColumnReader {
        Vector read(int size) throws IOException;
    }

    private final StripeStreams streams;
    private final Function<BitSet, TreeReaderFactory.Context> contexts;
    private final TypeDescription root;
    private final BitSet included;
    private final long stripeRows;
    /** By ORC's number for the column. */
    private final Map<Integer, ColumnDecoder> own = new LinkedHashMap<>();

    private final @Nullable BatchReader stock;
    private final List<DirectStrings> strings = new ArrayList<>();
    private final List<Gauge> gauges = new ArrayList<>();
    private final List<ColumnReader> outputs = new ArrayList<>();
    private final long fixedRowBytes;
    private final long bufferBytes;
    private final VectorizedRowBatch buffer;

    /** For the first {@code measured} of the rows to come, their bytes beyond the fixed ones. */
    private final long[] rowBytes;

    private int measured;
    private long row;
    private boolean checked;

    /** {@code contexts} prepares ORC's decoders for some of the root's members. */
    StripeReader(
            StripeStreams streams,
            Function<BitSet, TreeReaderFactory.Context> contexts,
            TypeDescription root,
            long stripeRows,
            OrcRows.Request request)
            throws IOException {
        this.streams = streams;
        this.contexts = contexts;
        this.root = root;
        this.stripeRows = stripeRows;
        included = request.columns();
        List<TypeDescription> columns = OrcTypes.columnsOf(root);
        // ORC skips the columns that have no vector.
        buffer = new VectorizedRowBatch(columns.size(), 1);
        BitSet others = new BitSet();
        long stockBytes = 0;
        for (int column : included.stream().toArray()) {
            TypeDescription type = columns.get(column);
            // A file of a single value has it in place of a struct. Only ORC's decoders can pass over corrupt runs.
            Optional<ColumnDecoder> decoder = type.getParent() == null || request.skipCorrupt()
                    ? Optional.empty()
                    : ColumnDecoder.of(type, streams, stripeRows, request.proleptic());
            if (decoder.isPresent()) {
                addOwn(type, decoder.get());
            } else {
                others.set(column);
                stockBytes += addStock(column, type);
            }
        }
        fixedRowBytes = request.otherRowBytes() + stockBytes + (long) Long.BYTES * own.size();
        long affordable = Math.max(1, Batch.TARGET_BYTES / Math.max(1, fixedRowBytes));
        rowBytes = new long[(int) Math.min(Math.min(request.batchRows(), stripeRows), affordable)];
        others.stream()
                .forEach(column -> buffer.cols[column] = TypeUtils.createColumn(
                        columns.get(column), TypeDescription.RowBatchVersion.USE_DECIMAL64, rowBytes.length));
        stock = others.isEmpty() ? null : newDecoder(others);
        // ORC's vectors are up to three times as large as Tenon's.
        bufferBytes =
                streams.bufferBytes() + 3 * stockBytes * rowBytes.length + ColumnDecoder.BUFFER_BYTES * own.size();
    }

    private void addOwn(TypeDescription type, ColumnDecoder decoder) {
        own.put(type.getId(), decoder);
        outputs.add(decoder::read);
        if (decoder instanceof DirectStrings direct) {
            strings.add(direct);
        }
    }

    /** Returns what each of its values takes at least. */
    private long addStock(int column, TypeDescription type) throws IOException {
        Gauge gauge = new Gauge(type, streams);
        if (gauge.varies()) {
            gauges.add(gauge);
        }
        Type stored = OrcTypes.fromOrc(type);
        outputs.add(size -> FromOrc.convert(stored, buffer.cols[column], size));
        return gauge.fixedBytes();
    }

    private BatchReader newDecoder(BitSet columns) throws IOException {
        BatchReader started = TreeReaderFactory.createRootReader(root, contexts.apply(columns));
        started.startStripe(streams, ALL);
        return started;
    }

    long bufferBytes() {
        return bufferBytes;
    }

    /** The number in the stripe of the row that comes next. */
    long row() {
        return row;
    }

    /** Moves on to the start of a row group. All the rows that were asked for must have been read. */
    void seek(OrcProto.RowIndex[] index, int group, long firstRow) throws IOException {
        if (stock != null) {
            stock.seek(
                    IntStream.range(0, index.length)
                            .mapToObj(column -> index[column] == null ? null : positions(index[column], group))
                            .toArray(PositionProvider[]::new),
                    ALL);
        }
        for (Map.Entry<Integer, ColumnDecoder> column : own.entrySet()) {
            column.getValue().seek(positions(index[column.getKey()], group));
        }
        for (Gauge gauge : gauges) {
            gauge.seek(id -> positions(index[id], group));
        }
        row = firstRow;
    }

    private static PositionProvider positions(OrcProto.RowIndex index, int group) {
        return new RecordReaderImpl.PositionProviderImpl(index.getEntry(group));
    }

    /** Passes over rows, before any is read. */
    void skip(long rows) throws IOException {
        if (stock != null) {
            stock.skipRows(rows, ALL);
        }
        for (ColumnDecoder column : own.values()) {
            column.skip(rows);
        }
        for (Gauge gauge : gauges) {
            gauge.skip(rows);
        }
        row += rows;
    }

    /** Some of the rows before {@code end}, with the included columns in the order of the file. */
    Batch read(long end) throws IOException {
        int most = (int) Math.min(rowBytes.length, end - row);
        int size = strings.isEmpty() && gauges.isEmpty() ? most : takeMeasured(most);
        if (stock != null) {
            stock.nextBatch(buffer, size, ALL);
        }
        row += size;
        List<Vector> columns = new ArrayList<>(outputs.size());
        for (ColumnReader output : outputs) {
            columns.add(output.read(size));
        }
        return new Batch(size, columns);
    }

    private int takeMeasured(int most) throws IOException {
        Arrays.fill(rowBytes, measured, most, 0);
        for (DirectStrings column : strings) {
            column.addTo(rowBytes, measured, most);
        }
        for (Gauge gauge : gauges) {
            gauge.addTo(rowBytes, measured, most);
        }
        if (rowBytes[0] > LARGEST_UNCHECKED_ROW_BYTES && !checked) {
            // Skipping allocates nothing, and fails unless the streams hold all that their lengths promise.
            newDecoder(included).skipRows(stripeRows, ALL);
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
