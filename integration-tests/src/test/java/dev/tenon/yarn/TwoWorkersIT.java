package dev.tenon.yarn;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import dev.tenon.api.Progress;
import dev.tenon.yarn.worker.Worker;
import java.util.List;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** What takes two workers to show: a list that they share, and a twin. One application serves both tests. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class TwoWorkersIT {

    private static Client client;

    @BeforeAll
    static void connect() throws Exception {
        Cluster.awaitNoContainers();
        client = new Client("tenon.containers.max=2", "tenon.container.vcores=1", "tenon.container.idle.seconds=1000");
    }

    @AfterAll
    static void disconnect() throws Exception {
        client.close();
        Cluster.awaitNoContainers();
    }

    /** It comes first because its many tasks leave both workers ready. */
    @Test
    @Order(1)
    void manyConsumersReadTheListOfTheirProducersFromOneFile() throws Exception {
        Cluster.upload(
                "/data/numbers/0",
                IntStream.range(0, 2400).mapToObj(number -> number + "\n").collect(Collectors.joining()));
        Cluster.NewFiles created = new Cluster.NewFiles();

        JsonObject statement = Client.finish(client.start("""
                CREATE EXTERNAL TABLE numbers (n BIGINT) LOCATION '/data/numbers';
                SET mapreduce.job.reduces=240;
                SELECT count(*) FROM (
                  SELECT n % 1200 AS rest FROM (SELECT n FROM numbers GROUP BY n) singles
                  GROUP BY n % 1200 HAVING count(*) = 2 AND max(n) - min(n) = 1200) pairs
                HAVING count(*) = 1200"""));

        assertThat(statement.get("rows").getAsInt()).isEqualTo(1);
        assertThat(created.soFar()).filteredOn(file -> file.contains("-list-")).hasSize(1);
    }

    /** The slow attempt goes on after its twin has won, and must not be heard. */
    @Test
    @Order(2)
    void theTwinOfASlowAttemptWins() throws Exception {
        String copy = "SET mapred.max.split.size=1; SET hive.merge.mapfiles=false; SET tenon.speculation.seconds=1;"
                + "CREATE EXTERNAL TABLE copied (id bigint, user_id bigint, name string) STORED AS ORC LOCATION '/twins/copied';"
                + "INSERT OVERWRITE TABLE copied SELECT * FROM events;";
        List<ProcessHandle> workers = Cluster.processes(Worker.class);
        assertThat(workers).hasSize(2);
        Cluster.signal(workers.get(0), "STOP");
        Future<JsonObject> statement = client.start(copy);
        try {
            Cluster.await(
                    "the other worker has done it all",
                    () -> statement.isDone() || client.progress().stream().anyMatch(TwoWorkersIT::isCopied));
        } finally {
            Cluster.signal(workers.get(0), "CONT");
        }
        JsonObject report = Client.finish(statement);

        assertThat(report.get("speculativeAttempts").getAsInt()).isPositive();
        assertThat(report.get("failedAttempts").getAsInt()).isZero();
        Client.finish(client.start(Events.insertInto("/twins/joined").replace("FROM events", "FROM copied")));
        Events.assertPublished("/twins/joined");
    }

    private static boolean isCopied(Progress progress) {
        return progress.stages().stream().anyMatch(stage -> stage.rows() == Events.EVENTS);
    }
}
