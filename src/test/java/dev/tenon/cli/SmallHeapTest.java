package dev.tenon.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonParser;
import dev.tenon.api.Run;
import dev.tenon.engine.TestTables;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Inputs that have run other engines out of memory, in a JVM of their own whose heap is far smaller than they are. */
class SmallHeapTest {
    @TempDir
    Path folder;

    /** Returns what Tenon printed. */
    private String launch(int heapMb, String script, boolean succeeds) throws Exception {
        Path report = folder.resolve("report.json");
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx" + heapMb + "m",
                "-XX:+UseParallelGC",
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName(),
                "--mode=local",
                "--report=" + report,
                "-e",
                script.replace("OUT", "INSERT OVERWRITE DIRECTORY '" + folder.resolve("out") + "' STORED AS ORC")));
        Stream.of("a", "b").forEach(table -> command.add("--table=" + table + "=" + folder.resolve(table)));
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        String messages = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor() == 0).as(messages).isEqualTo(succeeds);
        return messages;
    }

    /** Returns the number of rows that the last statement made. */
    private long run(int heapMb, String script) throws Exception {
        launch(heapMb, script, true);
        Path report = folder.resolve("report.json");
        return new Run(
                        List.of(),
                        List.of(),
                        JsonParser.parseString(Files.readString(report)).getAsJsonObject(),
                        null)
                .figure("rows");
    }

    /** Makes a table from each pair of {@code x.id} and {@code y.id} below two bounds. */
    private void generate(String table, String columns, int xs, int ys) {
        TestTables.writeKeys(
                folder.resolve("seed/n"),
                IntStream.range(0, Math.max(xs, ys)).boxed().toList(),
                1);
        Run.with(folder.resolve("seed"))
                .run(
                        "INSERT OVERWRITE DIRECTORY '%s' STORED AS ORC SELECT %s FROM n x, n y WHERE x.id < %d AND y.id < %d"
                                .formatted(folder.resolve(table), columns, xs, ys));
    }

    @Test
    void aFullJoinWithFiveMillionRowsOfOneKey() throws Exception {
        generate("a", "7 k, x.id", 2500, 2000);
        generate("b", "7 k, x.id", 2, 1);
        assertThat(run(
                        128,
                        "SET tenon.join.strategy=shuffle; OUT SELECT a.id, b.id other FROM a FULL JOIN b ON a.k = b.k"))
                .isEqualTo(10_000_000);
    }

    @Test
    void collectingMoreThanTheHeapIsRefusedInOneGroupAndSpillsInMany() throws Exception {
        generate("a", "x.id k, y.id", 500, 500);
        generate("b", "x.id", 1, 1);
        String query = "OUT SELECT size(collect_list(concat(id, space(1000)))) FROM a GROUP BY %s";
        assertThat(launch(192, query.formatted("k < 1000"), false))
                .contains("= 'true' collects over 16")
                .doesNotContain("OutOfMemory");
        assertThat(run(192, query.formatted("k"))).isEqualTo(500);
    }

    @Test
    void runningAggregatesWithLargeStates() throws Exception {
        generate("a", "x.id * 50 + y.id id", 60, 50);
        generate("b", "x.id", 1, 1);
        assertThat(run(128, """
                OUT SELECT length(max(space(if(id = 0, 100000, 1))) OVER w), size(max(split(space(if(id = 0, 3000, 1)), ' ')) OVER w),
                  percentile_approx(id, 0.5) OVER w FROM a WINDOW w AS (ORDER BY id)""")).isEqualTo(3000);
    }

    @Test
    void aSmallFileThatDecodesToAGigabyte() throws Exception {
        generate("a", "x.id % 3 + 1 k, hash(x.id * 7919L, y.id * y.id) noise", 300, 300);
        generate("b", "x.id * 1000 + y.id + 1 k, '" + "x".repeat(1024) + "' body", 1000, 1000);
        assertThat(run(256, "OUT SELECT a.*, body FROM a JOIN b ON a.k = b.k")).isEqualTo(90_000);
    }

    @Test
    void smallFilesOfHundredsOfStringColumnsAreMerged() throws Exception {
        String columns =
                IntStream.range(0, 500).mapToObj(column -> "'text' c" + column).collect(joining(", "));
        generate("b", "x.id", 1, 1);
        generate("a", "x.id, " + columns, 50, 1);
        try (Stream<Path> files = Files.list(folder.resolve("a"))) {
            Path file = files.filter(path -> path.getFileName().toString().startsWith("0"))
                    .findFirst()
                    .orElseThrow();
            Files.copy(file, file.resolveSibling("copy"));
        }
        assertThat(run(256, "SET mapred.max.split.size=1; OUT SELECT * FROM a")).isEqualTo(100);
        assertThat(folder.resolve("out").toFile().list((parent, name) -> name.startsWith("0")))
                .hasSize(1);
    }

    @Test
    void aRunOfWideRowsAmongNarrowOnes() throws Exception {
        generate("b", "x.id * 500 + y.id id", 400, 500);
        String write =
                "INSERT OVERWRITE DIRECTORY '%s' STORED AS ORC SELECT concat(id, repeat('x', if(id BETWEEN 90001 AND 90800, 200000, 1))) doc FROM (SELECT id FROM b SORT BY id) sorted;"
                        .formatted(folder.resolve("wide"));
        Run.with(folder).set("orc.compress=LZ4 orc.stripe.size=1000000000").run(write);
        generate("a", "x.id", 1, 1);
        String table =
                "CREATE EXTERNAL TABLE wide (doc STRING) STORED AS ORC LOCATION '" + folder.resolve("wide") + "';";
        assertThat(run(96, table + "OUT SELECT 1 FROM wide WHERE length(doc) = 200005"))
                .isEqualTo(800);
    }

    @Test
    void expressionsThatMakeWideRowsOfNarrowOnes() throws Exception {
        generate("a", "x.id * 64 + y.id id", 64, 64);
        generate("b", "x.id, repeat('y', 40000) body", 1, 1);
        assertThat(run(96, """
                        OUT SELECT length(wide) FROM (
                          SELECT concat(a.id, repeat('0123456789', 4000 + a.id)) wide
                          FROM a JOIN b ON length(concat(a.id, body)) = 40004
                          WHERE length(rpad(a.id, 40000, '0123456789')) = 40000) made
                        WHERE wide LIKE '1%'""")).isEqualTo(1000);
    }

    @Test
    void manySortedFilesOfWideRows() throws Exception {
        generate("a", "x.id * 40 + y.id id", 24, 40);
        generate("b", "x.id", 1, 1);
        String table =
                "CREATE EXTERNAL TABLE t (id BIGINT, doc STRING) PARTITIONED BY (part BIGINT) CLUSTERED BY (id) SORTED BY (id) INTO 1 BUCKETS STORED AS ORC LOCATION '"
                        + folder.resolve("t")
                        + "' TBLPROPERTIES ('orc.compress'='LZ4', 'orc.dictionary.key.threshold'='0');";
        Run.with(folder)
                .run(
                        table
                                + "INSERT INTO t PARTITION (part) SELECT id, concat(id, repeat('0123456789', 5000)), id % 24 FROM a");
        assertThat(run(
                        192,
                        table + "SET tenon.container.vcores=1; SET tenon.join.strategy=sort-merge-bucket;"
                                + "OUT SELECT x.id FROM t x JOIN t y ON x.id = y.id AND x.doc >= y.doc"))
                .isEqualTo(960);
    }

    @Test
    void thousandsOfPartitions() throws Exception {
        generate("a", "x.id, 'text' v", 2000, 1);
        Path table = folder.resolve("t");
        assertThat(run(
                        128,
                        "SET hive.exec.max.dynamic.partitions=2000; CREATE TABLE t PARTITIONED BY (id) STORED AS ORC LOCATION '"
                                + table + "' AS SELECT * FROM a"))
                .isEqualTo(2000);
        assertThat(table.toFile().list((parent, name) -> name.startsWith("id=")))
                .hasSize(2000);
        assertThat(Run.withoutTables().table("t", table).run("SELECT id FROM t").rows())
                .hasSize(2000)
                .doesNotHaveDuplicates();
    }
}
