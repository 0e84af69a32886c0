package dev.tenon.install;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.bridge.HiveJars;
import dev.tenon.engine.TestTables;
import dev.tenon.metastore.MetastoreServer;
import dev.tenon.vector.Field;
import dev.tenon.vector.Type;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Runs a page's {@code sh} blocks in turn, with the tarball's {@code tenon}. A {@code text} block after one gives lines
 * that it must print, in which three dots stand for anything.
 */
class ManualIT {
    private static final Pattern BLOCK = Pattern.compile("(?ms)^```(sh|text)\n(.*?)^```");

    private static final Pattern EXAMPLE = Pattern.compile("(?m)^ {2}tenon .*(\n {4}.*)*");

    @TempDir
    Path directory;

    /** A page may use what an earlier one of its list has made. */
    @ParameterizedTest
    @ValueSource(strings = {"getting-started.md seeing.md", "moving-from-hive.md"})
    void theCommandsPrintWhatThePagesSay(String pages) throws Exception {
        for (String page : pages.split(" ", -1)) {
            runBlocksOf(Path.of("docs", page));
        }
    }

    @Test
    void theExamplesOfTheHelpAndTheReadmeRun() throws Exception {
        TestTables.write(
                directory.resolve("data/events"),
                List.of(new Field("user_id", Type.BIGINT)),
                List.of(List.of(7L), List.of(8L)),
                1);
        TestTables.write(
                directory.resolve("data/users"),
                List.of(new Field("id", Type.BIGINT), new Field("name", Type.STRING)),
                List.of(List.of(7L, "Ada")),
                1);
        Files.writeString(directory.resolve("tables.hql"), """
                CREATE EXTERNAL TABLE events (user_id BIGINT) STORED AS ORC LOCATION 'data/events';
                CREATE EXTERNAL TABLE users (id BIGINT, name STRING) STORED AS ORC LOCATION 'data/users';""");
        Files.writeString(
                directory.resolve("daily.hql"),
                "SELECT '${day}', user_id, name FROM events JOIN users ON user_id = id");
        Files.writeString(
                Files.createDirectory(directory.resolve("jobs")).resolve("count.hql"), "SELECT count(*) FROM events");
        Installation installation = Installation.ofThisBuild();
        List<String> examples = EXAMPLE.matcher(installation.shell("tenon --help", directory))
                .results()
                .map(example -> example.group().stripIndent())
                .toList();

        assertThat(Files.readString(Path.of("README.md"))).contains("bin/" + examples.get(0));
        String commands = withMetastore("tenon --metastore -f tables.hql\n")
                + String.join("\n", examples).replace("=/data/", "=data/").replace("'/out'", "'out'");
        assertThat(installation.shell(commands, directory))
                .contains(
                        "2 rows written to",
                        "2026-01-31\t7\tAda",
                        "broadcast inner join with stage",
                        "tenon.shuffle=auto");
        assertThat(directory.resolve("daily.html")).content().contains("Join 1");
    }

    @Test
    void theTarballRunsHivesOwnCode() throws Exception {
        String script = "CREATE TEMPORARY TABLE t STORED AS RCFILE AS SELECT 6 * 7 AS n; SELECT concat('n=', n) FROM t";

        assertThat(Installation.ofThisBuild()
                        .shell(
                                "tenon --hiveconf 'tenon.hive.classpath=" + HiveJars.classPath("4.1") + "' -e \""
                                        + script + "\"",
                                directory))
                .contains("n=42");
    }

    private void runBlocksOf(Path page) throws Exception {
        List<MatchResult> blocks =
                BLOCK.matcher(Files.readString(page)).results().toList();
        assertThat(blocks).extracting(block -> block.group(1)).contains("sh", "text");
        String output = "";
        for (MatchResult block : blocks) {
            if (block.group(1).equals("sh")) {
                output = Installation.ofThisBuild().shell(withMetastore(block.group(2)), directory);
            } else {
                for (String line : block.group(2).lines().toList()) {
                    assertThat(output)
                            .containsPattern("(?m)^" + Pattern.quote(line).replace("...", "\\E.*\\Q") + "$");
                }
            }
        }
    }

    private String withMetastore(String commands) throws IOException {
        MetastoreServer.writeSite(
                directory.resolve("hive/hive-site.xml"),
                Map.of("hive.metastore.uris", MetastoreServer.shared().uri()));
        return "export HIVE_CONF_DIR='" + directory.resolve("hive") + "'\n" + commands;
    }
}
