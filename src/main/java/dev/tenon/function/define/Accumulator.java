package dev.tenon.function.define;

import dev.tenon.expression.Input;
import dev.tenon.value.NullFlags;
import dev.tenon.vector.Nulls;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Vector;
import java.util.Arrays;
import java.util.List;

/**
 * The running state of one aggregate for each of some numbered groups, for one thread. Rows become states, states merge, and a
 * state becomes a result, so a group can be computed in any number of parts.
 *
 * <p>A row with a NULL argument is left out. A group without other rows has a NULL for its state and its result.
 */
public abstract class Accumulator {
    /** Whether each group has had a row. {@link #mergePresent} sets it. */
    protected boolean[] seen = new boolean[0];

    /** Adds each row to its group, whose number is below {@code groupCount}. */
    public final void add(List<Vector> arguments, int[] groups, int groupCount) {
        makeRoom(groupCount);
        addRows(arguments, groups);
    }

    /** There is room for the groups. Rows go by way of their states unless this is overridden. */
    protected void addRows(List<Vector> arguments, int[] groups) {
        merge(asStates(arguments), groups, seen.length);
    }

    private void makeRoom(int groupCount) {
        if (groupCount > seen.length) {
            seen = Arrays.copyOf(seen, Math.max(groupCount, 2 * seen.length));
            resize(seen.length);
        }
    }

    /** The states if each row were a group of its own. */
    public final Vector asStates(List<Vector> arguments) {
        boolean[] nulls = null;
        for (Vector argument : arguments) {
            nulls = Nulls.either(nulls, argument.nulls());
        }
        return rowStates(arguments).withNulls(nulls);
    }

    /** Adds states that other accumulators of the same call have made. */
    public final void merge(Vector states, int[] groups, int groupCount) {
        makeRoom(groupCount);
        boolean[] nulls = states.nulls();
        if (nulls == null) {
            mergePresent(states, groups);
        } else {
            int[] present = Rows.where(nulls, false);
            mergePresent(states.gather(present, 0, present.length), Input.pick(groups, present));
        }
    }

    /** Of the groups from {@code from} up to {@code to}. */
    public final Vector states(int from, int to) {
        return withUnseenNull(statesOf(from, to), from);
    }

    public final Vector results(int from, int to) {
        return withUnseenNull(resultsOf(from, to), from);
    }

    private Vector withUnseenNull(Vector values, int from) {
        NullFlags nulls = new NullFlags(values);
        for (int row = 0; row < values.size(); row++) {
            if (!seen[from + row]) {
                nulls.set(row);
            }
        }
        return values.withNulls(nulls.toArray());
    }

    /** All that this holds, for the ledger. */
    public abstract long bytes();

    /** Makes room for that many groups. */
    protected abstract void resize(int capacity);

    /** The state of each row alone, which means nothing where an argument is NULL. It is the first argument unless this is overridden. */
    protected Vector rowStates(List<Vector> arguments) {
        return arguments.get(0);
    }

    /** None of the states is NULL. */
    protected abstract void mergePresent(Vector states, int[] groups);

    protected abstract Vector statesOf(int from, int to);

    /** They are the states unless this is overridden. */
    protected Vector resultsOf(int from, int to) {
        return statesOf(from, to);
    }

    /** One that can make running states in a single pass, and for which the order of merging matters only in rounding. */
    public interface Running {
        /** For each state, the merge of those from the last restart up to it. */
        Vector running(Vector states, boolean[] restarts);
    }

    /** An accumulator whose states differ in size. */
    public abstract static class Sized extends Accumulator {
        /** About the size of a group's state. */
        public abstract long bytesOf(int group);

        /** Merging states makes none that is larger than both this and the largest of them. */
        public abstract long ceilingBytes();
    }

    /** An accumulator whose states grow with their rows. The size of one does not depend on how its rows were divided. */
    public abstract static class Growing extends Sized {
        @Override
        public final long ceilingBytes() {
            return Long.MAX_VALUE;
        }
    }
}
