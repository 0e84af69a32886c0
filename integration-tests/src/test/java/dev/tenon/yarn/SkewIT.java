package dev.tenon.yarn;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import java.io.StringWriter;
import java.util.List;
import org.apache.log4j.Level;
import org.apache.log4j.Logger;
import org.apache.log4j.SimpleLayout;
import org.apache.log4j.WriterAppender;
import org.junit.jupiter.api.Test;

/** The main job: a left join in which one user has half the events. */
class SkewIT {
    static final String SETTINGS = """
            SET tenon.join.strategy=shuffle;
            SET mapreduce.job.reduces=8;
            SET mapreduce.input.fileinputformat.split.maxsize=1;
            SET hive.skewjoin.mapjoin.min.split=100000;
            """;

    @Test
    void aHotKeyIsSpilledToHdfsAndJoinedByManyTasks() throws Exception {
        String script = Events.tables() + SETTINGS + Events.insertInto("/out/hot");
        Cluster.NewFiles created = new Cluster.NewFiles();
        try (Run run = Run.installed(script).finish(0)) {
            Events.assertPublished("/out/hot");
            assertThat(run.messages())
                    .containsOnlyOnce("Running as application_")
                    .doesNotContain("\033");
            assertThat(created.soFar())
                    .anyMatch(file -> file.startsWith(run.scratch()) && file.contains("/skew/"))
                    .noneMatch(file -> file.contains("/shuffle/"));
            assertHotKeyFollowedUp(run.statements().get(0));
        }
    }

    @Test
    void workersOnTwoNodesReadEachOthersOutputsFromTheFileSystemOrTheService() throws Exception {
        // A node has room for one such container. By the last statement both have long been running.
        String script = Events.tables() + SETTINGS + "SET tenon.container.memory=5120;"
                + "SET tenon.shuffle=filesystem;" + Events.insertInto("/out/plain") + "SET tenon.shuffle=auto;"
                + Events.insertInto("/out/two-nodes").repeat(2);
        Cluster.NewFiles created = new Cluster.NewFiles();
        StringWriter requests = new StringWriter();
        Logger audit = Logger.getLogger("org.apache.hadoop.mapred.ShuffleHandler.audit");
        audit.setLevel(Level.DEBUG);
        audit.setAdditivity(false);
        audit.addAppender(new WriterAppender(new SimpleLayout(), requests));
        try (Run run = new Run(script).finish(0)) {
            Events.assertPublished("/out/plain");
            assertThat(created.soFar()).anyMatch(file -> file.startsWith(run.scratch()) && file.contains("/shuffle/"));
            Events.assertPublished("/out/two-nodes");
            run.statements().forEach(SkewIT::assertHotKeyFollowedUp);
            String application = run.statements().get(0).get("applicationId").getAsString();
            assertThat(requests.toString()).contains(application.replace("application", "shuffle for job"));
        } finally {
            audit.setLevel(null);
            audit.removeAllAppenders();
        }
    }

    static void assertHotKeyFollowedUp(JsonObject statement) {
        assertThat(statement.get("failedAttempts").getAsInt()).isZero();
        JsonObject join = Run.objects(statement, "joins").get(0);
        assertThat(Run.objects(join, "hotKeys")).singleElement().satisfies(key -> {
            assertThat(key.get("key").getAsLong()).isEqualTo(Events.HOT_USER);
            assertThat(key.get("leftRows").getAsLong()).isEqualTo(Events.EVENTS / 2);
            assertThat(key.get("rightRows").getAsLong()).isEqualTo(1);
        });
        List<JsonObject> followUps = Run.objects(join, "tasks").stream()
                .filter(task -> task.get("phase").getAsString().equals("follow-up"))
                .toList();
        assertThat(followUps).hasSizeGreaterThan(1);
    }
}
