package dev.tenon.storage.format.text.line;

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

/** A format of files that Hadoop's own input format cuts into lines. All that it has of its own is a {@link Dialect}. */
public abstract class LineFileFormat implements FileFormat {
    protected static FormatNames names(String noun, List<String> kinds, String word, List<String> serDes) {
        return new FormatNames(
                noun,
                kinds,
                List.of(word),
                serDes,
                "org.apache.hadoop.mapred.TextInputFormat",
                Set.of(
                        "org.apache.hadoop.hive.ql.io.HiveIgnoreKeyTextOutputFormat",
                        "org.apache.hadoop.hive.ql.io.IgnoreKeyTextOutputFormat",
                        "org.apache.hadoop.mapred.TextOutputFormat"));
    }

    /** The settings are those that change how Hive reads text. There are none for writing. */
    protected abstract Dialect dialect(
            List<Field> columns, Map<String, String> properties, @Nullable Configuration reading);

    @Override
    public final List<FileContents> inspect(Table table, List<DataFile> files, Configuration configuration)
            throws IOException {
        return TextChunks.of(dialect(table.columns(), table.properties(), configuration), files, configuration);
    }

    @Override
    public final FormatReader reader(TableScan scan, List<Chunk> chunks, int batchRows, Configuration configuration)
            throws IOException {
        Dialect dialect = dialect(scan.table().columns(), scan.table().properties(), configuration);
        return LineReader.open(dialect, scan.positions(), chunks, batchRows, configuration);
    }

    @Override
    public final void checkOutput(List<Field> fields, Map<String, String> properties) {
        dialect(fields, properties, null);
    }

    @Override
    public final OutputFormat complete(OutputFormat declared, Settings settings, Configuration configuration) {
        return OutputCodec.choose(declared, settings, configuration);
    }

    @Override
    public final FormatWriter writer(
            OutputFormat output,
            @Nullable LayoutStamp stamp,
            Path file,
            FSDataOutputStream stream,
            long memoryBytes,
            Configuration configuration)
            throws IOException {
        return new LineWriter(
                dialect(output.fields(), output.properties(), null),
                new TextOutput(stream, OutputCodec.of(output, configuration)));
    }

    /** A header would end up among the rows, and a file whose rows may span lines must not be split. */
    @Override
    public final long largestConcatenation(OutputFormat output) {
        Dialect dialect = dialect(output.fields(), output.properties(), null);
        if (dialect.lines().header() > 0 || dialect.lines().footer() > 0) {
            return 0;
        }
        return dialect.wholeFileBytes() > 0 ? dialect.wholeFileBytes() : Long.MAX_VALUE;
    }

    @Override
    public final void concatenate(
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
