package dev.tenon.storage.format;

import dev.tenon.storage.layout.LayoutStamp;
import dev.tenon.storage.table.ColumnSummary;
import dev.tenon.vector.Field;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a file says about itself.
 *
 * @param parts those that have rows
 * @param columnBytes per field, the estimated {@link dev.tenon.vector.Vector#logicalBytes} of all its rows
 * @param ranges per field, the range of its values and its NULLs
 */
public record Footer(
        String path,
        List<Field> fields,
        List<FileContents.Part> parts,
        List<Long> columnBytes,
        List<ColumnSummary> ranges,
        @Nullable LayoutStamp stamp) {
    public long rows() {
        return parts.stream().mapToLong(FileContents.Part::rows).sum();
    }
}
