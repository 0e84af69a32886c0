package dev.tenon.yarn.launch;

import dev.tenon.fs.Timeouts;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.CommonConfigurationKeys;
import org.apache.hadoop.yarn.conf.YarnConfiguration;

/** Has Hadoop move on quickly from a ResourceManager that is silent, and keep trying for as long as the site says. */
public final class Failover {
    private Failover() {}

    /** Returns a copy, for a client of the ResourceManager. */
    public static Configuration configure(Configuration hadoop) {
        Configuration copy = new YarnConfiguration(hadoop);
        copy.setLong(YarnConfiguration.RESOURCEMANAGER_CONNECT_RETRY_INTERVAL_MS, 250);
        copy.setInt(CommonConfigurationKeys.IPC_CLIENT_CONNECT_MAX_RETRIES_KEY, 0);
        copy.setInt(CommonConfigurationKeys.IPC_CLIENT_CONNECT_MAX_RETRIES_ON_SOCKET_TIMEOUTS_KEY, 0);
        Timeouts.shorten(copy);
        return copy;
    }
}
