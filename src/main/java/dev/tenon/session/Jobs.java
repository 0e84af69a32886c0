package dev.tenon.session;

import dev.tenon.coordinator.JobRunner;
import dev.tenon.session.state.OpenResources;
import java.util.function.Function;
import org.apache.hadoop.conf.Configuration;

/** Gives each of a script's jobs its name and its runner. */
final class Jobs {
    private final OpenResources resources;
    private final Function<Configuration, JobRunner> localRunners;
    private int count;

    Jobs(OpenResources resources, Function<Configuration, JobRunner> localRunners) {
        this.resources = resources;
        this.localRunners = localRunners;
    }

    String nextName() {
        return "job" + ++count;
    }

    JobRunner runner(Request request, boolean onYarn) {
        return onYarn
                ? resources.yarn(request.settings(), request.configuration())
                : resources.openForStatement(() -> localRunners.apply(request.configuration()), JobRunner::close);
    }
}
