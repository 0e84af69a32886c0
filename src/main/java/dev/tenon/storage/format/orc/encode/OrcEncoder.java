package dev.tenon.storage.format.orc.encode;

import dev.tenon.vector.Batch;
import dev.tenon.vector.Field;
import dev.tenon.vector.StructVector;
import dev.tenon.vector.Type;
import dev.tenon.vector.Vector;
import java.io.IOException;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.orc.CompressionKind;
import org.apache.orc.OrcFile;
import org.apache.orc.OrcProto;
import org.apache.orc.OrcUtils;
import org.apache.orc.PhysicalWriter;
import org.apache.orc.TypeDescription;
import org.apache.orc.protobuf.ByteString;

/** Writes one ORC file: cuts its rows into row groups and stripes, and completes its footers. */
public final class OrcEncoder implements OrcOutput {
    private static final Set<TypeDescription.Category> WITH_BLOOM_FILTERS = EnumSet.of(
            TypeDescription.Category.BYTE,
            TypeDescription.Category.SHORT,
            TypeDescription.Category.INT,
            TypeDescription.Category.LONG,
            TypeDescription.Category.DATE,
            TypeDescription.Category.STRING,
            TypeDescription.Category.VARCHAR,
            TypeDescription.Category.CHAR);

    private final OrcFile.WriterOptions options;
    private final PhysicalWriter file;
    private final Streams streams;
    private final List<ColumnWriter> columns;
    private final int stride;
    private final OrcProto.Footer.Builder footer = OrcProto.Footer.newBuilder();
    private long stripeRows;
    private long groupRows;

    /** Whether it has encoders for these columns and options. Few tables need others. */
    public static boolean canWrite(Type row, OrcFile.WriterOptions options) {
        boolean[] bloomed = ColumnTree.bloomedColumns(options);
        @SuppressWarnings("deprecation") // The setting is still obeyed.
        boolean onlyUtf8 = options.getBloomFilterVersion() == OrcFile.BloomFilterVersion.UTF8;
        return hasEncoders(row)
                && options.getVersion() == OrcFile.Version.V_0_12
                && options.getProlepticGregorian()
                && options.getEncodingStrategy() == OrcFile.EncodingStrategy.SPEED
                && IntStream.range(0, bloomed.length)
                        .allMatch(id -> !bloomed[id]
                                || (onlyUtf8
                                        && WITH_BLOOM_FILTERS.contains(options.getSchema()
                                                .findSubtype(id)
                                                .getCategory())));
    }

    private static boolean hasEncoders(Type type) {
        return type.kind() != Type.Kind.VOID
                && type.kind() != Type.Kind.UNION
                && type.children().stream().map(Field::type).allMatch(OrcEncoder::hasEncoders);
    }

    /** The rows of a row group, or 0 if there is no index. */
    static int stride(OrcFile.WriterOptions options) {
        return options.isBuildIndex() ? options.getRowIndexStride() : 0;
    }

    /** {@code sample} has the first rows, which must still be written. The options have the schema and the physical writer. */
    public OrcEncoder(Type row, OrcFile.WriterOptions options, List<Batch> sample) throws IOException {
        this.options = options;
        file = options.getPhysicalWriter();
        streams = new Streams(file, options.getCompressionStrategy());
        columns = new ColumnTree(
                        row, options, sample.stream().map(OrcEncoder::asStruct).toList())
                .columns();
        stride = stride(options);
        file.writeHeader();
    }

    private static Vector asStruct(Batch batch) {
        return new StructVector(batch.size(), batch.columns(), null);
    }

    /** A stripe ends after the batch that fills it. */
    @Override
    public void write(Batch batch) throws IOException {
        for (int first = 0; first < batch.size(); ) {
            startGroupIfNone();
            int count = stride == 0 ? batch.size() : (int) Math.min(batch.size() - first, stride - groupRows);
            columns.get(0).write(asStruct(batch.slice(first, count)));
            first += count;
            stripeRows += count;
            groupRows += count;
            if (groupRows == stride) {
                finishGroup();
            }
        }
        if (stripeRows > 0
                && (stripeRows >= options.getStripeRowCountValue()
                        || streams.bytes()
                                        + columns.stream()
                                                .mapToLong(ColumnWriter::bytes)
                                                .sum()
                                > options.getStripeSize())) {
            finishStripe();
        }
    }

    private void startGroupIfNone() throws IOException {
        for (int index = 0; groupRows == 0 && index < columns.size(); index++) {
            if (stripeRows == 0) {
                columns.get(index).startStripe(streams);
            }
            columns.get(index).startGroup();
        }
    }

    private void finishGroup() {
        if (groupRows > 0) {
            columns.forEach(ColumnWriter::finishGroup);
        }
        groupRows = 0;
    }

    private void finishStripe() throws IOException {
        finishGroup();
        OrcProto.StripeFooter.Builder stripe =
                OrcProto.StripeFooter.newBuilder().setWriterTimezone("UTC");
        for (ColumnWriter column : columns) {
            stripe.addColumns(column.finishStreams(streams, stride > 0));
        }
        streams.finishStripe();
        for (ColumnWriter column : columns) {
            column.finishStripe(file);
        }
        OrcProto.StripeInformation.Builder entry =
                OrcProto.StripeInformation.newBuilder().setNumberOfRows(stripeRows);
        file.finalizeStripe(stripe, entry);
        footer.addStripes(entry).setNumberOfRows(footer.getNumberOfRows() + stripeRows);
        stripeRows = 0;
    }

    @Override
    public void close(Function<List<Long>, SortedMap<String, String>> metadata) throws IOException {
        if (stripeRows > 0) {
            finishStripe();
        }
        file.writeFileMetadata(OrcProto.Metadata.newBuilder());
        for (ColumnWriter column : columns) {
            column.finishFile(file);
        }
        metadata.apply(footer.getStripesList().stream()
                        .map(OrcProto.StripeInformation::getNumberOfRows)
                        .toList())
                .forEach((name, value) -> footer.addMetadata(
                        OrcProto.UserMetadataItem.newBuilder().setName(name).setValue(ByteString.copyFromUtf8(value))));
        // Readers take from these which faults of old writers to allow for. The files are as Apache ORC's own.
        file.writeFileFooter(footer.setNumberOfRows(footer.getNumberOfRows())
                .setRowIndexStride(stride)
                .addAllTypes(OrcUtils.getOrcTypes(options.getSchema()))
                .setCalendar(OrcProto.CalendarKind.PROLEPTIC_GREGORIAN)
                .setWriter(OrcFile.WriterImplementation.ORC_JAVA.getId())
                .setSoftwareVersion(OrcUtils.getOrcVersion()));
        OrcProto.PostScript.Builder end = OrcProto.PostScript.newBuilder()
                .setMagic(OrcFile.MAGIC)
                .addVersion(options.getVersion().getMajor())
                .addVersion(options.getVersion().getMinor())
                .setWriterVersion(options.getWriterVersion().getId())
                .setCompression(
                        OrcProto.CompressionKind.valueOf(options.getCompress().name()));
        file.writePostScript(
                options.getCompress() == CompressionKind.NONE
                        ? end
                        : end.setCompressionBlockSize(file.getStreamOptions().getBufferSize()));
        file.close();
    }
}
