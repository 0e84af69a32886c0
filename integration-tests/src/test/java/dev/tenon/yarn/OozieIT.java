package dev.tenon.yarn;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import dev.tenon.api.Listener;
import dev.tenon.api.Mode;
import dev.tenon.api.Row;
import dev.tenon.api.Tenon;
import dev.tenon.bridge.HiveJars;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.spi.ToolProvider;
import java.util.stream.IntStream;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.YarnApplicationState;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The files of {@code yarn-conf/oozie} on Oozie's own engine, as they are and with other scripts. */
class OozieIT {
    private static final Path SHIPPED = Path.of("yarn-conf", "oozie").toAbsolutePath();
    private static final String DAY = "2025-12-31";

    private static Oozie oozie;

    @BeforeAll
    static void start() throws IOException {
        Cluster.HDFS.copyFromLocalFile(
                Cluster.path(Oozie.jar("oozie-sharelib-oozie")), Cluster.path(Oozie.SHARE_LIBRARY + "/sharelib.jar"));
        oozie = new Oozie(
                Cluster.DIRECTORY,
                Cluster.CONFIGURATION_DIRECTORY,
                Files.readString(Path.of("target", "test.classpath")),
                List.of());
    }

    @AfterAll
    static void stop() {
        Optional.ofNullable(oozie).ifPresent(Oozie::close);
    }

    @AfterEach
    void awaitTheEnd() throws Exception {
        Cluster.awaitNoContainers();
    }

    /** Deploys the application and a day's text, and returns the shipped properties for this cluster. */
    private static Properties deploy(String root) throws IOException {
        Cluster.HDFS.copyFromLocalFile(Cluster.path(SHIPPED.toString()), Cluster.path(root + "/application"));
        Cluster.HDFS.copyFromLocalFile(
                Cluster.path("target/tenon.jar"), Cluster.path(root + "/application/lib/tenon.jar"));
        Cluster.upload(root + "/incoming/events/" + DAY + "/events.csv", "1,7\n2,7\n3,8\n4,9\n");
        Cluster.upload(root + "/incoming/events/" + DAY + "/_SUCCESS", "");
        Cluster.upload(root + "/incoming/users/users.csv", "7,Ann\n8,Bo\n");
        Properties job = new Properties();
        try (Reader reader = Files.newBufferedReader(SHIPPED.resolve("job.properties"))) {
            job.load(reader);
        }
        String nameNode = Cluster.HDFS.getUri().toString();
        job.putAll(Map.of(
                "user.name",
                System.getProperty("user.name"),
                "nameNode",
                nameNode,
                "resourceManager",
                Cluster.CONFIGURATION.get(YarnConfiguration.RM_ADDRESS),
                "application",
                nameNode + root + "/application",
                "data",
                nameNode + root));
        return job;
    }

    private static String runWithLoadScript(String root, String script) throws IOException {
        Properties job = deploy(root);
        Cluster.upload(root + "/application/load.hql", script);
        job.put("oozie.wf.application.path", job.remove("oozie.coord.application.path"));
        job.put("day", DAY);
        return oozie.run(job);
    }

    private static List<String> rows(String table) {
        List<String> rows = new ArrayList<>();
        try (Tenon tenon = Tenon.builder()
                .hadoop(Cluster.CONFIGURATION)
                .mode(Mode.LOCAL)
                .table("t", table)
                .build()) {
            tenon.run("test", "SELECT * FROM t", new Listener() {
                @Override
                public void row(Row row) {
                    rows.add(IntStream.range(0, row.size()).mapToObj(row::text).collect(joining(" ")));
                }
            });
        }
        return rows;
    }

    private static String detail(JsonObject workflow, String action, String name) {
        return workflow.getAsJsonObject(action).get(name).getAsString();
    }

    private static List<ApplicationReport> liveTenons() throws Exception {
        return Cluster.liveApplications().stream()
                .filter(report -> report.getApplicationType().equals("TENON"))
                .toList();
    }

    @Test
    @Slow
    void theShippedCoordinatorRunsTheShippedWorkflow() throws Exception {
        Properties job = deploy("/oozie/daily");
        job.put("end", "2026-01-01T03:00Z");
        // The load is small enough for the launcher, and the join would be.
        Cluster.upload(
                "/oozie/daily/application/join.hql",
                "SET hive.exec.mode.local.auto=false;" + Files.readString(SHIPPED.resolve("join.hql")));
        String coordinator = oozie.run(job);
        Cluster.await("the coordinator has started the workflow", () -> {
            Thread.sleep(250);
            return oozie.ask("coordinator", coordinator).has("workflow");
        });

        JsonObject workflow = oozie.awaitEnd(
                oozie.ask("coordinator", coordinator).get("workflow").getAsString());

        assertThat(workflow.get("status").getAsString()).as("%s", workflow).isEqualTo("SUCCEEDED");
        assertThat(rows("/oozie/daily/named_events"))
                .containsExactlyInAnyOrder("1 7 Ann " + DAY, "2 7 Ann " + DAY, "3 8 Bo " + DAY, "4 9 null " + DAY);
        Properties output = new Properties();
        output.load(new StringReader(detail(workflow, "join", "output")));
        assertThat(output)
                .containsEntry("rows", "4")
                .containsEntry("hotKeys", "0")
                .containsEntry("strategy", "sort-merge-bucket");
        assertThat(Cluster.HDFS
                        .getFileStatus(Cluster.path(output.getProperty("report")))
                        .getLen())
                .isPositive();
        assertThat(Cluster.YARN
                        .getApplicationReport(ApplicationId.fromString(output.getProperty("applicationId")))
                        .getName())
                .contains("W=tenon-daily:A=join");
    }

    @Test
    void anActionRunsAUsersFunctionWithHivesJarsFromAnArchive(@TempDir Path folder) throws Exception {
        String root = "/oozie/functions";
        Properties job = deploy(root);
        Path archive = folder.resolve("hive-lib.zip");
        ToolProvider.findFirst("jar")
                .orElseThrow()
                .run(System.out, System.err, "c0f", archive.toString(), "-C", "target/hive-3.1", ".");
        Cluster.HDFS.copyFromLocalFile(Cluster.path(archive.toString()), Cluster.path(root + "/application"));
        Cluster.HDFS.copyFromLocalFile(Cluster.path(HiveJars.mine().toString()), Cluster.path(root));
        Cluster.upload(
                root + "/application/workflow.xml",
                Files.readString(SHIPPED.resolve("workflow.xml"))
                        .replaceFirst("<capture-output/>", "<archive>hive-lib.zip#hive</archive>$0"));
        Cluster.upload(
                root + "/application/load.hql",
                "SET tenon.hive.classpath=hive/*; SET hive.exec.mode.local.auto=false;"
                        + " CREATE TEMPORARY FUNCTION f AS 'example.Mine$Initials' USING JAR 'hdfs://" + root
                        + "/mine.jar';"
                        + " INSERT OVERWRITE DIRECTORY '" + root
                        + "/out' STORED AS ORC SELECT f(id, 2) FROM users_text;"
                        + " SELECT stop_here");
        job.put("oozie.wf.application.path", job.remove("oozie.coord.application.path"));
        job.put("day", DAY);

        JsonObject workflow = oozie.awaitEnd(oozie.run(job));

        assertThat(detail(workflow, "failed", "error")).contains("stop_here");
        assertThat(detail(workflow, "load", "children")).startsWith("application_");
        assertThat(rows(root + "/out")).containsExactlyInAnyOrder("14", "16");
    }

    @Test
    void aFailingScriptGivesItsMessage() throws Exception {
        JsonObject workflow = oozie.awaitEnd(
                runWithLoadScript(
                        "/oozie/failing",
                        "SET; SET hive.exec.mode.local.auto=false; SELECT id FROM users_text WHERE false; SELECT nmae FROM users_text"));

        assertThat(workflow.get("status").getAsString()).isEqualTo("KILLED");
        assertThat(detail(workflow, "failed", "error")).contains("load.hql", "line 1", "Did you mean name?");
        assertThat(detail(workflow, "load", "children")).startsWith("application_");
        // Oozie hands an action all of Hadoop's defaults, which must not pass for the user's settings.
        assertThat(ContainerLogs.of(Cluster.DIRECTORY).stream()
                        .filter(log -> log.contains("Invoking Main class"))
                        .filter(log -> log.contains("/oozie/failing")))
                .singleElement()
                .satisfies(log -> assertThat(log.lines().filter(line -> line.matches("(tenon|mapred).*=.*")))
                        .contains("mapreduce.job.queuename=default")
                        .noneMatch(line -> line.startsWith("mapreduce.job.reduces=")));
    }

    @Test
    void aLauncherThatRunsAgainAppendsOnceAndKillingTheWorkflowKillsTheApplication() throws Exception {
        // The worker never gets going, so the script stands still in its second statement.
        String workflow = runWithLoadScript("/oozie/killed", """
                INSERT INTO users SELECT * FROM users_text;
                SET hive.exec.mode.local.auto=false;
                SET tenon.heartbeat.timeout.seconds=1000;
                SET tenon.container.java.opts=-XX:+UnlockDiagnosticVMOptions -XX:+PauseAtStartup;
                SELECT * FROM users;
                """);
        Cluster.await("the application is submitted", () -> !liveTenons().isEmpty());
        ApplicationId first = liveTenons().get(0).getApplicationId();

        assertThat(Cluster.processes("oozie.action.hadoop.LauncherAM"))
                .singleElement()
                .matches(ProcessHandle::destroyForcibly);
        Cluster.await(
                "another is submitted",
                () -> liveTenons().stream()
                        .anyMatch(report -> !report.getApplicationId().equals(first)));
        assertThat(liveTenons()).hasSize(1);
        assertThat(rows("/oozie/killed/users")).containsExactlyInAnyOrder("7 Ann", "8 Bo");

        ApplicationId second = liveTenons().get(0).getApplicationId();
        oozie.ask("kill", workflow);
        Cluster.await("it has ended", () -> Cluster.liveApplications().isEmpty());
        assertThat(Cluster.YARN.getApplicationReport(second).getYarnApplicationState())
                .isEqualTo(YarnApplicationState.KILLED);
    }
}
