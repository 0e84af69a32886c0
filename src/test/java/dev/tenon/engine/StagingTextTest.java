package dev.tenon.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tenon.api.Run;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Text files as people save them. */
class StagingTextTest {
    private static final String DELIMITED = "ROW FORMAT DELIMITED FIELDS TERMINATED BY ','";
    private static final String CSV = "ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.OpenCSVSerde'";
    private static final String HEADER = "TBLPROPERTIES ('skip.header.line.count'='1')";

    @TempDir
    Path folder;

    private String table(String format, String properties) {
        return "CREATE EXTERNAL TABLE t (k INT, v STRING) %s STORED AS TEXTFILE LOCATION '%s' %s;"
                .formatted(format, folder.resolve("t"), properties);
    }

    private Run select(String format, String properties, String text) throws IOException {
        Files.writeString(Files.createDirectories(folder.resolve("t")).resolve("data.txt"), text);
        return Run.withoutTables().run(table(format, properties) + "SELECT * FROM t");
    }

    @ParameterizedTest
    @ValueSource(strings = {"1,a\n2,b\n", "1,a\r\n2,b\r\n", "\uFEFF1,a\n2,b\n", "1,a\n2,b"})
    void untidyFilesGiveTheRowsOfACleanOne(String text) throws IOException {
        for (String format : List.of(DELIMITED, CSV)) {
            Run run = select(format, "", text);
            assertThat(run.rows()).containsExactly("1\ta", "2\tb");
            assertThat(run.statement().getAsJsonArray("warnings")).isEmpty();
        }
    }

    @Test
    void blankLinesAreSkippedAndCounted() throws IOException {
        for (String format : List.of(DELIMITED, CSV)) {
            Run run = select(format, "", "\n1,a\n \t\n\r\n2,b\n\n");
            assertThat(run.rows()).containsExactly("1\ta", "2\tb");
            assertThat(run.messages().get(0)).contains("Skipped 4 blank lines", "data.txt");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"1,5\" pipe\n2,b\n3,7\" pipe\n", "1,\"open\n2,\"b\"\n3,c\"\n", "1,\"a\n2,b\"c\n"})
    void aStrayQuoteThatWouldJoinRowsIsAnError(String text) {
        assertThatThrownBy(() -> select(CSV, "", text)).hasMessageContainingAll("data.txt", "quote", "starts '1,");
    }

    @Test
    void dittoMarksAreValidCsvAndSoOnlyWarnedOf() throws IOException {
        assertThat(select(CSV, "", "1,a\n2,\"\n3,\"\n").messages().get(0)).contains("quotes join lines", "'2,\"'");
        assertThat(select(CSV, "", "1, \"two\nlines\"\n").statement().getAsJsonArray("warnings"))
                .isEmpty();
    }

    /** The rows are Hive 4.1's. */
    @Test
    void quotesAndEscapesWithinALineAreAsInHive() throws IOException {
        assertThat(select(CSV, "", "1,a\"b\"c\n2,\"a\\\"b\"\n3,a\\,b\n4,C:\\dir\n5,ab\"c,d\"e\n")
                        .rows())
                .containsExactly("1\ta\"b\"c", "2\ta\"b", "3\ta,b", "4\tC:dir", "5\tab\"c,d\"e");
    }

    @Test
    void settingsThatChangeHowHiveReadsAreObeyed() throws IOException {
        select(DELIMITED, "", "1,t|2,0|3,x|4,TRUE|");
        String table = table(DELIMITED, "").replace("v STRING", "v BOOLEAN") + "SELECT * FROM t";
        assertThat(Run.withoutTables()
                        .set("textinputformat.record.delimiter=| hive.lazysimple.extended_boolean_literal=true")
                        .run(table)
                        .rows())
                .containsExactly("1\ttrue", "2\tfalse", "3\t\\N", "4\ttrue");
    }

    @Test
    void anotherOutputFormatIsRefused() {
        assertThatThrownBy(() -> Run.withoutTables()
                        .run("CREATE TABLE t (k INT) STORED AS INPUTFORMAT 'org.apache.hadoop.mapred.TextInputFormat'"
                                + " OUTPUTFORMAT 'org.apache.hadoop.hive.ql.io.HiveSequenceFileOutputFormat'"))
                .hasMessageContaining("HiveSequenceFileOutputFormat is not supported");
    }

    @Test
    void quotesHoldSeparatorsQuotesAndLineEnds() throws IOException {
        assertThat(select(CSV, HEADER, "k,v\r\n1,\"a,b\"\r\n\"2\",\"say \"\"hi\"\"\"\r\n3,\"two\r\nlines\"\r\n")
                        .rows())
                .containsExactly("1\ta,b", "2\tsay \"hi\"", "3\ttwo\nlines");
        assertThatThrownBy(() -> select(CSV, "", "1,a\n2,\"never closed\n3,c\n"))
                .hasMessageContainingAll("data.txt", "quote");
    }

    @Test
    void aCompressedFileWithAHeaderAndItsOwnNull() throws IOException {
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(
                Files.createDirectories(folder.resolve("t")).resolve("more.gz")))) {
            out.write("k,v\n2,NA\n".getBytes(UTF_8));
        }
        assertThat(select(DELIMITED + " NULL DEFINED AS 'NA'", HEADER, "k,v\nNA,a\n")
                        .sortedRows())
                .containsExactly("2\t\\N", "\\N\ta");
    }

    @Test
    void valuesThatDoNotParseAreCountedAndOneIsShown() throws IOException {
        Run run = select(DELIMITED, "", "k,v\n1,a\n2x,b\n,c\n");
        assertThat(run.rows()).containsExactly("\\N\tv", "1\ta", "\\N\tb", "\\N\tc");
        assertThat(run.messages().get(0)).contains("2 values did not parse", "'k' for the column k", "data.txt");
    }

    @Test
    void aFileWithoutTheSeparatorIsRefused() {
        for (String format : List.of(DELIMITED, CSV)) {
            assertThatThrownBy(() -> select(format, "", "1;a\n2;b\n")).hasMessageContainingAll("data.txt", "','");
        }
    }

    @Test
    void aFileWithoutAnySeparatorHasOnlyTheFirstColumn() throws IOException {
        Run run = select(DELIMITED, "", "1\n2\n");
        assertThat(run.rows()).containsExactly("1\t\\N", "2\t\\N");
        assertThat(run.messages().get(0)).contains("separator never occurs in 1 file", "data.txt");
    }

    @Test
    void whatIsWrittenAsTextReadsBack() {
        for (String format : List.of(DELIMITED + " ESCAPED BY '\\\\'", CSV)) {
            assertThat(Run.withoutTables()
                            .run(table(format, HEADER)
                                    + "INSERT OVERWRITE TABLE t SELECT 1, 'a,\"b\\\\'; SELECT * FROM t")
                            .rows())
                    .containsExactly("1\ta,\"b\\");
        }
    }
}
