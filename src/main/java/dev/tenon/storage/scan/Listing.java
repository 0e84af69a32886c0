package dev.tenon.storage.scan;

import dev.tenon.common.TenonException;
import dev.tenon.fs.Directories;
import dev.tenon.fs.Parallel;
import dev.tenon.storage.publish.PublishedView;
import dev.tenon.storage.table.DataFile;
import dev.tenon.storage.table.Names;
import dev.tenon.storage.table.TableFormats;
import dev.tenon.storage.table.Transactions;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocatedFileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RemoteIterator;

/**
 * One walk through a table's folders. Each folder is seen whole, but a publication may come between two of them: see {@link Snapshot}.
 *
 * @param files every visible one at any depth, in order of path
 * @param startMillis when the walk began
 * @param encrypted the outermost folders of those that are encrypted
 */
record Listing(String table, Snapshot.Start start, List<DataFile> files, long startMillis, List<String> encrypted) {
    private static final Pattern ACID_FOLDER =
            Pattern.compile("(base_\\d{7,}|(delete_)?delta_\\d+_\\d+(_\\d+)?)(_v\\d+)?");

    /** A file system's clock may lag by so much. */
    private static final long CLOCK_TICK_MILLIS = 10;

    private record Folder(Path path, List<String> names, boolean encrypted) {}

    Path root() {
        return start.root();
    }

    Predicate<List<String>> wanted() {
        return start.wanted();
    }

    static Listing of(String table, Snapshot.Start start, FileSystem fileSystem, PublishedView view, boolean withBlocks)
            throws IOException {
        long startMillis = System.currentTimeMillis();
        PublishedView.Lister lister = withBlocks ? Listing::located : Listing::plain;
        Path root = start.root();
        Optional<FileStatus> found = Directories.status(fileSystem, root);
        if (found.isEmpty() && start.listed()) {
            // A writer of the first format may have died while the folder was away.
            view.enter(fileSystem, root);
            found = Directories.status(fileSystem, root);
            if (found.isEmpty()) {
                view.missed(table, root);
                return new Listing(table, start, List.of(), startMillis, List.of());
            }
        }
        FileStatus top = found.orElseThrow(() -> missing(table, root));
        List<DataFile> files = new ArrayList<>();
        List<String> encrypted = new ArrayList<>();
        if (top.isEncrypted()) {
            encrypted.add((top.isDirectory() ? root : root.getParent()).toString());
        }
        List<Folder> level = List.of(new Folder(root, List.of(), top.isEncrypted()));
        while (!level.isEmpty()) {
            Iterator<List<FileStatus>> listed = Parallel.map(level, folder -> {
                        if (top.isDirectory()
                                && ACID_FOLDER.matcher(folder.path().getName()).matches()) {
                            throw Transactions.refusal(folder.path().toString());
                        }
                        Optional<List<FileStatus>> entries = view.list(fileSystem, folder.path(), lister);
                        return folder.names().isEmpty() && !start.listed()
                                ? entries.orElseThrow(() -> missing(table, root))
                                : entries.orElse(List.of());
                    })
                    .iterator();
            List<Folder> next = new ArrayList<>();
            for (Folder folder : level) {
                for (FileStatus entry : listed.next()) {
                    TableFormats.requireNone(table, entry);
                    // A file that the user names is read whatever it is called.
                    if (top.isDirectory() && Names.isHidden(entry)) {
                        continue;
                    }
                    if (entry.isDirectory()) {
                        List<String> names = Stream.concat(
                                        folder.names().stream(),
                                        Stream.of(entry.getPath().getName()))
                                .toList();
                        if (start.wanted().test(names)) {
                            next.add(new Folder(entry.getPath(), names, entry.isEncrypted()));
                            if (entry.isEncrypted() && !folder.encrypted()) {
                                encrypted.add(entry.getPath().toString());
                            }
                        }
                    } else if (entry.getLen() > 0) {
                        files.add(DataFile.of(entry, folder.names()));
                    }
                }
            }
            level = next;
        }
        files.sort(Comparator.comparing(DataFile::path));
        return new Listing(table, start, files, startMillis, encrypted);
    }

    static List<FileStatus> plain(FileSystem fileSystem, Path folder) throws IOException {
        return List.of(fileSystem.listStatus(folder));
    }

    private static List<FileStatus> located(FileSystem fileSystem, Path folder) throws IOException {
        List<FileStatus> entries = new ArrayList<>();
        for (RemoteIterator<LocatedFileStatus> found = fileSystem.listLocatedStatus(folder); found.hasNext(); ) {
            entries.add(found.next());
        }
        return entries;
    }

    private static TenonException missing(String table, Path root) {
        return TenonException.usage(
                "Table " + table + " is said to be at " + root + ", which does not exist. Check the path.");
    }

    /** Whether all its files are still there. */
    boolean livesOnIn(Listing later) {
        Map<String, DataFile> laterFiles = later.files.stream().collect(Collectors.toMap(DataFile::path, file -> file));
        return files.stream().allMatch(file -> {
            DataFile now = laterFiles.get(file.path());
            return now != null && file.identity().livesOnIn(now.length(), now.modified());
        });
    }

    /**
     * Other programs may add a file at any time, and each of theirs is a version of its own. But an old file that this listing lacks
     * was hidden by a publication that has been undone since.
     */
    boolean isSameVersionAs(Listing later) {
        Set<String> paths = files.stream().map(DataFile::path).collect(Collectors.toSet());
        return livesOnIn(later)
                && later.files.stream()
                        .allMatch(file -> paths.contains(file.path())
                                || (!file.identity().hasPublishedName()
                                        && file.modified() >= startMillis - CLOCK_TICK_MILLIS));
    }
}
