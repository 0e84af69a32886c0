package dev.tenon.catalog;

import java.util.Map;
import java.util.Set;

/** Keeps other programs from tables for the rest of a statement. Each request waits for all its locks at once, and gives up the last one's. */
public interface Locks {
    Locks NONE = new Locks() {
        @Override
        public void share(Set<QualifiedName> tables) {}

        @Override
        public void exclude(Map<QualifiedName, Set<String>> partitions) {}
    };

    /** While a query runs, for the tables that it reads and those that it is to write. */
    void share(Set<QualifiedName> tables);

    /** While these partitions change, by name. A table without any is locked whole. */
    void exclude(Map<QualifiedName, Set<String>> partitions);

    default void exclude(QualifiedName table) {
        exclude(Map.of(table, Set.of()));
    }
}
