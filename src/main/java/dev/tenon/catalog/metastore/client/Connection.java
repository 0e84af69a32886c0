package dev.tenon.catalog.metastore.client;

import dev.tenon.common.TenonException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.apache.hadoop.io.IOUtils;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.protocol.TCompactProtocol;
import org.apache.thrift.transport.TSocket;
import org.apache.thrift.transport.TTransport;
import org.apache.thrift.transport.layered.TFramedTransport;
import org.jspecify.annotations.Nullable;

/**
 * The way to whichever of a metastore's servers answers. It is opened by the first call, and again after a failure. Calls take turns,
 * and any thread may close it.
 */
public final class Connection implements AutoCloseable {
    private static final String TIMEOUT = "hive.metastore.client.socket.timeout";

    /** Firewalls drop quiet connections, and a change must not be the call that finds that out. */
    private static final Duration LONGEST_QUIET = Duration.ofSeconds(10);

    private final MetastoreSettings settings;
    private final Authentication authentication;
    private final Deque<URI> addresses;
    private volatile @Nullable Socket socket;
    private volatile boolean closed;
    private @Nullable Channel channel;
    private long usedNanos;

    /** It acts for the current user, whichever thread calls. */
    public Connection(MetastoreSettings settings) {
        this.settings = settings;
        addresses = new ArrayDeque<>(settings.addresses());
        try {
            authentication = new Authentication(settings, UserGroupInformation.getCurrentUser());
        } catch (IOException failure) {
            throw TenonException.from(failure);
        }
    }

    public String user() {
        return authentication.user().getShortUserName();
    }

    /** For a call that may be repeated, as it is if no answer comes. An argument that is null is left out. */
    public synchronized <T> T ask(Call<T> call, @Nullable Object... arguments) {
        int retries = settings.number("hive.metastore.failure.retries", 1);
        for (int tried = 0; ; tried++) {
            Channel open = open();
            try {
                return open.call(call, arguments);
            } catch (TException failure) {
                turnToNextServer();
                if (tried == retries) {
                    throw TenonException.environment(noAnswer(open, call, failure), failure);
                }
            } finally {
                usedNanos = System.nanoTime();
            }
        }
    }

    /** As {@link #ask}, but nothing if the answer is that there is no such thing. */
    public <T> Optional<T> find(Call<T> call, @Nullable Object... arguments) {
        return unless(Call.Fault.MISSING, () -> ask(call, arguments));
    }

    /** Nothing if the calls are refused for that reason. */
    public static <T> Optional<T> unless(Call.Fault expected, Supplier<T> calls) {
        try {
            return Optional.of(calls.get());
        } catch (Refusal refusal) {
            if (refusal.fault() != expected) {
                throw refusal;
            }
            return Optional.empty();
        }
    }

    /** For a change, which is sent only once. It throws {@link Unanswered} if its outcome is not known. */
    public synchronized <T> T tell(Call<T> call, @Nullable Object... arguments) {
        Channel open = open();
        try {
            return open.call(call, arguments);
        } catch (TException failure) {
            turnToNextServer();
            throw new Unanswered(noAnswer(open, call, failure), failure);
        } finally {
            usedNanos = System.nanoTime();
        }
    }

    private static String noAnswer(Channel channel, Call<?> call, TException failure) {
        return "The metastore at " + channel.server() + " gave no answer to " + call.name() + ": " + reason(failure)
                + "."
                + (rootOf(failure) instanceof SocketTimeoutException
                        ? " If it is only slow, raise " + TIMEOUT + "."
                        : "");
    }

    private static String reason(Throwable failure) {
        Throwable root = rootOf(failure);
        return root instanceof UnknownHostException
                ? "there is no such host"
                : TenonException.firstLine(root).replaceFirst("\\.$", "");
    }

    private static Throwable rootOf(Throwable failure) {
        return failure.getCause() == null ? failure : rootOf(failure.getCause());
    }

    private Channel open() {
        if (channel != null && System.nanoTime() - usedNanos < LONGEST_QUIET.toNanos()) {
            return channel;
        }
        hangUp();
        Map<URI, String> reasons = new TreeMap<>();
        boolean reached = false;
        int rounds = Math.max(1, settings.number("hive.metastore.connect.retries", 3));
        for (int tried = 1; ; tried++) {
            URI server = addresses.getFirst();
            Socket fresh = new Socket();
            socket = fresh;
            if (closed) {
                throw TenonException.environment("The statement was stopped.", null);
            }
            try {
                Channel opened = connect(fresh, server);
                channel = opened;
                return opened;
            } catch (IOException | TException failure) {
                reached |= fresh.isConnected();
                reasons.put(server, server + " (" + reason(failure) + ")");
                turnToNextServer();
                if (tried == rounds * addresses.size()) {
                    throw TenonException.environment(
                            "Cannot reach the metastore at " + String.join(" or ", reasons.values())
                                    + ". Check that it runs, and " + MetastoreSettings.URIS + "."
                                    + (reached ? " " + authentication.advice() : ""),
                            failure);
                }
            }
            if (tried % addresses.size() == 0) {
                pause(settings.time("hive.metastore.client.connect.retry.delay", 1));
            }
        }
    }

    private Channel connect(Socket fresh, URI server) throws IOException, TException {
        int patience = millis(settings.time(TIMEOUT, 600));
        int greeting = millis(settings.time("hive.metastore.client.connection.timeout", 20));
        greeting = patience == 0 ? greeting : Math.min(greeting, patience);
        fresh.connect(new InetSocketAddress(server.getHost(), server.getPort()), greeting);
        TSocket plain = new TSocket(fresh);
        fresh.setSoTimeout(greeting);
        TTransport transport = authentication.usesSasl()
                ? authentication.negotiate(plain, server)
                : settings.flag("hive.metastore.thrift.framed.transport.enabled", false)
                        ? new TFramedTransport(plain)
                        : plain;
        Channel opened = new Channel(
                server,
                settings.flag("hive.metastore.thrift.compact.protocol.enabled", false)
                        ? new TCompactProtocol(transport)
                        : new TBinaryProtocol(transport, true, true));
        if (!authentication.usesSasl() && settings.flag("hive.metastore.execute.setugi", true)) {
            opened.call(
                    Calls.SET_UGI,
                    authentication.user().getUserName(),
                    List.of(authentication.user().getGroupNames()));
        }
        fresh.setSoTimeout(patience);
        return opened;
    }

    private static int millis(Duration time) {
        return (int) Math.min(Integer.MAX_VALUE, Math.max(0, time.toMillis()));
    }

    public static void pause(Duration time) {
        try {
            Thread.sleep(millis(time));
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw TenonException.environment("The statement was stopped.", interrupted);
        }
    }

    private void turnToNextServer() {
        hangUp();
        addresses.addLast(addresses.removeFirst());
    }

    private void hangUp() {
        channel = null;
        IOUtils.closeSocket(socket);
    }

    /** A call that is under way fails. */
    @Override
    public void close() {
        closed = true;
        IOUtils.closeSocket(socket);
    }
}
