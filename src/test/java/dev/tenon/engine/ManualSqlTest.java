package dev.tenon.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.api.Run;
import dev.tenon.vector.Field;
import dev.tenon.vector.Type;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs every {@code sql} block of the manual, with {@code /data} moved to a folder of its own. A {@code text} block after one has its rows. */
class ManualSqlTest {
    private static final Pattern BLOCK = Pattern.compile("(?ms)^```sql\n(.*?)^```(?:\n\n```text\n(.*?)^```)?");

    @TempDir
    Path folder;

    static List<Arguments> blocks() throws IOException {
        List<Arguments> blocks = new ArrayList<>();
        try (DirectoryStream<Path> pages = Files.newDirectoryStream(Path.of("docs"), "*.md")) {
            for (Path page : pages) {
                BLOCK.matcher(Files.readString(page))
                        .results()
                        .forEach(block -> blocks.add(
                                Arguments.of(block.group(1), Objects.requireNonNullElse(block.group(2), ""))));
            }
        }
        return blocks;
    }

    @ParameterizedTest
    @MethodSource("blocks")
    void runsOnEventsAndUsers(String script, String rows) {
        TestTables.write(
                folder.resolve("events"),
                List.of(new Field("user_id", Type.BIGINT), new Field("url", Type.STRING)),
                List.of(List.of(0L, "/")),
                1);
        TestTables.write(
                folder.resolve("users"),
                List.of(new Field("id", Type.BIGINT), new Field("name", Type.STRING)),
                List.of(List.of(0L, "Ada")),
                1);
        Run run = Run.withoutTables()
                .table("users", folder.resolve("users"))
                .set("hive.metastore.warehouse.dir=" + folder.resolve("warehouse"))
                .run(script.replace("'/data/", "'" + folder + "/"));
        assertThat(run.rows()).containsExactlyElementsOf(rows.lines().toList());
    }

    @Test
    void theScriptsOfTheOozieExampleJoinADay() throws IOException {
        Files.writeString(
                Files.createDirectories(folder.resolve("incoming/events/2026-01-31"))
                        .resolve("part"),
                "1,7\n2,8\n");
        Files.writeString(
                Files.createDirectories(folder.resolve("incoming/users")).resolve("part"), "7,Ada\n");
        StringBuilder script = new StringBuilder();
        for (String name : List.of("tables.hql", "load.hql", "join.hql")) {
            script.append(Files.readString(Path.of("yarn-conf/oozie", name)));
        }
        Run run = Run.withoutTables()
                .variable("data", folder.toString())
                .variable("day", "2026-01-31")
                .run(script + "SELECT * FROM named_events");
        assertThat(run.sortedRows()).containsExactly("1\t7\tAda\t2026-01-31", "2\t8\t\\N\t2026-01-31");
    }
}
