package dev.tenon.metastore;

import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.commons.io.input.TeeInputStream;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.protocol.TProtocol;
import org.apache.thrift.protocol.TProtocolUtil;
import org.apache.thrift.protocol.TType;
import org.apache.thrift.transport.TIOStreamTransport;

/** Stands between Tenon and a metastore, and lets a test delay or lose any call or any answer. */
final class Relay implements AutoCloseable {
    /** Hears {@code call METHOD} and {@code answer METHOD}. If it throws, that is lost with the connection. */
    @FunctionalInterface
    interface Gate {
        void pass(String message) throws Exception;
    }

    private final ServerSocket listener = new ServerSocket(0, 0, InetAddress.getLoopbackAddress());
    private final ExecutorService threads = Executors.newCachedThreadPool();

    Relay(MetastoreServer server, Gate gate) throws IOException {
        threads.execute(() -> {
            try {
                while (true) {
                    Socket client = listener.accept();
                    threads.execute(() -> relay(client, server, gate));
                }
            } catch (IOException closed) {
                // The test is over.
            }
        });
    }

    private static void relay(Socket client, MetastoreServer server, Gate gate) {
        try (client;
                Socket onward = new Socket(InetAddress.getLoopbackAddress(), server.port())) {
            InputStream calls = new BufferedInputStream(client.getInputStream());
            InputStream answers = new BufferedInputStream(onward.getInputStream());
            while (true) {
                forward("call ", calls, onward, gate);
                forward("answer ", answers, client, gate);
            }
        } catch (Exception lost) {
            // As the gate has decided, or Tenon has hung up.
        }
    }

    private static void forward(String kind, InputStream from, Socket to, Gate gate) throws Exception {
        ByteArrayOutputStream message = new ByteArrayOutputStream();
        TProtocol protocol = new TBinaryProtocol(new TIOStreamTransport(new TeeInputStream(from, message)));
        String method = protocol.readMessageBegin().name;
        TProtocolUtil.skip(protocol, TType.STRUCT);
        gate.pass(kind + method);
        message.writeTo(to.getOutputStream());
    }

    String uri() {
        return "thrift://127.0.0.1:" + listener.getLocalPort();
    }

    @Override
    public void close() throws IOException {
        listener.close();
        threads.shutdownNow();
    }
}
