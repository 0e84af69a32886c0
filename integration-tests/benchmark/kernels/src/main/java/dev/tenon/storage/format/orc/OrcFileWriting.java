package dev.tenon.storage.format.orc;

import dev.tenon.benchmark.kernels.Kernel;
import dev.tenon.storage.format.orc.encode.OrcEncoder;
import dev.tenon.storage.format.orc.encode.OrcOutput;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Field;
import dev.tenon.vector.Type;
import dev.tenon.vector.Vector;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.SplittableRandom;
import java.util.TreeMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.Path;
import org.apache.orc.CompressionKind;
import org.apache.orc.OrcFile;
import org.apache.orc.impl.PhysicalFsWriter;
import org.apache.orc.impl.writer.WriterEncryptionVariant;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;

/** A whole file, with its dictionaries, statistics and indexes, but not compressed. */
public class OrcFileWriting extends Kernel {
    private static final List<Field> FIELDS =
            List.of(new Field("key", Type.BIGINT), new Field("number", Type.BIGINT), new Field("text", Type.STRING));

    public enum Texts {
        DISTINCT,
        RECURRING
    }

    @Param
    public Texts texts;

    private final Configuration configuration = new Configuration(false);
    private List<Batch> rows;

    @Setup
    public void makeRows() {
        rows = batches(row -> row);
        if (texts == Texts.RECURRING) {
            Vector dictionary = rows.get(0).column(2);
            SplittableRandom random = new SplittableRandom(2);
            rows = rows.stream()
                    .map(batch -> new Batch(BATCH_ROWS, batch.columns().subList(0, 2))
                            .with(dictionary.gather(
                                    random.ints(BATCH_ROWS, 0, BATCH_ROWS).toArray(), 0, BATCH_ROWS)))
                    .toList();
        }
    }

    @Benchmark
    public void tenon() throws IOException {
        writeTo(new OrcEncoder(Type.struct(FIELDS), options(), rows.subList(0, 4)));
    }

    @Benchmark
    public void apache() throws IOException {
        writeTo(new StockWriter(FIELDS, new Path("nowhere"), options(), rows.subList(0, 4)));
    }

    private OrcFile.WriterOptions options() throws IOException {
        OrcFile.WriterOptions options = OrcFile.writerOptions(configuration)
                .setSchema(OrcTypes.toOrc(Type.struct(FIELDS)))
                .compress(CompressionKind.NONE);
        FSDataOutputStream nowhere = new FSDataOutputStream(OutputStream.nullOutputStream(), null);
        return options.physicalWriter(new PhysicalFsWriter(nowhere, options, new WriterEncryptionVariant[0]));
    }

    private void writeTo(OrcOutput file) throws IOException {
        for (Batch batch : rows) {
            file.write(batch);
        }
        file.close(stripes -> new TreeMap<>());
    }
}
