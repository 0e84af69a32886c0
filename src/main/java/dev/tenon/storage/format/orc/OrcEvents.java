package dev.tenon.storage.format.orc;

import static java.util.Objects.requireNonNull;

import dev.tenon.fs.InputFile;
import dev.tenon.storage.format.Footer;
import dev.tenon.storage.table.DataFile;
import dev.tenon.storage.table.RowId;
import dev.tenon.vector.LongVector;
import java.io.Closeable;
import java.io.IOException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.LongStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.ql.io.sarg.PredicateLeaf;
import org.apache.hadoop.hive.ql.io.sarg.SearchArgument;
import org.apache.hadoop.hive.ql.io.sarg.SearchArgumentFactory;
import org.apache.orc.ColumnStatistics;
import org.apache.orc.IntegerColumnStatistics;
import org.apache.orc.Reader;
import org.apache.orc.StripeInformation;
import org.apache.orc.TypeDescription;
import org.apache.orc.impl.ReaderImpl;
import org.apache.orc.impl.SchemaEvolution;
import org.jspecify.annotations.Nullable;

/**
 * Reads the envelopes in a file of a transactional table. Each of its rows is an event: an operation, the id of the row that it
 * concerns, the write that made it, and last the row itself, which {@link OrcReader} reads.
 */
public final class OrcEvents implements Closeable {
    /** In Hive's spelling, by which every reader knows such a file. */
    static final List<String> ENVELOPE =
            List.of("operation", "originalTransaction", "bucket", "rowId", "currentTransaction");

    private static final int OPERATION = 1;
    private static final int WRITE = 2;
    private static final int WRITER = 3;
    private static final int ROW = 4;
    private static final int MAKER = 5;
    private static final int BATCH_ROWS = 4096;

    public record Span(long least, long greatest) {
        public boolean meets(Span other) {
            return least <= other.greatest && other.least <= greatest;
        }
    }

    /** What the events of a file have in them. */
    public record Spans(Span operations, Span writes, Span makers) {}

    /** The {@code events} are null if the file has plain rows, or none. */
    public record Summary(Footer rows, @Nullable Spans events) {}

    /** Some events: the parts of their rows' ids, and the writes that made them. */
    public record Envelopes(int size, long[] writes, long[] writers, long[] rows, long[] makers) {
        public static final Envelopes NONE = new Envelopes(0, new long[0], new long[0], new long[0], new long[0]);

        /** Those that rows without any stand for. */
        public static Envelopes from(RowId first) {
            long[] writes = new long[BATCH_ROWS];
            long[] writers = new long[BATCH_ROWS];
            Arrays.fill(writes, first.write());
            Arrays.fill(writers, first.writer());
            return new Envelopes(
                    BATCH_ROWS,
                    writes,
                    writers,
                    LongStream.range(first.row(), first.row() + BATCH_ROWS).toArray(),
                    writes);
        }

        public RowId id(int event) {
            return new RowId(writes[event], writers[event], rows[event]);
        }
    }

    private final InputFile file;
    private final ReaderImpl reader;
    private @Nullable OrcRows rows;

    private OrcEvents(InputFile file, ReaderImpl reader) {
        this.file = file;
        this.reader = reader;
    }

    static boolean areIn(Reader reader) {
        return SchemaEvolution.checkAcidSchema(reader.getSchema());
    }

    /** The struct of a table's columns in any file. */
    static TypeDescription rowOf(Reader reader) {
        return areIn(reader) ? reader.getSchema().getChildren().get(ENVELOPE.size()) : reader.getSchema();
    }

    /** ORC numbers and searches columns in another way once it recognises events. */
    static TypeDescription disguisedSchemaOf(Reader reader) {
        if (!areIn(reader)) {
            return reader.getSchema();
        }
        TypeDescription plain = TypeDescription.createStruct();
        reader.getSchema().getChildren().forEach(child -> plain.addField("_" + child.getId(), child.clone()));
        return plain;
    }

    public static Summary summarize(DataFile data, Configuration configuration) throws IOException {
        try (InputFile file = new InputFile(data.path(), data.length(), configuration)) {
            return file.decode(OrcFooter.FORMAT, () -> {
                ReaderImpl reader = OrcFooter.open(file, configuration);
                Footer footer = OrcFooter.of(data.path(), data.length(), reader, true);
                if (!areIn(reader) || footer.rows() == 0) {
                    return new Summary(footer, null);
                }
                ColumnStatistics[] all = reader.getStatistics();
                return new Summary(footer, new Spans(span(all[OPERATION]), span(all[WRITE]), span(all[MAKER])));
            });
        }
    }

    private static Span span(ColumnStatistics column) {
        IntegerColumnStatistics integers = (IntegerColumnStatistics) column;
        return new Span(integers.getMinimum(), integers.getMaximum());
    }

    /** Reading begins with {@link #search} or {@link #seek}. */
    public static OrcEvents open(String path, long length, Configuration configuration) throws IOException {
        InputFile file = new InputFile(path, length, configuration);
        return file.decodeOrClose(OrcFooter.FORMAT, () -> new OrcEvents(file, OrcFooter.open(file, configuration)));
    }

    /** Goes to the start, and from then on skips the row groups whose ids all lie outside a range. */
    public void search(RowId first, RowId last) throws IOException {
        SearchArgument.Builder range =
                SearchArgumentFactory.newBuilder(new Configuration(false)).startAnd();
        before(range.startNot(), first, false).end();
        SearchArgument search = before(range, last, true).end().build();
        file.decode(OrcFooter.FORMAT, () -> restart(search));
    }

    /** Adds the condition that an id comes before the bound. */
    private static SearchArgument.Builder before(SearchArgument.Builder builder, RowId bound, boolean orEquals) {
        PredicateLeaf.Type type = PredicateLeaf.Type.LONG;
        builder.startOr()
                .lessThan(String.valueOf(WRITE), type, bound.write())
                .startAnd()
                .lessThanEquals(String.valueOf(WRITE), type, bound.write())
                .startOr()
                .lessThan(String.valueOf(WRITER), type, bound.writer())
                .startAnd()
                .lessThanEquals(String.valueOf(WRITER), type, bound.writer());
        if (orEquals) {
            builder.lessThanEquals(String.valueOf(ROW), type, bound.row());
        } else {
            builder.lessThan(String.valueOf(ROW), type, bound.row());
        }
        return builder.end().end().end().end();
    }

    /** Goes to an event, by its number in the file. */
    public void seek(long event) throws IOException {
        file.decode(OrcFooter.FORMAT, () -> {
            restart(null).seek(event);
            return event;
        });
    }

    private OrcRows restart(@Nullable SearchArgument search) throws IOException {
        // Closing the former rows would close the file.
        BitSet columns = new BitSet();
        columns.set(WRITE - 1, MAKER);
        List<StripeInformation> stripes = reader.getStripes().stream()
                .filter(stripe -> stripe.getNumberOfRows() > 0)
                .toList();
        rows = new OrcRows(file, reader, new OrcRows.Request(stripes, 0, columns, search, 0, BATCH_ROWS, true, false));
        return rows;
    }

    /** None at the end. */
    public Envelopes next() throws IOException {
        return file.decode(OrcFooter.FORMAT, () -> {
            Decoded batch = requireNonNull(rows).next();
            if (batch == null) {
                return Envelopes.NONE;
            }
            return new Envelopes(batch.size(), words(batch, 0), words(batch, 1), words(batch, 2), words(batch, 3));
        });
    }

    private static long[] words(Decoded events, int place) throws IOException {
        return ((LongVector) events.column(place, null)).values();
    }

    public long bufferBytes() {
        return rows == null ? 0 : rows.bufferBytes();
    }

    @Override
    public void close() throws IOException {
        try (file) {
            if (rows != null) {
                rows.close();
            }
        }
    }
}
