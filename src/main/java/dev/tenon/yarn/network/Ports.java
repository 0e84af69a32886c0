package dev.tenon.yarn.network;

import java.io.IOException;
import java.net.BindException;
import java.net.InetSocketAddress;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.yarn.conf.YarnConfiguration;

/**
 * Where the master may listen: on the addresses of its NodeManager, and within the ports that the site has opened for
 * MapReduce's masters.
 *
 * @param range such as {@code 50100-50200,50300}, or empty for any port
 */
public record Ports(String address, String range) {
    public static final String CONTROL_RANGE = "yarn.app.mapreduce.am.job.client.port-range";
    public static final String PAGE_RANGE = "yarn.app.mapreduce.am.webapp.port-range";

    @FunctionalInterface
    public interface Binding {
        void bind(InetSocketAddress address) throws IOException;
    }

    public static Ports forControl(Configuration hadoop) {
        return new Ports(
                hadoop.getTrimmed(YarnConfiguration.NM_BIND_HOST, "0.0.0.0"), hadoop.getTrimmed(CONTROL_RANGE, ""));
    }

    public static Ports forPage(Configuration hadoop) {
        Ports control = forControl(hadoop);
        return new Ports(control.address, hadoop.getTrimmed(PAGE_RANGE, control.range));
    }

    /** Takes the first port that is free. */
    public void bind(Binding binding) throws IOException {
        BindException taken = new BindException("No port of " + range + " is free on " + address + ". Widen "
                + CONTROL_RANGE + " or " + PAGE_RANGE + ".");
        if (range.isEmpty()) {
            binding.bind(new InetSocketAddress(address, 0));
            return;
        }
        for (int port : new Configuration.IntegerRanges(range)) {
            try {
                binding.bind(new InetSocketAddress(address, port));
                return;
            } catch (BindException inUse) {
                // Another master on this node has it.
            }
        }
        throw taken;
    }
}
