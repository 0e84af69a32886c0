package dev.tenon.yarn;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.bridge.HiveJars;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.hadoop.fs.FileStatus;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Users' jars and files reach containers only through YARN's cache. */
class OwnCodeIT {
    private static List<String> keptJars() throws Exception {
        FileStatus[] files = Cluster.HDFS.listStatus(Cluster.path(Cluster.HDFS.getHomeDirectory() + "/.tenon/jars"));
        return List.of(files).stream()
                .map(file -> file.getPath().getName() + " " + file.getModificationTime())
                .toList();
    }

    @Test
    @Slow
    void codeThatIsAddedWhileWorkersRunIsShippedOnce(@TempDir Path folder) throws Exception {
        Cluster.HDFS.mkdirs(Cluster.HDFS.getHomeDirectory());
        Cluster.upload("/own/numbers/f", "0\n1\n1\n");
        String start = "CREATE EXTERNAL TABLE n (k BIGINT) LOCATION '/own/numbers'; SELECT sum(k) FROM n;";
        String functions = "ADD JAR /no/such.jar " + HiveJars.mine() + "; ADD FILE "
                + Files.writeString(folder.resolve("words.txt"), "zero\none\n") + ";" + """
                CREATE TEMPORARY FUNCTION lookup AS 'example.Mine$Lookup';
                CREATE TEMPORARY FUNCTION total AS 'example.Mine$Total';
                CREATE TEMPORARY FUNCTION below AS 'example.Mine$Below';
                """;
        String hive = "--hiveconf=tenon.hive.classpath=" + HiveJars.classPath("3.1");

        try (Run run = new Run(start + functions + """
                CREATE TABLE a STORED AS AVRO LOCATION '/own/avro' AS
                SELECT lookup('words.txt', k) AS word, total(b.n) AS sum FROM n LATERAL VIEW below(3) b GROUP BY k;
                SELECT * FROM a ORDER BY word;
                SELECT count(*) FROM n
                """, hive).finish(0)) {
            assertThat(run.rows()).containsExactly("2", "one\t6", "zero\t3", "3");
            assertThat(run.statements().stream()
                            .map(statement -> statement.get("applicationId"))
                            .distinct())
                    .hasSize(2);
        }
        List<String> kept = keptJars();
        assertThat(kept).anyMatch(name -> name.contains(".zip"));

        // The input is small enough for the client, which lacks the file.
        try (Run run = new Run(start + functions + "SELECT max(lookup('words.txt', k)) FROM n", hive, "--mode=auto")
                .finish(0)) {
            assertThat(run.rows()).containsExactly("2", "zero");
        }
        assertThat(keptJars()).isEqualTo(kept);
    }
}
