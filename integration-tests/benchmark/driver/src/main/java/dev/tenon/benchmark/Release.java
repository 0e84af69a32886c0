package dev.tenon.benchmark;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The last release, which later work must not be slower than. */
final class Release {
    private static final String COMMIT = "6bd4b64";

    private Release() {}

    /** The same workspace, but with a clone of the release as its project. */
    static Workspace checkOut(Workspace workspace) {
        Path clone = workspace.directory().resolve("release-" + COMMIT);
        if (!Files.exists(clone)) {
            git(workspace, "clone", "--no-checkout", workspace.project().toString(), clone.toString());
        }
        git(workspace, "-C", clone.toString(), "checkout", "--detach", COMMIT);
        return new Workspace(clone, workspace.directory(), workspace.scale());
    }

    private static void git(Workspace workspace, String... arguments) {
        List<String> command =
                Stream.concat(Stream.of("git"), Stream.of(arguments)).toList();
        Processes.run(command, Map.of(), workspace.fresh("git.log"));
    }
}
