package dev.tenon.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CheckTest {
    private record Result(int status, List<String> findings, String err) {}

    @TempDir
    Path folder;

    private Result tenon(String... arguments) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        Stream<String> common = Stream.of(
                "-Dhive.exec.scratchdir=" + folder.resolve("scratch"),
                "-Dhive.metastore.warehouse.dir=" + folder.resolve("warehouse"),
                "-Dtenon.hive.classpath=/no/hive/*",
                "--hivevar",
                "here=" + folder);
        int status = new Command(InputStream.nullInputStream(), out, new PrintStream(err, true, UTF_8))
                .run(Stream.concat(common, Stream.of(arguments)).toArray(String[]::new));
        return new Result(
                status, out.toString(UTF_8).replace(folder + "/", "").lines().toList(), err.toString(UTF_8));
    }

    private String file(String name, String text) throws IOException {
        return Files.writeString(folder.resolve(name), text).toString();
    }

    private List<Path> everything() throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            return files.sorted().toList();
        }
    }

    @Test
    void followsAScriptThatWouldRunAndChangesNothing() throws IOException {
        assertThat(tenon("-e", "CREATE TABLE old AS SELECT 1 AS k").status()).isZero();
        file("rows.txt", "1\n");
        file("more.hql", "CREATE TEMPORARY MACRO twice(x INT) x * 2; SET hivevar:name=second;");
        String script = file("job.hql", """
                ADD JAR /no/such.jar;
                source ${here}/more.hql;
                DROP TABLE old;
                CREATE DATABASE d; USE d;
                CREATE TABLE t (k INT) PARTITIONED BY (day STRING);
                ALTER TABLE t ADD COLUMNS (v STRING);
                ALTER TABLE t ADD PARTITION (day='1');
                ALTER TABLE t PARTITION (day='1') SET FILEFORMAT ORC;
                INSERT INTO t PARTITION (day='2') VALUES (1, 'a');
                CREATE TEMPORARY TABLE first AS SELECT twice(k) AS n, v FROM t;
                ALTER TABLE first RENAME TO ${name};
                CREATE VIEW w AS SELECT n FROM second;
                FROM w INSERT OVERWRITE DIRECTORY '${here}/out' SELECT n INSERT INTO t PARTITION (day='3') SELECT n, 'b';
                CREATE TABLE plain (k INT); CREATE TABLE copy LIKE plain;
                LOAD DATA LOCAL INPATH '${here}/rows.txt' INTO TABLE plain;
                MSCK REPAIR TABLE t; ANALYZE TABLE plain COMPUTE STATISTICS; TRUNCATE TABLE copy;
                ALTER TABLE t DROP PARTITION (day < '2');
                SHOW PARTITIONS t; SHOW TABLES; DESCRIBE FORMATTED t; DESCRIBE w; EXPLAIN ANALYZE SELECT * FROM t JOIN w ON k = n;
                dfs -rm ${here}/rows.txt;
                USE default; DROP DATABASE d CASCADE;
                """);
        List<Path> before = everything();

        assertThat(tenon("--check", "-f", script))
                .isEqualTo(new Result(0, List.of(), "Tenon would refuse nothing in 1 script.\n"));
        assertThat(everything()).isEqualTo(before);

        Result run = tenon("-f", script);
        assertThat(run.status()).as(run.err()).isZero();
    }

    @Test
    void listsEveryRefusalWithItsLine() throws IOException {
        Result result = tenon("--check", file("job.hql", """
                CREATE TABLE t (k INT) PARTITIONED BY (day STRING);
                SELECT TRANSFORM(k) USING 'cat' FROM t;
                CREATE TABLE h (k INT) STORED BY 'x.Handler';
                SELECT * FROM h;
                WITH c AS (SELECT 1) SELECT current_groups(),
                  current_authorizer() FROM c, absent;
                SET hive.mapred.mode=strict;
                SELECT * FROM t;
                RESET;
                INSERT INTO t PARTITION (day='1') VALUES (1, 2);
                CREATE EXTERNAL TABLE a (k INT) STORED AS AVRO LOCATION 'hdfs://nowhere.invalid/a';
                SELECT * FROM a;
                TRUNCATE TABLE a;
                ALTER TABLE t ADD PARTITION (month='1');
                DROP TABLE t; SELECT * FROM t;
                """));

        List<String> expected = List.of(
                "2, .*TRANSFORM is not supported.*",
                "3, .*STORED BY is not supported.*",
                "5, .*current_groups is not supported.*",
                "6, column 3: .*current_authorizer is not supported.*",
                "6, .*There is no table absent.*",
                "8, .*Strict mode refuses to read every partition.*",
                "10, .*",
                "12, .*needs Hive's jars.*",
                "13, .*is EXTERNAL.*",
                "14, .*not partitioned by month.*",
                "15, .*There is no table t.*");
        assertThat(result.findings())
                .zipSatisfy(expected, (finding, pattern) -> assertThat(finding).matches("job.hql, line " + pattern));
        assertThat(result.status()).isEqualTo(2);
    }

    @Test
    void startsEachScriptAfreshAndGoesOnPastThoseThatItCannotRead() throws IOException {
        Result result = tenon(
                "--check",
                "-i",
                file("init.hql", "CREATE TABLE shared (k INT)"),
                "-f",
                file("a.hql", "CREATE TABLE own LIKE shared; DROP TABLE shared"),
                "-f",
                file("b.hql", "SELECT * FROM shared;\nSELECT * FROM own"),
                folder + "/absent.hql",
                file("c.hql", "SELECT 'open"));

        assertThat(result.findings())
                .satisfiesExactly(
                        line -> assertThat(line).startsWith("b.hql, line 2, column 15: There is no table own."),
                        line -> assertThat(line).contains("absent.hql"),
                        line -> assertThat(line).startsWith("c.hql, line 1, column 8: This ' is never closed."));
        assertThat(result.err()).contains("Tenon would refuse 3 things, in 3 of 4 scripts.");
        assertThat(tenon("-f", "a.hql", "-f", "b.hql").err()).contains("Only --check takes several scripts");
        assertThat(tenon("a.hql").err()).contains("put -f before it");
    }
}
