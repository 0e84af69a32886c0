package dev.tenon.storage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.api.Listener;
import dev.tenon.api.Mode;
import dev.tenon.api.Row;
import dev.tenon.api.Tenon;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One key's rows take twice the heap, but the scan's filter leaves only a few of each batch. */
class FilteredMergeJoinTest {
    private static final String TABLES = """
            CREATE EXTERNAL TABLE a (k INT, x INT, s STRING) CLUSTERED BY (k) SORTED BY (k) INTO 1 BUCKETS
            STORED AS ORC LOCATION '${folder}/a' TBLPROPERTIES ('orc.compress' = 'ZSTD');
            CREATE EXTERNAL TABLE b (k INT) CLUSTERED BY (k) SORTED BY (k) INTO 1 BUCKETS
            STORED AS ORC LOCATION '${folder}/b';
            """;

    @Test
    void theRowsOfOneKeyKeepNoOthersAlive(@TempDir Path folder) throws Exception {
        run(folder.toString(), """
                INSERT OVERWRITE TABLE a
                SELECT 1, n % 100, concat(n, space(5000)) FROM (SELECT posexplode(split(space(39999), ' ')) AS (n, blank)) t;
                INSERT OVERWRITE TABLE b SELECT 1""");

        CappedJvm.run(
                FilteredMergeJoinTest.class,
                folder,
                "-Xmx100m",
                "-XX:+ExitOnOutOfMemoryError",
                "-XX:TieredStopAtLevel=1");
    }

    public static void main(String[] arguments) {
        assertThat(run(arguments[0], """
                        SET tenon.join.strategy=sort-merge-bucket;
                        SELECT sum(CAST(trim(a.s) AS INT)) FROM a JOIN b ON a.k = b.k WHERE a.x = 7""")).containsExactly(String.valueOf(400 * 7 + 100L * 399 * 400 / 2));
    }

    private static List<String> run(String folder, String script) {
        List<String> values = new ArrayList<>();
        try (Tenon tenon =
                Tenon.builder().mode(Mode.LOCAL).variable("folder", folder).build()) {
            tenon.run("script", TABLES + script, new Listener() {
                @Override
                public void row(Row row) {
                    values.add(row.text(0));
                }
            });
        }
        return values;
    }
}
