package dev.tenon.storage.format.orc;

import dev.tenon.common.Settings;
import dev.tenon.common.Units;
import dev.tenon.storage.format.Footer;
import dev.tenon.storage.format.FormatNames;
import dev.tenon.storage.format.FormatReader;
import dev.tenon.storage.format.FormatWriter;
import dev.tenon.storage.format.OutputFormat;
import dev.tenon.storage.format.SelfDescribingFormat;
import dev.tenon.storage.layout.LayoutStamp;
import dev.tenon.storage.table.Chunk;
import dev.tenon.storage.table.DataFile;
import dev.tenon.storage.table.Table;
import dev.tenon.storage.table.TableScan;
import dev.tenon.storage.table.WrittenFile;
import dev.tenon.vector.Field;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.Path;
import org.apache.orc.OrcConf;
import org.jspecify.annotations.Nullable;

/** ORC, with a chunk for each stripe. */
public final class OrcFileFormat implements SelfDescribingFormat {
    public static final String NAME = "ORC";

    private static final FormatNames NAMES = new FormatNames(
            "ORC",
            List.of("ORC"),
            List.of("ORC", "ORCFILE"),
            List.of("org.apache.hadoop.hive.ql.io.orc.OrcSerde"),
            "org.apache.hadoop.hive.ql.io.orc.OrcInputFormat",
            Set.of("org.apache.hadoop.hive.ql.io.orc.OrcOutputFormat"));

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
        return OrcSettings.obeysHiveName(setting);
    }

    @Override
    public List<String> magics() {
        return List.of("ORC");
    }

    @Override
    public Footer footer(DataFile file, Configuration configuration) throws IOException {
        return OrcFooter.read(file.path(), file.length(), configuration);
    }

    @Override
    public int[] sources(Table table, Footer footer, Configuration configuration) {
        return new ReadSettings(table, configuration).sources(footer);
    }

    @Override
    public FormatReader reader(TableScan scan, List<Chunk> chunks, int batchRows, Configuration configuration)
            throws IOException {
        return OrcReader.open(scan.table(), scan.positions(), scan.filter(), chunks, batchRows, configuration);
    }

    @Override
    public boolean canSeek() {
        return true;
    }

    @Override
    public void checkOutput(List<Field> fields, Map<String, String> properties) {
        OrcSettings.check(properties);
    }

    @Override
    public OutputFormat complete(OutputFormat declared, Settings settings, Configuration configuration) {
        Map<String, String> properties = new HashMap<>(OrcSettings.inSession(configuration));
        properties.putAll(declared.properties());
        return new OutputFormat(declared.fields(), NAME, properties, declared.extension());
    }

    @Override
    public FormatWriter writer(
            OutputFormat output,
            @Nullable LayoutStamp stamp,
            Path file,
            FSDataOutputStream stream,
            long memoryBytes,
            Configuration configuration) {
        return new OrcWriter(output.fields(), output.properties(), stamp, file, stream, memoryBytes);
    }

    /** Stripes are padded so that they do not straddle blocks. HDFS takes no block under a megabyte. */
    @Override
    public OptionalLong blockBytes(OutputFormat output) {
        long bytes = OrcConf.BLOCK_SIZE.getLong(OrcSettings.toConfiguration(output.properties()));
        return bytes % Units.MB == 0 ? OptionalLong.of(bytes) : OptionalLong.empty();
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
        OrcStripes.concatenate(parts, output.properties(), file, stream, configuration);
    }
}
