package dev.tenon.storage.publish;

import dev.tenon.storage.table.Names;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.FileStatus;
import org.jspecify.annotations.Nullable;

/**
 * What it takes to give one folder its old content back, however far the change had come, or an earlier attempt to undo it.
 *
 * @param discarded the names in the folder that must go
 * @param superseded whether another program may have overwritten the folder since, so that the old files must not simply come back
 */
record Reversal(Set<String> discarded, boolean superseded) {
    /** The entries are the folder's, and {@code hidden} are the names in its mark. */
    static Reversal of(Journal.Change change, List<FileStatus> entries, Set<String> hidden, boolean atomic) {
        Map<String, Journal.Entry> removed = byName(change.removed());
        Map<String, Journal.Entry> added = byName(change.added());
        Set<String> discarded = new HashSet<>();
        boolean knownRows = false;
        boolean foreignRows = false;
        for (FileStatus entry : entries) {
            String name = Names.of(entry);
            boolean old = matches(removed.get(name), entry, atomic);
            boolean placed = matches(added.get(name), entry, atomic);
            // On an object store, an old file may have been copied to the mark and not yet deleted.
            if (hidden.contains(name) ? old || placed : placed && !old) {
                discarded.add(name);
            }
            knownRows |= Names.holdsRows(entry) && (old || placed);
            foreignRows |= Names.holdsRows(entry) && !old && !placed;
        }
        // An overwrite would have left none of the files that the journal knows.
        return new Reversal(discarded, foreignRows && !knownRows);
    }

    private static Map<String, Journal.Entry> byName(List<Journal.Entry> entries) {
        return entries.stream().collect(Collectors.toMap(Journal.Entry::name, entry -> entry));
    }

    /** A copy has a time of its own. */
    private static boolean matches(Journal.@Nullable Entry known, FileStatus entry, boolean atomic) {
        return known != null
                && !entry.isDirectory()
                && known.length() == entry.getLen()
                && (!atomic || known.modified() == entry.getModificationTime());
    }
}
