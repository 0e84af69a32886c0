package dev.tenon.yarn;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import dev.tenon.api.Progress;
import dev.tenon.yarn.master.ApplicationMaster;
import dev.tenon.yarn.worker.Worker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.NodeId;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.nodemanager.NodeManager;
import org.apache.hadoop.yarn.server.resourcemanager.rmcontainer.RMContainer;
import org.apache.hadoop.yarn.server.resourcemanager.rmcontainer.RMContainerEventType;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.AbstractYarnScheduler;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.SchedulerUtils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** Processes, files and nodes that fail in the middle of a join, which must give the rows of an undisturbed one. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class LostWorkIT {
    private static Client client;
    private static int joins;

    @FunctionalInterface
    private interface Fault {
        void inject() throws Exception;
    }

    @BeforeAll
    static void connect() throws Exception {
        Cluster.awaitNoContainers();
        client = new Client("tenon.heartbeat.timeout.seconds=9");
    }

    @AfterAll
    static void disconnect() throws Exception {
        client.close();
        Cluster.awaitNoContainers();
    }

    /** Strikes when the slow join has begun to write, checks its rows, and returns its report. */
    private static JsonObject disturb(String settings, Fault fault) throws Exception {
        String parent = "/disturbed/" + ++joins;
        Cluster.NewFiles created = new Cluster.NewFiles();
        Future<JsonObject> statement = client.start(Events.SLOWLY + settings + Events.insertInto(parent + "/out"));
        Cluster.await(
                "output is staged",
                () -> statement.isDone()
                        || created.soFar().stream()
                                .anyMatch(file -> file.startsWith(parent) && file.contains("/attempts/")));
        if (statement.isDone()) {
            throw new AssertionError("It ended undisturbed: " + statement.get());
        }
        fault.inject();
        JsonObject report = Client.finish(statement);
        Events.assertPublished(parent + "/out");
        assertThat(Cluster.list(parent)).containsExactly("out");
        return report;
    }

    private static void kill(Class<?> main) {
        assertThat(Cluster.processes(main)).singleElement().matches(ProcessHandle::destroyForcibly);
    }

    private static void run(String... command) throws Exception {
        assertThat(new ProcessBuilder(command).inheritIO().start().waitFor()).isZero();
    }

    private static void freeze(Class<?> main) throws Exception {
        Cluster.signal(Cluster.processes(main).get(0), "STOP");
    }

    /** One of the current statement's, since those of dead workers stay until the application ends. */
    private static Path shuffleOutput() throws IOException {
        List<Path> outputs = new ArrayList<>();
        for (NodeManager node : Cluster.DAEMONS.nodes()) {
            Path folder = Path.of(
                    node.getConfig().get(YarnConfiguration.NM_LOCAL_DIRS),
                    "usercache",
                    System.getProperty("user.name"),
                    "appcache",
                    client.application().toString(),
                    "output");
            Stream.ofNullable(folder.toFile().listFiles())
                    .flatMap(Arrays::stream)
                    .forEach(output -> outputs.add(output.toPath()));
        }
        return outputs.stream()
                .filter(output -> output.getFileName().toString().contains("-job" + joins + "-"))
                .findFirst()
                .orElseThrow();
    }

    private static int failedAttempts(JsonObject statement) {
        return statement.get("failedAttempts").getAsInt();
    }

    @Test
    void theTaskOfAKilledWorkerRunsAgain() throws Exception {
        // The dead worker's shuffle outputs are still served, so nothing else is done twice.
        assertThat(failedAttempts(disturb("", () -> kill(Worker.class)))).isEqualTo(1);
    }

    @Test
    @Slow
    void aHungWorkerIsReplacedWhileUsersWatch() throws Exception {
        List<RMContainer> hung = new ArrayList<>();
        JsonObject statement = disturb("", () -> {
            hung.addAll(Cluster.workerContainers(client.application()));
            freeze(Worker.class);
            ApplicationReport application = Cluster.YARN.getApplicationReport(client.application());
            assertThat(Pages.ask("GET", application.getTrackingUrl()).body())
                    .contains("Running for", "LEFT JOIN users", "join 1, write", "http-equiv='refresh'");
            Cluster.await(
                    "YARN's figure is that of two stages of three",
                    () -> Cluster.YARN
                                    .getApplicationReport(client.application())
                                    .getProgress()
                            > 0.6);
        });
        assertThat(failedAttempts(statement)).isEqualTo(1);

        ApplicationReport application = Cluster.YARN.getApplicationReport(client.application());
        assertThat(client.progress()).anySatisfy(progress -> {
            assertThat(progress.application())
                    .isEqualTo(new Progress.Application(client.application().toString(), application.getTrackingUrl()));
            assertThat(progress.stages()).extracting(Progress.Stage::finished).containsExactly(true, true, false);
            assertThat(progress.stages().get(0).rows()).isEqualTo(Events.EVENTS);
            assertThat(progress.stages().get(2).containers()).isEqualTo(1);
        });
        String page = Pages.ask("GET", application.getTrackingUrl()).body();
        assertThat(page).contains("400,000 rows in", "1 failed attempt", "did not call the master");
        // The NodeManagers share one JVM and so one Guice filter, and the page does not always list the files.
        String logs = page.split("<a href='", 2)[1].split("'", 2)[0];
        assertThat(hung).extracting(RMContainer::getLogURL).containsExactly(logs);
        assertThat(Pages.ask("GET", logs).body())
                .contains("Logs for " + hung.get(0).getContainerId());

        assertThat(Pages.ask("POST", application.getOriginalTrackingUrl()).statusCode())
                .isEqualTo(405);
        assertThat(Pages.askFromElsewhere(application.getOriginalTrackingUrl()))
                .startsWith("HTTP/1.1 302")
                .contains("/proxy/" + client.application())
                .doesNotContain("JOIN");
    }

    @Test
    @Slow
    void preemptionIsNotHeldAgainstATask() throws Exception {
        JsonObject statement = disturb("SET tenon.task.attempts.max=1;", () -> {
            RMContainer container =
                    Cluster.workerContainers(client.application()).get(0);
            ((AbstractYarnScheduler<?, ?>) Cluster.DAEMONS.resourceManager().getResourceScheduler())
                    .completedContainer(
                            container,
                            SchedulerUtils.createPreemptedContainerStatus(
                                    container.getContainerId(), SchedulerUtils.PREEMPTED_CONTAINER),
                            RMContainerEventType.KILL);
        });
        assertThat(failedAttempts(statement)).isEqualTo(1);
    }

    @Test
    void aLostShuffleOutputIsMadeAgain() throws Exception {
        assertThat(failedAttempts(disturb(
                        "",
                        () -> assertThat(FileUtil.fullyDelete(shuffleOutput().toFile()))
                                .isTrue())))
                .isPositive();
    }

    @Test
    @Slow
    void aCorruptShuffleOutputIsMadeAgain() throws Exception {
        JsonObject statement = disturb("", () -> {
            Path file = shuffleOutput().resolve("file.out");
            byte[] bytes = Files.readAllBytes(file);
            for (int position = 100; position < bytes.length; position += 1000) {
                bytes[position] ^= 1;
            }
            Files.write(file, bytes);
        });
        assertThat(failedAttempts(statement)).isPositive();
    }

    /** Opening a pipe that nobody writes to waits for ever, as on a dead disk. */
    @Test
    @Slow
    void aWorkerWhoseTaskHangsIsReplaced() throws Exception {
        JsonObject statement = disturb("SET mapreduce.task.timeout=1000;", () -> {
            Path file = shuffleOutput().resolve("file.out");
            ProcessHandle worker = Cluster.processes(Worker.class).get(0);
            run("mkfifo", file + ".pipe");
            Files.move(Path.of(file + ".pipe"), file, StandardCopyOption.ATOMIC_MOVE);
            Cluster.await("the worker has given up", () -> !worker.isAlive());
            Files.delete(file);
        });
        assertThat(failedAttempts(statement)).isGreaterThan(1);
    }

    @Test
    @Order(Order.DEFAULT + 1)
    @Slow
    void aLostNodesOutputsAreMadeAgain() throws Exception {
        // A container of this size takes the whole node that the master is not on.
        JsonObject statement = disturb("SET tenon.container.memory=8192;", () -> {
            NodeId lost = Cluster.workerContainers(client.application()).get(0).getAllocatedNode();
            Cluster.DAEMONS.replaceNode(Cluster.DAEMONS.nodes().stream()
                    .filter(node -> node.getNMContext().getNodeId().equals(lost))
                    .findFirst()
                    .orElseThrow());
        });
        assertThat(failedAttempts(statement)).isGreaterThan(1);
    }

    @Test
    @Order(Order.DEFAULT + 3)
    @Slow
    void aHungMasterIsReplaced() throws Exception {
        // Another timeout means another application, whose master has an attempt to spare.
        JsonObject statement = disturb("SET tenon.heartbeat.timeout.seconds=5;", () -> freeze(ApplicationMaster.class));
        assertThat(statement.get("notes").getAsString()).contains("master was lost");
    }

    @Test
    @Order(Order.DEFAULT + 2)
    void theStatementRunsAgainUnderANewMaster() throws Exception {
        assertThat(disturb("", () -> kill(ApplicationMaster.class)).get("notes").getAsString())
                .contains("master was lost");
    }
}
