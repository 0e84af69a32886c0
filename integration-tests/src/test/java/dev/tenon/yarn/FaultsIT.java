package dev.tenon.yarn;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.yarn.worker.Worker;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.junit.jupiter.api.Test;

/** Clients that vanish in the middle of a statement. */
class FaultsIT {
    private static final int TERMINATED = 128 + 15;

    /** Starts the slow join, and returns when its first join task has begun to write. */
    private static Run halfWay(String parent) throws Exception {
        String script = Events.tables() + Events.SLOWLY + Events.insertInto(parent + "/out");

        Cluster.NewFiles created = new Cluster.NewFiles();
        Run run = new Run(script);
        Cluster.await(
                "output is staged",
                () -> !run.client().isAlive()
                        || created.soFar().stream().anyMatch(file -> file.startsWith(parent) && file.contains("job1")));
        return run;
    }

    @Test
    void aClientThatIsStoppedLeavesNothingBehind() throws Exception {
        try (Run run = halfWay("/stopped-client")) {
            run.client().destroy();
            run.finish(TERMINATED);
            assertThat(Cluster.list("/stopped-client")).isEmpty();
        }
    }

    @Test
    @Slow
    void theMasterEndsTheApplicationOfAKilledClient() throws Exception {
        String script = Events.tables() + "SET tenon.heartbeat.timeout.seconds=8; SELECT * FROM events;";
        try (Run run = new Run(script)) {
            run.awaitOutput();
            ApplicationId application = Cluster.liveApplications().get(0).getApplicationId();
            run.client().destroyForcibly();
            Cluster.await(
                    "the application has ended",
                    () -> Cluster.liveApplications().isEmpty());
            assertThat(Cluster.YARN.getApplicationReport(application).getDiagnostics())
                    .contains("client was silent");
            Cluster.await(
                    "the workers have gone",
                    () -> Cluster.processes(Worker.class).isEmpty());
        }
    }
}
