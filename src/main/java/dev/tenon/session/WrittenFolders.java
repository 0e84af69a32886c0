package dev.tenon.session;

import dev.tenon.common.TenonException;
import dev.tenon.storage.publish.Target;
import dev.tenon.storage.table.Partitions;
import dev.tenon.storage.table.WrittenFile;
import java.util.List;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** The folders that a statement's inserts write. Those of dynamic partitions are known only once each insert has run. */
final class WrittenFolders {
    private final NavigableSet<String> folders = new TreeSet<>();

    /** Refuses an insert that would replace an earlier one's files. Before it has run, it has no {@code files}. */
    void add(Target target, List<WrittenFile> files) {
        Set<String> own = files.stream()
                .map(file -> target.directory() + Partitions.folder(target.partitionColumns(), file.partition()))
                .collect(Collectors.toSet());
        if (target.partitionColumns().isEmpty()) {
            own.add(target.directory());
        }
        for (String folder : own) {
            if (target.existing().replaces() && holdsEarlierFiles(folder)) {
                throw TenonException.usage("This would overwrite what an earlier INSERT of the statement writes to "
                        + folder + ". Nothing was changed. Use INSERT INTO, or UNION ALL.");
            }
        }
        folders.addAll(own);
    }

    private boolean holdsEarlierFiles(String folder) {
        String next = folders.ceiling(folder + "/");
        return folders.contains(folder) || (next != null && next.startsWith(folder + "/"));
    }
}
