package dev.tenon.yarn;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import dev.tenon.Soak;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicContainer;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Tables that Hive and Spark wrote give Hive's rows on the cluster, however the joins are run. */
class PeerCasesIT {
    private static final Path TABLES =
            Path.of("src", "test", "resources", "peer-tables").toAbsolutePath();
    private static final List<String> SETTINGS = List.of(
            "RESET;", "SET tenon.join.strategy=shuffle;", "SET tenon.join.strategy=shuffle; SET hive.skewjoin.key=2;");

    @TestFactory
    List<DynamicContainer> everyCaseGivesItsRows() throws Exception {
        Cluster.HDFS.copyFromLocalFile(Cluster.path(TABLES.toString()), Cluster.path("/peer-tables"));
        StringBuilder script = new StringBuilder(Files.readString(TABLES.resolve("tables.hql")));
        for (String settings : SETTINGS) {
            script.append('\n').append(settings);
            for (String name : cases(settings)) {
                script.append('\n').append(Files.readString(TABLES.resolve("cases/" + name + ".hql")));
            }
        }

        try (Run run = Run.unpacked(script.toString(), "--hivevar", "root=/peer-tables")
                .finish(0)) {
            Iterator<JsonObject> statements = run.statements().iterator();
            int printed = 0;
            List<DynamicContainer> containers = new ArrayList<>();
            for (String settings : SETTINGS) {
                List<DynamicTest> tests = new ArrayList<>();
                for (String name : cases(settings)) {
                    JsonObject statement = statements.next();
                    List<String> rows = run.rows()
                            .subList(printed, printed + statement.get("rows").getAsInt());
                    printed += rows.size();
                    tests.add(DynamicTest.dynamicTest(name, () -> check(name, settings, statement, rows)));
                }
                containers.add(DynamicContainer.dynamicContainer(settings, tests));
            }
            assertThat(statements).isExhausted();
            assertThat(printed).isEqualTo(run.rows().size());
            return containers;
        }
    }

    private static void check(String name, String settings, JsonObject statement, List<String> rows)
            throws IOException {
        assertThat(statement.get("mode").getAsString()).isEqualTo("yarn");
        assertThat(statement.get("failedAttempts").getAsInt()).isZero();
        assertThat(rows.stream().sorted().toList())
                .as("%s after %s", name, settings)
                .isEqualTo(Files.readAllLines(TABLES.resolve("cases/" + name + ".tsv")).stream()
                        .sorted()
                        .toList());
    }

    /** Outside the soak, each case runs under one of the settings. */
    private static List<String> cases(String settings) throws IOException {
        List<String> all = cases();
        return all.stream()
                .filter(name -> Soak.takes(all.indexOf(name) + SETTINGS.indexOf(settings), SETTINGS.size()))
                .toList();
    }

    private static List<String> cases() throws IOException {
        try (Stream<Path> files = Files.list(TABLES.resolve("cases"))) {
            return files.map(file -> file.getFileName().toString())
                    .filter(name -> name.endsWith(".hql"))
                    .map(name -> name.replace(".hql", ""))
                    .sorted()
                    .toList();
        }
    }
}
