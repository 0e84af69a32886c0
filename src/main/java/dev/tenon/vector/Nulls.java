package dev.tenon.vector;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Operations on NULL flags, where an absent array means that no row is NULL. */
public final class Nulls {
    private Nulls() {}

    public static boolean[] all(int size) {
        boolean[] nulls = new boolean[size];
        Arrays.fill(nulls, true);
        return nulls;
    }

    public static boolean areAll(boolean @Nullable [] nulls) {
        if (nulls == null) {
            return false;
        }
        // Each flag equals the one before it, which the JDK compares many at a time.
        return nulls.length == 0 || (nulls[0] && Arrays.equals(nulls, 1, nulls.length, nulls, 0, nulls.length - 1));
    }

    /** None if no row is NULL. */
    public static boolean @Nullable [] ifAny(boolean[] nulls) {
        for (boolean isNull : nulls) {
            if (isNull) {
                return nulls;
            }
        }
        return null;
    }

    /** NULL where either is. The result may be one of the arguments. */
    public static boolean @Nullable [] either(boolean @Nullable [] first, boolean @Nullable [] second) {
        if (first == null || second == null) {
            return first == null ? second : first;
        }
        boolean[] either = new boolean[first.length];
        for (int row = 0; row < either.length; row++) {
            either[row] = first[row] | second[row];
        }
        return either;
    }

    static boolean @Nullable [] gather(boolean @Nullable [] nulls, int[] rows, int offset, int count) {
        if (nulls == null) {
            return null;
        }
        boolean[] picked = new boolean[count];
        boolean any = false;
        for (int index = 0; index < count; index++) {
            picked[index] = nulls[rows[offset + index]];
            any |= picked[index];
        }
        return any ? picked : null;
    }

    static int bytes(boolean @Nullable [] nulls) {
        return nulls == null ? 0 : nulls.length;
    }
}
