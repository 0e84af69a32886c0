package dev.tenon.storage.format.text.line;

import dev.tenon.vector.Batch;
import dev.tenon.vector.Field;
import dev.tenon.vector.Type;
import java.util.List;

/** How much text makes a batch. Parsing makes it grow: a missing value takes room, and each separator in a list makes an item. */
public record BatchLimit(int rows, long bytes) {
    /** A slice of the text, and then the value. */
    private static final int BYTES_PER_VALUE = 2 * Long.BYTES;

    /** The text that an item is taken to have. One with less makes the batch larger by at most this factor. */
    private static final int BYTES_PER_ITEM = 4;

    /** For parsing the given columns. */
    public static BatchLimit of(List<Field> columns, int batchRows) {
        Type row = Type.struct(columns);
        return new BatchLimit(
                (int) Math.max(1, Math.min(batchRows, 2 * Batch.TARGET_BYTES / (BYTES_PER_VALUE * values(row)))),
                Math.max(1, Batch.TARGET_BYTES / Math.max(1, widestItem(row) * BYTES_PER_VALUE / BYTES_PER_ITEM)));
    }

    private static long values(Type type) {
        return type.layout() != Type.Layout.STRUCT
                ? 1
                : 1 + type.memberTypes().stream().mapToLong(BatchLimit::values).sum();
    }

    private static long widestItem(Type type) {
        long own = type.layout() == Type.Layout.LIST ? values(type.elementType()) : 0;
        return type.children().stream()
                .mapToLong(child -> widestItem(child.type()))
                .reduce(own, Math::max);
    }
}
