package dev.tenon.storage;

import static dev.tenon.common.TenonException.Category.DATA;
import static dev.tenon.storage.Fixtures.CONFIGURATION;
import static dev.tenon.storage.Fixtures.assertRefused;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.api.Run;
import dev.tenon.fs.FileSystems;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.orc.CompressionKind;
import org.apache.orc.OrcFile;
import org.apache.orc.OrcProto;
import org.apache.orc.Reader;
import org.apache.orc.protobuf.ByteString;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Files that differ from their table, and the settings that say how to read them. Converted values are Hive 4.1's. */
class OrcLikeHiveTest {
    private static final String BY_POSITION = "orc.force.positional.evolution";
    private static final String PROLEPTIC = "orc.proleptic.gregorian.default";

    @TempDir
    Path directory;

    private Run write(String settings, String columns) {
        return Run.withoutTables()
                .set(settings)
                .run("INSERT OVERWRITE DIRECTORY '" + directory + "' STORED AS ORC SELECT " + columns);
    }

    /** {@code property} is empty, or as a setting is written. */
    private List<String> read(String settings, String columns, String property, String query) {
        String properties = property.isEmpty() ? "" : "TBLPROPERTIES ('" + property.replace("=", "'='") + "')";
        return Run.withoutTables()
                .set(settings)
                .run("CREATE EXTERNAL TABLE t (%s) STORED AS ORC LOCATION '%s' %s; %s"
                        .formatted(columns, directory, properties, query))
                .rows();
    }

    private List<String> read(String settings, String columns) {
        return read(settings, columns, "", "SELECT * FROM t");
    }

    @Test
    void aRenamedColumnNeedsADecision() {
        write("", "1 k, 50 amt");
        String columns = "k INT, amount INT";
        String filtered = "SELECT * FROM t WHERE amount = 50 OR amount IS NULL";
        assertRefused(() -> read("", columns), DATA, directory.toString(), "amount", "amt", BY_POSITION);
        assertRefused(() -> read("", columns, "", "SELECT k FROM t WHERE amount > 0"), DATA, BY_POSITION);
        assertThat(read("", columns, "", "SELECT k FROM t")).containsExactly("1");
        assertThat(read(BY_POSITION + "=true", columns, "", filtered)).containsExactly("1\t50");
        assertThat(read(BY_POSITION + "=false", columns, "", filtered)).containsExactly("1\t\\N");
        assertThat(read(BY_POSITION + "=false", columns, BY_POSITION + "=TRUE", filtered))
                .containsExactly("1\t50");
        assertThat(read(BY_POSITION + "=true", columns, BY_POSITION + "=false", filtered))
                .containsExactly("1\t\\N");
        assertThat(read(BY_POSITION + "=false", "x INT")).containsExactly("\\N");
    }

    @Test
    void onlyAColumnThatNothingClaimsLooksRenamed() {
        write("", "1 k, 2 a, 3 b");
        assertThat(read("", "k INT, added INT, a INT, b INT, last INT")).containsExactly("1\t\\N\t2\t3\t\\N");
        assertRefused(() -> read("", "k INT, b INT, c INT"), DATA, "no column c, but has a");
        assertRefused(() -> read("hive.exec.schema.evolution=false", "k BIGINT"), DATA, "hive.exec.schema.evolution");
        assertThat(read("hive.exec.schema.evolution=false", "k INT")).containsExactly("1");
    }

    @Test
    void membersGoByPositionOnlyDownToTheGivenLevel() {
        write("", "named_struct('x', 2, 'y', 3) s, array(named_struct('x', 4, 'y', 5)) l");
        String columns = "s STRUCT<x:INT, z:INT>, l ARRAY<STRUCT<y:INT, x:INT>>";
        String query = "SELECT s.z, l[0].y FROM t";
        String level = BY_POSITION + "=true " + BY_POSITION + ".level=";
        assertThat(read("", columns, "", query)).containsExactly("\\N\t5");
        assertThat(read(level + 1, columns, "", query)).containsExactly("\\N\t5");
        assertThat(read(level + 2, columns, "", query)).containsExactly("3\t5");
        assertThat(read(level + 3, columns, "", query)).containsExactly("3\t4");
        assertRefused(() -> read(BY_POSITION + ".level=2", columns, "", query), DATA, "s.z", BY_POSITION);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            BOOLEAN        | false                       | VARCHAR(4)   | v      | FALS
            INT            | 123456                      | DECIMAL(5,1) | v      | \\N
            INT            | 123456                      | CHAR(4)      | v      | 1234
            BIGINT         | 1152921573326323713         | FLOAT        | v      | 1.1529215E18
            FLOAT          | '1.1'                       | DOUBLE       | v      | 1.100000023841858
            FLOAT          | '1.1'                       | STRING       | v      | 1.100000023841858
            FLOAT          | 'NaN'                       | STRING       | v      | \\N
            DOUBLE         | 'NaN'                       | STRING       | v      | \\N
            DOUBLE         | '1e10'                      | STRING       | v      | 1.0E10
            DECIMAL(6,2)   | -100                        | STRING       | v      | -100
            DECIMAL(6,2)   | 0                           | STRING       | v      | 0
            DECIMAL(6,2)   | 2.5                         | VARCHAR(4)   | v      | 2.5
            DECIMAL(6,2)   | -0.05                       | DECIMAL(5,1) | v      | -0.1
            DECIMAL(38,18) | 0.000000000000000001        | STRING       | v      | 0.000000000000000001
            DECIMAL(38,18) | 16777217.000000001          | FLOAT        | v      | 1.6777216E7
            STRING         | 'héllo wörld'               | VARCHAR(4)   | v      | héll
            CHAR(8)        | 'ab'                        | STRING       | hex(v) | 6162
            CHAR(8)        | 'ab'                        | BINARY       | hex(v) | 6162202020202020
            VARCHAR(8)     | 'ab  '                      | BINARY       | hex(v) | 61622020
            BINARY         | 'é'                         | STRING       | v      | c3 a9
            BINARY         | 'abc'                       | VARCHAR(4)   | v      | 61 6
            DATE           | '0001-01-01'                | STRING       | v      | 0001-01-01
            DATE           | '1500-06-01'                | TIMESTAMP    | v      | 1500-06-01 00:00:00
            TIMESTAMP      | '2020-02-29 01:02:00.120'   | STRING       | v      | 2020-02-29 01:02:00.12
            """)
    void conversions(String stored, String value, String declared, String shown, String expected) {
        write("", "CAST(" + value + " AS " + stored + ") v");
        assertThat(read("", "v " + declared, "", "SELECT " + shown + " FROM t")).containsExactly(expected);
    }

    @Test
    void everyChangeOfTypeThatHiveAllowsGivesItsValues() throws IOException {
        List<List<String>> lines = Files.readAllLines(Path.of("src/test/resources/orc-conversions.tsv")).stream()
                .skip(1)
                .map(line -> List.of(line.split("\t")))
                .toList();
        List<List<String>> cases = lines.subList(1, lines.size());
        write(
                "",
                IntStream.range(0, cases.size())
                        .mapToObj(index -> "CAST(%s AS %s) c%d"
                                .formatted(
                                        cases.get(index).get(1),
                                        cases.get(index).get(0),
                                        index))
                        .collect(joining(", ")));
        for (int place = 2; place < lines.get(0).size(); place++) {
            String declared = lines.get(0).get(place);
            List<String> columns = new ArrayList<>();
            List<String> expected = new ArrayList<>();
            for (int index = 0; index < cases.size(); index++) {
                String column = "c" + index + " " + declared;
                String answer = cases.get(index).get(place);
                if (answer.equals("-")) {
                    assertRefused(() -> read("", column), DATA, "is declared as");
                } else if (!answer.equals("=")) {
                    columns.add(column);
                    expected.add(answer);
                }
            }
            assertThat(read("", String.join(", ", columns)).get(0).split("\t"))
                    .as(declared)
                    .containsExactlyElementsOf(expected);
        }
    }

    @Test
    void aNumberThatIsTooLargeForItsNewTypeIsFoundAmongTheNulls() {
        write("", "300 v");
        assertThat(read("", "v TINYINT", "", "SELECT count(*) FROM t WHERE v IS NULL"))
                .containsExactly("1");
    }

    private Path file() {
        return directory.resolve("000000_0");
    }

    private Reader open() throws IOException {
        return OrcFile.createReader(FileSystems.path(Fixtures.qualified(file())), OrcFile.readerOptions(CONFIGURATION));
    }

    /** Writes proleptic days, under the tail of a writer that records no calendar. */
    private void writeWithoutCalendar(OrcFile.WriterVersion version, UnaryOperator<OrcProto.Footer.Builder> change)
            throws IOException {
        write(
                "orc.compress=NONE",
                "DATE '0001-01-01' d, array(named_struct('t', TIMESTAMP '1000-01-01 00:00:00')) l, DATE '1582-10-15' late");
        OrcProto.FileTail tail;
        try (Reader reader = open()) {
            tail = reader.getFileTail();
        }
        byte[] footer = change.apply(tail.getFooter().toBuilder().clearCalendar())
                .build()
                .toByteArray();
        byte[] postscript = tail.getPostscript().toBuilder()
                .setFooterLength(footer.length)
                .setWriterVersion(version.getId())
                .build()
                .toByteArray();
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        long oldTail = tail.getPostscript().getFooterLength() + tail.getPostscriptLength() + 1;
        bytes.write(Files.readAllBytes(file()), 0, (int) (tail.getFileLength() - oldTail));
        bytes.write(footer);
        bytes.write(postscript);
        bytes.write(postscript.length);
        Files.write(file(), bytes.toByteArray());
    }

    @Test
    void earlyDaysThatMayBeHive3sNeedADecision() throws IOException {
        writeWithoutCalendar(OrcFile.WriterVersion.ORC_517, footer -> footer);
        String filtered = "SELECT d FROM t WHERE d = DATE '0001-01-01'";
        assertRefused(() -> read("", "d DATE", "", filtered), DATA, file().toString(), PROLEPTIC);
        assertRefused(() -> read("", "d STRING"), DATA, PROLEPTIC);
        assertRefused(() -> read("", "l ARRAY<STRUCT<t:TIMESTAMP>>"), DATA, PROLEPTIC);
        assertThat(read("", "late DATE")).containsExactly("1582-10-15");
        assertThat(read(PROLEPTIC + "=true", "d DATE", "", filtered)).containsExactly("0001-01-01");
        assertThat(read("", "d DATE", PROLEPTIC + "=true", filtered)).containsExactly("0001-01-01");
        assertThat(read(PROLEPTIC + "=false", "d DATE")).containsExactly("0001-01-03");
    }

    @Test
    void otherWritersTellTheirCalendar() throws IOException {
        writeWithoutCalendar(OrcFile.WriterVersion.ORC_135, OrcProto.Footer.Builder::clearWriter);
        assertThat(read("", "d DATE")).as("Hive 2").containsExactly("0001-01-03");
        writeWithoutCalendar(
                OrcFile.WriterVersion.ORC_135,
                footer -> footer.addMetadata(OrcProto.UserMetadataItem.newBuilder()
                        .setName("org.apache.spark.version")
                        .setValue(ByteString.copyFrom("2.4.8", UTF_8))));
        assertThat(read("", "d DATE")).as("Spark 2").containsExactly("0001-01-03");
        writeWithoutCalendar(
                OrcFile.WriterVersion.ORC_CPP_ORIGINAL,
                footer -> footer.setWriter(OrcFile.WriterImplementation.ORC_CPP.getId()));
        assertThat(read("", "d DATE")).as("C++").containsExactly("0001-01-01");
    }

    @Test
    void hivesNamesForTheWritersSettingsAreObeyed() throws IOException {
        Run run = write("hive.exec.orc.default.compress=SNAPPY hive.exec.orc.default.row.index.stride=2000", "1 k");
        assertThat(run.messages()).noneMatch(message -> message.contains("no effect"));
        try (Reader reader = open()) {
            assertThat(reader.getCompressionKind()).isEqualTo(CompressionKind.SNAPPY);
            assertThat(reader.getRowIndexStride()).isEqualTo(2000);
        }
        write("hive.exec.orc.default.compress=SNAPPY orc.compress=LZ4", "1 k");
        try (Reader reader = open()) {
            assertThat(reader.getCompressionKind()).isEqualTo(CompressionKind.LZ4);
        }
    }

    @Test
    void namelessColumnsCanBeRefused() {
        write("", "1 `_col0`");
        assertThat(read("", "k INT")).containsExactly("1");
        assertRefused(() -> read("hive.exec.orc.tolerate.missing.schema=false", "k INT"), DATA, "tolerate.missing");
    }
}
