package dev.tenon.yarn.launch;

import dev.tenon.fs.Timeouts;
import java.io.IOException;
import java.io.InterruptedIOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.CommonConfigurationKeys;
import org.apache.hadoop.ipc.RemoteException;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.jspecify.annotations.Nullable;

/** Has Hadoop move on quickly from a ResourceManager that is silent, and keep trying for as long as the site says. */
public final class Failover {
    private static final int PAUSE_MILLIS = 250;
    private static final int MOST_REPEATS = 20;

    /** A call to the ResourceManager that does no harm when it is repeated. */
    public interface Call<T> {
        T make() throws IOException, YarnException;
    }

    private Failover() {}

    /**
     * A ResourceManager that stops or steps down interrupts the calls that it is serving. Hadoop takes the error for its answer, and
     * only a new call goes on to its successor.
     */
    public static <T> T outlast(Call<T> call) throws IOException, YarnException {
        for (int repeats = 0; ; repeats++) {
            try {
                return call.make();
            } catch (IOException | YarnException | RuntimeException failure) {
                if (repeats == MOST_REPEATS || !wasCutShort(failure)) {
                    throw failure;
                }
            }
            pause();
        }
    }

    /** The message has the server's whole stack trace. Services that have stopped also leave fields empty. */
    private static boolean wasCutShort(@Nullable Throwable failure) {
        if (failure instanceof RemoteException remote) {
            return String.valueOf(remote.getMessage()).contains("Interrupted")
                    || NullPointerException.class.getName().equals(remote.getClassName());
        }
        return failure != null && wasCutShort(failure.getCause());
    }

    private static void pause() throws InterruptedIOException {
        try {
            Thread.sleep(PAUSE_MILLIS);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("Interrupted while waiting for the ResourceManager");
        }
    }

    /** Returns a copy, for a client of the ResourceManager. */
    public static Configuration configure(Configuration hadoop) {
        Configuration copy = new YarnConfiguration(hadoop);
        copy.setLong(YarnConfiguration.RESOURCEMANAGER_CONNECT_RETRY_INTERVAL_MS, PAUSE_MILLIS);
        copy.setInt(CommonConfigurationKeys.IPC_CLIENT_CONNECT_MAX_RETRIES_KEY, 0);
        copy.setInt(CommonConfigurationKeys.IPC_CLIENT_CONNECT_MAX_RETRIES_ON_SOCKET_TIMEOUTS_KEY, 0);
        Timeouts.shorten(copy);
        return copy;
    }
}
