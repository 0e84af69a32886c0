package dev.tenon.yarn.control;

import dev.tenon.common.Units;
import dev.tenon.plan.job.RecordCodec;
import dev.tenon.plan.task.TaskSpec;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.CommonConfigurationKeys;
import org.apache.hadoop.io.BytesWritable;

/** The form of requests and replies on the wire. */
final class Messages {
    /** A job lists every stripe of its tables, which can exceed what Hadoop allows by default. */
    private static final int MOST_BYTES = (int) Units.GB;

    static final RecordCodec CODEC = new RecordCodec(List.of(Request.class, Reply.class, TaskSpec.class));

    private Messages() {}

    static BytesWritable encode(Object message) {
        return new BytesWritable(CODEC.encode(message));
    }

    static <T> T decode(BytesWritable message, Class<T> type) {
        return CODEC.decode(message.getBytes(), type);
    }

    /** A copy of the configuration, for either end of a connection. */
    static Configuration configure(Configuration hadoop) {
        Configuration copy = new Configuration(hadoop);
        copy.setInt(CommonConfigurationKeys.IPC_MAXIMUM_DATA_LENGTH, MOST_BYTES);
        copy.setInt(CommonConfigurationKeys.IPC_MAXIMUM_RESPONSE_LENGTH, MOST_BYTES);
        return copy;
    }
}
