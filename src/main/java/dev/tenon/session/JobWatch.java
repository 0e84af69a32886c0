package dev.tenon.session;

import dev.tenon.common.TenonException;
import dev.tenon.coordinator.JobRunner;
import dev.tenon.coordinator.Watcher;
import dev.tenon.plan.job.JobProgress;
import dev.tenon.report.StatementReport;
import dev.tenon.report.html.Entry;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Passes one job's progress on to an observer, and keeps how far the job came if it fails. */
final class JobWatch implements Watcher {
    private final Observer observer;
    private final long startNanos = System.nanoTime();
    private Observer.@Nullable Application application;
    private JobRunner.@Nullable Outcome failed;

    JobWatch(Observer observer) {
        this.observer = observer;
    }

    @Override
    public void runsIn(String applicationId, String trackingUrl) {
        application = new Observer.Application(applicationId, trackingUrl);
    }

    @Override
    public void progress(JobProgress progress) {
        observer.progress(millis(), application, progress);
    }

    @Override
    public void failed(JobRunner.Outcome soFar) {
        failed = soFar;
    }

    /** Nothing if the job failed before it had a plan, or its figures were lost with it. */
    Optional<Entry> failure(String sql, TenonException cause) {
        return Optional.ofNullable(failed)
                .map(soFar -> Entry.failed(
                        new StatementReport(sql, application != null, null, millis(), soFar), cause.getMessage()));
    }

    private long millis() {
        return Duration.ofNanos(System.nanoTime() - startNanos).toMillis();
    }
}
