package dev.tenon.session.state;

import dev.tenon.common.Settings;
import dev.tenon.common.TenonException;
import dev.tenon.fs.Scratch;
import dev.tenon.yarn.YarnRunner;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** The YARN application, and what the current statement has opened. Another thread may close them all at any time. */
public final class OpenResources implements AutoCloseable {
    /** Without the script's settings, which containers would otherwise keep after a RESET. */
    private final Configuration hadoop;

    private final Warnings warnings;

    /** Of the current statement, newest first. */
    private final Deque<Runnable> closers = new ArrayDeque<>();

    private @Nullable YarnRunner yarn;
    private @Nullable Scratch applicationScratch;
    private volatile boolean closed;

    public OpenResources(Configuration hadoop, Warnings warnings) {
        this.hadoop = hadoop;
        this.warnings = warnings;
    }

    /** One application serves the whole script. */
    public synchronized YarnRunner yarn(Settings settings, Configuration configuration) {
        requireOpen();
        if (applicationScratch == null) {
            applicationScratch = Scratch.create(settings, true, configuration, warnings);
        }
        if (yarn == null) {
            yarn = new YarnRunner(hadoop, settings, applicationScratch.directory());
        }
        return yarn;
    }

    public synchronized List<String> applicationIds() {
        return yarn == null ? List.of() : yarn.applicationIds();
    }

    public synchronized <T> T openForStatement(Supplier<T> opener, Consumer<T> closer) {
        requireOpen();
        T resource = opener.get();
        closers.push(() -> closer.accept(resource));
        return resource;
    }

    public void requireOpen() {
        if (closed) {
            throw TenonException.environment("The statement was stopped.", null);
        }
    }

    /** What cannot be closed does not keep the rest open. */
    public synchronized void endStatement() {
        if (!closers.isEmpty()) {
            try {
                closers.pop().run();
            } finally {
                endStatement();
            }
        }
    }

    /** Stops the workers before it removes their files, so that they make no new ones. */
    @Override
    public synchronized void close() {
        closed = true;
        if (applicationScratch != null) {
            closers.addLast(applicationScratch::close);
        }
        if (yarn != null) {
            closers.push(yarn::close);
        }
        endStatement();
    }
}
