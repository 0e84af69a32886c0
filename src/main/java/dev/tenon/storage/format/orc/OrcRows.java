package dev.tenon.storage.format.orc;

import static java.util.Objects.requireNonNull;

import dev.tenon.fs.InputFile;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.hadoop.hive.ql.io.sarg.SearchArgument;
import org.apache.orc.DataReader;
import org.apache.orc.OrcFile;
import org.apache.orc.OrcProto;
import org.apache.orc.StripeInformation;
import org.apache.orc.TypeDescription;
import org.apache.orc.impl.DataReaderProperties;
import org.apache.orc.impl.InStream;
import org.apache.orc.impl.OrcCodecPool;
import org.apache.orc.impl.OrcIndex;
import org.apache.orc.impl.ReaderImpl;
import org.apache.orc.impl.RecordReaderImpl.SargApplier;
import org.apache.orc.impl.RecordReaderUtils;
import org.apache.orc.impl.SchemaEvolution;
import org.apache.orc.impl.TreeReaderFactory;
import org.jspecify.annotations.Nullable;

/**
 * Walks stripes of a file, and in each the row groups that a search admits. It takes the place of ORC's record reader, which
 * sizes batches by rows alone, holds a whole stripe in memory, and cannot be given other streams.
 */
final class OrcRows implements Closeable {
    /** These releases of the C++ writer put numbers into Bloom filters by another hash. The earliest give no version. */
    private static final Pattern WRONG_BLOOM_FILTERS = Pattern.compile("((1\\.6\\.(\\d|1[01])|1\\.7\\.0)(-.*)?)?");

    /**
     * What to read.
     *
     * @param root ORC's number for the struct whose members are the columns
     * @param columns the indexes of those to read
     * @param otherRowBytes what the caller adds to each row
     * @param proleptic whether the file counts days in the Gregorian calendar even before 1582
     */
    record Request(
            List<StripeInformation> stripes,
            int root,
            BitSet columns,
            @Nullable SearchArgument search,
            long otherRowBytes,
            int batchRows,
            boolean proleptic,
            boolean skipCorrupt) {}

    /** Rows of a stripe, from the start of a row group on. */
    private record Run(long start, long end) {}

    private final InputFile file;
    private final ReaderImpl reader;
    private final Request request;
    private final TypeDescription schema;
    private final TypeDescription root;
    private final boolean[] included;
    private final boolean[] searched;
    private final @Nullable SargApplier search;

    private final DataReader data;
    private final Deque<StripeInformation> stripes;
    private final Deque<Run> runs = new ArrayDeque<>();

    private @Nullable StripeReader stripe;

    /** The file's stripes and rows before the one that is open. */
    private int earlierStripes;

    private long earlierRows;

    OrcRows(InputFile file, ReaderImpl reader, Request request) {
        this.file = file;
        this.reader = reader;
        this.request = request;
        stripes = new ArrayDeque<>(request.stripes());
        schema = OrcEvents.disguisedSchemaOf(reader);
        root = schema.findSubtype(request.root());
        included = withMembers(request.columns());
        searched = new boolean[included.length];
        search = request.search() == null || stride() <= 0
                ? null
                : new SargApplier(
                        request.search(),
                        stride(),
                        asStored(included),
                        reader.getWriterVersion(),
                        true,
                        request.proleptic(),
                        true);
        if (search != null) {
            search.setRowIndexCols(searched);
        }
        data = RecordReaderUtils.createDefaultDataReader(DataReaderProperties.builder()
                .withCompression(InStream.options()
                        .withCodec(OrcCodecPool.getCodec(reader.getCompressionKind()))
                        .withBufferSize(reader.getCompressionSize()))
                .withFileSystem(file.asFileSystem())
                .withPath(file.path())
                .withZeroCopy(false)
                .build());
    }

    /** ORC's flags for some members of the root. */
    private boolean[] withMembers(BitSet members) {
        boolean[] flags = new boolean[schema.getMaximumId() + 1];
        flags[0] = true;
        flags[root.getId()] = true;
        members.stream()
                .mapToObj(OrcTypes.columnsOf(root)::get)
                .forEach(column -> Arrays.fill(flags, column.getId(), column.getMaximumId() + 1, true));
        return flags;
    }

    private SchemaEvolution asStored(boolean[] columns) {
        return new SchemaEvolution(schema, null, reader.options().include(columns));
    }

    private TreeReaderFactory.Context contextFor(BitSet members) {
        return new TreeReaderFactory.ReaderContext()
                .setSchemaEvolution(asStored(withMembers(members)))
                .skipCorrupt(request.skipCorrupt())
                .fileFormat(reader.getFileVersion())
                // Read as UTC, a timestamp keeps the wall-clock time of its writer.
                .useUTCTimestamp(true)
                .setProlepticGregorian(request.proleptic(), true)
                .setEncryption(reader.getEncryption());
    }

    private long stride() {
        return reader.getRowIndexStride();
    }

    /** Null at the end. */
    @Nullable
    Decoded next() throws IOException {
        while (runs.isEmpty()) {
            stripe = null;
            if (stripes.isEmpty()) {
                return null;
            }
            open(stripes.remove());
        }
        StripeReader current = requireNonNull(stripe);
        Run run = runs.element();
        if (current.row() < run.start()) {
            current.moveTo(run.start());
        }
        current.advance(run.end());
        if (current.row() == run.end()) {
            runs.remove();
        }
        return current;
    }

    private void open(StripeInformation next) throws IOException {
        StripeStreams streams = new StripeStreams(file, reader, data, next, included);
        long rows = next.getNumberOfRows();
        boolean[] groups = search == null ? null : admittedGroups(search, next, streams);
        if (groups == null) {
            runs.add(new Run(0, rows));
        }
        for (int group = 0; groups != null && group < groups.length; group++) {
            if (groups[group]) {
                long start = group > 0 && groups[group - 1] ? runs.removeLast().start() : group * stride();
                runs.add(new Run(start, Math.min(rows, (group + 1) * stride())));
            }
        }
        stripe = runs.isEmpty() ? null : decode(next, streams);
    }

    private StripeReader decode(StripeInformation next, StripeStreams streams) throws IOException {
        List<StripeInformation> all = reader.getStripes();
        while (all.get(earlierStripes).getOffset() < next.getOffset()) {
            earlierRows += all.get(earlierStripes++).getNumberOfRows();
        }
        return new StripeReader(
                streams,
                this::contextFor,
                root,
                next.getNumberOfRows(),
                next.getIndexLength() > 0 ? stride() : 0,
                request);
    }

    /** Null if all are. */
    private boolean @Nullable [] admittedGroups(SargApplier applier, StripeInformation next, StripeStreams streams)
            throws IOException {
        OrcIndex indexes = streams.readIndex(searched);
        OrcProto.Footer footer = reader.getFileTail().getFooter();
        boolean wrongFilters = footer.getWriter() == OrcFile.WriterImplementation.ORC_CPP.getId()
                && WRONG_BLOOM_FILTERS.matcher(footer.getSoftwareVersion()).matches();
        return applier.pickRowGroups(
                next,
                indexes.getRowGroupIndex(),
                indexes.getBloomFilterKinds(),
                streams.footer().getColumnsList(),
                wrongFilters ? null : indexes.getBloomFilterIndex(),
                false);
    }

    /** Starts at a row, counted from the first of the stripes, whatever the search says. It precedes all reading. */
    void seek(long row) throws IOException {
        long wanted = row;
        while (wanted >= stripes.element().getNumberOfRows()) {
            wanted -= stripes.remove().getNumberOfRows();
        }
        StripeInformation next = stripes.remove();
        StripeStreams streams = new StripeStreams(file, reader, data, next, included);
        stripe = decode(next, streams);
        stripe.moveTo(wanted);
        runs.add(new Run(0, next.getNumberOfRows()));
    }

    /** The number in the file of the row that follows the latest batch. */
    long position() {
        return earlierRows + requireNonNull(stripe).row();
    }

    long bufferBytes() {
        return stripe == null ? 0 : stripe.bufferBytes();
    }

    @Override
    public void close() throws IOException {
        data.close();
    }
}
