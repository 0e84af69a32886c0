package dev.tenon.engine;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import dev.tenon.api.Run;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** One value has 60% of the rows where they are sorted or written. No task after the scan has one and a half shares of 16. */
class HotOutputTest {
    private static final int ROWS = 80_000;
    private static final int TASKS = 16;
    private static final String TABLE =
            "CREATE EXTERNAL TABLE o (id INT) PARTITIONED BY (k INT) STORED AS ORC LOCATION '${out}';";

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(
            strings = {
                TABLE + "INSERT OVERWRITE TABLE o PARTITION (k) SELECT id, k FROM t",
                TABLE + "INSERT OVERWRITE TABLE o PARTITION (k) SELECT id, k FROM t DISTRIBUTE BY k SORT BY id",
                "INSERT OVERWRITE DIRECTORY '${out}' STORED AS ORC SELECT id, k FROM t ORDER BY k"
            })
    void isSpreadOverTheTasks(String statement) {
        List<Integer> keys = IntStream.range(0, ROWS)
                .mapToObj(id -> id < 0.6 * ROWS ? 7 : 100 + id % 50)
                .toList();
        TestTables.writeKeys(folder.resolve("t"), keys, 2);

        Run run = Run.with(folder)
                .variable("out", folder.resolve("o").toString())
                .set(
                        "hive.exec.dynamic.partition.mode=nonstrict hive.merge.tezfiles=false hive.skewjoin.mapjoin.min.split=10k mapreduce.job.reduces="
                                + TASKS)
                .run(statement);

        List<JsonObject> stages = Run.objects(run.statement(), "stages");
        assertThat(Run.objects(stages.get(stages.size() - 1), "tasks"))
                .allSatisfy(task -> assertThat(task.get("rowsIn").getAsLong()).isLessThan(ROWS * 3 / 2 / TASKS));
        assertThat(Run.with(folder).run("SELECT id, k FROM o").sortedRows())
                .isEqualTo(IntStream.range(0, ROWS)
                        .mapToObj(id -> id + "\t" + keys.get(id))
                        .sorted()
                        .toList());
    }
}
