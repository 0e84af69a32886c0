package dev.tenon.operator.skew;

import static java.util.Objects.requireNonNull;

import dev.tenon.plan.task.KeyProfile;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Type;
import dev.tenon.vector.key.KeyFormat;
import dev.tenon.vector.key.Keys;
import java.util.HashMap;
import java.util.Map;

/** Builds a {@link KeyProfile} from rows or, in the coordinator, from the profiles of tasks. */
public final class KeyProfiler {
    private final KeyFormat format;
    private final DuplicateSketch duplicates = new DuplicateSketch();
    private final Map<Integer, ValueSketch> values = new HashMap<>();

    /** Values are worth keeping only {@code withValues}, for a side that runs before the other one. */
    public KeyProfiler(KeyFormat format, boolean withValues) {
        this.format = format;
        for (int index = 0; withValues && index < format.parts().size(); index++) {
            KeyFormat.Part part = format.parts().get(index);
            // A NULL that matches would need a filter of its own, and statistics cannot be trusted with NaN.
            if (!part.nullSafe()
                    && !part.type().isFloatingPoint()
                    && !part.type().isNested()
                    && part.type().kind() != Type.Kind.BINARY) {
                values.put(index, new ValueSketch(part.type()));
            }
        }
    }

    public void add(Batch batch, Keys keys, long[] hashes) {
        duplicates.add(hashes, keys.unmatchable());
        values.forEach((index, sketch) ->
                sketch.add(batch.column(format.parts().get(index).position()), true));
    }

    public void merge(KeyProfile other) {
        duplicates.merge(other.duplicates());
        other.values()
                .forEach((index, more) -> requireNonNull(values.get(index)).add(more.sorted(), more.complete()));
    }

    public double rowsPerKey(long rows) {
        return duplicates.rowsPerKey(rows);
    }

    public KeyProfile profile() {
        Map<Integer, KeyProfile.KeyValues> kept = new HashMap<>();
        values.forEach((index, sketch) -> kept.put(index, sketch.values()));
        return new KeyProfile(duplicates.counters(), kept);
    }
}
