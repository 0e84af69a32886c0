package dev.tenon.bridge;

import dev.tenon.common.TenonException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** The task that a thread runs, as users' functions see it. A kernel knows of no task, so it asks its thread. */
public final class TaskScope implements AutoCloseable {
    private static final ThreadLocal<@Nullable TaskScope> CURRENT = new ThreadLocal<>();

    private final Configuration configuration;
    private final int number;
    private final List<Bridge.Step> endings = new ArrayList<>();
    private @Nullable Bridge bridge;

    /** It lasts until it is closed. No other task of the job has its {@code number}. */
    public TaskScope(Configuration configuration, int number) {
        this.configuration = configuration;
        this.number = number;
        CURRENT.set(this);
    }

    /** There is none while a query is planned. */
    static Optional<TaskScope> current() {
        return Optional.ofNullable(CURRENT.get());
    }

    public Configuration configuration() {
        return configuration;
    }

    public int number() {
        return number;
    }

    Bridge bridge(String subject) {
        if (bridge == null) {
            bridge = Bridge.of(configuration, subject);
        }
        return bridge;
    }

    public void atEnd(Bridge.Step ending) {
        endings.add(ending);
    }

    @Override
    public void close() {
        CURRENT.remove();
        if (bridge != null) {
            for (Bridge.Step ending : endings) {
                bridge.run(
                        ending,
                        (problem, cause) -> TenonException.data("A function failed to close: " + problem, cause));
            }
        }
    }
}
