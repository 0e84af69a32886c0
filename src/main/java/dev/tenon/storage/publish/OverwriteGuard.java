package dev.tenon.storage.publish;

import dev.tenon.common.TenonException;
import dev.tenon.fs.Directories;
import dev.tenon.fs.FileSystems;
import dev.tenon.storage.table.Names;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** Refuses targets whose replacement would destroy more than an earlier output. */
final class OverwriteGuard {
    private final FileSystem fileSystem;
    private final Path target;

    private OverwriteGuard(FileSystem fileSystem, Path target) {
        this.fileSystem = fileSystem;
        this.target = target;
    }

    static void check(
            FileSystem fileSystem,
            Path named,
            boolean replaces,
            List<String> inputs,
            String scratch,
            Configuration configuration)
            throws IOException {
        OverwriteGuard guard = new OverwriteGuard(fileSystem, Directories.followLinks(fileSystem, named));
        if (guard.target.isRoot()) {
            throw guard.refusal("it is the root of its file system");
        }
        if (replaces) {
            guard.requireNothingElseInside(inputs, scratch, configuration);
        }
        guard.requireDirectory();
    }

    private void requireDirectory() throws IOException {
        Path existing = target;
        try {
            while (!existing.isRoot() && !fileSystem.exists(existing)) {
                existing = existing.getParent();
            }
            if (!fileSystem.getFileStatus(existing).isDirectory()) {
                throw refusal((existing.equals(target) ? "it" : existing) + " is a file, not a directory");
            }
        } catch (AccessDeniedException aboveTheTarget) {
            // An object store may give rights to the target's prefix alone.
        }
    }

    private void requireNothingElseInside(List<String> inputs, String scratch, Configuration configuration)
            throws IOException {
        if (depthOf(fileSystem.getHomeDirectory()) >= 0) {
            throw refusal("it is or contains your home directory");
        }
        if (depthOf(fileSystem.getWorkingDirectory()) >= 0) {
            throw refusal("it is or contains the working directory");
        }
        for (String input : inputs) {
            if (depthOf(FileSystems.path(FileSystems.qualify(input, configuration))) > 0) {
                throw refusal("it contains the input " + input);
            }
        }
        if (depthOf(FileSystems.path(FileSystems.qualify(scratch, configuration))) >= 0) {
            throw refusal("it contains the scratch directory " + scratch);
        }
    }

    /** How many levels below the target a path lies: 0 for the target itself, -1 if it is elsewhere or would be spared. */
    private int depthOf(Path path) throws IOException {
        Path inner;
        try {
            inner = Directories.followLinks(fileSystem, fileSystem.makeQualified(path));
        } catch (IllegalArgumentException onAnotherFileSystem) {
            return -1;
        }
        for (int depth = 0; inner != null; depth++, inner = inner.getParent()) {
            // The same NameNode may be spelt with or without its port.
            if (inner.toUri().getPath().equals(target.toUri().getPath())) {
                return depth;
            }
            if (Names.isSparedFolder(inner.getName()) && Directories.contains(target, inner)) {
                return -1;
            }
        }
        return -1;
    }

    private TenonException refusal(String reason) {
        return TenonException.usage(
                "Will not write " + target + ": " + reason + ". Give the output a directory of its own.");
    }
}
