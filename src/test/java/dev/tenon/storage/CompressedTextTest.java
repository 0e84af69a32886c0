package dev.tenon.storage;

import static dev.tenon.storage.Fixtures.CONFIGURATION;
import static dev.tenon.storage.Fixtures.batch;
import static dev.tenon.storage.Fixtures.fields;
import static dev.tenon.storage.Fixtures.qualified;
import static dev.tenon.storage.Fixtures.read;
import static dev.tenon.storage.Fixtures.row;
import static dev.tenon.storage.Fixtures.table;
import static dev.tenon.storage.Fixtures.write;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.common.Settings;
import dev.tenon.storage.format.OutputFormat;
import dev.tenon.storage.format.TableWriter;
import dev.tenon.storage.format.orc.OrcFileFormat;
import dev.tenon.storage.format.text.TextFileFormat;
import dev.tenon.storage.table.WrittenFile;
import dev.tenon.vector.Field;
import dev.tenon.vector.Type;
import io.airlift.compress.zstd.ZstdInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.compress.CompressionCodecFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Compressed text passes between Tenon and Hadoop's own codecs. */
class CompressedTextTest {
    private static final String PACKAGE = "org.apache.hadoop.io.compress.";
    private static final List<Field> COLUMNS = fields("k", Type.BIGINT);

    /** Enough for several blocks. */
    private static final List<List<Object>> ROWS =
            LongStream.range(0, 40_000).mapToObj(key -> row(key * key * 7919)).toList();

    private static final String TEXT =
            ROWS.stream().map(row -> row.get(0) + "\n").collect(joining());

    private final CompressionCodecFactory codecs = new CompressionCodecFactory(CONFIGURATION);

    @TempDir
    Path directory;

    private static OutputFormat format(String format, Map<String, String> settings, Configuration site) {
        return OutputFormat.of(COLUMNS, format, Map.of(), new Settings(settings), site);
    }

    @ParameterizedTest
    @CsvSource({
        "GzipCodec,.gz",
        "DefaultCodec,.deflate",
        "BZip2Codec,.bz2",
        "SnappyCodec,.snappy",
        "Lz4Codec,.lz4",
        "ZStandardCodec,.zst"
    })
    void othersReadWhatIsWrittenAndMerged(String codec, String extension) throws IOException {
        OutputFormat format = format(
                TextFileFormat.NAME,
                Map.of("hive.exec.compress.output", "true", "mapred.output.compression.codec", PACKAGE + codec),
                CONFIGURATION);
        assertThat(format.extension()).isEqualTo(extension);
        Path part = directory.resolve("part");
        write(qualified(part), format, List.of(batch(COLUMNS, ROWS)));
        WrittenFile written = new WrittenFile(qualified(part), List.of(), 0, ROWS.size(), Files.size(part));
        Path merged = directory.resolve("merged");
        TableWriter.concatenate(format, List.of(written, written), qualified(merged), CONFIGURATION);

        assertThat(decompressed(part, codec)).isEqualTo(TEXT);
        assertThat(decompressed(merged, codec)).isEqualTo(TEXT + TEXT);
    }

    private String decompressed(Path file, String codec) throws IOException {
        try (InputStream raw = Files.newInputStream(file);
                InputStream text = codec.equals("ZStandardCodec")
                        ? new ZstdInputStream(raw)
                        : codecs.getCodecByClassName(PACKAGE + codec).createInputStream(raw)) {
            return new String(text.readAllBytes(), UTF_8);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"gzip", "deflate", "bzip2", "snappy", "lz4"})
    void filesOfHadoopsThatWerePutEndToEndAreReadWhole(String name) throws IOException {
        Path file = directory.resolve("f" + codecs.getCodecByName(name).getDefaultExtension());
        for (int copy = 0; copy < 2; copy++) {
            try (OutputStream out = codecs.getCodecByName(name)
                    .createOutputStream(
                            Files.newOutputStream(file, StandardOpenOption.CREATE, StandardOpenOption.APPEND))) {
                // One large write makes a block of several chunks.
                out.write(TEXT.getBytes(UTF_8));
            }
        }
        List<List<Object>> rows = read(table(directory, TextFileFormat.NAME, COLUMNS, Map.of()));
        assertThat(rows.subList(0, ROWS.size())).isEqualTo(ROWS);
        assertThat(rows.subList(ROWS.size(), rows.size())).isEqualTo(ROWS);
    }

    @Test
    void theCodecIsTheScriptsThenTheSitesThenHadoops() {
        Configuration site = new Configuration(CONFIGURATION);
        site.set("mapreduce.output.fileoutputformat.compress.codec", PACKAGE + "BZip2Codec");
        Map<String, String> on = Map.of("hive.exec.compress.output", "true");
        assertThat(format(TextFileFormat.NAME, on, CONFIGURATION).extension()).isEqualTo(".deflate");
        assertThat(format(TextFileFormat.NAME, on, site).extension()).isEqualTo(".bz2");
        assertThat(format(TextFileFormat.NAME, Map.of(), site).extension()).isEmpty();
        assertThat(format(OrcFileFormat.NAME, on, site).extension()).isEmpty();
        assertThat(format(OrcFileFormat.NAME, Map.of("hive.output.file.extension", ".orc"), site)
                        .extension())
                .isEqualTo(".orc");
    }
}
