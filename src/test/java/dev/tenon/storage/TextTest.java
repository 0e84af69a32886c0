package dev.tenon.storage;

import static dev.tenon.common.TenonException.Category.DATA;
import static dev.tenon.common.TenonException.Category.USAGE;
import static dev.tenon.storage.Fixtures.CONFIGURATION;
import static dev.tenon.storage.Fixtures.assertRefused;
import static dev.tenon.storage.Fixtures.batch;
import static dev.tenon.storage.Fixtures.batches;
import static dev.tenon.storage.Fixtures.chunks;
import static dev.tenon.storage.Fixtures.fields;
import static dev.tenon.storage.Fixtures.qualified;
import static dev.tenon.storage.Fixtures.read;
import static dev.tenon.storage.Fixtures.row;
import static dev.tenon.storage.Fixtures.table;
import static dev.tenon.storage.Fixtures.write;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.expression.Literal;
import dev.tenon.storage.format.FormatReader;
import dev.tenon.storage.format.Formats;
import dev.tenon.storage.format.OutputFormat;
import dev.tenon.storage.format.text.TextFileFormat;
import dev.tenon.storage.table.Chunk;
import dev.tenon.storage.table.Table;
import dev.tenon.storage.table.TableFiles;
import dev.tenon.storage.table.TableScan;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Field;
import dev.tenon.vector.Type;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TextTest {
    private static final List<Field> ID_NAME = fields("id", Type.INT, "name", Type.STRING);
    private static final Map<String, String> COMMAS = Map.of("field.delim", ",");

    @TempDir
    Path directory;

    private Table text(String content, List<Field> columns, Map<String, String> properties) throws IOException {
        Files.writeString(directory.resolve("f"), content);
        return table(directory, TextFileFormat.NAME, columns, properties);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "1,a\n2,b\n",
                "1,a\n2,b",
                "1,a\r\n2,b\r\n",
                "1,a\r2,b\r",
                "\uFEFF1,a\r\n2,b",
                "\uFEFF\n1,a\n\n\r\n2,b\n\n"
            })
    void filesAsPeopleSaveThemGiveTheSameRows(String content) throws IOException {
        assertThat(read(text(content, ID_NAME, COMMAS))).containsExactly(row(1L, "a"), row(2L, "b"));
    }

    @Test
    void aBlankLineIsTheEmptyStringWhereThatIsTheWholeRow() throws IOException {
        assertThat(read(text("a\n\nb\n", fields("s", Type.STRING), Map.of())))
                .containsExactly(row("a"), row(""), row("b"));
        assertThat(read(text("1\n\n2\n", fields("i", Type.INT), Map.of()))).containsExactly(row(1L), row(2L));
    }

    @Test
    void missingMalformedAndSurplusFieldsAreAsInHive() throws IOException {
        assertThat(read(text("\1\nx\1\\N\n3\n4\1d\1surplus\n", ID_NAME, Map.of())))
                .containsExactly(row(null, ""), row(null, null), row(3L, null), row(4L, "d"));
        assertThat(read(text("1\t\n2\t\\N\n", ID_NAME, Map.of("field.delim", "9", "serialization.null.format", ""))))
                .containsExactly(row(1L, null), row(2L, "\\N"));
    }

    @Test
    void eachLevelHasItsSeparator() throws IOException {
        List<Field> columns = fields(
                "a", Type.array(Type.INT),
                "m", Type.map(Type.STRING, Type.array(Type.INT)),
                "s", Type.struct(fields("x", Type.INT, "y", Type.array(Type.STRING))));
        Map<String, String> properties = Map.of("field.delim", ",", "colelction.delim", ";", "mapkey.delim", ":");
        assertThat(read(text("1;\\N;3,k:1\u00042;j,7;p:q\n,\\N,8\n", columns, properties)))
                .containsExactly(
                        row(row(1L, null, 3L), row(row("k", row(1L, 2L)), row("j", null)), row(7L, row("p", "q"))),
                        row(row(), null, row(8L, null)));
    }

    @Test
    void aMapHasEachKeyOnce() throws IOException {
        Map<String, String> properties = Map.of("collection.delim", ",", "mapkey.delim", ":");
        assertThat(read(text(
                        "1:a,01:b,\\N:c,2:d,1:e\n2:f\n", fields("m", Type.map(Type.INT, Type.STRING)), properties)))
                .containsExactly(List.of(row(row(1L, "a"), row(2L, "d"))), List.of(List.of(row(2L, "f"))));
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 2})
    void rangesGiveEachLineOnceWhereverTheyAreCut(int headerLines) throws IOException {
        Table table = text(
                "\uFEFF" + "id,name\r\n".repeat(headerLines) + "1,a\r\n\r\n22,é\n333,ccc\r4,d",
                ID_NAME,
                Map.of("field.delim", ",", "skip.header.line.count", String.valueOf(headerLines)));
        Chunk whole = chunks(table).get(0);
        for (int step = 1; step <= whole.length(); step++) {
            List<List<Object>> rows = new ArrayList<>();
            for (long offset = 0; offset < whole.length(); offset += step) {
                long length = Math.min(step, whole.length() - offset);
                rows.addAll(read(
                        table,
                        List.of(Fixtures.chunk(
                                table, whole.path(), whole.length(), offset, length, 1, List.of(), List.of()))));
            }
            assertThat(rows)
                    .as("ranges of %d bytes", step)
                    .containsExactly(row(1L, "a"), row(22L, "é"), row(333L, "ccc"), row(4L, "d"));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"\n", "\r\n", "\r", "|", "<end>"})
    void longLinesAndTheirEndsMayLieAcrossBuffers(String end) throws IOException {
        List<List<Object>> rows = new ArrayList<>();
        StringBuilder content = new StringBuilder();
        // The first line's end starts at the last byte of the first buffer.
        for (int length : new int[] {65_533, 3_000_000, 1, 2_500_000, 70_000, 2_200_000}) {
            rows.add(row((long) rows.size(), "x".repeat(length)));
            content.append(rows.size() - 1)
                    .append(',')
                    .append("x".repeat(length))
                    .append(end);
        }
        Map<String, String> properties =
                end.isBlank() ? COMMAS : Map.of("field.delim", ",", "textinputformat.record.delimiter", end);
        assertThat(read(text(content.toString(), ID_NAME, properties)).equals(rows))
                .isTrue();
    }

    @Test
    void batchesAreBoundedByWhatTheirTextBecomes() throws IOException {
        List<Field> wide = IntStream.range(0, 500)
                .mapToObj(index -> new Field("c" + index, Type.INT))
                .toList();
        for (List<Field> columns : List.of(wide, fields("k", Type.INT, "a", Type.array(Type.struct(wide))))) {
            Table table = text(("1\1" + "\2".repeat(9) + "\n").repeat(2000), columns, Map.of());
            List<Integer> all = IntStream.range(0, columns.size()).boxed().toList();
            int rows = 0;
            try (FormatReader reader = Formats.plain()
                    .reader(new TableScan(table, all, Literal.TRUE), chunks(table), 4096, CONFIGURATION)) {
                for (Batch batch = reader.next(); batch != null; batch = reader.next()) {
                    assertThat(batch.retainedBytes()).isLessThan(3 * Batch.TARGET_BYTES);
                    rows += batch.size();
                }
            }
            assertThat(rows).isEqualTo(2000);
        }
    }

    @Test
    void aLargeFileIsSplitAndEstimated() throws IOException {
        Table table = text(("1," + "x".repeat(997) + "\n").repeat(9000), ID_NAME, COMMAS);
        TableFiles files = Fixtures.tables().list(table, Literal.TRUE, CONFIGURATION);
        assertThat(files.chunks()).hasSize(3);
        assertThat(files.rows()).isBetween(8990L, 9010L);
        assertThat(files.columnBytes().get(1)).isEqualTo(files.rows() * (8 + 997));
        assertThat(batches(table, List.of(), files.chunks(), 4096).stream()
                        .mapToInt(Batch::size)
                        .sum())
                .isEqualTo(9000);
    }

    @Test
    void compressedFilesAreReadWholeOrNamed() throws IOException {
        Path file = directory.resolve("f.gz");
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(file))) {
            out.write("1,a\n".repeat(500).getBytes(UTF_8));
        }
        Table table = table(directory, TextFileFormat.NAME, ID_NAME, COMMAS);
        assertThat(read(table)).isEqualTo(Collections.nCopies(500, row(1L, "a")));

        byte[] whole = Files.readAllBytes(file);
        Files.write(file, Arrays.copyOf(whole, whole.length / 2));
        assertRefused(() -> read(table), DATA, "f.gz", "truncated");
    }

    @ParameterizedTest
    @CsvSource({
        "field.delim,§",
        "skip.header.line.count,one",
        "skip.footer.line.count,101",
        "serialization.encoding,UTF-16",
        "serialization.encoding,no such",
        "line.delim,|",
        "timestamp.formats,yyyy-bb",
        "field.delim,200",
        "hive.lazysimple.extended_boolean_literal,true"
    })
    void whatWouldBeMisreadIsRefused(String name, String value) {
        assertRefused(() -> read(text("1\n", ID_NAME, Map.of(name, value))), USAGE, name);
    }

    @Test
    void aDelimiterInAValueIsNotWrittenBare() throws IOException {
        OutputFormat format = new OutputFormat(ID_NAME, TextFileFormat.NAME, COMMAS);
        String file = qualified(directory.resolve("f"));
        assertRefused(
                () -> write(file, format, List.of(batch(ID_NAME, List.of(row(1L, "a,b"))))),
                DATA,
                "name",
                "ESCAPED BY");
        write(file, format, List.of(batch(ID_NAME, List.of(row(1L, "a\2b"), row(null, "")))));
        assertThat(Files.readString(directory.resolve("f"))).isEqualTo("1,a\2b\n\\N,\n");
    }
}
