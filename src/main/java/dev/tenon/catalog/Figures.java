package dev.tenon.catalog;

import dev.tenon.vector.Field;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What ANALYZE TABLE has found in one partition.
 *
 * @param part its name, rows, files and bytes
 * @param rowsAreCertain whether every reader finds just so many rows, so that Hive may answer from the number
 */
public record Figures(Written.Part part, boolean rowsAreCertain, List<OfColumn> columns) {
    /**
     * The figures of one column, which has so many {@code values} that are not NULL.
     *
     * @param least null if there are only NULLs. For a text this and the {@code greatest} are of its length in bytes
     * @param mean a text's length, or the share of a boolean's values that are true
     */
    public record OfColumn(
            Field column,
            long values,
            long distinct,
            @Nullable Object least,
            @Nullable Object greatest,
            double mean) {}
}
