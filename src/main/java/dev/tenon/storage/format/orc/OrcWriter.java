package dev.tenon.storage.format.orc;

import dev.tenon.common.Units;
import dev.tenon.storage.format.FormatWriter;
import dev.tenon.storage.format.orc.encode.OrcEncoder;
import dev.tenon.storage.format.orc.encode.OrcOutput;
import dev.tenon.storage.layout.LayoutStamp;
import dev.tenon.storage.table.RowId;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Field;
import dev.tenon.vector.Type;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.Path;
import org.apache.orc.OrcConf;
import org.apache.orc.OrcFile;
import org.apache.orc.TypeDescription;
import org.apache.orc.impl.PhysicalFsWriter;
import org.apache.orc.impl.writer.WriterEncryptionVariant;
import org.jspecify.annotations.Nullable;

/**
 * Writes an ORC file. It holds back the first rows until they show which string columns deserve a dictionary.
 *
 * <p>A stripe is flushed when the writer's own estimate passes half of the free memory. The other half is for the
 * batch that takes it past that line, and for the dictionaries, which are written only then.
 */
final class OrcWriter implements FormatWriter {
    private static final int SAMPLE_ROWS = 16_384;
    /** The objects of a vector, which outweigh its values when batches are tiny. */
    private static final int VECTOR_OVERHEAD_BYTES = 64;
    /** About what a column's encoders take outside ORC's estimate, and again what its empty buffers take in it. */
    private static final long LEAST_BYTES_PER_COLUMN = 64 * Units.KB;

    private static final long LARGEST_STRIPE_BYTES = Units.GB;

    private final List<Field> fields;
    private final TypeDescription schema;
    private final Configuration settings;
    private final @Nullable LayoutStamp stamp;
    private final @Nullable Inserts inserts;
    private final Path file;
    private final FSDataOutputStream stream;
    private final long stripeBytes;
    private final List<Batch> sample = new ArrayList<>();
    private long sampledRows;
    private long sampledBytes;
    private @Nullable OrcOutput writer;

    OrcWriter(
            List<Field> fields,
            Map<String, String> properties,
            @Nullable LayoutStamp stamp,
            Path file,
            FSDataOutputStream stream,
            long memoryBytes) {
        this.stamp = stamp;
        this.inserts = RowId.firstIn(properties).map(Inserts::new).orElse(null);
        this.fields = inserts == null ? fields : Inserts.around(fields);
        this.schema = inserts == null ? OrcTypes.toOrc(Type.struct(fields)) : Inserts.schemaOf(this.fields);
        this.settings = OrcSettings.toConfiguration(properties);
        this.file = file;
        this.stream = stream;
        long fixedBytes = LEAST_BYTES_PER_COLUMN * schema.getMaximumId();
        long affordable = Math.max((memoryBytes - fixedBytes) / 2, fixedBytes);
        this.stripeBytes = Math.min(Math.min(affordable, LARGEST_STRIPE_BYTES), OrcConf.STRIPE_SIZE.getLong(settings));
    }

    @Override
    public void accept(Batch batch) throws IOException {
        (inserts == null ? batch : inserts.wrap(batch))
                .forEachPiece(Math.max(LEAST_BYTES_PER_COLUMN, stripeBytes / 4), this::add);
    }

    private void add(Batch batch) throws IOException {
        if (writer != null) {
            writer.write(batch);
            return;
        }
        sample.add(batch.compact());
        sampledRows += batch.size();
        sampledBytes += batch.logicalBytes() + (long) VECTOR_OVERHEAD_BYTES * fields.size();
        if (sampledRows >= SAMPLE_ROWS || sampledBytes >= stripeBytes / 4) {
            start();
        }
    }

    private OrcOutput start() throws IOException {
        OrcFile.WriterOptions options = OrcFile.writerOptions(settings)
                .setSchema(schema)
                .stripeSize(stripeBytes)
                .useUTCTimestamp(true);
        options.physicalWriter(new PhysicalFsWriter(stream, options, new WriterEncryptionVariant[0]));
        Type row = Type.struct(fields);
        OrcOutput started = OrcEncoder.canWrite(row, options)
                ? new OrcEncoder(row, options, sample)
                : new StockWriter(fields, file, options, sample);
        writer = started;
        for (Batch batch : sample) {
            started.write(batch);
        }
        sample.clear();
        return started;
    }

    @Override
    public void finish() throws IOException {
        (writer == null ? start() : writer).close(stripeRows -> new TreeMap<>(metadata(stripeRows)));
    }

    /** Events get no stamp, because Hive's compactor may carry a footer's keys over to other rows. */
    private Map<String, String> metadata(List<Long> stripeRows) {
        if (inserts != null) {
            return inserts.metadata(stripeRows);
        }
        return stamp == null ? Map.of() : Map.of(LayoutStamp.KEY, stamp.toText());
    }
}
