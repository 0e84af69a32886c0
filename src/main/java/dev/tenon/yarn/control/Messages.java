package dev.tenon.yarn.control;

import dev.tenon.plan.job.RecordCodec;
import dev.tenon.plan.task.TaskSpec;
import java.util.List;

/** The form of requests and replies on the wire. */
final class Messages {
    static final RecordCodec CODEC = new RecordCodec(List.of(Request.class, Reply.class, TaskSpec.class));

    private Messages() {}
}
