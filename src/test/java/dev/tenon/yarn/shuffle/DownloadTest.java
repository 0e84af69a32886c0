package dev.tenon.yarn.shuffle;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tenon.plan.task.LostOutputException;
import dev.tenon.plan.task.ShuffleFile;
import dev.tenon.yarn.launch.Secret;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.DataOutputBuffer;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.WritableUtils;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Against a service that misbehaves on cue. */
@Timeout(120)
class DownloadTest {
    private static final Secret SECRET = Secret.random();
    private static final UnaryOperator<String> BUSY = saying("HTTP/1.1 429 Too Many Requests\r\n\r\n");
    private static final UnaryOperator<String> HANGS_UP = saying("");

    @TempDir
    Path folder;

    /** Each file holds its name ten times. The first answers are spoilt, one by each of the faults. */
    private static final class Service implements AutoCloseable {
        final BlockingQueue<String> requests = new LinkedBlockingQueue<>();
        private final ServerSocket listener = new ServerSocket(0, 10, InetAddress.getLoopbackAddress());

        Service(List<UnaryOperator<String>> faults) throws IOException {
            new Thread(() -> serve(new ArrayList<>(faults))).start();
        }

        private void serve(List<UnaryOperator<String>> faults) {
            while (!listener.isClosed()) {
                try (Socket socket = listener.accept()) {
                    List<String> head = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8))
                            .lines()
                            .takeWhile(line -> !line.isEmpty())
                            .toList();
                    String names = head.get(0).replaceFirst(".*map=(\\S+).*", "$1");
                    requests.add(names);
                    String answer = answer(head.get(head.size() - 1).replace("UrlHash: ", ""), names);
                    socket.getOutputStream()
                            .write((faults.isEmpty() ? answer : faults.remove(0).apply(answer)).getBytes(UTF_8));
                } catch (IOException closed) {
                    // By the test, or by a reader that has no more use for it.
                }
            }
        }

        private static String answer(String hash, String names) throws IOException {
            DataOutputBuffer body = new DataOutputBuffer();
            for (String name : names.split(",", -1)) {
                Text.writeString(body, name);
                for (int number : new int[] {10 * name.length(), 10 * name.length(), 0}) {
                    WritableUtils.writeVInt(body, number);
                }
                body.writeBytes(name.repeat(10));
            }
            return "HTTP/1.1 200 OK\r\nReplyHash: "
                    + Base64.getEncoder().encodeToString(SECRET.forShuffle().sign(hash)) + "\r\n\r\n"
                    + new String(body.getData(), 0, body.getLength(), UTF_8);
        }

        List<ShuffleFile> files(String... names) {
            return Stream.of(names)
                    .map(name -> new ShuffleFile(name, "127.0.0.1:" + listener.getLocalPort(), 1))
                    .toList();
        }

        @Override
        public void close() throws IOException {
            listener.close();
        }
    }

    private static UnaryOperator<String> saying(String answer) {
        return sound -> answer;
    }

    private ServiceShuffleStore store(Predicate<String> isGone) throws IOException {
        return store(isGone, Duration.ofMinutes(1));
    }

    private ServiceShuffleStore store(Predicate<String> isGone, Duration patience) throws IOException {
        return new ServiceShuffleStore(
                ContainerId.fromString("container_1_0001_01_000002"),
                "here:1",
                List.of(folder),
                SECRET,
                new Dialer(new Configuration(false), isGone, patience));
    }

    private void assertReadWhole(List<ShuffleFile> files) throws IOException {
        List<String> segments = new ArrayList<>();
        store(host -> false)
                .read(files, 0, (file, in, length) -> segments.add(new String(in.readNBytes((int) length), UTF_8)));
        assertThat(segments)
                .isEqualTo(files.stream().map(file -> file.name().repeat(10)).toList());
    }

    @Test
    void aServiceThatIsBusyOrRestartsLosesNothing() throws IOException {
        try (Service service = new Service(List.of(BUSY, BUSY, HANGS_UP, BUSY, HANGS_UP, HANGS_UP))) {
            assertReadWhole(service.files("ab", "cd"));
            assertThat(service.requests).hasSize(7).containsOnly("ab,cd");
        }
    }

    @Test
    void aSegmentThatBreaksOffGoesOnFromTheSameByte() throws IOException {
        UnaryOperator<String> breaksOff = sound -> sound.substring(0, sound.indexOf("cdecde") + 4);
        try (Service service = new Service(List.of(breaksOff))) {
            assertReadWhole(service.files("ab", "cde", "f"));
            assertThat(service.requests).containsExactly("ab,cde,f", "cde,f");
        }
    }

    @Test
    void afterAnErrorTheRestAreAskedForTogetherAgain() throws IOException {
        try (Service service = new Service(List.of(saying("HTTP/1.1 500 Internal Server Error\r\n\r\n")))) {
            assertReadWhole(service.files("a", "b", "c"));
            assertThat(service.requests).containsExactly("a,b,c", "a", "b,c");
        }
    }

    @Test
    void theNextNodeIsAskedWhileOneIsRead() throws IOException {
        try (Service first = new Service(List.of());
                Service second = new Service(List.of())) {
            List<ShuffleFile> files =
                    List.of(first.files("a").get(0), second.files("b").get(0));
            List<String> askedMeanwhile = new ArrayList<>();
            store(host -> false).read(files, 0, (file, in, length) -> {
                try {
                    if (file.name().equals("a")) {
                        askedMeanwhile.add(second.requests.take());
                    }
                } catch (InterruptedException tooLate) {
                    throw new AssertionError(tooLate);
                }
                in.skipNBytes(length);
            });
            assertThat(askedMeanwhile).containsExactly("b");
            assertThat(second.requests).isEmpty();
        }
    }

    @Test
    void aServiceThatStaysAwayIsWaitedForOnlyOnce() throws IOException {
        try (Service service = new Service(Collections.nCopies(100, HANGS_UP))) {
            ServiceShuffleStore store = store(host -> false, Duration.ofSeconds(2));
            for (String name : List.of("a", "b")) {
                assertThatThrownBy(() -> store.read(service.files(name), 0, (file, in, length) -> {}))
                        .isInstanceOf(LostOutputException.class);
            }
            assertThat(service.requests).startsWith("a", "a").containsOnlyOnce("b");
        }
    }

    @Test
    void aHostThatHasGoneIsTriedOnlyOnce() throws IOException {
        try (Service service = new Service(List.of(HANGS_UP))) {
            assertThatThrownBy(() -> store(host -> true).read(service.files("a"), 0, (file, in, length) -> {}))
                    .isInstanceOf(LostOutputException.class);
            assertThat(service.requests).containsExactly("a");
        }
    }
}
