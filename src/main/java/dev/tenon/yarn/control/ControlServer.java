package dev.tenon.yarn.control;

import dev.tenon.plan.task.Failure;
import dev.tenon.yarn.launch.Secret;
import dev.tenon.yarn.launch.Threads;
import dev.tenon.yarn.network.Ports;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.channels.AsynchronousChannelGroup;
import java.nio.channels.AsynchronousServerSocketChannel;
import java.nio.channels.AsynchronousSocketChannel;
import java.nio.channels.CompletionHandler;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The master's end. A call that waits for its answer holds no thread, so thousands of workers can wait at once. */
@SuppressWarnings("FutureReturnValueIgnored") // Each chain ends by going on, or by closing its connection.
public final class ControlServer implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ControlServer.class);
    private static final int THREADS = 3;
    private static final int BACKLOG = 1024;
    /** For a caller to prove itself, and to take an answer. Between calls it may be silent as long as it likes. */
    private static final Duration PATIENCE = Duration.ofMinutes(5);

    private final ExecutorService threads =
            Executors.newFixedThreadPool(THREADS, work -> Threads.deep("control", work));
    private final AsynchronousChannelGroup group = AsynchronousChannelGroup.withThreadPool(threads);
    private final AsynchronousServerSocketChannel listener;
    private final Secret secret;
    private final Function<Request, CompletableFuture<Reply>> handler;

    /** The handler must not block. */
    public ControlServer(Ports ports, Secret secret, Function<Request, CompletableFuture<Reply>> handler)
            throws IOException {
        this.secret = secret;
        this.handler = handler;
        listener = AsynchronousServerSocketChannel.open(group);
        ports.bind(address -> listener.bind(address, BACKLOG));
        listener.accept(secret, new Doorman());
    }

    private final class Doorman implements CompletionHandler<AsynchronousSocketChannel, Secret> {
        @Override
        public void completed(AsynchronousSocketChannel channel, Secret same) {
            listener.accept(secret, this);
            Wire wire = new Wire(channel);
            try {
                channel.setOption(StandardSocketOptions.TCP_NODELAY, true);
                continueWith(wire, Link.establish(wire, secret, true, PATIENCE));
            } catch (IOException gone) {
                wire.close();
            }
        }

        @Override
        public void failed(Throwable failure, Secret same) {
            if (listener.isOpen()) {
                LOG.warn("Cannot accept a connection", failure);
                listener.accept(secret, this);
            }
        }
    }

    private void continueWith(Wire wire, CompletableFuture<Link> ready) {
        ready.whenCompleteAsync(
                (link, failure) -> {
                    if (failure == null) {
                        continueWith(wire, serveOne(link));
                    } else {
                        LOG.debug("A connection has ended", failure);
                        wire.close();
                    }
                },
                threads);
    }

    private CompletableFuture<Link> serveOne(Link link) {
        return link.receive(Duration.ZERO)
                .thenCompose(this::answer)
                .thenCompose(answer -> link.send(answer, PATIENCE))
                .thenApply(sent -> link);
    }

    private CompletableFuture<byte[]> answer(byte[] message) {
        return CompletableFuture.completedFuture(message)
                .thenCompose(bytes -> handler.apply(Messages.CODEC.decode(bytes, Request.class)))
                .thenApplyAsync(Messages.CODEC::encode, threads)
                .exceptionally(wrapper -> Messages.CODEC.encode(
                        new Reply.Garbled(Failure.of(wrapper.getCause() == null ? wrapper : wrapper.getCause()))));
    }

    public int port() throws IOException {
        return ((InetSocketAddress) listener.getLocalAddress()).getPort();
    }

    @Override
    public void close() throws IOException {
        group.shutdownNow();
    }
}
