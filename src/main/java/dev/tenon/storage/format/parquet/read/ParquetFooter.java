package dev.tenon.storage.format.parquet.read;

import dev.tenon.common.TenonException;
import dev.tenon.expression.Literal;
import dev.tenon.fs.InputFile;
import dev.tenon.storage.format.Footer;
import dev.tenon.storage.format.parquet.file.Node;
import dev.tenon.storage.format.parquet.file.ParquetSettings;
import dev.tenon.storage.format.parquet.file.Tail;
import dev.tenon.storage.format.parquet.file.Timekeeping;
import dev.tenon.storage.format.schema.ColumnMapping;
import dev.tenon.storage.layout.LayoutStamp;
import dev.tenon.storage.table.ColumnSummary;
import dev.tenon.storage.table.DataFile;
import dev.tenon.storage.table.Table;
import dev.tenon.vector.Field;
import dev.tenon.vector.Type;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.Statistics;

/** Says what a file holds, for planning. */
public final class ParquetFooter {
    /** For strings of which the footer tells neither the size nor an example. */
    private static final int GUESSED_STRING_BYTES = 32;

    private ParquetFooter() {}

    public static Footer read(DataFile data, Configuration configuration) throws IOException {
        try (InputFile file = new InputFile(data.path(), data.length(), configuration)) {
            return file.decode(Tail.FORMAT, () -> of(data.path(), Tail.read(file), configuration));
        }
    }

    private static Footer of(String path, Tail tail, Configuration configuration) {
        List<Node> columns = tail.root().members();
        Timekeeping time = Timekeeping.of(tail, ParquetSettings.of(Map.of(), configuration));
        return new Footer(
                path,
                tail.root().fields(),
                Span.allOf(tail).stream().flatMap(Span::parts).toList(),
                columns.stream().map(column -> decodedBytes(tail, column)).toList(),
                columns.stream().map(column -> range(tail, column, time)).toList(),
                tail.property(LayoutStamp.KEY)
                        .flatMap(text -> LayoutStamp.parse(text, columns.size()))
                        .orElse(null));
    }

    /** For each of the table's stored columns, an index into the file's, or {@link ColumnMapping#MISSING}. */
    public static int[] sources(Table table, String path, List<Field> stored, ParquetSettings settings) {
        if (settings.flag(ParquetSettings.BY_POSITION, false)) {
            return ColumnMapping.byPosition(table.columns(), stored);
        }
        int[] sources = ColumnMapping.byName(table.columns(), stored);
        if (!settings.isGiven(ParquetSettings.BY_POSITION) && sources.length > 0 && ColumnMapping.findsNone(sources)) {
            throw TenonException.data(
                    path + " has none of the columns of table " + table.name() + ", but "
                            + stored.stream().map(Field::name).limit(8).toList() + ". Use the file's names, or give "
                            + ParquetSettings.BY_POSITION + ", with SET or in TBLPROPERTIES: true matches columns by"
                            + " position, and false reads them all as NULL.",
                    null);
        }
        return sources;
    }

    private static Stream<ColumnMetaData> chunks(Tail tail, Node.Leaf leaf) {
        return tail.rowGroups().stream()
                .map(group -> group.getColumns().get(leaf.column()).getMeta_data());
    }

    private static long decodedBytes(Tail tail, Node column) {
        long slices =
                column instanceof Node.Repeated ? Long.BYTES * tail.metadata().getNum_rows() : 0;
        return slices
                + column.leaves().stream()
                        .flatMapToLong(leaf -> chunks(tail, leaf).mapToLong(chunk -> decodedBytes(leaf.type(), chunk)))
                        .sum();
    }

    private static long decodedBytes(Type type, ColumnMetaData chunk) {
        long values = chunk.getNum_values();
        long nulls = Math.max(0, Bounds.nullCount(chunk));
        long words = values * Long.BYTES * (type.layout() == Type.Layout.PAIR ? 2 : 1);
        return words
                + (nulls > 0 ? values : 0)
                + (type.layout() == Type.Layout.BYTES ? stringBytes(chunk, values - nulls) : 0);
    }

    private static long stringBytes(ColumnMetaData chunk, long strings) {
        if (chunk.isSetSize_statistics() && chunk.getSize_statistics().isSetUnencoded_byte_array_data_bytes()) {
            return Math.max(0, chunk.getSize_statistics().getUnencoded_byte_array_data_bytes());
        }
        List<Encoding> encodings = chunk.getEncodings();
        if (Stream.of(Encoding.PLAIN_DICTIONARY, Encoding.RLE_DICTIONARY, Encoding.DELTA_BYTE_ARRAY)
                .noneMatch(encodings::contains)) {
            return chunk.getTotal_uncompressed_size();
        }
        Statistics known = chunk.isSetStatistics() ? chunk.getStatistics() : new Statistics();
        double each = Stream.of(known.getMin_value(), known.getMax_value(), known.getMin(), known.getMax())
                .filter(Objects::nonNull)
                .mapToInt(example -> example.length)
                .average()
                .orElse(GUESSED_STRING_BYTES);
        return Math.max(chunk.getTotal_uncompressed_size(), (long) (each * (double) strings));
    }

    private static ColumnSummary range(Tail tail, Node column, Timekeeping time) {
        if (!(column instanceof Node.Leaf leaf)) {
            return ColumnSummary.UNKNOWN;
        }
        Type type = leaf.type();
        Bounds bounds = new Bounds(tail, leaf, type, time);
        boolean counts = type.isNumeric() || type.kind() == Type.Kind.DATE;
        return chunks(tail, leaf)
                .map(chunk -> {
                    long nulls = Math.max(0, Bounds.nullCount(chunk));
                    return (counts ? bounds.of(chunk) : Optional.<Bounds.Range>empty())
                            .map(range -> ColumnSummary.ofRange(
                                    ColumnSummary.numberOf(new Literal(type, range.least())),
                                    ColumnSummary.numberOf(new Literal(type, range.greatest())),
                                    nulls))
                            .orElse(ColumnSummary.ofRange(Double.NaN, Double.NaN, nulls));
                })
                .reduce(ColumnSummary.UNKNOWN, ColumnSummary::plus);
    }
}
