package dev.tenon.catalog;

import dev.tenon.storage.publish.Notes;
import java.util.List;

/**
 * A catalog's share in a publication. What it has yet to do once the files are published is in its notes, which are published with
 * them. So if the run dies in between, the next one finds the notes if it finds the files.
 */
public interface Recording extends AutoCloseable {
    default List<Notes.Note> notes() {
        return List.of();
    }

    /** The files are published. If they turn out to have no table to belong to, this runs {@code withdrawal} before it fails. */
    void complete(Runnable withdrawal);

    @Override
    default void close() {}
}
