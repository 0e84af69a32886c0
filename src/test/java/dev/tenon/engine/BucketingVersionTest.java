package dev.tenon.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tenon.api.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Which hash new rows get when a table's definition names none. */
class BucketingVersionTest {
    private static final String ROWS =
            IntStream.range(0, 20).mapToObj(key -> "(" + key + ")").collect(Collectors.joining(","));
    private static final String FROM_HIVE = " TBLPROPERTIES ('transient_lastDdlTime'='1500000000');";

    @TempDir
    Path folder;

    private String create(String name) {
        return "CREATE EXTERNAL TABLE t (k INT) CLUSTERED BY (k) INTO 4 BUCKETS LOCATION '" + folder.resolve(name)
                + "'";
    }

    private static void run(String script) {
        Run.withoutTables().run(script);
    }

    private Map<Integer, Character> bucketOfEachKey(String name) throws IOException {
        Map<Integer, Character> buckets = new TreeMap<>();
        try (Stream<Path> files = Files.list(folder.resolve(name))) {
            for (Path file : files.filter(path -> path.getFileName().toString().startsWith("0"))
                    .toList()) {
                Files.readAllLines(file)
                        .forEach(key -> buckets.put(
                                Integer.valueOf(key),
                                file.getFileName().toString().charAt(5)));
            }
        }
        return buckets;
    }

    private Map<Integer, Character> bucketsOfVersion(int version) throws IOException {
        run(create("model") + " TBLPROPERTIES ('bucketing_version'='" + version + "'); INSERT OVERWRITE TABLE t VALUES "
                + ROWS);
        return bucketOfEachKey("model");
    }

    @Test
    void anEmptyDirectoryThatWasThereBeforeTellsNothing() throws IOException {
        Files.createDirectory(folder.resolve("t"));
        assertThatThrownBy(() -> run(create("t") + "; INSERT INTO t VALUES " + ROWS))
                .hasMessageContaining("'bucketing_version'='2'");
        assertThat(bucketOfEachKey("t")).isEmpty();
    }

    @Test
    void aDefinitionThatHivePrintedMeansTheFirstAndThenTheRowsDo() throws IOException {
        Files.createDirectory(folder.resolve("t"));
        run(create("t") + FROM_HIVE + "INSERT INTO t VALUES " + ROWS);
        run(create("t") + "; INSERT INTO t SELECT k + 20 FROM t");
        assertThat(bucketOfEachKey("t"))
                .hasSize(40)
                .allSatisfy((key, bucket) -> assertThat(bucket - '0').isEqualTo(key % 4));
    }

    @Test
    void aTableThatTheScriptMakesGetsTheSecond() throws IOException {
        run(create("t") + "; INSERT INTO t SELECT 1 WHERE false; INSERT INTO t VALUES " + ROWS);
        run("CREATE EXTERNAL TABLE s (k INT) LOCATION '" + folder.resolve("t") + "';"
                + "CREATE EXTERNAL TABLE c CLUSTERED BY (k) INTO 4 BUCKETS LOCATION '"
                + Files.createDirectory(folder.resolve("c")) + "' AS SELECT k FROM s");
        assertThat(List.of(bucketOfEachKey("t"), bucketOfEachKey("c")))
                .containsOnly(bucketsOfVersion(2))
                .doesNotContain(bucketsOfVersion(1));
    }

    @Test
    void stampsTellWhereTooFewRowsCannot() throws IOException {
        Map<Integer, Character> second = bucketsOfVersion(2);
        int inBoth = second.keySet().stream()
                .filter(key -> second.get(key) - '0' == key % 4)
                .findFirst()
                .orElseThrow();
        String orc = create("orc").replace("LOCATION", "STORED AS ORC LOCATION");
        for (String definition : List.of(orc, create("text"))) {
            run(definition + "; INSERT INTO t VALUES (" + inBoth + ")");
        }
        assertThat(Run.withoutTables()
                        .run(orc + "; INSERT INTO t VALUES " + ROWS + "; SELECT k FROM t")
                        .rows())
                .hasSize(21);
        assertThatThrownBy(() -> run(create("text") + "; INSERT INTO t VALUES " + ROWS))
                .hasMessageContaining("bucketing_version");
    }
}
