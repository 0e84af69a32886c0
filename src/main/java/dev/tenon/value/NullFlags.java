package dev.tenon.value;

import dev.tenon.vector.Vector;
import org.jspecify.annotations.Nullable;

/** The NULL flags of a result that has those of its arguments, and more where a row has no answer. */
public final class NullFlags {
    private final int size;
    private boolean @Nullable [] flags;
    private boolean shared = true;

    public NullFlags(int size, boolean @Nullable [] inherited) {
        this.size = size;
        this.flags = inherited;
    }

    public NullFlags(Vector argument) {
        this(argument.size(), argument.nulls());
    }

    public boolean isSet(int row) {
        return flags != null && flags[row];
    }

    public void set(int row) {
        if (flags == null) {
            flags = new boolean[size];
        } else if (shared) {
            flags = flags.clone();
        }
        shared = false;
        flags[row] = true;
    }

    public boolean @Nullable [] toArray() {
        return flags;
    }
}
