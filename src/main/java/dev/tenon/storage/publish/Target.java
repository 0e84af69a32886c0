package dev.tenon.storage.publish;

import dev.tenon.expression.Literal;
import dev.tenon.storage.format.OutputFormat;
import dev.tenon.storage.layout.Layout;
import dev.tenon.storage.table.Partitions;
import dev.tenon.vector.Field;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where a statement's files go, and what becomes of those that are there.
 *
 * @param location qualified: a table's, or the directory that the statement names
 * @param staticColumns the first partition columns, to which the statement gives the {@code staticValues}
 * @param partitionColumns the dynamic ones, which follow
 * @param listedFolder qualified, if a catalog says where the rows lie: the table's or the static partition's. No other spelling of a
 *     partition counts then, and the folder gets no files but those with rows
 */
public record Target(
        String location,
        List<Field> staticColumns,
        List<Literal> staticValues,
        List<Field> partitionColumns,
        OutputFormat format,
        @Nullable Layout layout,
        Existing existing,
        @Nullable String listedFolder) {
    public Target(
            String location,
            List<Field> staticColumns,
            List<Literal> staticValues,
            List<Field> partitionColumns,
            OutputFormat format,
            @Nullable Layout layout,
            Existing existing) {
        this(location, staticColumns, staticValues, partitionColumns, format, layout, existing, null);
    }

    /** What becomes of the rows that are there. */
    public enum Existing {
        KEPT,
        /** In the partitions that get rows or, if none is dynamic, in the whole directory. They go to the Trash. */
        REPLACED,
        /** Likewise, but they are deleted. */
        PURGED,
        /** There must be none: the table is new, or immutable. */
        REFUSED,
        /** Likewise, and the directory becomes that of a managed table. */
        REFUSED_FOR_MANAGED;

        public boolean replaces() {
            return this == REPLACED || this == PURGED;
        }

        boolean refuses() {
            return this == REFUSED || this == REFUSED_FOR_MANAGED;
        }
    }

    public static Target replacing(String directory, OutputFormat format) {
        return new Target(directory, List.of(), List.of(), List.of(), format, null, Existing.REPLACED);
    }

    /** The table's, or the static partition's as it is listed or as Tenon would spell it. */
    public String directory() {
        return listedFolder != null ? listedFolder : location + Partitions.folder(staticColumns, staticValues);
    }
}
