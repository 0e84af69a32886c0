package dev.tenon.storage;

import static dev.tenon.storage.Fixtures.fields;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.gson.JsonParser;
import dev.tenon.Soak;
import dev.tenon.api.Run;
import dev.tenon.common.TenonException;
import dev.tenon.storage.format.OutputFormat;
import dev.tenon.storage.format.json.JsonFileFormat;
import dev.tenon.storage.table.Chunk;
import dev.tenon.storage.table.Table;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Field;
import dev.tenon.vector.Type;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JsonTest {
    private static final String HIVE = "STORED AS JSONFILE";
    private static final String OPENX = "ROW FORMAT SERDE '" + JsonFileFormat.OPENX_SERDE + "'";

    @TempDir
    Path folder;

    private Run run(String columns, String format, String text, String statements) throws IOException {
        Files.writeString(folder.resolve("f"), text);
        return Run.withoutTables()
                .run("CREATE EXTERNAL TABLE t (%s) %s LOCATION '%s'; %s"
                        .formatted(columns, format, folder, statements));
    }

    private List<String> select(String columns, String format, String text) throws IOException {
        return run(columns, format, text, "SELECT * FROM t").rows().stream()
                .map(row -> row.replace("\\N", "-").replace('\t', '|'))
                .toList();
    }

    private static String openX(String properties) {
        return OPENX + " WITH SERDEPROPERTIES (" + properties + ")";
    }

    /** The rows are Hive 4.1's. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                HIVE,
                "ROW FORMAT SERDE 'org.apache.hive.hcatalog.data.JsonSerDe' STORED AS TEXTFILE",
                "ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.JsonSerDe' STORED AS INPUTFORMAT 'org.apache.hadoop.mapred.TextInputFormat'"
                        + " OUTPUTFORMAT 'org.apache.hadoop.hive.ql.io.HiveIgnoreKeyTextOutputFormat'"
            })
    void valuesAreConvertedAsHiveConvertsThem(String format) throws IOException {
        assertThat(select(
                        "i INT, s STRING, b BOOLEAN, d DOUBLE, m MAP<STRING,INT>, st STRUCT<x:INT>, bin BINARY, ts TIMESTAMP, dt DATE, n DECIMAL(4,2), a ARRAY<INT>",
                        format,
                        """
                        {"I":1.9,"s":1.50,"b":1,"d":"2.5","m":{"A":1,"b":2,"A":3},"st":{"X":1,"extra":[1]},"bin":"YWJj","ts":"2020-01-02T03:04:05Z","dt":"2020-01-02","n":1.255,"a":[1,null]}
                        {"i":"12","s":{"a": [1, 2.0, 100.0, "é\\n"], "B":null},"b":"FALSE","d":1e2,"bin":"abc","ts":"2020-01-02 03:04:05.123456789","n":"1e1","a":[]}
                        {"i":1e3,"s":true,"b":0,"d":true,"ts":1654736523,"i":2e3,"st":{}} ,
                        {"_col0":5,"s":100.0,"d":"NaN","ts":"2020-01-02T03:04:05+02:00","n":12345.6}
                        {"i":true,"s":12345678901234567890123}
                        null
                        """))
                .containsExactly(
                        "1|1.5|true|2.5|{\"A\":3,\"b\":2}|{\"x\":1}|abc|-|2020-01-02|1.26|[1,null]",
                        "12|{\"a\":[1,2,1E+2,\"é\\n\"],\"B\":null}|false|100.0|-|-|abc|2020-01-02 03:04:05.123456789|-|10.00|[]",
                        "2000|true|false|1.0|-|{\"x\":null}|-|-|-|-|-",
                        "5|1E+2|-|NaN|-|-|-|-|-|-|-",
                        "1|12345678901234567890123|-|-|-|-|-|-|-|-|-",
                        "-|-|-|-|-|-|-|-|-|-|-");
    }

    @Test
    void aFileOfHivesHasTheRowsOfTheQueryThatWroteIt() throws IOException {
        Path peers = Path.of("src/test/resources/peer-files");
        String query = Files.readString(peers.resolve("rows.sql"));
        String script =
                "CREATE TEMPORARY TABLE given STORED AS JSONFILE AS %s; CREATE EXTERNAL TABLE t LIKE given LOCATION '%s'; SELECT * FROM t";
        assertThat(Run.withoutTables()
                        .run(script.formatted(query, peers.resolve("hive.json").toAbsolutePath()))
                        .sortedRows())
                .hasSize(7)
                .isEqualTo(Run.withoutTables().run(query).sortedRows());
    }

    @Test
    void aValueThatIsNotOfItsTypeIsNullAndIsShown() throws IOException {
        Run run = run(
                "k TINYINT, s STRUCT<n:INT>",
                HIVE,
                "{\"k\":300,\"s\":{\"n\":\"many\"}}\r\n\r\n",
                "SELECT k, s.n FROM t");
        assertThat(run.rows()).containsExactly("\\N\t\\N");
        assertThat(String.join("\n", run.messages()))
                .contains("2 values did not parse", "'300' for the column k", "1 blank line");
    }

    @Test
    void aKeyThatRepeatsReplacesAllThatItHad() throws IOException {
        assertThat(select(
                        "a ARRAY<STRUCT<x:ARRAY<INT>>>",
                        HIVE,
                        "{\"a\":[{\"x\":[1,2]},{}],\"a\":[{\"x\":[3],\"x\":[4]}]}\n{\"a\":[{\"x\":[5]}]}"))
                .containsExactly("[{\"x\":[4]}]", "[{\"x\":[5]}]");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {"k":1              | is not one JSON object (Unexpected end-of-input
            {"k":1}{"k":2}      | more follows its object
            [1]                 | it is no object
            {"k":{"a":1}}       | has an object for k, which is declared as int
            {"a":7}             | has a single value for a, which is declared as array<int>
            {"a":[[1]]}         | has an array for a[], which is declared as int
            {"other":1}         | has the key 'other', which the table lacks
            """)
    void aBadLineIsNamedByItsNumber(String line, String trouble) {
        String format =
                "ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.JsonSerDe' WITH SERDEPROPERTIES ('text.ignore.extra.fields' = 'false')";
        assertThatThrownBy(() -> select("k INT, a ARRAY<INT>", format, "{}\n\n" + line + "\n{}\n"))
                .hasMessageContainingAll("Line 3 of file:" + folder + "/f", trouble);
    }

    @Test
    void malformedLinesMayBecomeRowsOfNulls() throws IOException {
        Run run = run(
                "k INT, a ARRAY<STRUCT<x:INT>>",
                openX("'ignore.malformed.json' = 'true'"),
                "{\"k\":1,\"a\":[{\"x\":1},{\"x\":2\nrubbish\n{\"k\":{\n{\"k\":3,\"a\":[{}]}\n",
                "SELECT * FROM t");
        assertThat(run.rows()).containsExactly("\\N\t\\N", "\\N\t\\N", "\\N\t\\N", "3\t[{\"x\":null}]");
        assertThat(run.messages().get(0)).contains("3 lines did not hold one JSON object");
    }

    @Test
    void openXFindsKeysByItsProperties() throws IOException {
        String line = "{'TimeStamp':1, \"a.b\":2, k:3, K:4, m:{\"Up\":5}}";
        String columns = "ts INT, a_b INT, k INT, big INT, m MAP<STRING,INT>";
        assertThat(select(columns, openX("'mapping.ts' = 'timestamp', 'dots.in.keys' = 'true'"), line))
                .containsExactly("1|2|4|-|{\"up\":5}");
        assertThat(select(
                        columns,
                        openX("'mapping.ts' = 'timestamp', 'mapping.big' = 'K', 'case.insensitive' = 'false'"),
                        line))
                .containsExactly("-|-|3|4|{\"Up\":5}");
        assertThatThrownBy(() -> select(columns, openX("'mapping.ts' = 'k'"), line))
                .hasMessageContaining("the same key");
    }

    @Test
    void openXMakesTheBestOfOtherShapesAndTimes() throws IOException {
        assertThat(select(
                        "a ARRAY<INT>, s STRUCT<x:INT,y:STRING>, t TIMESTAMP",
                        openX("'timestamp.formats' = 'dd/MM/yyyy HH:mm'"),
                        """
                {"a":7,"s":[1,1.50],"t":1654736523}
                {"a":"","s":[],"t":"1654736523123"}
                [[1],"",1654736523.5]
                {"t":"2022-06-09T03:02:03+02:00"}
                {"t":"09/06/2022 01:02"}
                """))
                .containsExactly(
                        "[7]|{\"x\":1,\"y\":\"1.50\"}|2022-06-09 01:02:03",
                        "-|-|2022-06-09 01:02:03.123",
                        "[1]|-|2022-06-09 01:02:03.5",
                        "-|-|2022-06-09 01:02:03",
                        "-|-|2022-06-09 01:02:00");
    }

    @Test
    void eachSerDeWritesItsOwnKeysAndNulls() throws IOException {
        String insert = "INSERT OVERWRITE TABLE t SELECT 'é\\n\"', NULL, CAST('NaN' AS DOUBLE), map(1, 2.50)";
        String columns = "s STRING, n INT, d DOUBLE, m MAP<INT,DECIMAL(3,2)>";
        run(columns, HIVE, "", insert);
        assertThat(folder.resolve("000000_0"))
                .hasContent("{\"s\":\"é\\n\\\"\",\"n\":null,\"d\":\"NaN\",\"m\":{\"1\":2.50}}");
        run(columns, openX("'mapping.s' = 'Text'"), "", insert);
        assertThat(folder.resolve("000000_0")).hasContent("{\"Text\":\"é\\n\\\"\",\"d\":\"NaN\",\"m\":{\"1\":2.50}}");
        assertThatThrownBy(() -> run("m MAP<STRING,INT>", OPENX, "", "INSERT INTO t SELECT map('Up', 1)"))
                .hasMessageContainingAll("column m", "lower case");
        assertThatThrownBy(() -> run("s STRING", HIVE, "", "INSERT INTO t SELECT CAST(unhex('FF') AS STRING)"))
                .hasMessageContainingAll("column s", "not UTF-8");
    }

    private static List<Field> everyType() {
        List<Type> types = new ArrayList<>(RandomRows.PRIMITIVES);
        types.add(Type.array(Type.struct(RandomRows.numbered(RandomRows.PRIMITIVES))));
        types.add(Type.map(Type.DATE, Type.array(Type.array(Type.STRING))));
        types.add(Type.struct(fields("a", Type.map(Type.INT, Type.BINARY))));
        return RandomRows.numbered(types);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", JsonFileFormat.OPENX_SERDE})
    void everyTypeComesBackFromAnyRangeOfAFile(String serDe) throws IOException {
        List<Field> fields = everyType();
        List<Batch> batches = new RandomRows(new Random(3)).batches(fields, true);
        Map<String, String> properties = Map.of(Table.SERDE, serDe);
        Path file = folder.resolve("f");
        Fixtures.write(Fixtures.qualified(file), new OutputFormat(fields, JsonFileFormat.NAME, properties), batches);
        Files.readAllLines(file)
                .forEach(line ->
                        assertThat(JsonParser.parseString(line).isJsonObject()).isTrue());

        Table table = Fixtures.table(file, JsonFileFormat.NAME, fields, properties);
        List<List<Object>> rows = new ArrayList<>();
        long length = Files.size(file);
        for (long start = 0; start < length; start += 300_000) {
            Chunk range = Fixtures.chunk(
                    table,
                    Fixtures.qualified(file),
                    length,
                    start,
                    Math.min(300_000, length - start),
                    1,
                    List.of(),
                    List.of());
            rows.addAll(Fixtures.read(table, List.of(range)));
        }
        assertThat(rows).isEqualTo(Fixtures.rows(fields, batches));
    }

    @Test
    void damageEndsInAnErrorThatNamesTheFileAndTheLine() throws Exception {
        CappedJvm.run(
                JsonTest.class,
                folder,
                "-Xmx64m",
                "-XX:+ExitOnOutOfMemoryError",
                "-XX:TieredStopAtLevel=1",
                "-Dtenon.soak=" + Soak.ON);
    }

    /** Damages one line of three, in a JVM with a small heap. The others must stay as they are. */
    public static void main(String[] arguments) throws IOException {
        Random random = new Random(1);
        List<Field> fields = everyType();
        Path file = Path.of(arguments[0], "f");
        Fixtures.write(
                Fixtures.qualified(file),
                new OutputFormat(fields, JsonFileFormat.NAME, Map.of()),
                new RandomRows(random).batches(fields, true).subList(0, 2));
        List<String> lines = Files.readAllLines(file, ISO_8859_1);
        List<String> insertions = List.of(
                "\"",
                "{",
                "]",
                "\\",
                "\0",
                "\377",
                "e999999999",
                ",",
                "[".repeat(5000),
                "9".repeat(5000),
                "\\uD800",
                ".5e-999999999");
        int refused = 0;
        int rounds = Soak.seeds(300, 6000);
        List<List<Object>> whole = Fixtures.read(Fixtures.table(file, JsonFileFormat.NAME, fields, Map.of()));
        for (int round = 0; round < rounds; round++) {
            String line = lines.get(1);
            int start = 1 + random.nextInt(line.length() - 1);
            int end = random.nextInt(8) == 0 ? line.length() : Math.min(line.length(), start + random.nextInt(3));
            String damaged =
                    line.substring(0, start) + insertions.get(random.nextInt(insertions.size())) + line.substring(end);
            Files.write(file, List.of(lines.get(0), damaged, lines.get(2)), ISO_8859_1);
            Map<String, String> properties = Map.of(
                    Table.SERDE,
                    round % 2 == 0 ? "" : JsonFileFormat.OPENX_SERDE,
                    "ignore.malformed.json",
                    String.valueOf(round % 3 == 0));
            long before = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
            try {
                assertThat(Fixtures.read(Fixtures.table(file, JsonFileFormat.NAME, fields, properties)))
                        .hasSize(3)
                        .startsWith(whole.get(0))
                        .endsWith(whole.get(2));
            } catch (TenonException refusal) {
                assertThat(refusal.category()).isEqualTo(TenonException.Category.DATA);
                assertThat(refusal).as(damaged).hasMessageContaining("Line 2 of file:" + file);
                refused++;
            }
            assertThat(Duration.ofNanos(ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() - before))
                    .isLessThan(Duration.ofSeconds(1));
        }
        assertThat(refused).isGreaterThan(rounds / 4);
    }
}
