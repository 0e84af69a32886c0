package dev.tenon.yarn.control;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tenon.common.TenonException;
import dev.tenon.plan.task.Failure;
import dev.tenon.yarn.launch.Secret;
import dev.tenon.yarn.network.Ports;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Test;

class ControlTest {
    private static final Ports LOOPBACK = new Ports("127.0.0.1", "");
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private final Secret secret = Secret.random();

    private ControlClient client(ControlServer server, Secret known, Duration timeout) throws IOException {
        return new ControlClient("127.0.0.1", server.port(), known, timeout);
    }

    private static CompletableFuture<Reply> echo(Request request) {
        return CompletableFuture.completedFuture(new Reply.JobFailed(((Request.Failed) request).failure(), null));
    }

    @Test
    void messagesOfAnySizeArriveWholeAndAFaultOfOneSparesTheNext() throws IOException {
        try (ControlServer server = new ControlServer(LOOPBACK, secret, ControlTest::echo);
                ControlClient client = client(server, secret, PATIENCE)) {
            for (int length : new int[] {0, 1, 3_000_000, 2}) {
                Failure failure = Failure.of(TenonException.Category.DATA, "é".repeat(length));
                assertThat(client.call(new Request.Failed(1, 2, failure)).equals(new Reply.JobFailed(failure, null)))
                        .isTrue();
                assertThatThrownBy(() -> client.call(new Request.Await())).hasMessageContaining("ClassCastException");
            }
        }
    }

    @Test
    void moreCallsWaitAtOnceThanTheMasterHasThreads() throws Exception {
        BlockingQueue<Runnable> answers = new LinkedBlockingQueue<>();
        try (ControlServer server = new ControlServer(LOOPBACK, secret, request -> {
                    CompletableFuture<Reply> reply = new CompletableFuture<>();
                    answers.add(() -> reply.complete(
                            new Reply.Orders(List.of(), List.of(((Request.Poll) request).worker()), List.of())));
                    return reply;
                });
                ControlClient client = client(server, secret, PATIENCE)) {
            List<FutureTask<Reply>> calls = new ArrayList<>();
            List<Runnable> waiting = new ArrayList<>();
            for (int worker = 0; worker < 40; worker++) {
                Request poll = new Request.Poll(worker);
                calls.add(new FutureTask<>(() -> client.call(poll)));
                new Thread(calls.get(worker)).start();
                waiting.add(0, answers.take());
            }
            waiting.forEach(Runnable::run);
            for (int worker = 0; worker < calls.size(); worker++) {
                assertThat(((Reply.Orders) calls.get(worker).get()).cancel()).containsExactly(worker);
            }
        }
    }

    @Test
    void aCallerWithAnotherSecretIsNotHeardAndASilentMasterIsGivenUp() throws IOException {
        List<Request> heard = new ArrayList<>();
        try (ControlServer server = new ControlServer(LOOPBACK, secret, request -> {
                    heard.add(request);
                    return new CompletableFuture<>();
                });
                ControlClient stranger = client(server, Secret.random(), PATIENCE);
                ControlClient hasty = client(server, secret, Duration.ofMillis(200))) {
            assertThatThrownBy(() -> stranger.call(new Request.Finish())).hasMessageContaining("secret");
            assertThat(heard).isEmpty();
            assertThatThrownBy(() -> hasty.call(new Request.Await())).hasMessageContaining("silent");
        }
    }

    @Test
    void closingEndsTheCallsThatWaitAndThenTheThread() throws Exception {
        BlockingQueue<Request> heard = new LinkedBlockingQueue<>();
        try (ControlServer server = new ControlServer(LOOPBACK, secret, request -> {
            heard.add(request);
            return new CompletableFuture<>();
        })) {
            Set<Thread> before = Thread.getAllStackTraces().keySet();
            ControlClient client = client(server, secret, PATIENCE);
            FutureTask<Reply> waiting = new FutureTask<>(() -> client.call(new Request.Await()));
            new Thread(waiting).start();
            heard.take();
            List<Thread> polling = Thread.getAllStackTraces().keySet().stream()
                    .filter(thread -> thread.getName().equals(ControlClient.THREAD) && !before.contains(thread))
                    .toList();
            assertThat(polling).isNotEmpty();

            client.close();
            assertThatThrownBy(waiting::get).hasCauseInstanceOf(IOException.class);
            assertThatThrownBy(() -> client.call(new Request.Await())).isInstanceOf(IOException.class);
            for (Thread thread : polling) {
                thread.join(PATIENCE.toMillis());
                assertThat(thread.isAlive()).isFalse();
            }
        }
    }

    @Test
    void aSealedMessageOpensOnlyOnceOnlyOneWayAndOnlyUnchanged() throws IOException {
        byte[] nonce = {1};
        byte[] sealed = new Seal(secret, "request", nonce, nonce).close(new byte[] {42});
        Seal receiver = new Seal(secret, "request", nonce, nonce);
        assertThat(receiver.open(sealed)).containsExactly(42);

        byte[] changed = sealed.clone();
        changed[0] ^= 1;
        assertThatThrownBy(() -> new Seal(secret, "request", nonce, nonce).open(changed))
                .isInstanceOf(IOException.class);
        for (Seal other : List.of(
                receiver,
                new Seal(secret, "reply", nonce, nonce),
                new Seal(secret, "request", new byte[] {2}, nonce))) {
            assertThatThrownBy(() -> other.open(sealed)).isInstanceOf(IOException.class);
        }
    }

    @Test
    void aPortThatIsTakenIsPassedOver() throws IOException {
        try (ControlServer first = new ControlServer(LOOPBACK, secret, ControlTest::echo)) {
            int taken = first.port();
            assertThatThrownBy(() -> new ControlServer(new Ports("127.0.0.1", "" + taken), secret, ControlTest::echo))
                    .hasMessageContaining("No port of " + taken + " is free");
            int free;
            try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
                free = socket.getLocalPort();
            }
            try (ControlServer second =
                    new ControlServer(new Ports("127.0.0.1", taken + "," + free), secret, ControlTest::echo)) {
                assertThat(second.port()).isEqualTo(free);
            }
        }
    }
}
