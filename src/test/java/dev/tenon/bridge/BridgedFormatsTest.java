package dev.tenon.bridge;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tenon.api.Run;
import dev.tenon.common.TenonException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BridgedFormatsTest {
    private static final String BINARY_SERDE =
            "ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.lazybinary.LazyBinarySerDe' STORED AS SEQUENCEFILE";

    @TempDir
    Path folder;

    private Run.Builder on(String version) {
        return Run.withoutTables()
                .set("tenon.hive.classpath=" + HiveJars.classPath(version) + " hive.metastore.warehouse.dir=" + folder);
    }

    private static String numbers(int count) {
        return "(SELECT CAST(p AS BIGINT) AS id FROM (SELECT posexplode(split(space(" + (count - 1)
                + "), ' ')) AS (p, b)) n) n";
    }

    private Path onlyFile(String table) throws IOException {
        try (Stream<Path> files = Files.list(folder.resolve(table))) {
            return files.filter(file -> file.getFileName().toString().matches("[^._].*"))
                    .findFirst()
                    .orElseThrow();
        }
    }

    @ParameterizedTest
    @CsvSource({
        "3.1, STORED AS AVRO",
        "3.1, STORED AS RCFILE",
        "3.1, STORED AS SEQUENCEFILE",
        "4.1, STORED AS AVRO",
        "4.1, STORED AS RCFILE",
        "4.1, STORED AS SEQUENCEFILE",
        "4.1, " + BINARY_SERDE
    })
    void readsEveryTypeThatItWrote(String version, String format) {
        List<String> types = UserFunctionsTest.ALL_TYPES;
        String query = IntStream.range(0, types.size())
                .mapToObj(index -> "if(id % 7 = 3, NULL, " + types.get(index) + ") AS c" + index)
                .collect(joining(", ", "SELECT ", " FROM " + numbers(30)));
        assertThat(on(version)
                        .run("SET hive.exec.compress.output=true; CREATE TABLE t " + format + " AS " + query
                                + "; SELECT * FROM t")
                        .sortedRows())
                .hasSize(30)
                .isEqualTo(Run.withoutTables().run(query).sortedRows());
    }

    @ParameterizedTest
    @ValueSource(strings = {"AVRO", "RCFILE", "SEQUENCEFILE"})
    void cutsALargeFileAndReadsEachRowOnce(String format) {
        Run run = on("4.1")
                .run(
                        "CREATE TABLE t STORED AS " + format + " AS SELECT id, rpad(id, 1000, 'x') AS s FROM "
                                + numbers(20_000)
                                + "; SET mapreduce.input.fileinputformat.split.maxsize=1000000; SELECT count(*), sum(id), sum(length(s)) FROM t");
        assertThat(run.rows()).containsExactly("20000\t199990000\t20000000");
        assertThat(Run.objects(Run.objects(run.statement(), "stages").get(0), "tasks"))
                .hasSizeGreaterThan(1);
    }

    @Test
    void takesAvrosColumnsFromItsSchemaAsThatIsNow() throws IOException {
        Path schema = folder.resolve("schema.avsc");
        String start = "{\"type\":\"record\",\"name\":\"r\",\"fields\":[";
        String id = "{\"name\":\"Id\",\"type\":\"long\"}";
        Files.writeString(schema, start + id + "]}");
        String table = "CREATE EXTERNAL TABLE t PARTITIONED BY (p STRING) STORED AS AVRO LOCATION '" + folder
                + "/a' TBLPROPERTIES ('avro.schema.url'='" + schema.toUri() + "');";
        on("4.1").run(table + "INSERT INTO t PARTITION (p='{a,b}') VALUES (7)");
        Files.writeString(schema, start + "{\"name\":\"note\",\"type\":\"string\",\"default\":\"none\"}," + id + "]}");
        assertThat(on("4.1").run(table + "SELECT * FROM t").rows()).containsExactly("none\t7\t{a,b}");
        Files.delete(schema);
        for (String version : List.of("3.1", "4.1")) {
            assertThatThrownBy(() -> on(version).run(table)).hasMessageContaining("schema.avsc");
        }
    }

    @Test
    void readsAnySerDeOverAnyInputFormat() throws IOException {
        Files.writeString(Files.createDirectory(folder.resolve("t")).resolve("f"), "head\n1<>a\n2<>b\nfoot\n");
        String table =
                "CREATE EXTERNAL TABLE t (k INT, v STRING) ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.MultiDelimitSerDe'"
                        + " WITH SERDEPROPERTIES ('field.delim'='<>') STORED AS INPUTFORMAT 'org.apache.hadoop.mapred.lib.NLineInputFormat'"
                        + " OUTPUTFORMAT 'org.apache.hadoop.mapred.lib.NullOutputFormat' LOCATION '" + folder + "/t'";
        String shown = String.join(
                "\n",
                on("4.1")
                        .run(
                                table
                                        + " TBLPROPERTIES ('skip.header.line.count'='1', 'skip.footer.line.count'='1'); SHOW CREATE TABLE t")
                        .rows());
        assertThat(on("4.1").run(shown + "; SELECT v, k FROM t").rows()).containsExactly("a\t1", "b\t2");
        assertThatThrownBy(() -> on("4.1").run(table + "; INSERT INTO t VALUES (3, 'c')"))
                .hasMessageContaining("NullOutputFormat, which is no org.apache.hadoop.hive.ql.io.HiveOutputFormat");
    }

    @ParameterizedTest
    @ValueSource(strings = {"AVRO", "RCFILE", "SEQUENCEFILE"})
    void namesADamagedFile(String format) throws IOException {
        on("4.1").run("CREATE TABLE t STORED AS " + format + " AS SELECT id, uuid() AS s FROM " + numbers(3000));
        Path file = onlyFile("t");
        byte[] whole = Files.readAllBytes(file);
        for (byte[] damaged : List.of("no such format".getBytes(UTF_8), Arrays.copyOf(whole, whole.length * 2 / 3))) {
            Files.write(file, damaged);
            assertThatThrownBy(() -> on("4.1")
                            .run("CREATE TABLE t (id BIGINT, s STRING) STORED AS " + format
                                    + "; SELECT count(s) FROM t"))
                    .as(damaged.length + " bytes")
                    .hasMessageContaining("Cannot read file:" + file)
                    .extracting(thrown -> ((TenonException) thrown).category())
                    .isEqualTo(TenonException.Category.DATA);
        }
    }

    @Test
    void saysWhatToSetWhenItsClassesAreMissing() {
        assertThatThrownBy(() -> on("none").run("CREATE TABLE t (k INT) STORED AS AVRO; INSERT INTO t VALUES (1)"))
                .hasMessageContaining("The format AVRO needs Hive's jars")
                .hasMessageContaining("Set tenon.hive.classpath");
        assertThatThrownBy(() -> on("4.1")
                        .run("CREATE TABLE u (k INT) ROW FORMAT SERDE 'com.example.Odd'; INSERT INTO u VALUES (1)"))
                .hasMessageContaining("there is no class com.example.Odd. Add its jar with ADD JAR");
    }
}
