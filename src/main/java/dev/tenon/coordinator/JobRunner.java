package dev.tenon.coordinator;

import dev.tenon.plan.job.Job;
import dev.tenon.plan.job.JobResult;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gives coordinators their workers. One runner serves all the statements of a script, one at a time. */
public interface JobRunner extends AutoCloseable {
    /** Runs a job to its end, or throws {@link TenonException}. None of its attempts is running afterwards. */
    Outcome run(Job job, Watcher watcher);

    /** Releases all workers. Another thread may call it to stop a running job. */
    @Override
    void close();

    /**
     * A result, and how it was come by.
     *
     * @param containersStarted for this job; workers kept from earlier ones do not count
     * @param notes what the user should know, such as that a container was replaced by a larger one
     * @param megabyteSeconds the workers' memory, times how long the job held it
     */
    record Outcome(
            JobResult result,
            @Nullable String applicationId,
            int containersStarted,
            List<String> notes,
            Placement placement,
            long megabyteSeconds) {
        /** For a job that used no containers of its own. */
        public Outcome(JobResult result, @Nullable String applicationId, int containersStarted, List<String> notes) {
            this(result, applicationId, containersStarted, notes, Placement.NONE, 0);
        }
    }
}
