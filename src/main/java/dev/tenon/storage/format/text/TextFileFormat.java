package dev.tenon.storage.format.text;

import dev.tenon.common.Settings;
import dev.tenon.fs.InputFile;
import dev.tenon.storage.format.FileContents;
import dev.tenon.storage.format.FileFormat;
import dev.tenon.storage.format.FormatNames;
import dev.tenon.storage.format.FormatReader;
import dev.tenon.storage.format.FormatWriter;
import dev.tenon.storage.format.OutputFormat;
import dev.tenon.storage.format.text.file.OutputCodec;
import dev.tenon.storage.format.text.file.TextOutput;
import dev.tenon.storage.layout.LayoutStamp;
import dev.tenon.storage.table.Chunk;
import dev.tenon.storage.table.DataFile;
import dev.tenon.storage.table.Table;
import dev.tenon.storage.table.TableScan;
import dev.tenon.storage.table.WrittenFile;
import dev.tenon.vector.Field;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** Hive's delimited text and, under its own SerDe, CSV. */
public final class TextFileFormat implements FileFormat {
    public static final String NAME = "TEXT";

    private static final FormatNames NAMES = new FormatNames(
            "text",
            List.of("delimited text", "CSV"),
            List.of("TEXTFILE"),
            List.of("org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe", CsvDialect.SERDE),
            "org.apache.hadoop.mapred.TextInputFormat",
            Set.of(
                    "org.apache.hadoop.hive.ql.io.HiveIgnoreKeyTextOutputFormat",
                    "org.apache.hadoop.hive.ql.io.IgnoreKeyTextOutputFormat",
                    "org.apache.hadoop.mapred.TextOutputFormat"));

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public FormatNames names() {
        return NAMES;
    }

    @Override
    public List<FileContents> inspect(Table table, List<DataFile> files, Configuration configuration)
            throws IOException {
        return TextChunks.of(table, files, configuration);
    }

    @Override
    public FormatReader reader(TableScan scan, List<Chunk> chunks, int batchRows, Configuration configuration)
            throws IOException {
        TextFormat format = TextFormat.of(scan.table().columns(), scan.table().properties());
        return TextReader.open(format, scan.positions(), chunks, batchRows, configuration);
    }

    @Override
    public void checkOutput(List<Field> fields, Map<String, String> properties) {
        TextFormat.of(fields, properties);
    }

    @Override
    public OutputFormat complete(OutputFormat declared, Settings settings, Configuration configuration) {
        return OutputCodec.choose(declared, settings, configuration);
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
        return new TextWriter(
                TextFormat.of(output.fields(), output.properties()),
                new TextOutput(stream, OutputCodec.of(output, configuration)));
    }

    /** A header would end up among the rows, and large CSV is split. */
    @Override
    public long largestConcatenation(OutputFormat output) {
        TextFormat text = TextFormat.of(output.fields(), output.properties());
        return text.hasHeaderOrFooter() ? 0 : text.csv() != null ? text.wholeFileBytes() : Long.MAX_VALUE;
    }

    @Override
    public void concatenate(
            OutputFormat output,
            List<WrittenFile> parts,
            Path file,
            FSDataOutputStream stream,
            Configuration configuration)
            throws IOException {
        try (TextOutput text = new TextOutput(stream, OutputCodec.of(output, configuration))) {
            for (WrittenFile part : parts) {
                try (InputFile in = new InputFile(part.path(), part.bytes(), configuration)) {
                    text.append(in);
                }
            }
        }
    }
}
