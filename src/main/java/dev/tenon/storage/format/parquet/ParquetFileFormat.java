package dev.tenon.storage.format.parquet;

import dev.tenon.common.Settings;
import dev.tenon.common.TenonException;
import dev.tenon.storage.format.Footer;
import dev.tenon.storage.format.FormatNames;
import dev.tenon.storage.format.FormatReader;
import dev.tenon.storage.format.FormatWriter;
import dev.tenon.storage.format.OutputFormat;
import dev.tenon.storage.format.SelfDescribingFormat;
import dev.tenon.storage.format.parquet.file.ParquetSettings;
import dev.tenon.storage.format.parquet.file.Tail;
import dev.tenon.storage.format.parquet.read.ParquetFooter;
import dev.tenon.storage.format.parquet.read.ParquetReader;
import dev.tenon.storage.format.parquet.write.ParquetWriter;
import dev.tenon.storage.layout.LayoutStamp;
import dev.tenon.storage.table.Chunk;
import dev.tenon.storage.table.DataFile;
import dev.tenon.storage.table.Table;
import dev.tenon.storage.table.TableScan;
import dev.tenon.storage.table.WrittenFile;
import dev.tenon.vector.Field;
import dev.tenon.vector.Type;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** Parquet, with a chunk for each row group, or several for a large one. */
public final class ParquetFileFormat implements SelfDescribingFormat {
    public static final String NAME = "PARQUET";

    private static final FormatNames NAMES = new FormatNames(
            "Parquet",
            List.of("Parquet"),
            List.of("PARQUET", "PARQUETFILE"),
            List.of("org.apache.hadoop.hive.ql.io.parquet.serde.ParquetHiveSerDe"),
            "org.apache.hadoop.hive.ql.io.parquet.MapredParquetInputFormat",
            Set.of("org.apache.hadoop.hive.ql.io.parquet.MapredParquetOutputFormat"));

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public FormatNames names() {
        return NAMES;
    }

    @Override
    public boolean obeys(String setting) {
        return ParquetSettings.NAMES.contains(setting);
    }

    @Override
    public List<String> magics() {
        return List.of(Tail.MAGIC, Tail.ENCRYPTED_MAGIC);
    }

    @Override
    public Footer footer(DataFile file, Configuration configuration) throws IOException {
        return ParquetFooter.read(file, configuration);
    }

    @Override
    public int[] sources(Table table, Footer footer, Configuration configuration) {
        return ParquetFooter.sources(
                table, footer.path(), footer.fields(), ParquetSettings.of(table.properties(), configuration));
    }

    @Override
    public FormatReader reader(TableScan scan, List<Chunk> chunks, int batchRows, Configuration configuration)
            throws IOException {
        return ParquetReader.open(scan, chunks, batchRows, configuration);
    }

    @Override
    public void checkOutput(List<Field> fields, Map<String, String> properties) {
        for (Field field : fields) {
            if (field.type().anyPart(type -> type.kind() == Type.Kind.UNION || type.kind() == Type.Kind.INSTANT)) {
                throw TenonException.usage("Column " + field.name() + " is of type " + field.type()
                        + ", but Hive's Parquet has no unions or timestamps with a zone. CAST it, or write ORC.");
            }
        }
        new ParquetSettings(properties).checkForWriting();
    }

    @Override
    public OutputFormat complete(OutputFormat declared, Settings settings, Configuration configuration) {
        return new OutputFormat(
                declared.fields(),
                NAME,
                ParquetSettings.of(declared.properties(), configuration).properties(),
                declared.extension());
    }

    @Override
    public FormatWriter writer(
            OutputFormat output,
            @Nullable LayoutStamp stamp,
            Path file,
            FSDataOutputStream stream,
            long memoryBytes,
            Configuration configuration)
            throws IOException {
        return new ParquetWriter(output.fields(), new ParquetSettings(output.properties()), stamp, stream, memoryBytes);
    }

    @Override
    public long largestConcatenation(OutputFormat output) {
        return Long.MAX_VALUE;
    }

    @Override
    public void concatenate(
            OutputFormat output,
            List<WrittenFile> parts,
            Path file,
            FSDataOutputStream stream,
            Configuration configuration)
            throws IOException {
        ParquetWriter.concatenate(parts, stream, configuration);
    }
}
