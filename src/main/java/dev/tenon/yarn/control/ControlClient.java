package dev.tenon.yarn.control;

import dev.tenon.common.TenonException;
import dev.tenon.yarn.launch.Secret;
import dev.tenon.yarn.launch.Threads;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.channels.AsynchronousChannelGroup;
import java.nio.channels.AsynchronousSocketChannel;
import java.nio.channels.ClosedChannelException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Calls the master, from any number of threads at once. It does not retry. */
public final class ControlClient implements AutoCloseable {
    /** A host that has gone is noticed by its silence, and every second of that is lost. */
    public static final Duration LONGEST_HEARTBEAT = Duration.ofSeconds(2);

    static final String THREAD = "tenon-control";

    private final String host;
    private final int port;
    private final Secret secret;
    private final Duration timeout;
    /** Used in turn, so that no firewall finds one idle. */
    private final Queue<Link> free = new ConcurrentLinkedQueue<>();

    private final Set<Wire> open = ConcurrentHashMap.newKeySet();
    /** Not the default group, whose thread never stops polling: a Java that ends would wait 300 ms for it. */
    private final AsynchronousChannelGroup group;

    private int callsUnderWay;
    private volatile boolean closed;

    /** Connects at the first call. A call fails when the master has been silent for {@code timeout}. */
    public ControlClient(String host, int port, Secret secret, Duration timeout) {
        this.host = host;
        this.port = port;
        this.secret = secret;
        this.timeout = timeout;
        try {
            group = AsynchronousChannelGroup.withCachedThreadPool(
                    Executors.newCachedThreadPool(work -> Threads.daemon(THREAD, work)), 1);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** How often to give a sign of life, so that several in a row can be late before anyone gives up. */
    public static Duration heartbeat(Duration timeout) {
        return Collections.min(List.of(LONGEST_HEARTBEAT, timeout.dividedBy(6)));
    }

    /** Loads the classes of all messages in the background, while the process is still busy starting or waiting. */
    public static void warmUp() {
        Threads.daemon(
                        "tenon-warm-up",
                        () -> new Seal(Secret.random(), "", new byte[0], new byte[0])
                                .close(Messages.CODEC.encode(Reply.NOTHING)))
                .start();
    }

    /** Throws a {@link TenonException} if the request arrived, but the master could not read it or write its answer. */
    public Reply call(Request request) throws IOException {
        beginCall();
        try {
            return exchange(request);
        } finally {
            endCall();
        }
    }

    private synchronized void beginCall() throws ClosedChannelException {
        if (closed) {
            throw new ClosedChannelException();
        }
        callsUnderWay++;
    }

    private synchronized void endCall() {
        callsUnderWay--;
        stopThreadIfUnused();
    }

    /** Without the thread, a call would never hear that its connection was closed. */
    private void stopThreadIfUnused() {
        if (closed && callsUnderWay == 0) {
            group.shutdown();
        }
    }

    private Reply exchange(Request request) throws IOException {
        byte[] message = Messages.CODEC.encode(request);
        Link link = free.poll();
        link = link == null ? connect() : link;
        await(link.wire(), link.send(message, timeout), Long.MAX_VALUE);
        byte[] answer = await(link.wire(), link.receive(timeout), Long.MAX_VALUE);
        free.add(link);
        Reply reply = Messages.CODEC.decode(answer, Reply.class);
        if (reply instanceof Reply.Garbled garbled) {
            throw garbled.failure().toException();
        }
        return reply;
    }

    private Link connect() throws IOException {
        InetSocketAddress address = new InetSocketAddress(InetAddress.getByName(host), port);
        Wire wire = new Wire(AsynchronousSocketChannel.open(group).setOption(StandardSocketOptions.TCP_NODELAY, true));
        open.add(wire);
        if (closed) {
            close();
            throw new ClosedChannelException();
        }
        await(wire, wire.channel().connect(address), timeout.toMillis());
        return await(wire, Link.establish(wire, secret, false, timeout), Long.MAX_VALUE);
    }

    /** A connection on which anything has gone wrong is not used again. */
    private <T> T await(Wire wire, Future<T> step, long millis) throws IOException {
        IOException failure;
        try {
            return step.get(millis, TimeUnit.MILLISECONDS);
        } catch (TimeoutException silence) {
            failure = Wire.silent(timeout);
        } catch (InterruptedException interrupt) {
            Thread.currentThread().interrupt();
            failure = new InterruptedIOException("it was interrupted");
        } catch (ExecutionException wrapper) {
            Throwable cause = Objects.requireNonNull(wrapper.getCause());
            failure = cause instanceof UncheckedIOException unchecked
                    ? Objects.requireNonNull(unchecked.getCause())
                    : new IOException(TenonException.firstLine(cause), cause);
        }
        open.remove(wire);
        wire.close();
        throw new IOException(
                "Cannot call the master at " + host + ":" + port + ": " + TenonException.firstLine(failure), failure);
    }

    /** Calls that are under way fail. */
    @Override
    public synchronized void close() {
        closed = true;
        open.forEach(Wire::close);
        stopThreadIfUnused();
    }
}
