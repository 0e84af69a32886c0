package dev.tenon.storage.publish;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import dev.tenon.fs.Directories;
import dev.tenon.fs.FileSystems;
import dev.tenon.fs.Lease;
import dev.tenon.fs.Parallel;
import dev.tenon.fs.Repeater;
import dev.tenon.storage.table.Names;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.zip.CRC32C;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.security.UserGroupInformation;

/**
 * Undoes a publication in the first format, which staged beside its target and swapped whole directories.
 *
 * <pre>
 *   out                              the target
 *   .tenon-HASH-RANDOM.publishing-1  the flag, which the writer touched while it published. HASH is of the target's name
 *   .tenon-HASH-RANDOM/
 *     .ready-N                       a new directory or file
 *     .replaced-N                    an old directory
 *     renames-1.pending              all the renames, as JSON pairs of paths, while they were under way
 * </pre>
 *
 * Every rename has one end in the staging directory, so renaming that stops a writer that was only slow.
 */
final class FirstFormat {
    private static final String PREFIX = ".tenon-";
    private static final String FLAG = ".publishing-1";
    private static final String SEIZED = ".undoing-";
    private static final String PENDING = "renames-1.pending";
    private static final String RANDOM = "[-\\p{XDigit}]{36}";

    private static final String WRITER = Pattern.quote(PREFIX) + "\\p{XDigit}+-" + RANDOM;

    private static final Pattern STAGING_NAME = Pattern.compile(WRITER + "(" + Pattern.quote(SEIZED) + RANDOM + ")?");
    private static final Pattern FLAG_NAME = Pattern.compile(WRITER + Pattern.quote(FLAG));
    private static final int MOST_SEIZURES = 10;

    private final FileSystem fileSystem;
    private final Path staging;
    private final Path flag;
    private final Configuration configuration;

    private FirstFormat(FileSystem fileSystem, Path flag, Configuration configuration) {
        this.fileSystem = fileSystem;
        this.flag = flag;
        this.configuration = configuration;
        staging = new Path(
                flag.getParent(), flag.getName().substring(0, flag.getName().length() - FLAG.length()));
    }

    private static String prefixOf(Path target) {
        CRC32C checksum = new CRC32C();
        checksum.update(target.getName().getBytes(UTF_8));
        return PREFIX + Long.toHexString(checksum.getValue()) + "-";
    }

    static boolean isFlag(FileStatus entry) {
        String name = Names.of(entry);
        return name.endsWith(FLAG) && FLAG_NAME.matcher(name).matches();
    }

    /** Those of a directory and, if it is a partition, of what it is part of, as far as their parents may be listed. */
    static void settleWritersOf(FileSystem fileSystem, Path directory, Configuration configuration) throws IOException {
        settleWritersOf(fileSystem, List.of(directory), configuration);
    }

    /** Lists each parent once, however many of the directories lie in it. */
    static void settleWritersOf(FileSystem fileSystem, List<Path> directories, Configuration configuration)
            throws IOException {
        Map<Path, String> prefixes = new LinkedHashMap<>();
        for (Path directory : directories) {
            for (Path target = directory; !target.isRoot(); target = target.getParent()) {
                prefixes.merge(target.getParent(), prefixOf(target), (one, other) -> one.equals(other) ? one : "");
                if (!target.getName().contains("=")) {
                    break;
                }
            }
        }
        for (List<FileStatus> entries : Parallel.map(
                List.copyOf(prefixes.entrySet()),
                parent -> Directories.entriesIfAllowed(fileSystem, parent.getKey(), parent.getValue()))) {
            for (FileStatus entry : entries) {
                settle(fileSystem, entry, configuration);
            }
        }
    }

    /** Whether an entry is a flag. If so, it has gone by now, and the listing is stale. */
    static boolean settle(FileSystem fileSystem, FileStatus entry, Configuration configuration) throws IOException {
        if (isFlag(entry)) {
            new FirstFormat(fileSystem, entry.getPath(), configuration).settle();
        }
        return isFlag(entry);
    }

    /** Removes the staging directories of this user's dead runs that published nothing, or everything. */
    static void reclaimBeside(FileSystem fileSystem, Path target, Lease own) throws IOException {
        for (FileStatus entry : Directories.entriesIfAllowed(fileSystem, target.getParent(), prefixOf(target))) {
            if (STAGING_NAME.matcher(Names.of(entry)).matches()
                    && own.hasOutlived(entry)
                    && !fileSystem.exists(new Path(entry.getPath(), PENDING))) {
                Directories.delete(fileSystem, entry.getPath());
            }
        }
    }

    private void settle() throws IOException {
        for (int tried = 0; Silence.await(fileSystem, flag, () -> fileSystem.exists(flag)); tried++) {
            if (tried == MOST_SEIZURES) {
                throw new IOException("Cannot take " + staging + " over from its dead writer");
            }
            boolean atomic = Renames.areAtomic(fileSystem, flag.getParent(), configuration);
            if (!atomic && !Renames.isDeclaredDead(staging, configuration)) {
                throw new IOException(
                        "A run was publishing, as " + flag + " shows. " + Renames.adviceForStores(staging));
            }
            Optional<FileStatus> status = Directories.status(fileSystem, flag);
            if (status.isEmpty()) {
                return;
            }
            if (atomic && !isOwn(status.get())) {
                throw new IOException(
                        "A run of " + status.get().getOwner() + " stopped while it was publishing, as " + flag
                                + " shows, so the files may be half changed. Any run of that user that reads or writes them"
                                + " puts them right");
            }
            touch();
            try (Repeater unused = Silence.breakWith(this::touch)) {
                seize(atomic);
            }
        }
    }

    private void touch() throws IOException {
        try {
            fileSystem.setTimes(flag, System.currentTimeMillis(), -1);
        } catch (FileNotFoundException lowered) {
            // Another run has done the work.
        }
    }

    /** The staging directory is private. A local file is the process's, whoever HADOOP_USER_NAME says that its user is. */
    private static boolean isOwn(FileStatus entry) throws IOException {
        boolean local = "file".equals(entry.getPath().toUri().getScheme());
        return entry.getOwner().equals(UserGroupInformation.getCurrentUser().getShortUserName())
                || (local && entry.getOwner().equals(System.getProperty("user.name")));
    }

    /** Leaves the flag to another run that seizes the directory meanwhile. */
    private void seize(boolean atomic) throws IOException {
        for (FileStatus entry : Directories.entriesIfAllowed(fileSystem, staging.getParent(), staging.getName())) {
            if (entry.isDirectory() && STAGING_NAME.matcher(Names.of(entry)).matches() && (!atomic || isOwn(entry))) {
                Path seized = atomic ? staging.suffix(SEIZED + UUID.randomUUID()) : entry.getPath();
                if (atomic && !Renames.moveIfThere(fileSystem, entry.getPath(), seized)) {
                    return;
                }
                try {
                    undo(seized);
                } catch (IOException failure) {
                    if (fileSystem.exists(seized)) {
                        throw failure;
                    }
                }
                if (!fileSystem.exists(seized)) {
                    return;
                }
                Directories.delete(fileSystem, seized);
            }
        }
        fileSystem.delete(flag, false);
    }

    /** Safe to repeat, and to call after any number of the renames. */
    private void undo(Path seized) throws IOException {
        String[][] pairs;
        try (InputStream in = fileSystem.open(new Path(seized, PENDING))) {
            pairs = new Gson().fromJson(new String(in.readAllBytes(), UTF_8), String[][].class);
        } catch (FileNotFoundException none) {
            return;
        }
        for (int index = pairs.length - 1; index >= 0; index--) {
            Path source = fileSystem.makeQualified(new Path(null, null, pairs[index][0]));
            Path destination = fileSystem.makeQualified(new Path(null, null, pairs[index][1]));
            if (staging.equals(source.getParent())) {
                takeBack(requireInTarget(destination), FileSystems.child(seized, source.getName()));
            } else if (staging.equals(destination.getParent())) {
                putBack(FileSystems.child(seized, destination.getName()), requireInTarget(source), seized);
            } else {
                throw planted();
            }
        }
        fileSystem.delete(new Path(seized, PENDING), false);
    }

    private void takeBack(Path placed, Path ready) throws IOException {
        if (fileSystem.exists(placed) && !fileSystem.exists(ready)) {
            Renames.move(fileSystem, placed, ready);
        }
    }

    private void putBack(Path old, Path directory, Path seized) throws IOException {
        if (!fileSystem.exists(old)) {
            return;
        }
        // Somebody has made the directory again while its old content was away, and the only copy of that must not go.
        if (fileSystem.exists(directory) && holdsOutput(directory)) {
            Renames.move(fileSystem, old, new Path(directory, Names.SET_ASIDE + UUID.randomUUID()));
            return;
        }
        Renames.moveIfThere(fileSystem, directory, new Path(seized, ".empty-" + UUID.randomUUID()));
        Renames.move(fileSystem, old, directory);
    }

    private boolean holdsOutput(Path directory) throws IOException {
        for (FileStatus entry : Directories.entries(fileSystem, directory)) {
            if (!Names.of(entry).startsWith(".") && (!entry.isDirectory() || holdsOutput(entry.getPath()))) {
                return true;
            }
        }
        return false;
    }

    /** The list may have been planted, and must not make this user move files from elsewhere. */
    private Path requireInTarget(Path path) throws IOException {
        for (Path target = path; target != null; target = target.getParent()) {
            if (staging.getParent().equals(target.getParent())
                    && staging.getName().startsWith(prefixOf(target))) {
                return path;
            }
        }
        throw planted();
    }

    private IOException planted() {
        return new IOException(staging + "* lists a rename outside its target. Remove it");
    }
}
