package dev.tenon.yarn.shuffle;

import dev.tenon.operator.exchange.ShuffleStore;
import dev.tenon.plan.task.ShuffleFile;
import dev.tenon.yarn.launch.Secret;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.hadoop.io.DataOutputBuffer;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.security.token.Token;
import org.apache.hadoop.yarn.api.records.ContainerId;

/** Writes to the node's disks, and reads from those or from other nodes' shuffle services. */
public final class ServiceShuffleStore implements ShuffleStore {
    private final String job;
    private final String idPrefix;
    private final String node;
    private final NodeOutputs outputs;
    private final Secret secret;
    private final Dialer dialer;

    /**
     * For the tasks of one container.
     *
     * @param node the {@code host:port} of this node's service
     */
    public ServiceShuffleStore(
            ContainerId container, String node, List<Path> localDirectories, Secret secret, Dialer dialer) {
        this.dialer = dialer;
        String application =
                container.getApplicationAttemptId().getApplicationId().toString();
        this.job = application.replace("application", "job");
        // The service caches indexes by the identifier alone, across applications. A container's name includes that of
        // its application.
        this.idPrefix = container.toString().replace("container_", "") + "-";
        this.node = node;
        this.outputs = new NodeOutputs(localDirectories);
        this.secret = secret.forShuffle();
    }

    /** What a NodeManager must be given with a container, so that its service accepts the application's requests. */
    public static ByteBuffer serviceData(Secret secret) throws IOException {
        DataOutputBuffer bytes = new DataOutputBuffer();
        new Token<>(new byte[0], secret.forShuffle().bytes(), new Text(), new Text()).write(bytes);
        return ByteBuffer.wrap(bytes.getData(), 0, bytes.getLength());
    }

    @Override
    public ShuffleFile write(String name, List<List<byte[]>> partitions) throws IOException {
        outputs.write(idPrefix + name, partitions);
        return new ShuffleFile(idPrefix + name, node, partitions.size());
    }

    /** Returns the work of deleting all that this store has written so far, for when the job is over. */
    public Runnable discardOutputs() {
        return outputs.discard();
    }

    @Override
    public void read(List<ShuffleFile> files, int partition, SegmentReader reader) throws IOException {
        Download later = null;
        try {
            for (int next = 0; next < files.size(); ) {
                Optional<Path> folder = later == null ? localFolder(files.get(next)) : Optional.empty();
                if (folder.isPresent()) {
                    outputs.read(folder.get(), files.get(next++), partition, reader);
                    continue;
                }
                try (Download current = later != null ? later : start(files, next, partition)) {
                    next = endOfRequest(files, next);
                    later = next < files.size() && localFolder(files.get(next)).isEmpty()
                            ? start(files, next, partition)
                            : null;
                    current.handTo(reader, later);
                }
            }
        } finally {
            Optional.ofNullable(later).ifPresent(Download::close);
        }
    }

    private Optional<Path> localFolder(ShuffleFile file) {
        return node.equals(file.node()) ? outputs.find(file.name()) : Optional.empty();
    }

    private Download start(List<ShuffleFile> files, int first, int partition) {
        Download download = new Download(
                files.subList(first, endOfRequest(files, first)),
                some -> new Fetch(job, some, partition, secret, dialer),
                dialer);
        download.sendAhead();
        return download;
    }

    /** Takes consecutive files of one node while their identifiers fit a request. */
    private static int endOfRequest(List<ShuffleFile> files, int first) {
        int end = first + 1;
        int characters = files.get(first).name().length();
        while (end < files.size()
                && Objects.equals(files.get(end).node(), files.get(first).node())) {
            characters += 1 + files.get(end).name().length();
            if (characters > Fetch.MOST_ID_CHARACTERS) {
                break;
            }
            end++;
        }
        return end;
    }
}
