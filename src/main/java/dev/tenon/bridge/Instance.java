package dev.tenon.bridge;

import dev.tenon.common.TenonException;
import dev.tenon.fs.FileSystems;
import java.io.IOException;
import java.util.function.Function;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** One instance of a user's function, for one thread. It is made when it is first used, since plans ask for code that they never run. */
final class Instance<T> {
    interface Maker<T> {
        T make(Hive hive, UserCall call, TaskScope task) throws Exception;
    }

    interface Use<T, R> {
        R apply(T instance) throws Exception;
    }

    private record Made<T>(Bridge bridge, T code) {}

    private final UserCall call;
    private final Maker<T> maker;
    private @Nullable Made<T> made;

    Instance(UserCall call, Maker<T> maker) {
        this.call = call;
        this.maker = maker;
    }

    <R> R use(Use<T, R> use) {
        if (made != null) {
            return use(made, use);
        }
        TaskScope task = TaskScope.current().orElse(null);
        if (task != null) {
            made = make(task);
            return use(made, use);
        }
        Configuration configuration = FileSystems.newConfiguration();
        call.settings().values().forEach(configuration::set);
        try (TaskScope planning = new TaskScope(configuration, 0)) {
            return use(make(planning), use);
        }
    }

    /** Asks one that has been made, in a way that runs none of the user's code. */
    long measure(Function<T, Long> size) {
        return made == null ? 0 : size.apply(made.code());
    }

    private Made<T> make(TaskScope task) {
        Bridge bridge = task.bridge(call.subject());
        return new Made<>(bridge, bridge.call(hive -> maker.make(hive, call, task), this::failure));
    }

    private <R> R use(Made<T> instance, Use<T, R> use) {
        return instance.bridge().call(hive -> use.apply(instance.code()), this::failure);
    }

    /** Only a failure of a file or a connection is worth another attempt. */
    private TenonException failure(String problem, Throwable cause) {
        String message = call.subject() + " failed: " + problem;
        return Bridge.rootOf(cause) instanceof IOException
                ? TenonException.environment(message, cause)
                : TenonException.data(message, cause);
    }
}
