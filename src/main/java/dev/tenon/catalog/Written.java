package dev.tenon.catalog;

import dev.tenon.storage.table.Table;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a statement is about to publish in a table.
 *
 * @param creation only if the catalog is to define the table along with these rows
 * @param parts one for each partition that gets rows or that the statement names in full, or else one for the table
 * @param replaced whether the rows that are in those go
 */
public record Written(Table table, @Nullable Details creation, List<Part> parts, boolean replaced) {
    /** What the catalog's entry for a partition needs, so that it describes the files. */
    public enum Need {
        NOTHING,
        /** There is none yet. It is to lie in its usual folder. */
        ADDING,
        /** The table's columns, which begin with those that it has. */
        COLUMNS,
        /** The table's columns, format and buckets. */
        STORAGE
    }

    /** The {@code name} is empty for a table without partitions. The {@code rows} are -1 if nobody has counted them. */
    public record Part(String name, Need need, long rows, long files, long bytes) {}
}
