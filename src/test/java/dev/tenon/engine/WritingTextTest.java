package dev.tenon.engine;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tenon.api.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The text that scripts write, and what they are told when a value has none. */
class WritingTextTest {
    @TempDir
    Path warehouse;

    private Run run(String script) {
        return Run.withoutTables()
                .set("hive.metastore.warehouse.dir=" + warehouse)
                .run(script.replace("CSV", "ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.OpenCSVSerde'")
                        .replace("DELIMITED", "ROW FORMAT DELIMITED"));
    }

    private List<Path> files() throws IOException {
        try (Stream<Path> files = Files.list(warehouse.resolve("t"))) {
            return files.filter(file -> !file.getFileName().toString().matches("[._].*"))
                    .sorted()
                    .toList();
        }
    }

    /** A line feed is shown as $. */
    @ParameterizedTest
    @CsvSource(delimiter = '#', quoteCharacter = '`', textBlock = """
    (k INT) DELIMITED NULL DEFINED AS ''                                                   # NULL                       # $
    (a ARRAY<INT>)                                                                         # array(1, NULL)             # 1\2\\N$
    (s STRING, t STRING) DELIMITED FIELDS TERMINATED BY ',' ESCAPED BY '!' NULL DEFINED AS 'null' # 'null', NULL        # n!ull,null$
    (s STRING) DELIMITED FIELDS TERMINATED BY '\\n'                                        # 'a,b'                      # a,b$
    (k INT, s STRING) DELIMITED FIELDS TERMINATED BY ',' TBLPROPERTIES ('serialization.last.column.takes.rest'='true') # 1, 'a,b' # 1,a,b$
    (s STRING) TBLPROPERTIES ('textinputformat.record.delimiter'='||')                     # 'a\\nb|c'                  # a$b|c||
    (s STRING) TBLPROPERTIES ('serialization.encoding'='ISO-8859-1')                       # 'crème'                    # crème$
    (s STRING) TBLPROPERTIES ('skip.header.line.count'='2', 'skip.footer.line.count'='1')  # 'a'                        # s$$a$$
    (s STRING, t STRING) CSV                                                               # 'a"b', 'c\\rd'             # "a""b","c\rd"$
    (s STRING, t STRING, u STRING) CSV WITH SERDEPROPERTIES ('applyQuotesToAll'='false')   # ' a', '', 'x,y'            # ` a,,"x,y"$`
    """)
    void isWrittenAsThisAndReadBack(String definition, String values, String text) throws IOException {
        Run run = run("CREATE TABLE t " + definition + "; INSERT INTO t SELECT " + values + "; SELECT * FROM t; SELECT "
                + values);
        assertThat(run.rows()).hasSize(2).containsOnly(run.rows().get(1));
        assertThat(Files.readString(files().get(0), ISO_8859_1)).isEqualTo(text.replace('$', '\n'));
    }

    @Test
    void aMapsValueMayHoldTheSeparatorOfKeys() throws IOException {
        Files.writeString(Files.createDirectories(warehouse.resolve("u")).resolve("f"), "home:http://x:80\n");
        String format = " (m MAP<STRING,STRING>) DELIMITED MAP KEYS TERMINATED BY ':'";
        run("CREATE EXTERNAL TABLE u" + format + " LOCATION '" + warehouse.resolve("u") + "'; CREATE TABLE t" + format
                + "; INSERT INTO t SELECT * FROM u");
        assertThat(files().get(0)).hasContent("home:http://x:80\n");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', quoteCharacter = '`', textBlock = """
    (v STRING)                                                         # '\\\\N'                   # as NULL is       # NULL DEFINED AS
    (v STRING) DELIMITED NULL DEFINED AS ''                            # ''                        # is empty         # nullif
    (v STRING)                                                         # 'a\\nb'                   # line end         # ESCAPED BY
    (v ARRAY<STRING>)                                                  # split('', ',')            # one empty item   # nullif
    (v ARRAY<INT>)                                                     # array(CAST(NULL AS INT))  # one item, a NULL # coalesce
    (v STRING) TBLPROPERTIES ('serialization.encoding'='US-ASCII')     # 'é'                       # US-ASCII lacks   # UTF-8
    (v STRING) TBLPROPERTIES ('textinputformat.record.delimiter'='||') # 'a|'                      # end of a row     # record.delimiter
    (v STRING) CSV                                                     # '\\\\N'                   # as NULL is       # null.format
    (v STRING) CSV                                                     # repeat('\\n', 10000)      # 10000 lines      # Replace
    """)
    void isRefusedAndTheTableStays(String definition, String value, String trouble, String remedy) throws IOException {
        assertThatThrownBy(() -> run("CREATE TABLE t " + definition + "; INSERT INTO t SELECT NULL;"
                        + "INSERT OVERWRITE TABLE t SELECT " + value))
                .hasMessageContainingAll("column v", trouble, remedy);
        assertThat(run("CREATE EXTERNAL TABLE t " + definition + "; SELECT * FROM t")
                        .rows())
                .containsExactly("\\N");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', textBlock = """
    mapreduce.output.fileoutputformat.compress.codec=none.Such              # not installed
    hive.output.file.extension=.csv                                         # Add .deflate
    hive.output.file.extension=/../x                                        # such as .csv
    hive.exec.compress.output=false; SET hive.output.file.extension=.csv.gz # not compressed
    """)
    void filesThatCouldNotBeReadAreNotBegun(String setting, String words) {
        assertThatThrownBy(() -> run("SET hive.exec.compress.output=true; SET " + setting
                        + "; INSERT OVERWRITE DIRECTORY '" + warehouse.resolve("t") + "' SELECT 1"))
                .hasMessageContaining(words);
        assertThat(warehouse).isEmptyDirectory();
    }
}
