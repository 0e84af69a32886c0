package dev.tenon.storage.format.orc;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tenon.fs.InputFile;
import dev.tenon.storage.format.FileContents;
import dev.tenon.storage.format.Footer;
import dev.tenon.storage.layout.LayoutStamp;
import dev.tenon.storage.table.Transactions;
import dev.tenon.vector.Type;
import java.io.IOException;
import java.util.List;
import java.util.stream.LongStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.orc.BinaryColumnStatistics;
import org.apache.orc.ColumnStatistics;
import org.apache.orc.FileFormatException;
import org.apache.orc.OrcFile;
import org.apache.orc.Reader;
import org.apache.orc.StringColumnStatistics;
import org.apache.orc.StripeInformation;
import org.apache.orc.TypeDescription;
import org.apache.orc.impl.ReaderImpl;
import org.jspecify.annotations.Nullable;

/** Reads what the end of an ORC file says about the rest. */
final class OrcFooter {
    static final String FORMAT = "an ORC file";

    /** For a string column whose writer kept no statistics. */
    private static final int GUESSED_STRING_BYTES = 32;

    private OrcFooter() {}

    static FileContents.Part partOf(StripeInformation stripe) {
        return new FileContents.Part(stripe.getOffset(), stripe.getLength(), stripe.getNumberOfRows());
    }

    static Footer read(String path, long length, Configuration configuration) throws IOException {
        try (InputFile file = new InputFile(path, length, configuration)) {
            return file.decode(FORMAT, () -> of(path, file.length(), open(file, configuration), false));
        }
    }

    /** The reader holds nothing but the file, which stays the caller's to close. */
    static ReaderImpl open(InputFile file, Configuration configuration) throws IOException {
        return new ReaderImpl(
                file.path(),
                OrcFile.readerOptions(configuration)
                        .filesystem(file.asFileSystem())
                        .maxLength(file.length())
                        .useUTCTimestamp(true)
                        .convertToProlepticGregorian(true));
    }

    /** Where {@link OrcEvents events} are allowed, it describes the rows within them. */
    static Footer of(String path, long length, Reader reader, boolean allowsEvents) throws IOException {
        checkStripes(reader, length);
        if (!allowsEvents && OrcEvents.areIn(reader)) {
            throw Transactions.refusal(path);
        }
        TypeDescription root = OrcEvents.rowOf(reader);
        List<FileContents.Part> stripes = reader.getStripes().stream()
                .filter(stripe -> stripe.getNumberOfRows() > 0)
                .map(OrcFooter::partOf)
                .toList();
        ColumnStatistics[] statistics = reader.getStatistics();
        List<Long> columnBytes = OrcTypes.columnsOf(root).stream()
                .map(column -> decodedBytes(column, reader.getNumberOfRows(), statistics))
                .toList();
        String stamp = reader.hasMetadataValue(LayoutStamp.KEY)
                ? UTF_8.decode(reader.getMetadataValue(LayoutStamp.KEY)).toString()
                : "";
        return new Footer(
                path,
                OrcTypes.fieldsOf(root),
                stripes,
                columnBytes,
                OrcRanges.of(reader),
                LayoutStamp.parse(stamp, columnBytes.size()).orElse(null));
    }

    /** Rows are counted, and buffers allocated, by these numbers alone. */
    private static void checkStripes(Reader reader, long length) throws IOException {
        long end = 0;
        long rows = 0;
        for (StripeInformation stripe : reader.getStripes()) {
            if (stripe.getOffset() < end
                    || stripe.getNumberOfRows() < 0
                    || LongStream.of(
                                    stripe.getOffset(),
                                    stripe.getIndexLength(),
                                    stripe.getDataLength(),
                                    stripe.getFooterLength(),
                                    stripe.getOffset() + stripe.getLength())
                            .anyMatch(bytes -> bytes < 0 || bytes > length)) {
                throw new FileFormatException("its stripes overlap, or lie outside it");
            }
            end = stripe.getOffset() + stripe.getLength();
            rows += stripe.getNumberOfRows();
        }
        if (rows != reader.getNumberOfRows()) {
            throw new FileFormatException(
                    "it is said to have " + reader.getNumberOfRows() + " rows, and its stripes " + rows);
        }
    }

    /** The size in vectors of the {@code rows} values that the statistics describe. */
    private static long decodedBytes(TypeDescription type, long rows, ColumnStatistics[] statistics) {
        ColumnStatistics own = type.getId() < statistics.length ? statistics[type.getId()] : null;
        long nullFlags = own != null && own.getNumberOfValues() < rows ? rows : 0;
        long words = rows * Long.BYTES;
        return nullFlags
                + switch (type.getCategory()) {
                    case BOOLEAN, BYTE, SHORT, INT, LONG, FLOAT, DOUBLE, DATE -> words;
                    case DECIMAL -> type.getPrecision() <= Type.MAX_SHORT_PRECISION ? words : 2 * words;
                    case TIMESTAMP, TIMESTAMP_INSTANT -> 2 * words;
                    case STRING, VARCHAR, CHAR, BINARY, Geometry, Geography -> words + stringBytes(own, rows);
                    case LIST, MAP -> words + childBytes(type, elements(type, rows, statistics), statistics);
                    case STRUCT -> childBytes(type, rows, statistics);
                    case UNION -> words + childBytes(type, rows, statistics);
                };
    }

    private static long stringBytes(@Nullable ColumnStatistics statistics, long rows) {
        if (statistics instanceof StringColumnStatistics strings) {
            return strings.getSum();
        }
        if (statistics instanceof BinaryColumnStatistics binaries) {
            return binaries.getSum();
        }
        return GUESSED_STRING_BYTES * (statistics == null ? rows : statistics.getNumberOfValues());
    }

    /** A list's own statistics are no help: ORC's Java writer records the size of its batches there. */
    private static long elements(TypeDescription list, long rows, ColumnStatistics[] statistics) {
        int child = list.getChildren().get(0).getId();
        return child < statistics.length ? statistics[child].getNumberOfValues() : rows;
    }

    private static long childBytes(TypeDescription type, long rows, ColumnStatistics[] statistics) {
        return type.getChildren().stream()
                .mapToLong(child -> decodedBytes(child, rows, statistics))
                .sum();
    }
}
