package dev.tenon.catalog;

import dev.tenon.common.TenonException;
import dev.tenon.storage.acid.Horizon;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** A statement's use of transactional tables. It ends with the statement, and whatever has not been committed by then never counts. */
public interface Transaction {
    /**
     * Rows that the statement is to write.
     *
     * @param partition its name, if the statement gives all its values
     * @param exclusive for an overwrite, and for a table that is yet to be created
     */
    record Claim(QualifiedName table, Optional<String> partition, boolean exclusive, boolean creates) {}

    /** The commit was sent, and nobody can tell what became of it. */
    final class Undecided extends TenonException {
        private static final long serialVersionUID = 1;

        public Undecided(String message, Throwable cause) {
            super(Category.ENVIRONMENT, message, cause);
        }
    }

    /** Waits for the locks, and takes the snapshot. Only the statement's first call counts, so that must name all its tables. */
    void begin(Set<QualifiedName> read, List<Claim> written);

    /** Whether an exclusive claim keeps Hive's queries away, so that files may be removed under it. */
    boolean canExcludeReaders();

    /** Before {@link #begin}, it holds back no cleaner, and so is good only for a plan. */
    Horizon horizon(QualifiedName table);

    /** The id of the statement's write to a table that it has claimed. */
    long writeId(QualifiedName table);

    /** Must precede the files, since Hive clears up after a failed write only in the tables and partitions that it knows of. */
    void announce(List<Written> changes);

    /** Unless it throws {@link Undecided}, a failure means that nothing is committed, or ever will be. */
    void commit();

    /** Drops the tables that {@link #announce} has created. */
    void withdraw();
}
