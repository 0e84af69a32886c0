package dev.tenon.storage.format;

import dev.tenon.expression.Literal;
import dev.tenon.storage.layout.LayoutStamp;
import dev.tenon.storage.table.Chunk;
import dev.tenon.storage.table.ColumnSummary;
import dev.tenon.storage.table.DataFile;
import dev.tenon.storage.table.Storage;
import dev.tenon.vector.Field;
import dev.tenon.vector.Vectors;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a file holds, in terms of the stored columns of the table that it was inspected for.
 *
 * @param parts in order; each becomes a {@link Chunk}
 * @param rowsAreExact whether {@code count(*)} may be answered from the parts
 * @param columnBytes per column, the estimated {@link dev.tenon.vector.Vector#logicalBytes} of all its rows
 * @param ranges per column, or none at all
 * @param stamp only if the file has just the table's columns
 */
public record FileContents(
        DataFile file,
        List<FileContents.Part> parts,
        boolean rowsAreExact,
        List<Long> columnBytes,
        List<ColumnSummary> ranges,
        @Nullable LayoutStamp stamp) {
    /** Bytes that a task can read without the rest. */
    public record Part(long offset, long length, long rows) {}

    public long rows() {
        return parts.stream().mapToLong(Part::rows).sum();
    }

    /** What so many NULLs add to {@link #columnBytes}, for a column that a file lacks. */
    public static long bytesOfNulls(Field column, long rows) {
        return rows * Vectors.allNull(column.type(), 1).logicalBytes();
    }

    public List<Chunk> chunks(List<Literal> partitionValues, Storage storage) {
        return parts.stream()
                .map(part -> new Chunk(
                        file.path(),
                        file.length(),
                        file.modified(),
                        part.offset(),
                        part.length(),
                        part.rows(),
                        rowsAreExact,
                        file.hostsOf(part.offset(), part.length()),
                        partitionValues,
                        storage,
                        0,
                        false,
                        null))
                .toList();
    }
}
