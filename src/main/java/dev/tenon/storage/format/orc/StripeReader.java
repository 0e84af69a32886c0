package dev.tenon.storage.format.orc;

import static org.apache.orc.impl.reader.tree.TypeReader.ReadPhase.ALL;

import dev.tenon.storage.format.orc.decode.ColumnDecoder;
import dev.tenon.storage.format.orc.decode.DirectStrings;
import dev.tenon.storage.format.orc.decode.Scratch;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Type;
import dev.tenon.vector.Vector;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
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
final class StripeReader implements Decoded {
    /** The lengths of a larger row may be damaged, and the decoders would allocate what they say. */
    private static final long LARGEST_UNCHECKED_ROW_BYTES = 2 * Batch.TARGET_BYTES;

    private interface ColumnReader {
        Vector read(int @Nullable [] rows) throws IOException;
    }

    private final StripeStreams streams;
    private final Function<BitSet, TreeReaderFactory.Context> contexts;
    private final TypeDescription root;
    private final BitSet included;
    private final long stripeRows;
    private final Index index;
    private final @Nullable BatchReader stock;
    private final List<DirectStrings> strings = new ArrayList<>();
    private final List<LateColumn> lateStrings = new ArrayList<>();
    private final List<Gauge> gauges = new ArrayList<>();
    private final List<ColumnReader> outputs = new ArrayList<>();
    private final long fixedRowBytes;
    private final long bufferBytes;
    private final VectorizedRowBatch buffer;

    /** For the first {@code measured} of the rows to come, their bytes beyond the fixed ones. */
    private final long[] rowBytes;

    private int measured;
    private boolean checked;

    /** The latest batch ends before this row. */
    private long row;

    private int size;

    /** {@code contexts} prepares ORC's decoders for some of the root's members. */
    StripeReader(
            StripeStreams streams,
            Function<BitSet, TreeReaderFactory.Context> contexts,
            TypeDescription root,
            long stripeRows,
            long stride,
            OrcRows.Request request)
            throws IOException {
        this.streams = streams;
        this.contexts = contexts;
        this.root = root;
        this.stripeRows = stripeRows;
        included = request.columns();
        index = new Index(streams, stride);
        Scratch scratch = new Scratch();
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
                    : ColumnDecoder.of(type, streams, stripeRows, request.proleptic(), scratch);
            if (decoder.isPresent()) {
                addOwn(type, decoder.get());
            } else {
                others.set(column);
                stockBytes += addStock(column, type);
            }
        }
        long own = (long) included.cardinality() - others.cardinality();
        fixedRowBytes = request.otherRowBytes() + stockBytes + Long.BYTES * own;
        long affordable = Math.max(1, Batch.TARGET_BYTES / Math.max(1, fixedRowBytes));
        rowBytes = new long[(int) Math.min(Math.min(request.batchRows(), stripeRows), affordable)];
        others.stream()
                .forEach(column -> buffer.cols[column] = TypeUtils.createColumn(
                        columns.get(column), TypeDescription.RowBatchVersion.USE_DECIMAL64, rowBytes.length));
        stock = others.isEmpty() ? null : newDecoder(others);
        // ORC's vectors are up to three times as large as Tenon's.
        bufferBytes = streams.bufferBytes()
                + (3 * stockBytes + Scratch.BYTES_PER_ROW) * rowBytes.length
                + ColumnDecoder.BUFFER_BYTES * own;
    }

    private void addOwn(TypeDescription type, ColumnDecoder decoder) {
        LateColumn late = new LateColumn(type.getId(), decoder, index);
        outputs.add(rows -> late.read(row - size, size, rows));
        if (decoder instanceof DirectStrings direct) {
            strings.add(direct);
            lateStrings.add(late);
        }
    }

    /** Returns what each of its values takes at least. */
    private long addStock(int column, TypeDescription type) throws IOException {
        Gauge gauge = new Gauge(type, streams);
        if (gauge.varies()) {
            gauges.add(gauge);
        }
        Type stored = OrcTypes.fromOrc(type);
        outputs.add(rows -> {
            Vector all = FromOrc.convert(stored, buffer.cols[column], size);
            return rows == null ? all : all.gather(rows, 0, rows.length);
        });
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

    /** Moves on to a row. All those that were asked for must have been read. */
    void moveTo(long first) throws IOException {
        int group = index.stride() > 0 ? (int) (first / index.stride()) : 0;
        if (group * index.stride() > row) {
            seekStock(group);
            row = group * index.stride();
        }
        if (stock != null && first > row) {
            stock.skipRows(first - row, ALL);
        }
        for (Gauge gauge : gauges) {
            gauge.skip(first - row);
        }
        row = first;
        for (LateColumn column : lateStrings) {
            column.moveTo(first);
        }
    }

    private void seekStock(int group) throws IOException {
        if (stock == null) {
            return;
        }
        OrcProto.RowIndex[] columns = streams.rowGroups();
        stock.seek(
                Stream.of(columns)
                        .map(column -> column == null ? null : positionsIn(column, group))
                        .toArray(PositionProvider[]::new),
                ALL);
        for (Gauge gauge : gauges) {
            gauge.seek(id -> positionsIn(columns[id], group));
        }
    }

    private static PositionProvider positionsIn(OrcProto.RowIndex column, int group) {
        return new RecordReaderImpl.PositionProviderImpl(column.getEntry(group));
    }

    private record Index(StripeStreams streams, long stride) implements LateColumn.Index {
        @Override
        public PositionProvider positions(int column, int group) throws IOException {
            return positionsIn(streams.rowGroups()[column], group);
        }
    }

    /** Goes on to the next batch, which ends by the row {@code end}. */
    void advance(long end) throws IOException {
        int most = (int) Math.min(rowBytes.length, end - row);
        // The lengths of strings decide the size of every batch, so those columns never fall further behind.
        for (LateColumn column : lateStrings) {
            column.skipTo(row);
        }
        size = strings.isEmpty() && gauges.isEmpty() ? most : takeMeasured(most);
        if (stock != null) {
            stock.nextBatch(buffer, size, ALL);
        }
        row += size;
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public Vector column(int place, int @Nullable [] rows) throws IOException {
        return outputs.get(place).read(rows);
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
        int count = 1;
        long bytes = fixedRowBytes + rowBytes[0];
        while (count < most && (bytes += fixedRowBytes + rowBytes[count]) <= Batch.TARGET_BYTES) {
            count++;
        }
        measured = most - count;
        System.arraycopy(rowBytes, count, rowBytes, 0, measured);
        return count;
    }
}
