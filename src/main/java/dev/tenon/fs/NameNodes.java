package dev.tenon.fs;

import java.io.IOException;
import java.net.URI;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.ipc.RemoteException;
import org.apache.hadoop.security.AccessControlException;

/** Sets HDFS's client up to outlast a NameNode that restarts or fails over, where the site has not chosen otherwise. */
final class NameNodes {
    private static final String WAITS_FOR_RESTART = "dfs.client.retry.policy.enabled";
    /** Pairs of a pause and how often it is made: ten minutes in all. */
    private static final String PAUSES = "1000,60,5000,108";

    /** Lone NameNodes that have answered this process. */
    private static final Set<String> KNOWN = ConcurrentHashMap.newKeySet();

    /** Tells containers of those that have answered the client, since one may start just while its NameNode is away. */
    private static final String REACHED = "tenon.namenodes.reached";

    private NameNodes() {}

    static void passOn(Configuration forContainers) {
        forContainers.set(REACHED, String.join(",", KNOWN));
    }

    /** Returns the configuration with which to open that file system. */
    static Configuration prepare(URI uri, Configuration hadoop) throws IOException {
        String authority = uri.getAuthority();
        if (authority == null || !("hdfs".equals(uri.getScheme()) || "viewfs".equals(uri.getScheme()))) {
            return hadoop;
        }
        // Only once its classes are loaded does a configuration show hdfs-site.xml.
        FileSystem.getFileSystemClass(uri.getScheme(), hadoop);
        Configuration copy = new Configuration(hadoop);
        Timeouts.shortenConnecting(copy);
        for (String service : copy.getTrimmedStrings("dfs.nameservices")) {
            // Or else an observer may not yet know of a file that another process has just closed.
            Timeouts.setUnlessChosen(copy, "dfs.client.failover.observer.auto-msync-period." + service, "0ms");
        }
        if (uri.getScheme().equals("viewfs")) {
            return copy;
        }
        if (copy.get("dfs.client.failover.proxy.provider." + uri.getHost()) != null) {
            Timeouts.shorten(copy);
        } else if (!FileSystems.isChosen(copy, WAITS_FOR_RESTART)) {
            requireAnswer(uri, copy);
            copy.setBoolean(WAITS_FOR_RESTART, true);
            Timeouts.setUnlessChosen(copy, "dfs.client.retry.policy.spec", PAUSES);
        }
        return copy;
    }

    /** A wrong address or a missing login must not get the patience that a restart gets. */
    private static void requireAnswer(URI uri, Configuration hadoop) throws IOException {
        if (!KNOWN.contains(uri.getAuthority())
                && !hadoop.getStringCollection(REACHED).contains(uri.getAuthority())) {
            try (FileSystem impatient = FileSystem.newInstance(uri, hadoop)) {
                impatient.getFileStatus(new Path("/"));
            } catch (AccessControlException | RemoteException refusal) {
                // That is an answer too, and whoever meets it next can say more.
            }
            KNOWN.add(uri.getAuthority());
        }
    }
}
