package dev.tenon.plan;

import dev.tenon.storage.format.OutputFormat;
import dev.tenon.storage.layout.Layout;
import dev.tenon.storage.publish.Target;
import dev.tenon.storage.table.RowId;
import dev.tenon.storage.table.Transactions;
import org.jspecify.annotations.Nullable;

/**
 * The files that a statement writes, and the staging directory in which its tasks put them.
 *
 * @param writeId with the {@code statement}, what the ids of the rows begin with if they {@linkplain #numbersRows get any}
 */
public record Destination(String directory, Target target, long writeId, int statement) {
    public Destination(String directory, Target target) {
        this(directory, target, 0, 0);
    }

    /** Whether the files are a full transactional table's. A partition then gets one for each bucket, or for each numbered writer. */
    public boolean numbersRows() {
        return Transactions.areFull(target.format().properties());
    }

    public OutputFormat formatOf(int bucket) {
        OutputFormat format = target.format();
        return numbersRows()
                ? new OutputFormat(
                        format.fields(),
                        format.format(),
                        RowId.first(writeId, bucket, statement).asFirstIn(format.properties()))
                : format;
    }

    /** How many of the query's last columns are dynamic partition values, which the files leave out. */
    public int partitionColumns() {
        return target.partitionColumns().size();
    }

    public @Nullable Layout layout() {
        return target.layout();
    }

    /** Whether rows must be brought together before they are written. */
    public boolean groupsRows() {
        return partitionColumns() > 0 || layout() != null || numbersRows();
    }
}
