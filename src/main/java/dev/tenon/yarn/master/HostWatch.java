package dev.tenon.yarn.master;

import dev.tenon.yarn.control.ControlClient;
import dev.tenon.yarn.network.Knock;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.hadoop.yarn.api.records.NodeId;

/**
 * Finds within seconds the hosts that are cut off or switched off, which YARN misses after ten minutes. It knocks at the
 * NodeManager of each host that has had a worker, and from which none has called lately.
 */
final class HostWatch {
    private static final Duration QUIET = ControlClient.LONGEST_HEARTBEAT.plusSeconds(1);
    private static final int THREADS = 8;

    private final ThreadPoolExecutor knockers =
            new ThreadPoolExecutor(THREADS, THREADS, 1, TimeUnit.MINUTES, new LinkedBlockingQueue<>());
    private final Executor master;
    private final Consumer<String> onSilence;
    private final Map<NodeId, Deadline> quietFrom = new HashMap<>();
    private final Set<NodeId> beingAsked = new HashSet<>();
    private final Set<String> gone = new TreeSet<>();

    /** Like all else here, {@code onSilence} runs on the {@code master}'s thread. */
    HostWatch(Executor master, Consumer<String> onSilence) {
        this.master = master;
        this.onSilence = onSilence;
        knockers.allowCoreThreadTimeOut(true);
    }

    /** A container has been granted there, or a worker has called from there. */
    void heardFrom(NodeId node) {
        quietFrom.put(node, Deadline.after(QUIET));
        gone.remove(node.getHost());
    }

    /** YARN has given it up. */
    void lost(String host) {
        gone.add(host);
        quietFrom.keySet().removeIf(node -> node.getHost().equals(host));
    }

    /** By the client, whose word counts only for hosts of which nothing is known here. */
    void reported(String host) {
        if (quietFrom.keySet().stream().noneMatch(node -> node.getHost().equals(host))) {
            gone.add(host);
        }
    }

    List<String> gone() {
        return List.copyOf(gone);
    }

    void check() {
        quietFrom.forEach((node, deadline) -> {
            if (deadline.hasPassed() && beingAsked.add(node)) {
                knockers.execute(() -> {
                    Knock knock = Knock.at(node.getHost(), node.getPort());
                    master.execute(() -> answered(node, knock));
                });
            }
        });
    }

    private void answered(NodeId node, Knock knock) {
        beingAsked.remove(node);
        Deadline quiet = quietFrom.get(node);
        if (quiet == null || !quiet.hasPassed()) {
            return;
        }
        if (knock != Knock.UNANSWERED) {
            heardFrom(node);
        } else if (gone.add(node.getHost())) {
            onSilence.accept(node.getHost());
        }
        quietFrom.put(node, Deadline.after(QUIET));
    }
}
