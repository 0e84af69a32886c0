package dev.tenon.storage.format.orc;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tenon.common.Units;
import dev.tenon.storage.format.FormatWriter;
import dev.tenon.storage.layout.LayoutStamp;
import dev.tenon.storage.table.RowId;
import dev.tenon.vector.Batch;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.Field;
import dev.tenon.vector.Type;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.orc.OrcConf;
import org.apache.orc.OrcFile;
import org.apache.orc.TypeDescription;
import org.apache.orc.impl.MemoryManagerImpl;
import org.apache.orc.impl.PhysicalFsWriter;
import org.apache.orc.impl.WriterImpl;
import org.apache.orc.impl.writer.WriterEncryptionVariant;
import org.jspecify.annotations.Nullable;

/**
 * Feeds Apache ORC's writer. It holds back the first rows until they show which string columns deserve a dictionary.
 *
 * <p>A stripe is flushed when the writer's own estimate passes half of the free memory. The other half is for the
 * batch that takes it past that line, and for encoding the dictionary columns, which happens only then.
 */
final class OrcWriter implements FormatWriter {
    private static final int SAMPLE_ROWS = 16_384;
    /** The objects of a vector, which outweigh its values when batches are tiny. */
    private static final int VECTOR_OVERHEAD_BYTES = 64;
    /** About what a column's encoders take outside ORC's estimate, and again what its empty buffers take in it. */
    private static final long LEAST_BYTES_PER_COLUMN = 64 * Units.KB;

    private static final long LARGEST_STRIPE_BYTES = Units.GB;

    private final List<Field> fields;
    private final List<String> names;
    private final TypeDescription schema;
    private final Configuration settings;
    private final @Nullable LayoutStamp stamp;
    private final @Nullable Inserts inserts;
    private final Path file;
    private final FSDataOutputStream stream;
    private final long stripeBytes;
    private final VectorizedRowBatch buffer;
    private final List<Batch> sample = new ArrayList<>();
    private Map<Integer, FlatDictionary> dictionaries = Map.of();
    private long sampledRows;
    private long sampledBytes;
    private @Nullable WriterImpl writer;

    OrcWriter(
            List<Field> fields,
            Map<String, String> properties,
            @Nullable LayoutStamp stamp,
            Path file,
            FSDataOutputStream stream,
            long memoryBytes) {
        this.inserts = RowId.firstIn(properties).map(Inserts::new).orElse(null);
        // Hive's compactor may carry a footer's keys over to other rows.
        this.stamp = inserts == null ? stamp : null;
        this.fields = fields;
        TypeDescription row = OrcTypes.toOrc(Type.struct(fields));
        this.names = row.getFieldNames();
        this.schema = inserts == null ? row : Inserts.around(row);
        this.settings = OrcSettings.toConfiguration(properties);
        this.file = file;
        this.stream = stream;
        long fixedBytes = LEAST_BYTES_PER_COLUMN * schema.getMaximumId();
        long affordable = Math.max((memoryBytes - fixedBytes) / 2, fixedBytes);
        this.stripeBytes = Math.min(Math.min(affordable, LARGEST_STRIPE_BYTES), OrcConf.STRIPE_SIZE.getLong(settings));
        this.buffer = schema.createRowBatch(TypeDescription.RowBatchVersion.USE_DECIMAL64, 1);
    }

    @Override
    public void accept(Batch batch) throws IOException {
        batch.forEachPiece(Math.max(LEAST_BYTES_PER_COLUMN, stripeBytes / 4), this::add);
    }

    private void add(Batch batch) throws IOException {
        if (writer != null) {
            write(writer, batch);
            return;
        }
        sample.add(batch.compact());
        sampledRows += batch.size();
        sampledBytes += batch.logicalBytes() + (long) VECTOR_OVERHEAD_BYTES * fields.size();
        if (sampledRows >= SAMPLE_ROWS || sampledBytes >= stripeBytes / 4) {
            start();
        }
    }

    private WriterImpl start() throws IOException {
        boolean hashing = OrcConf.DICTIONARY_IMPL.getString(settings).equals(OrcSettings.HASH_DICTIONARY);
        // ORC's trees are cheap to make and honest about their size. Nested strings keep them.
        OrcConf.DICTIONARY_IMPL.setString(settings, OrcSettings.TREE_DICTIONARY);
        // Long rows cannot wait for a check every few thousand.
        OrcConf.ROWS_BETWEEN_CHECKS.setLong(settings, 1);
        OrcFile.WriterOptions options = OrcFile.writerOptions(settings)
                .setSchema(schema)
                .stripeSize(stripeBytes)
                .useUTCTimestamp(true)
                .callback(inserts)
                .directEncodingColumns(directColumns())
                // With the shared manager, stripes would depend on what other tasks are writing.
                .memory(new MemoryManagerImpl(stripeBytes));
        options.physicalWriter(new PhysicalFsWriter(stream, options, new WriterEncryptionVariant[0]));
        WriterImpl started = new WriterImpl(null, file, options);
        if (hashing) {
            dictionaries = FlatDictionary.installIn(started, inserts != null);
        }
        if (stamp != null) {
            started.addUserMetadata(LayoutStamp.KEY, UTF_8.encode(stamp.toText()));
        }
        writer = started;
        for (Batch batch : sample) {
            write(started, batch);
        }
        sample.clear();
        return started;
    }

    /** A name that this list cannot express is left to ORC's own, cruder test, and so are all if the user has tuned that. */
    private String directColumns() {
        StringJoiner direct = new StringJoiner(",").add(OrcConf.DIRECT_ENCODING_COLUMNS.getString(settings));
        boolean leftToOrc = settings.get(OrcConf.DICTIONARY_KEY_SIZE_THRESHOLD.getAttribute()) != null;
        for (int index = 0; index < fields.size() && !leftToOrc; index++) {
            int column = index;
            if (fields.get(column).type().isText()
                    && !DictionaryChoice.pays(sample.stream()
                            .map(batch -> (BytesVector) batch.column(column))
                            .toList())) {
                direct.add((inserts == null ? "" : Inserts.ROW + ".") + names.get(column));
            }
        }
        return direct.toString();
    }

    private void write(WriterImpl target, Batch batch) throws IOException {
        ColumnVector[] columns = inserts == null ? buffer.cols : inserts.wrap(buffer, batch.size());
        for (int column = 0; column < fields.size(); column++) {
            ToOrc.fill(fields.get(column), batch.column(column), null, columns[column]);
        }
        dictionaries.forEach((column, dictionary) -> {
            if (batch.column(column) instanceof BytesVector strings) {
                dictionary.expect(strings.data());
            }
        });
        buffer.size = batch.size();
        target.addRowBatch(buffer);
    }

    @Override
    public void finish() throws IOException {
        (writer == null ? start() : writer).close();
    }
}
