package dev.tenon.storage;

import static dev.tenon.common.TenonException.Category.DATA;
import static dev.tenon.storage.Fixtures.assertRefused;
import static dev.tenon.storage.Fixtures.chunks;
import static dev.tenon.storage.Fixtures.discover;
import static dev.tenon.storage.Fixtures.fields;
import static dev.tenon.storage.Fixtures.qualified;
import static dev.tenon.storage.Fixtures.read;
import static dev.tenon.storage.Fixtures.row;
import static dev.tenon.storage.Fixtures.rows;
import static dev.tenon.storage.Fixtures.table;
import static dev.tenon.storage.Fixtures.write;
import static dev.tenon.storage.Fixtures.writeOrc;
import static dev.tenon.storage.RandomRows.PRIMITIVES;
import static dev.tenon.storage.RandomRows.numbered;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.storage.format.OutputFormat;
import dev.tenon.storage.format.orc.OrcFileFormat;
import dev.tenon.storage.format.text.TextFileFormat;
import dev.tenon.storage.table.Table;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Type;
import java.io.IOException;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RoundTripTest {
    private final RandomRows random = new RandomRows(new Random(7));

    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(strings = {"NONE", "zlib", "SNAPPY", "LZO", "LZ4", "ZSTD"})
    void orcKeepsEveryType(String codec) throws IOException {
        List<Type> types = new ArrayList<>(PRIMITIVES);
        types.add(Type.array(Type.struct(numbered(PRIMITIVES))));
        types.add(Type.map(Type.STRING, Type.array(Type.STRING)));
        types.add(Type.union(List.of(Type.INT, Type.STRING, Type.array(Type.DOUBLE))));
        types.add(Type.struct(fields("a", Type.STRING, "b", Type.struct(fields("c", Type.TIMESTAMP)))));
        OutputFormat format = new OutputFormat(
                numbered(types), OrcFileFormat.NAME, Map.of("orc.compress", codec, "orc.stripe.row.count", "300"));
        List<Batch> batches = random.batches(format.fields(), true);
        write(qualified(directory.resolve("f")), format, batches);

        Table table = discover(directory);
        assertThat(table.columns()).isEqualTo(format.fields());
        assertThat(chunks(table)).hasSizeGreaterThan(1);
        assertThat(read(table)).containsExactlyElementsOf(rows(format.fields(), batches));
    }

    @Test
    void escapedTextKeepsEveryType() throws IOException {
        List<Type> types = new ArrayList<>(PRIMITIVES);
        types.add(Type.array(Type.struct(fields("a", Type.INT, "b", Type.STRING))));
        types.add(Type.map(Type.INT, Type.struct(fields("a", Type.STRING, "b", Type.DATE))));
        types.add(Type.union(List.of(Type.INT, Type.STRING)));
        Map<String, String> properties = Map.of("field.delim", ",", "collection.delim", ";", "escape.delim", "\\");
        OutputFormat format = new OutputFormat(numbered(types), TextFileFormat.NAME, properties);
        // Text spells a list of one NULL as it spells a NULL list.
        List<Batch> batches = random.batches(format.fields(), false);
        write(qualified(directory.resolve("f")), format, batches);

        assertThat(read(table(directory, TextFileFormat.NAME, format.fields(), properties)))
                .containsExactlyElementsOf(rows(format.fields(), batches));
    }

    @Test
    void negativeZeroIsNoRepetitionOfZero() throws IOException {
        List<List<Object>> rows = List.of(row(0.0, -0.0), row(-0.0, 0.0));
        writeOrc(directory.resolve("f"), fields("f", Type.FLOAT, "d", Type.DOUBLE), rows);
        assertThat(read(discover(directory))).isEqualTo(rows);
    }

    @Test
    void daysThatTheHybridCalendarLacksSurvive() throws IOException {
        List<List<Object>> rows = List.of(row(LocalDate.of(1582, 10, 10), LocalDateTime.of(1582, 10, 10, 1, 2, 3)));
        writeOrc(directory.resolve("f"), fields("d", Type.DATE, "t", Type.TIMESTAMP), rows);
        assertThat(read(discover(directory))).isEqualTo(rows);
    }

    @Test
    void aTimeThatOrcWouldShiftIsRefused() {
        List<List<Object>> rows = List.of(row(LocalDateTime.of(1969, 12, 31, 23, 59, 59, 500_000_000)));
        assertRefused(
                () -> writeOrc(directory.resolve("f"), fields("seen", Type.TIMESTAMP), rows), DATA, "seen", "1969");
        assertThat(directory).isEmptyDirectory();
    }
}
