package dev.tenon.operator.window;

import dev.tenon.function.define.Accumulator;
import dev.tenon.vector.Nulls;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Vector;
import dev.tenon.vector.Vectors;
import java.util.List;
import java.util.function.IntUnaryOperator;

/** Running merges of an aggregate's states, made of nothing but whole-vector merges, so that every aggregate has them. */
record Scans(Fold fold) {
    /** For each state, the merge of those from the last restart up to it. */
    Vector forward(Vector states, boolean[] restarts) {
        return fold.newAccumulator() instanceof Accumulator.Running running
                ? running.running(states, restarts)
                : scan(states, restarts, false);
    }

    /** For each state, the merge of it and those after it, up to the next restart. */
    Vector backward(Vector states, boolean[] restarts) {
        int size = states.size();
        int[] mirror = new int[size];
        boolean[] mirrored = new boolean[size];
        for (int index = 0; index < size; index++) {
            mirror[index] = size - 1 - index;
            mirrored[index] = index == 0 || restarts[size - index];
        }
        Vector reversed = states.gather(mirror, 0, size);
        Vector scanned = fold.newAccumulator() instanceof Accumulator.Running running
                ? running.running(reversed, mirrored)
                : scan(reversed, mirrored, true);
        return scanned.gather(mirror, 0, size);
    }

    /** Scans the pairs of neighbours, which gives the odd places, and then fills in the even ones. That is two merges a state. */
    private Vector scan(Vector states, boolean[] restarts, boolean reversed) {
        int size = states.size();
        if (size < 2) {
            return states;
        }
        int pairs = size / 2;
        boolean[] pairRestarts = new boolean[pairs];
        for (int pair = 0; pair < pairs; pair++) {
            pairRestarts[pair] = restarts[2 * pair] || restarts[2 * pair + 1];
        }
        Vector ofPairs = merged(
                pick(states, pairs, pair -> restarts[2 * pair + 1] ? -1 : 2 * pair),
                pick(states, pairs, pair -> 2 * pair + 1),
                reversed);
        Vector odd = scan(ofPairs, pairRestarts, reversed);
        Vector even = merged(
                pick(odd, size - pairs, pair -> restarts[2 * pair] ? -1 : pair - 1),
                pick(states, size - pairs, pair -> 2 * pair),
                reversed);
        return pick(
                Vectors.concatenate(List.of(odd, even)), size, index -> index % 2 == 1 ? index / 2 : pairs + index / 2);
    }

    private Vector merged(Vector one, Vector other, boolean reversed) {
        return (reversed ? merge(other, one) : merge(one, other)).states(0, one.size());
    }

    /** Row by row, into as many groups and an empty one after them. */
    Accumulator merge(Vector earlier, Vector later) {
        int[] groups = Rows.range(0, earlier.size());
        Accumulator accumulator = fold.newAccumulator();
        accumulator.merge(earlier, groups, groups.length + 1);
        accumulator.merge(later, groups, groups.length + 1);
        return accumulator;
    }

    /** Some of the states, with NULL for a negative index. */
    static Vector pick(Vector states, int count, IntUnaryOperator index) {
        int[] rows = new int[count];
        boolean[] absent = null;
        for (int row = 0; row < count; row++) {
            rows[row] = index.applyAsInt(row);
            if (rows[row] < 0) {
                rows[row] = 0;
                absent = absent == null ? new boolean[count] : absent;
                absent[row] = true;
            }
        }
        Vector picked = states.gather(rows, 0, count);
        return picked.withNulls(Nulls.either(picked.nulls(), absent));
    }
}
