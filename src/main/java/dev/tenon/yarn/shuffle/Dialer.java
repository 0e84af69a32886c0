package dev.tenon.yarn.shuffle;

import dev.tenon.yarn.launch.MapReduceSite;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.channels.SocketChannel;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.security.ssl.SSLFactory;
import org.jspecify.annotations.Nullable;

/** Connects to shuffle services, over TLS where they are encrypted, with the certificates of {@code ssl-client.xml}. */
public final class Dialer {
    private static final int CONNECT_MILLIS = 5000;
    private static final int CONNECT_TO_GONE_MILLIS = 1000;
    private static final int READ_MILLIS = 180_000;

    private record Tls(SSLFactory settings, SSLSocketFactory sockets) {}

    private final Predicate<String> isGone;
    private final Duration patience;
    private final @Nullable Tls tls;
    /** When each service was last waited for in vain. */
    private final Map<String, Long> givenUpAt = new ConcurrentHashMap<>();

    /** {@code patience} is how long a NodeManager may take to restart. */
    public Dialer(Configuration hadoop, Predicate<String> isGone, Duration patience) throws IOException {
        this.patience = patience;
        this.isGone = isGone;
        tls = hadoop.getBoolean(MapReduceSite.ENCRYPTED_SHUFFLE, false) ? tls(hadoop) : null;
    }

    private static Tls tls(Configuration hadoop) throws IOException {
        try {
            SSLFactory settings = new SSLFactory(SSLFactory.Mode.CLIENT, hadoop);
            settings.init();
            return new Tls(settings, settings.createSSLSocketFactory());
        } catch (GeneralSecurityException | IOException failure) {
            throw new IOException(
                    "The shuffle service is encrypted, and ssl-client.xml is of no use: " + failure
                            + ". Correct it, or set tenon.shuffle=filesystem.",
                    failure);
        }
    }

    boolean isGone(String host) {
        return isGone.test(host);
    }

    /** Whether to stop waiting for a service that is away. Once one reader has, the next need not wait all over again. */
    boolean givesUp(String service, Duration away) {
        long now = System.nanoTime();
        if (away.compareTo(patience) > 0) {
            givenUpAt.put(service, now);
        }
        Long last = givenUpAt.get(service);
        return last != null && now - last < patience.toNanos();
    }

    /** That of a channel, so that an interrupt ends whatever waits on it. */
    Socket connect(String host, int port) throws IOException {
        Socket socket = SocketChannel.open().socket();
        try {
            socket.setTcpNoDelay(true);
            socket.connect(new InetSocketAddress(host, port), isGone(host) ? CONNECT_TO_GONE_MILLIS : CONNECT_MILLIS);
            socket.setSoTimeout(READ_MILLIS);
            if (tls == null) {
                return socket;
            }
            SSLSocket secure = (SSLSocket) tls.sockets().createSocket(socket, host, port, true);
            secure.startHandshake();
            if (!tls.settings().getHostnameVerifier().verify(host, secure.getSession())) {
                throw new SSLPeerUnverifiedException("its certificate is not for " + host);
            }
            return secure;
        } catch (IOException failure) {
            socket.close();
            throw failure;
        }
    }
}
