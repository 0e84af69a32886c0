package dev.tenon.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.tenon.api.Run;
import dev.tenon.engine.TestTables;
import dev.tenon.vector.Field;
import dev.tenon.vector.Type;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The command line as a user meets it: what is printed where, and the exit status. */
class MainTest {
    private record Result(int status, String out, String err) {}

    @TempDir
    Path folder;

    @BeforeEach
    void writeTables() {
        TestTables.writeIntegers(folder.resolve("events"), "7:1,7:2,7:3,1:4,N:5");
        TestTables.write(
                folder.resolve("users"),
                List.of(new Field("id", Type.BIGINT), new Field("name", Type.STRING)),
                List.of(List.of(7L, "Zoë, \"Z\""), List.of(2L, "NULL")),
                1);
    }

    private Result tenon(String standardInput, String... arguments) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        Stream<String> common = Stream.of(
                "--table",
                "events=" + folder.resolve("events"),
                "--table",
                "users=" + folder.resolve("users"),
                "-Dhive.exec.scratchdir=" + folder.resolve("scratch"));
        int status = new Command(
                        new ByteArrayInputStream(standardInput.getBytes(UTF_8)), out, new PrintStream(err, true, UTF_8))
                .run(Stream.concat(common, Stream.of(arguments)).toArray(String[]::new));
        return new Result(status, out.toString(UTF_8), err.toString(UTF_8));
    }

    @Test
    void joinsIntoADirectoryAndReports() throws IOException {
        Path report = folder.resolve("report.json");
        Result result = tenon(
                "INSERT OVERWRITE DIRECTORY '${out}' STORED AS ORC SELECT e.*, u.name FROM events e LEFT JOIN users u ON e.k = u.id",
                "--hivevar",
                "out=" + folder.resolve("out"),
                "--hiveconf",
                "hive.skewjoin.key=2",
                "-D",
                "tenon.join.strategy=shuffle",
                "--report",
                report.toString());
        assertThat(result.status()).as(result.err()).isZero();
        assertThat(result.out()).isEmpty();
        assertThat(result.err())
                .contains(
                        "5 rows written to", "shuffle left join", "hot key 7: 3 rows on the left, 1 row on the right");
        assertThat(folder.resolve("out/_SUCCESS")).exists();
        assertThat(folder.resolve("scratch")).isEmptyDirectory();
        assertThat(tenon("SELECT * FROM result", "--table", "result=" + folder.resolve("out"))
                        .out()
                        .lines())
                .containsExactlyInAnyOrder(
                        "7\t1\tZoë, \"Z\"", "7\t2\tZoë, \"Z\"", "7\t3\tZoë, \"Z\"", "1\t4\tNULL", "NULL\t5\tNULL");

        JsonObject json = JsonParser.parseString(Files.readString(report)).getAsJsonObject();
        JsonObject statement = Run.objects(json, "statements").get(0);
        assertThat(json.get("formatVersion").getAsInt()).isEqualTo(1);
        assertThat(statement.keySet())
                .contains(
                        "sql",
                        "mode",
                        "applicationId",
                        "millis",
                        "rows",
                        "containers",
                        "rowsScanned",
                        "shuffleBytes",
                        "skewSpillBytes",
                        "joins");
        assertThat(statement.get("mode").getAsString()).isEqualTo("local");
        assertThat(statement.get("rowsScanned").getAsInt()).isEqualTo(7);
        assertThat(statement.getAsJsonObject("containers").keySet())
                .contains("memoryMb", "hashTableBudgetMb", "peakHashTableMb", "started");
    }

    @Test
    void printsEachFormat() {
        String query = "SELECT id, name, CAST(NULL AS INT) AS id FROM users";
        assertThat(tenon(query, "-S", "--null", "\\N"))
                .isEqualTo(new Result(0, "7\tZoë, \"Z\"\t\\N\n2\tNULL\t\\N\n", ""));
        assertThat(tenon(query, "--format", "csv").out())
                .isEqualTo("id,name,id\n7,\"Zoë, \"\"Z\"\"\",NULL\n2,\"NULL\",NULL\n");
        assertThat(tenon(query, "--format", "json").out().lines())
                .containsExactly(
                        "{\"id\":7,\"name\":\"Zoë, \\\"Z\\\"\",\"id_2\":null}",
                        "{\"id\":2,\"name\":\"NULL\",\"id_2\":null}");
        assertThat(tenon(query, "--format", "table").out().lines())
                .containsExactly(
                        "id | name     | id", "---+----------+-----", "7  | Zoë, \"Z\" | NULL", "2  | NULL     | NULL");
    }

    @Test
    void resetReturnsToTheCommandLine() throws IOException {
        Path first = Files.writeString(
                folder.resolve("first.hql"),
                "\uFEFF-- it's first;\r\nSET hive.skewjoin.key=5;\r\nSET hivevar:word=hello\r\n");
        Result result = tenon(
                "",
                "-i",
                first.toString(),
                "-Dhive.skewjoin.key=9",
                "-e",
                "SET hive.skewjoin.key; RESET; SET hive.skewjoin.key; SET tenon.shuffle; SET hive.cbo.enable=true; SET tez.am.x=1; SELECT '${word}'");
        assertThat(result.out().lines())
                .containsExactly("hive.skewjoin.key=5", "hive.skewjoin.key=9", "tenon.shuffle=auto", "hello");
        assertThat(result.err()).containsOnlyOnce("Warning").contains("no effect in Tenon: hive.cbo.enable, tez.am.x.");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            SELECT nmae FROM users                                       | line 1, column 8 | Did you mean name?
            SELECT * FORM users                                          | line 1, column 10 | ^
            SELECT * FROM users a JOIN users b ON a.id = b.name          | bigint           | CAST
            SELECT * FROM user                                           | no table user    | Did you mean users?
            SET tenon.container.memroy=4g                                | line 1           | Did you mean tenon.container.memory?
            SET tenon.container.memory=lots                              | cannot be 'lots' | 4096MB
            CREATE EXTERNAL TABLE t (k INT) STORED AS ORC LOCATION '/no/such'; SELECT * FROM t | /no/such | not exist
            """)
    void aMistakeIsShortAndHasStatusTwo(String script, String place, String remedy) {
        Result result = tenon(script);
        assertThat(result.status()).isEqualTo(2);
        assertThat(result.out()).isEmpty();
        assertThat(result.err()).startsWith("Error: ").contains(place, remedy).doesNotContain("Exception");
        assertThat(result.err().lines()).hasSizeLessThan(5);
    }

    @Test
    void wrongArgumentsHaveStatusTwo() throws IOException {
        Path latin = Files.write(folder.resolve("latin.hql"), new byte[] {'S', (byte) 0xE9, ';'});
        for (List<String> arguments : List.of(
                List.of("--mode", "sideways"),
                List.of("--nope"),
                List.of("-f", "/no/such.hql"),
                List.of("-f", latin.toString()),
                List.of("-e", "SELECT 1", "-f", "x"),
                List.of("--table", "nopath"),
                List.of("-Dtenon.nope=1"))) {
            Result result = tenon("SELECT 1", arguments.toArray(String[]::new));
            assertThat(result.status()).as("%s", arguments).isEqualTo(2);
            assertThat(result.out()).isEmpty();
            assertThat(result.err().lines()).hasSize(1);
        }
    }

    @Test
    void aFailureWhileRunningKeepsTheOldOutput() throws IOException {
        String insert = "INSERT OVERWRITE DIRECTORY '" + folder.resolve("out") + "' STORED AS ORC SELECT * FROM events";
        assertThat(tenon(insert).status()).isZero();
        // The footer is whole, so the damage shows only when a task reads the stripe.
        Path file = folder.resolve("events/000001_0");
        byte[] bytes = Files.readAllBytes(file);
        Arrays.fill(bytes, 3, bytes.length / 2, (byte) 0xFF);
        Files.write(file, bytes);

        Result result = tenon(insert);
        assertThat(result.status()).isEqualTo(1);
        assertThat(result.err()).contains(file.toString()).doesNotContain("\tat ");
        assertThat(tenon("SELECT v FROM result", "--table", "result=" + folder.resolve("out"))
                        .out()
                        .lines())
                .containsExactlyInAnyOrder("1", "2", "3", "4", "5");
        assertThat(folder.resolve("scratch")).isEmptyDirectory();
        assertThat(folder.toFile().list()).containsExactlyInAnyOrder("events", "users", "out", "scratch");
    }

    @Test
    void ignoredErrorsStillShowInTheStatus() {
        Result result = tenon("SET hive.cli.errors.ignore=true; SELECT nope; SELECT 'after'");
        assertThat(result.status()).isEqualTo(2);
        assertThat(result.out()).isEqualTo("after\n");
    }

    /** These are the names that Hive 4.1.0 gives. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
  true | SELECT * FROM users | users.id users.name
  true | SELECT id, u.name, id + 1, id AS X FROM users u | id u.name _c2 x
  true | SELECT * FROM (SELECT id, id + 1 FROM users) q ORDER BY id | q.id q._c1
  true | SELECT * FROM users UNION ALL SELECT * FROM users | id name
  true | SELECT * FROM users a JOIN users b USING (id) | a.id a.name b.name
  true | SELECT id, id, a.id FROM users a | id id0 a.id
  true | SELECT CAST(id AS DOUBLE), CAST(id AS INT) FROM users | id _c1
  true | WITH w AS (SELECT id FROM users) SELECT * FROM w | w.id
  false | SELECT * FROM users a JOIN users b ON a.id = b.id | id name id0 name0
  """)
    void printsAHeaderWhenAsked(boolean qualified, String query, String header) {
        Result result = tenon("SET hive.cli.print.header=true; SET hive.resultset.use.unique.column.names=" + qualified
                + ";" + query + " LIMIT 0");
        assertThat(result.out()).as(result.err()).isEqualTo(header.replace(' ', '\t') + "\n");
    }

    @Test
    void printsOneHeaderForEachResult() {
        String script = "SELECT 1 AS a; SET x; SELECT 2 AS b; SET hive.cli.print.header=false; SELECT 3";
        assertThat(tenon(script, "--hiveconf", "hive.cli.print.header=true").out())
                .isEqualTo("a\n1\nx is undefined\nb\n2\n3\n");
        assertThat(tenon("SELECT 1 AS a", "-Dhive.cli.print.header=true", "--format", "csv")
                        .out())
                .isEqualTo("a\n1\n");
    }

    @ParameterizedTest
    @CsvSource({"--hiveconf", "-D"})
    void refusesASettingThatItCannotObey(String option) {
        Result result = tenon("SELECT 1", option, "hive.create.as.acid=true");
        assertThat(result.status()).isEqualTo(2);
        assertThat(result.out()).isEmpty();
        assertThat(result.err()).contains("hive.create.as.acid=true is not supported");
    }
}
