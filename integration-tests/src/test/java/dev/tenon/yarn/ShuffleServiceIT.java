package dev.tenon.yarn;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tenon.common.TenonException;
import dev.tenon.operator.exchange.ShuffleStore;
import dev.tenon.plan.task.LostOutputException;
import dev.tenon.plan.task.ShuffleFile;
import dev.tenon.yarn.launch.Secret;
import dev.tenon.yarn.launch.ThisContainer;
import dev.tenon.yarn.shuffle.Dialer;
import dev.tenon.yarn.shuffle.ServiceShuffleStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.server.nodemanager.containermanager.AuxServices;
import org.apache.hadoop.yarn.server.nodemanager.containermanager.AuxServicesEvent;
import org.apache.hadoop.yarn.server.nodemanager.containermanager.AuxServicesEventType;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The store against a NodeManager's own shuffle service, for an application that exists only there. */
class ShuffleServiceIT {
    private static final ContainerId CONTAINER = ContainerId.fromString("container_1_0001_01_000002");
    private static final Secret SECRET = Secret.random();

    @TempDir
    static Path elsewhere;

    private static Path directory;
    private static ServiceShuffleStore writer;
    private static ServiceShuffleStore remote;

    @BeforeAll
    static void introduceTheApplication() throws IOException {
        AuxServices services = Cluster.DAEMONS.nodes().get(0).getNMContext().getAuxServices();
        ApplicationId application = CONTAINER.getApplicationAttemptId().getApplicationId();
        String user = System.getProperty("user.name");
        services.handle(new AuxServicesEvent(
                AuxServicesEventType.APPLICATION_INIT,
                user,
                application,
                ThisContainer.SHUFFLE_SERVICE,
                ServiceShuffleStore.serviceData(SECRET)));

        directory = Path.of(
                Cluster.DAEMONS.nodes().get(0).getConfig().get("yarn.nodemanager.local-dirs"),
                "usercache",
                user,
                "appcache",
                application.toString());
        String address = "localhost:"
                + services.getMetaData().get(ThisContainer.SHUFFLE_SERVICE).getInt();
        writer = new ServiceShuffleStore(CONTAINER, address, List.of(directory), SECRET, dialer());
        remote = storeOnAnotherNode(SECRET);
    }

    private static ServiceShuffleStore storeOnAnotherNode(Secret secret) throws IOException {
        return new ServiceShuffleStore(CONTAINER, "another-node", List.of(elsewhere), secret, dialer());
    }

    private static Dialer dialer() throws IOException {
        return new Dialer(Cluster.CONFIGURATION, host -> false, Duration.ofMinutes(1));
    }

    /** Three partitions, of which the second is empty. */
    private static ShuffleFile write(String name) throws IOException {
        return writer.write(name, List.of(List.of(bytes(name), bytes("-0")), List.of(), List.of(bytes("+2"))));
    }

    private static byte[] bytes(String text) {
        return text.getBytes(UTF_8);
    }

    private static List<String> read(ShuffleStore store, List<ShuffleFile> files, int partition) throws IOException {
        List<String> segments = new ArrayList<>();
        store.read(files, partition, (file, in, length) -> {
            assertThat(file).isEqualTo(files.get(segments.size()));
            segments.add(new String(in.readNBytes((int) length), UTF_8));
        });
        return segments;
    }

    @Test
    void moreFilesThanFitARequestComeInTheOrderGiven() throws IOException {
        List<String> names = IntStream.range(0, 500)
                .mapToObj(index -> "many" + index * 7 % 500)
                .toList();
        List<ShuffleFile> files = new ArrayList<>();
        for (String name : names) {
            files.add(write(name));
        }
        for (ShuffleStore store : List.of(writer, remote)) {
            assertThat(read(store, files, 0))
                    .isEqualTo(names.stream().map(name -> name + "-0").toList());
            assertThat(read(store, files, 1)).isEqualTo(Collections.nCopies(500, ""));
            assertThat(read(store, files, 2)).isEqualTo(Collections.nCopies(500, "+2"));
            assertThat(read(store, files, 3))
                    .isEqualTo(names.stream().map(name -> name + "-0+2").toList());
        }
    }

    @Test
    void theFileThatIsMissingIsTheOneBlamed() throws IOException {
        List<ShuffleFile> files = List.of(write("before"), write("gone"), write("after"));
        FileUtil.fullyDelete(
                directory.resolve("output").resolve(files.get(1).name()).toFile());
        assertThatThrownBy(() -> read(remote, files, 0))
                .isInstanceOfSatisfying(
                        LostOutputException.class,
                        lost -> assertThat(lost.file()).isEqualTo(files.get(1)));
    }

    @Test
    void whatTheReaderThrowsIsNotALostOutput() throws IOException {
        List<ShuffleFile> files = List.of(write("sound"));
        IOException own = new IOException("the reader's own");
        for (ShuffleStore store : List.of(writer, remote)) {
            assertThatThrownBy(() -> store.read(files, 0, (file, in, length) -> {
                        throw own;
                    }))
                    .isSameAs(own);
        }
    }

    @Test
    void anotherSecretReadsNothing() throws IOException {
        List<ShuffleFile> files = List.of(write("private"));
        assertThatThrownBy(() -> read(storeOnAnotherNode(Secret.random()), files, 0))
                .hasMessageContaining("401");
    }

    @Test
    void discardedOutputsLeaveTheDisk() throws IOException {
        ShuffleFile old = write("old");
        Runnable discard = writer.discardOutputs();
        ShuffleFile current = write("current");
        discard.run();
        assertThat(directory.resolve("output").resolve(old.name())).doesNotExist();
        assertThat(read(remote, List.of(current), 0)).containsExactly("current-0");
    }

    @Test
    void aFullDiskIsNamed() throws IOException {
        Path full = Path.of("/dev/full");
        assumeTrue(Files.exists(full), "This system has no /dev/full");
        String id = write("probe").name().replace("probe", "full");
        Files.createSymbolicLink(
                Files.createDirectories(directory.resolve("output").resolve(id)).resolve("file.out"), full);
        assertThatThrownBy(() -> write("full"))
                .isInstanceOfSatisfying(
                        TenonException.class,
                        error -> assertThat(error.category()).isEqualTo(TenonException.Category.RESOURCES))
                .hasMessageContaining(directory.toString());
    }
}
