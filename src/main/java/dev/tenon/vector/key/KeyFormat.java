package dev.tenon.vector.key;

import dev.tenon.vector.Batch;
import dev.tenon.vector.Type;
import java.util.List;
import java.util.stream.IntStream;

/** Which columns of a batch are its key. */
public record KeyFormat(List<Part> parts) {
    public static final KeyFormat NONE = new KeyFormat(List.of());

    public record Part(int position, Type type, boolean nullSafe) {}

    /** The first columns of a batch, as GROUP BY compares them: NULL equals NULL. */
    public static KeyFormat leading(List<Type> types) {
        return new KeyFormat(IntStream.range(0, types.size())
                .mapToObj(index -> new Part(index, types.get(index), true))
                .toList());
    }

    public Keys keysOf(Batch batch) {
        return new Keys(this, batch);
    }

    /** Only the key's columns, in the key's order. */
    public Batch keyColumns(Batch batch) {
        return new Batch(
                batch.size(),
                parts.stream().map(part -> batch.column(part.position())).toList());
    }

    /** The same key in a batch such as {@link #keyColumns} gives. */
    public KeyFormat ofKeyColumns() {
        return new KeyFormat(IntStream.range(0, parts.size())
                .mapToObj(index -> new Part(
                        index, parts.get(index).type(), parts.get(index).nullSafe()))
                .toList());
    }
}
