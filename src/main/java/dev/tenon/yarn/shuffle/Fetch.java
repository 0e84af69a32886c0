package dev.tenon.yarn.shuffle;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.tenon.plan.task.ShuffleFile;
import dev.tenon.yarn.launch.Secret;
import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.io.IOUtils;
import org.apache.hadoop.io.WritableUtils;

/**
 * One request to a shuffle service, for one partition of some of its files. The response has a header and then the bytes
 * for each file in turn. It speaks HTTP on a bare socket, since Java's own client cannot send a request without waiting
 * for the answer, and cannot be interrupted.
 *
 * <p>The connection is not kept alive, since Hadoop 3.3 then holds back the end of each response for some 40 ms.
 */
final class Fetch implements Closeable {
    /** The service refuses a request line of more than 4,096 characters. */
    static final int MOST_ID_CHARACTERS = 3800;

    private static final int BUFFER_BYTES = 64 * 1024;
    private static final int MOST_HEAD_BYTES = 16 * 1024;
    private static final Pattern REPLY_HASH = Pattern.compile("(?im)^ReplyHash: *(\\S+)");

    /** The service has as many connections as it will take. */
    static final class Busy extends IOException {
        private static final long serialVersionUID = 1;

        Busy() {
            super("the shuffle service is busy");
        }
    }

    /** The service has answered, but not with what was asked for. */
    static final class Denied extends IOException {
        private static final long serialVersionUID = 1;

        Denied(String reason) {
            super(reason);
        }
    }

    private final Socket socket;
    private final DataInputStream body;
    private final int partition;
    private final String expectedHash;

    /** Sends the request, and does not wait for the answer. */
    Fetch(String job, List<ShuffleFile> files, int partition, Secret secret, Dialer dialer) throws IOException {
        this.partition = partition;
        String path = "/mapOutput?job=" + job + "&reduce=" + partition + "&map="
                + files.stream().map(ShuffleFile::name).collect(joining(","));
        String node = requireNonNull(files.get(0).node());
        int port = Integer.parseInt(node.substring(node.lastIndexOf(':') + 1));
        String signature = sign(secret, port + path);
        expectedHash = sign(secret, signature);
        socket = dialer.connect(files.get(0).host().orElseThrow(), port);
        try {
            String request = "GET " + path + " HTTP/1.1\r\nHost: " + node + "\r\nConnection: close\r\n"
                    + "name: mapreduce\r\nversion: 1.0.0\r\nUrlHash: " + signature + "\r\n\r\n";
            socket.getOutputStream().write(request.getBytes(UTF_8));
            body = new DataInputStream(new BufferedInputStream(socket.getInputStream(), BUFFER_BYTES));
        } catch (IOException failure) {
            close();
            throw failure;
        }
    }

    /** Reads the response up to its first segment. */
    void awaitAnswer() throws IOException {
        StringBuilder head = new StringBuilder();
        while (head.indexOf("\r\n\r\n", head.length() - 4) < 0 && head.length() < MOST_HEAD_BYTES) {
            int next = body.read();
            if (next < 0) {
                throw new EOFException("the shuffle service has closed the connection");
            }
            head.append((char) next);
        }
        String status = head.toString().lines().findFirst().orElse("").replaceFirst("^HTTP/\\S+ ", "");
        if (status.startsWith("429")) {
            throw new Busy();
        }
        if (!status.startsWith("200")) {
            throw new Denied("the shuffle service answered " + status);
        }
        Matcher hash = REPLY_HASH.matcher(head);
        if (!hash.find() || !hash.group(1).equals(expectedHash)) {
            throw new Denied("the server does not know the application's secret");
        }
    }

    private static String sign(Secret secret, String text) {
        return Base64.getEncoder().encodeToString(secret.sign(text));
    }

    /**
     * Reads the header of the next segment, and returns its length. Hadoop 3.3 reports a missing file by sending the text
     * of an error as the body of a success, and that text can pass for a header unless every field is checked.
     */
    long nextSegment(ShuffleFile expected) throws IOException {
        byte[] id = expected.name().getBytes(UTF_8);
        if (WritableUtils.readVLong(body) == id.length && Arrays.equals(body.readNBytes(id.length), id)) {
            long length = WritableUtils.readVLong(body);
            if (length >= 0 && WritableUtils.readVLong(body) == length && WritableUtils.readVLong(body) == partition) {
                return length;
            }
        }
        throw new Denied("the shuffle service does not have it");
    }

    InputStream body() {
        return body;
    }

    @Override
    public void close() {
        IOUtils.closeSocket(socket);
    }
}
