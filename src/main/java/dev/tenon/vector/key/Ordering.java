package dev.tenon.vector.key;

import dev.tenon.vector.Batch;
import dev.tenon.vector.Type;
import java.util.List;
import java.util.stream.IntStream;

/** Which columns of a batch to sort by.  */
public record Ordering(List<Part> parts) {
    public record Part(int position, Type type, boolean ascending, boolean nullsFirst) {
        /** NULL is the least value, as in Hive's sorted buckets. */
        public Part(int position, Type type, boolean ascending) {
            this(position, type, ascending, ascending);
        }

        public Part at(int otherPosition) {
            return new Part(otherPosition, type, ascending, nullsFirst);
        }
    }

    public static Ordering ascending(KeyFormat key) {
        return new Ordering(key.parts().stream()
                .map(part -> new Part(part.position(), part.type(), true))
                .toList());
    }

    public SortKeys keysOf(Batch batch) {
        return new SortKeys(this, batch);
    }

    /** The sort columns as a key, under which rows are equal exactly when they tie. */
    public KeyFormat key() {
        return new KeyFormat(parts.stream()
                .map(part -> new KeyFormat.Part(part.position(), part.type(), true))
                .toList());
    }

    /** The same order in a batch that starts with the {@link #key}'s columns. */
    public Ordering ofKeyColumns() {
        return new Ordering(IntStream.range(0, parts.size())
                .mapToObj(index -> parts.get(index).at(index))
                .toList());
    }
}
