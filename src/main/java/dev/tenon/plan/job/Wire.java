package dev.tenon.plan.job;

import dev.tenon.plan.task.Failure;
import dev.tenon.plan.task.TaskResult;
import dev.tenon.plan.task.TaskSpec;
import java.util.List;

/** The bytes in which jobs, tasks and their results pass between processes. Rows never do. */
public final class Wire {
    private static final RecordCodec CODEC =
            new RecordCodec(List.of(Job.class, TaskSpec.class, TaskResult.class, JobResult.class, Failure.class));

    private Wire() {}

    /** Takes a job, a task, one of their results or any part of these. */
    public static byte[] encode(Object value) {
        return CODEC.encode(value);
    }

    public static boolean holdsUserCall(Object value) {
        return CODEC.holdsUserCall(value);
    }

    public static <T> T decode(byte[] bytes, Class<T> type) {
        return CODEC.decode(bytes, type);
    }
}
