package dev.tenon.yarn.network;

import dev.tenon.fs.FileSystems;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** The hosts that the master has found gone, as one process knows them. Any thread may ask. */
public final class GoneHosts {
    private final Configuration hadoop;
    private volatile List<String> hosts = List.of();

    public GoneHosts(Configuration hadoop) {
        this.hadoop = hadoop;
    }

    /** Returns whether any of them is news. */
    public synchronized boolean update(List<String> latest) {
        if (latest.equals(hosts)) {
            return false;
        }
        boolean news = !hosts.containsAll(latest);
        hosts = List.copyOf(latest);
        if (FileSystem.getDefaultUri(hadoop).getScheme().equals("hdfs")) {
            DataNodeDetour.take(FileSystems.of(new Path("/"), hadoop), hosts);
        }
        return news;
    }

    public List<String> all() {
        return hosts;
    }

    public boolean contains(String host) {
        return hosts.contains(host);
    }
}
