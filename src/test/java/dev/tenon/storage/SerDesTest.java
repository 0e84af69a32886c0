package dev.tenon.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tenon.api.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The SerDes and properties of text that are not about delimiters of one byte. The rows are Hive 4.1's. */
class SerDesTest {
    private static final String REGEX =
            "ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.RegexSerDe' WITH SERDEPROPERTIES ";

    @TempDir
    Path folder;

    private Run run(String columns, String format, String text, String statements) throws IOException {
        Files.writeString(folder.resolve("f"), text);
        return Run.withoutTables()
                .run("CREATE EXTERNAL TABLE t (%s) %s LOCATION '%s'; %s"
                        .formatted(columns, format, folder, statements));
    }

    private static String lazy(String properties) {
        return "ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe' WITH SERDEPROPERTIES ("
                + properties + ")";
    }

    @Test
    void theGroupsOfARegularExpressionAreReadAsJavaReadsThem() throws IOException {
        Run run = run(
                "i INT, b BOOLEAN, d DOUBLE, t TIMESTAMP, s STRING",
                REGEX + "('input.regex' = '(\\\\S+) (?:-|(\\\\S+)) (\\\\S+) (.*) (\\\\S*)')",
                "1 true 1.5 2020-01-02 x\n1.5 yes 1e2 2020-01-02 03:04:05 \\N\nnomatch\n+7 - 2d bad \n",
                "SELECT *, s IS NULL FROM t");
        assertThat(run.rows())
                .containsExactly(
                        "1\ttrue\t1.5\t\\N\tx\tfalse",
                        "\\N\tfalse\t100.0\t2020-01-02 03:04:05\t\\N\tfalse",
                        "\\N\t\\N\t\\N\t\\N\t\\N\ttrue",
                        "7\tfalse\t2.0\t\\N\t\tfalse");
        assertThat(run.messages())
                .anyMatch(message ->
                        message.contains("1 line did not match input.regex") && message.contains("'nomatch'"));
    }

    @Test
    void aRegularExpressionMayIgnoreCase() throws IOException {
        assertThat(run(
                                "s STRING",
                                REGEX + "('input.regex' = 'get (.*)', 'input.regex.case.insensitive' = 'true')",
                                "GET /a\n",
                                "SELECT * FROM t")
                        .rows())
                .containsExactly("/a");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', textBlock = """
            (a)(b)   # SELECT * FROM t           # 2 groups, but its table has 1 column
            (a       # SELECT * FROM t           # no regular expression
            ((?:a|b)*) # SELECT * FROM t         # too long for input.regex
            (a)      # INSERT INTO t SELECT 'a'  # can only be read
            """)
    void whatARegularExpressionCannotDoIsNamed(String regex, String statement, String message) {
        assertThatThrownBy(() ->
                        run("s STRING", REGEX + "('input.regex' = '" + regex + "')", "ab".repeat(200_000), statement))
                .hasMessageContaining(message);
    }

    @Test
    void aDelimiterMayHaveSeveralCharacters() throws IOException {
        assertThat(run(
                                "i INT, s STRING, a ARRAY<STRING>",
                                "ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.MultiDelimitSerDe' WITH SERDEPROPERTIES ('field.delim' = '||', 'collection.delim' = ',')",
                                "1||a\0011|b||x,y||extra\n2|||c||\n3\n\\N||\\N||\\N\n",
                                "SELECT * FROM t")
                        .rows())
                .containsExactly("1\ta\0011|b\t[\"x\",\"y\"]", "2\t|c\t[]", "3\t\\N\t\\N", "\\N\t\\N\t\\N");
    }

    @Test
    void timestampsMayHaveOtherFormats() throws IOException {
        String formats =
                lazy("'timestamp.formats' = 'dd/MM/yyyy HH:mm:ss,millis,iso8601,MMM d\\\\, yyyy,yyyyMMdd HHmm Z'");
        assertThat(run("t TIMESTAMP", formats, """
                09/06/2022 01:02:03
                1654736523000.9
                123
                2022-06-09T01:02:03.123456Z
                Jun 9, 2022
                2022-06-09 01:02:03.123456
                31/02/2022 01:02:03
                20220609 0102 +0200
                """, "SELECT * FROM t").rows())
                .containsExactly(
                        "2022-06-09 01:02:03",
                        "2022-06-09 01:02:03",
                        "\\N",
                        "2022-06-09 01:02:03.123",
                        "2022-06-09 00:00:00",
                        "2022-06-09 01:02:03.123456",
                        "2022-02-28 01:02:03",
                        "2022-06-08 23:02:00");
    }

    @Test
    void binaryValuesNeedNotBeBase64() throws IOException {
        assertThat(run(
                                "b BINARY",
                                lazy("'hive.serialization.decode.binary.as.base64' = 'false'"),
                                "YWJj\n",
                                "SELECT length(b) FROM t")
                        .rows())
                .containsExactly("4");
    }

    @Test
    void aThornStandsForItsByte() throws IOException {
        Files.write(folder.resolve("g"), new byte[] {'1', (byte) 0xFE, '2'});
        assertThat(run("a INT, b INT", "ROW FORMAT DELIMITED FIELDS TERMINATED BY 'þ'", "", "SELECT * FROM t")
                        .rows())
                .containsExactly("1\t2");
    }
}
