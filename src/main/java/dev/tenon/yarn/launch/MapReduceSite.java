package dev.tenon.yarn.launch;

import dev.tenon.fs.FileSystems;
import dev.tenon.yarn.network.Ports;
import java.util.List;
import org.apache.hadoop.conf.Configuration;

/** The few settings of {@code mapred-site.xml} that describe the cluster, and not a job. Only MapReduce loads that file. */
public final class MapReduceSite {
    public static final String ENCRYPTED_SHUFFLE = "mapreduce.shuffle.ssl.enabled";
    public static final String UNRENEWED_TOKENS = "mapreduce.job.hdfs-servers.token-renewal.exclude";
    public static final String SETTINGS_FOR_RENEWAL = "mapreduce.job.send-token-conf";

    private MapReduceSite() {}

    /** Adds those that the configuration lacks. */
    public static void complete(Configuration hadoop) {
        Configuration site = new Configuration(false);
        site.setClassLoader(hadoop.getClassLoader());
        site.addResource("mapred-site.xml");
        for (String name : List.of(
                ENCRYPTED_SHUFFLE, UNRENEWED_TOKENS, SETTINGS_FOR_RENEWAL, Ports.CONTROL_RANGE, Ports.PAGE_RANGE)) {
            if (site.getRaw(name) != null && !FileSystems.isChosen(hadoop, name)) {
                hadoop.set(name, site.getRaw(name));
            }
        }
    }
}
