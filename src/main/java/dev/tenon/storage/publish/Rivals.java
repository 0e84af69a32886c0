package dev.tenon.storage.publish;

import dev.tenon.fs.Directories;
import dev.tenon.fs.Lease;
import dev.tenon.storage.table.Names;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;

/** The other writers whose marks a writer finds in its folders. */
final class Rivals {
    private final Configuration configuration;
    private final Consumer<String> warnings;

    /** The marks whose turns can change nothing any more: by name, or by path if they are of no turn. */
    private final Set<String> harmless = new HashSet<>();

    Rivals(Configuration configuration, Consumer<String> warnings) {
        this.configuration = configuration;
        this.warnings = warnings;
    }

    boolean isHarmless(FileStatus obstacle) {
        return harmless.contains(Names.of(obstacle))
                || harmless.contains(obstacle.getPath().toString());
    }

    /** Returns false if none of them is in the way, and otherwise true once they have gone. */
    boolean awaitAll(FileSystem fileSystem, List<FileStatus> obstacles) throws IOException {
        boolean waited = false;
        for (FileStatus obstacle : obstacles) {
            if (isHarmless(obstacle)) {
                continue;
            }
            waited = true;
            if (!FirstFormat.settle(fileSystem, obstacle, configuration)) {
                Optional<Turn> turn = Turn.ofMark(fileSystem, obstacle, configuration);
                if (turn.isPresent()) {
                    new Takeover(turn.get(), warnings).awaitEnd();
                    harmless.add(Names.of(obstacle));
                } else {
                    Turn.requireNothingIn(fileSystem, obstacle);
                    // A young one may be that of a live writer who came to this folder through a symbolic link.
                    if (System.currentTimeMillis() - obstacle.getModificationTime() > Lease.TERM.toMillis()) {
                        Directories.removeIfEmpty(fileSystem, obstacle.getPath());
                    }
                    harmless.add(obstacle.getPath().toString());
                }
            }
        }
        return waited;
    }
}
