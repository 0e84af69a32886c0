package dev.tenon.storage.format.orc;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tenon.storage.format.orc.encode.DictionaryChoice;
import dev.tenon.storage.format.orc.encode.OrcOutput;
import dev.tenon.vector.Batch;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.Field;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.StringJoiner;
import java.util.function.Function;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.orc.OrcConf;
import org.apache.orc.OrcFile;
import org.apache.orc.TypeDescription;
import org.apache.orc.impl.MemoryManagerImpl;
import org.apache.orc.impl.WriterImpl;

/** Apache ORC's own writer, for the rare types and options that {@link OrcEncoder} lacks. */
final class StockWriter implements OrcOutput {
    private final List<Field> fields;
    private final VectorizedRowBatch buffer;
    private final WriterImpl writer;
    private long rows;

    StockWriter(List<Field> fields, Path file, OrcFile.WriterOptions options, List<Batch> sample) throws IOException {
        this.fields = fields;
        buffer = options.getSchema().createRowBatch(TypeDescription.RowBatchVersion.USE_DECIMAL64, 1);
        // Long rows cannot wait for a check every few thousand.
        OrcConf.ROWS_BETWEEN_CHECKS.setLong(options.getConfiguration(), 1);
        writer = new WriterImpl(
                null,
                file,
                options.directEncodingColumns(directColumns(options, sample))
                        // With the shared manager, stripes would depend on what other tasks are writing.
                        .memory(new MemoryManagerImpl(options.getStripeSize())));
    }

    /** A name that this list cannot express is left to ORC's own, cruder test, and so are all if the user has tuned that. */
    private String directColumns(OrcFile.WriterOptions options, List<Batch> sample) {
        StringJoiner names = new StringJoiner(",").add(options.getDirectEncodingColumns());
        boolean leftToOrc =
                options.getConfiguration().get(OrcConf.DICTIONARY_KEY_SIZE_THRESHOLD.getAttribute()) != null;
        for (int index = 0; index < fields.size() && !leftToOrc; index++) {
            int column = index;
            if (fields.get(column).type().isText()
                    && !DictionaryChoice.of(sample.stream()
                                    .map(batch -> (BytesVector) batch.column(column))
                                    .toList())
                            .staysSmall()) {
                names.add(options.getSchema().getFieldNames().get(column));
            }
        }
        return names.toString();
    }

    @Override
    public void write(Batch batch) throws IOException {
        for (int column = 0; column < fields.size(); column++) {
            ToOrc.fill(fields.get(column), batch.column(column), null, buffer.cols[column]);
        }
        buffer.size = batch.size();
        rows += batch.size();
        writer.addRowBatch(buffer);
    }

    @Override
    public void close(Function<List<Long>, SortedMap<String, String>> metadata) throws IOException {
        List<Long> stripes = new ArrayList<>();
        writer.getStripes().forEach(stripe -> stripes.add(stripe.getNumberOfRows()));
        if (rows > writer.getNumberOfRows()) {
            stripes.add(rows - writer.getNumberOfRows());
        }
        metadata.apply(stripes).forEach((name, value) -> writer.addUserMetadata(name, UTF_8.encode(value)));
        writer.close();
    }
}
