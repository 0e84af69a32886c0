package dev.tenon.yarn.control;

import dev.tenon.plan.job.Job;
import dev.tenon.plan.task.Failure;
import dev.tenon.plan.task.TaskResult;
import dev.tenon.yarn.launch.Deployment;
import java.util.List;

/** What the master is asked. */
public sealed interface Request {
    /** The client starts a job, which it has planned for so many nodes. It may know of an earlier master's host that has gone. Sending the same job again does no harm. */
    record Submit(Job job, Deployment deployment, int nodes, List<String> goneHosts) implements Request {}

    /** The client waits for news of its job. */
    record Await() implements Request {}

    /** The client is still there. */
    record Heartbeat() implements Request {}

    /** The client has no more to run. The answer comes when no attempt is running and YARN knows of the end. */
    record Finish() implements Request {}

    /** A worker waits for orders, or for a heartbeat's time. Its first poll says that it is ready. */
    record Poll(int worker) implements Request {}

    record Succeeded(int worker, int attempt, TaskResult result) implements Request {}

    record Failed(int worker, int attempt, Failure failure) implements Request {}

    /** The worker has stopped an attempt that seemed to wait for a host that has gone. */
    record GaveUp(int worker, int attempt) implements Request {}
}
