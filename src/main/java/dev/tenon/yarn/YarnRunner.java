package dev.tenon.yarn;

import dev.tenon.bridge.Libraries;
import dev.tenon.common.Settings;
import dev.tenon.common.TenonException;
import dev.tenon.coordinator.JobRunner;
import dev.tenon.coordinator.Watcher;
import dev.tenon.fs.FileSystems;
import dev.tenon.plan.ClusterLimits;
import dev.tenon.plan.job.Job;
import dev.tenon.yarn.client.Application;
import dev.tenon.yarn.client.ApplicationSpec;
import dev.tenon.yarn.client.ResourceManager;
import dev.tenon.yarn.client.Tokens;
import dev.tenon.yarn.control.Reply;
import dev.tenon.yarn.launch.MapReduceSite;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.jspecify.annotations.Nullable;

/** Runs jobs in a YARN application, which it submits when the first one comes and keeps for those that follow. */
public final class YarnRunner implements JobRunner {
    /** Any of these shows that somebody has set up YARN. The last is all that a one-node cluster needs. */
    private static final List<String> SIGNS_OF_A_CLUSTER = List.of(
            "yarn.resourcemanager.address",
            "yarn.resourcemanager.hostname",
            "yarn.resourcemanager.ha.rm-ids",
            "yarn.nodemanager.aux-services");

    private static final int MOST_APPLICATIONS_OF_A_JOB = 3;

    private final Configuration hadoop;
    private final String scratchDirectory;

    private final Tokens tokens;
    private final List<String> applicationIds = new ArrayList<>();
    private @Nullable ResourceManager resourceManager;
    private @Nullable Application application;
    private boolean closed;

    /**
     * Contacts nobody yet.
     *
     * @param settings of which those named {@code yarn.*} count here; the others come with each job
     * @param scratchDirectory qualified. The application's files go in a folder below it, until the runner is closed
     */
    public YarnRunner(Configuration hadoop, Settings settings, String scratchDirectory) {
        this.hadoop = new YarnConfiguration(hadoop);
        MapReduceSite.complete(this.hadoop);
        this.scratchDirectory = scratchDirectory;
        tokens = new Tokens(this.hadoop);
        settings.values().forEach((name, value) -> {
            if (name.startsWith("yarn.")) {
                this.hadoop.set(name, value);
            }
        });
    }

    /** Whether the configuration, or a {@code yarn-site.xml} on the class path, speaks of a cluster. */
    public static boolean isConfigured(Configuration hadoop) {
        Configuration site = new Configuration(false);
        site.setClassLoader(hadoop.getClassLoader());
        site.addResource("yarn-site.xml");
        return Stream.of(hadoop, site)
                .anyMatch(source -> SIGNS_OF_A_CLUSTER.stream().anyMatch(name -> FileSystems.isChosen(source, name)));
    }

    /** What the queue that these settings name can grant now. */
    public synchronized ClusterLimits limits(Settings settings) {
        return resourceManager().limits(ApplicationSpec.of(settings));
    }

    @Override
    public Outcome run(Job job, Watcher watcher) {
        Reply verdict = verdictOn(job, watcher);
        if (verdict instanceof Reply.JobSucceeded success) {
            return success.outcome();
        }
        Reply.JobFailed failed = (Reply.JobFailed) verdict;
        Optional.ofNullable(failed.soFar()).ifPresent(watcher::failed);
        throw failed.failure().toException();
    }

    private Reply verdictOn(Job job, Watcher watcher) {
        for (int forgotten = 0; ; forgotten++) {
            Application current = applicationFor(job);
            try {
                return current.run(job, forgotten, watcher);
            } catch (Application.Forgotten restart) {
                endApplication();
                if (forgotten + 1 == MOST_APPLICATIONS_OF_A_JOB) {
                    throw TenonException.environment(
                            TenonException.firstLine(restart) + " Run the statement again when it stays up.", restart);
                }
            } catch (RuntimeException failure) {
                endApplication();
                throw failure;
            }
        }
    }

    /** All that it has submitted, oldest first. */
    public synchronized List<String> applicationIds() {
        return List.copyOf(applicationIds);
    }

    private synchronized Application applicationFor(Job job) {
        ApplicationSpec spec = ApplicationSpec.of(job.settings());
        boolean lacksTokens = tokens.addFileSystemsOf(job, scratchDirectory);
        List<Libraries.Parcel> parcels = job.needsBridge() ? parcelsFor(job) : List.of();
        if (application == null
                || lacksTokens
                || !application.spec().equals(spec)
                || !application.has(parcels)
                || !application.answers()) {
            endApplication();
            spec.runTag().ifPresent(resourceManager()::killEarlierRuns);
            application = new Application(spec, parcels, resourceManager(), tokens, hadoop, scratchDirectory);
            applicationIds.add(application.id());
        }
        return application;
    }

    private List<Libraries.Parcel> parcelsFor(Job job) {
        Configuration configuration = new Configuration(hadoop);
        job.settings().values().forEach(configuration::set);
        return new Libraries(configuration).parcels();
    }

    private ResourceManager resourceManager() {
        if (closed) {
            throw Application.cancelled();
        }
        if (resourceManager == null) {
            resourceManager = new ResourceManager(hadoop);
        }
        return resourceManager;
    }

    private synchronized void endApplication() {
        if (application != null) {
            application.close();
            application = null;
        }
    }

    /** Waits for a submission that is under way, so that no application is left behind. */
    @Override
    public synchronized void close() {
        closed = true;
        endApplication();
        if (resourceManager != null) {
            resourceManager.close();
            resourceManager = null;
        }
    }
}
