package dev.tenon.operator.aggregate;

import dev.tenon.plan.logical.Aggregation;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Type;
import dev.tenon.vector.Vector;
import java.util.Arrays;

/** The running value of one {@link Aggregation} for every group. It takes arguments and its own results alike. */
abstract sealed class Accumulator permits WordAccumulator, PairAccumulator, Sums.OfWideDecimals, Extremes.OfBytes {
    /** Whether each group has had a value. */
    boolean[] seen = new boolean[0];

    static Accumulator of(Aggregation aggregation) {
        Type type = aggregation.output().type();
        if (aggregation.kind() == Aggregation.Kind.SUM) {
            return switch (type.layout()) {
                case STRUCT -> new Sums.OfWideDecimals();
                case PAIR -> new Sums.OfDecimals();
                default -> new Sums.OfWords(type.isFloatingPoint());
            };
        }
        int sign = aggregation.kind() == Aggregation.Kind.MAX ? 1 : -1;
        return switch (type.layout()) {
            case PAIR -> new Extremes.OfPairs(sign);
            case BYTES -> new Extremes.OfBytes(sign);
            default -> new Extremes.OfWords(sign, type.isFloatingPoint());
        };
    }

    final void add(Vector values, int[] groups, int groupCount) {
        if (groupCount > seen.length) {
            seen = Arrays.copyOf(seen, Math.max(groupCount, 2 * seen.length));
            resize(seen.length);
        }
        boolean[] nulls = values.nulls();
        if (nulls == null) {
            addPresent(values, groups);
        } else {
            int[] present = Rows.where(nulls, false);
            addPresent(
                    values.gather(present, 0, present.length),
                    Arrays.stream(present).map(row -> groups[row]).toArray());
        }
    }

    /** The results of the groups from {@code from} up to {@code to}. */
    final Vector results(int from, int to) {
        boolean[] nulls = new boolean[to - from];
        boolean any = false;
        for (int group = from; group < to; group++) {
            nulls[group - from] = !seen[group];
            any |= !seen[group];
        }
        return values(from, to).withNulls(any ? nulls : null);
    }

    /** The results if each row were a group of its own. */
    Vector asResults(Vector arguments) {
        return arguments;
    }

    abstract void resize(int capacity);

    /** None of the values is NULL. */
    abstract void addPresent(Vector values, int[] groups);

    abstract Vector values(int from, int to);

    abstract long bytes();
}
