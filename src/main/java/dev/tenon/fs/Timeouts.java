package dev.tenon.fs;

import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.CommonConfigurationKeys;

/** By default, Hadoop waits a quarter of an hour for a host that has gone in the middle of a call. */
public final class Timeouts {
    private static final int CONNECT_MILLIS = 4000;
    private static final int ANSWER_MILLIS = 20_000;

    private Timeouts() {}

    /** Only for calls that are made again when they time out. The site's own choices stand. */
    public static void shorten(Configuration hadoop) {
        shortenConnecting(hadoop);
        setUnlessChosen(hadoop, CommonConfigurationKeys.IPC_CLIENT_RPC_TIMEOUT_KEY, String.valueOf(ANSWER_MILLIS));
    }

    /** All of a JVM's calls share the value that the first one had. */
    static void shortenConnecting(Configuration hadoop) {
        setUnlessChosen(hadoop, CommonConfigurationKeys.IPC_CLIENT_CONNECT_TIMEOUT_KEY, String.valueOf(CONNECT_MILLIS));
    }

    static void setUnlessChosen(Configuration hadoop, String name, String value) {
        if (!FileSystems.isChosen(hadoop, name)) {
            hadoop.set(name, value);
        }
    }
}
