package dev.tenon.yarn.network;

import java.io.IOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;

/**
 * What a bare connection says of a host. Its kernel answers however busy or hung the process is, so silence tells a host
 * that has gone from one that is slow.
 */
public enum Knock {
    ACCEPTED,
    REFUSED,
    UNANSWERED;

    /** Time for the kernel to try three times. */
    private static final int PATIENCE_MILLIS = 4000;

    public static Knock at(String host, int port) {
        try (Socket socket = new Socket(Proxy.NO_PROXY)) {
            socket.connect(new InetSocketAddress(host, port), PATIENCE_MILLIS);
            return ACCEPTED;
        } catch (ConnectException refused) {
            return REFUSED;
        } catch (IOException silence) {
            return UNANSWERED;
        }
    }
}
