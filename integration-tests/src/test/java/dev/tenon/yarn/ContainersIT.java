package dev.tenon.yarn;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.junit.jupiter.api.Test;

/** How large containers are, and when they are kept or replaced. */
class ContainersIT {
    private static final String SMALL_JOIN =
            "SELECT a.id FROM users a JOIN users b ON a.id = b.id WHERE a.id = 1 AND b.id = 1;\n";
    /** A heap that takes all its memory at once, and more than 512 MB. */
    private static final String GREEDY = "SET tenon.container.java.opts=-Xms600m -Xmx600m -XX:+AlwaysPreTouch;\n";

    private static int figure(JsonObject statement, String name) {
        return statement.getAsJsonObject("containers").get(name).getAsInt();
    }

    @Test
    void containersFollowTheOneThirdRuleAndAreKeptWhileLargeEnough() throws Exception {
        String kilobyte = "x".repeat(1024);
        Events.write("/data/wide/0", 0, 250_000, id -> id + kilobyte);
        String script = Events.tables() + "SET tenon.containers.max=1;" + SMALL_JOIN + SMALL_JOIN
                + "SET tenon.join.strategy=broadcast;"
                + "SELECT a.id FROM wide a JOIN wide b ON a.id = b.id AND (a.name <> b.name OR a.id = 1);"
                + "SET tenon.container.memory=4096;" + SMALL_JOIN
                + "RESET; SET tenon.containers.max=1;" + SMALL_JOIN;
        try (Run run = new Run(script, "--table", "wide=/data/wide").finish(0)) {
            List<JsonObject> statements = run.statements();
            assertThat(run.rows()).isEqualTo(Collections.nCopies(5, "1"));
            assertThat(statements.stream()
                            .map(entry -> entry.get("applicationId"))
                            .distinct())
                    .hasSize(1);
            assertThat(statements).extracting(entry -> figure(entry, "started")).containsExactly(1, 0, 1, 1, 0);

            assertThat(figure(statements.get(0), "memoryMb")).isEqualTo(1024);
            JsonObject wide = statements.get(2);
            assertThat(figure(wide, "memoryMb")).isStrictlyBetween(1024, 4096);
            assertThat(figure(wide, "peakHashTableMb")).isBetween(244, figure(wide, "hashTableBudgetMb"));
            assertThat(figure(statements.get(3), "memoryMb")).isEqualTo(4096);
            assertThat(figure(statements.get(3), "hashTableBudgetMb")).isEqualTo(1365);
        }
    }

    @Test
    @Slow
    void aContainerThatIsKilledForMemoryIsReplacedByALargerOne() throws Exception {
        String script = Events.tables() + Events.SLOWLY + "SET tenon.container.memory=512;"
                + Events.insertInto("/out/modest") + GREEDY + Events.insertInto("/out/greedy");
        try (Run run = new Run(script).finish(0)) {
            JsonObject modest = run.statements().get(0);
            assertThat(figure(modest, "memoryMb")).isEqualTo(512);
            assertThat(modest.getAsJsonArray("notes")).isEmpty();

            Events.assertPublished("/out/greedy");
            JsonObject greedy = run.statements().get(1);
            assertThat(figure(greedy, "memoryMb")).isEqualTo(1024);
            assertThat(greedy.get("notes").getAsString())
                    .isEqualTo("A container of 512 MB was killed by YARN for using too much memory and was replaced by"
                            + " one of 1024 MB.");
        }
    }

    @Test
    @Slow
    void containersThatCannotWorkEndTheStatementAndNotTheScript() throws Exception {
        String script = Events.tables() + Events.SLOWLY
                + "SET hive.cli.errors.ignore=true; SET tenon.container.memory=512; SET tenon.container.memory.max=512;"
                + GREEDY + Events.insertInto("/out/never")
                + "SET tenon.container.memory.max=1024; SET tenon.container.java.opts=-Xms6m -Xmx6m;"
                + Events.insertInto("/out/never")
                + "SET tenon.container.java.opts=-XX:+NoSuchOption;" + SMALL_JOIN
                + "RESET;" + SMALL_JOIN;
        try (Run run = new Run(script).finish(1)) {
            assertThat(run.errors())
                    .satisfiesExactly(
                            error -> assertThat(error)
                                    .contains("512 MB was killed by YARN", "tenon.container.memory.max"),
                            error -> assertThat(error)
                                    .contains("1024 MB ran out of memory", "tenon.container.memory.max"),
                            error -> assertThat(error)
                                    .contains("4 containers in a row failed to start", "NoSuchOption"));
            assertThat(run.rows()).containsExactly("1");
            assertThat(Cluster.list("/out/never")).isEmpty();
        }
    }

    @Test
    void anotherNameOrJavaGetsAnotherApplication() throws Exception {
        Path javaHome = Files.createSymbolicLink(
                Cluster.DIRECTORY.resolve("cluster-data/my $HOME `jdk` {{17}}"),
                Path.of(System.getProperty("java.home")));
        String script = "SELECT 1; SET mapreduce.job.name=nightly $(join); SET mapreduce.job.tags=a, b;"
                + "SET tenon.java.home=" + javaHome + "; SELECT 2;";
        try (Run run = new Run(script).finish(0)) {
            assertThat(run.rows()).containsExactly("1", "2");
            List<ApplicationReport> applications = new ArrayList<>();
            for (JsonObject statement : run.statements()) {
                applications.add(Cluster.YARN.getApplicationReport(
                        ApplicationId.fromString(statement.get("applicationId").getAsString())));
            }
            assertThat(applications).extracting(ApplicationReport::getName).containsExactly("Tenon", "nightly $(join)");
            assertThat(applications.get(1).getApplicationTags()).contains("a", "b");
            assertThat(applications)
                    .extracting(ApplicationReport::getFinalApplicationStatus)
                    .containsOnly(FinalApplicationStatus.SUCCEEDED);
        }
    }
}
