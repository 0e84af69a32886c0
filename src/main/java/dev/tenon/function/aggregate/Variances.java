package dev.tenon.function.aggregate;

import dev.tenon.function.define.Accumulator;
import dev.tenon.function.define.AggregateFunction;
import dev.tenon.function.define.Definition;
import dev.tenon.value.Words;
import dev.tenon.vector.Field;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.StructVector;
import dev.tenon.vector.Type;
import dev.tenon.vector.Vector;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** How far numbers lie from their mean. As in {@link Covariances}, the state holds deviations and not sums of squares. */
public final class Variances {
    private static final Type STATE = Type.struct(Stream.of("rows", "mean", "squares")
            .map(name -> new Field(name, Type.DOUBLE))
            .toList());

    private static final AggregateFunction POPULATION = function("var_pop", 0);
    private static final AggregateFunction SAMPLE = function("var_samp", 1);

    public static final List<Definition> DEFINITIONS = List.of(
            new Definition.Aggregate(
                    List.of("var_pop", "variance"),
                    "var_pop(a): the variance of a group as a population",
                    variance(POPULATION),
                    POPULATION),
            Definition.of(
                    SAMPLE, "var_samp(a): the variance of a group as a sample; NULL for one row", variance(SAMPLE)),
            new Definition.Aggregate(
                    List.of("stddev_pop", "stddev", "std"),
                    "stddev_pop(a): the standard deviation of a group as a population",
                    deviation(POPULATION),
                    null),
            new Definition.Aggregate(
                    List.of("stddev_samp"),
                    "stddev_samp(a): the standard deviation of a group as a sample; NULL for one row",
                    deviation(SAMPLE),
                    null));

    private Variances() {}

    private static AggregateFunction function(String name, int lostDegrees) {
        return new AggregateFunction(name, call -> false, call -> STATE, call -> new Moments(lostDegrees));
    }

    private static Definition.GroupResolver variance(AggregateFunction function) {
        return (given, group) -> {
            BasicAggregates.numberType(given);
            return group.aggregate(function, Type.DOUBLE, BasicAggregates.asDouble(given, group));
        };
    }

    private static Definition.GroupResolver deviation(AggregateFunction function) {
        return (given, group) -> given.call("sqrt", variance(function).resolve(given, group));
    }

    private static final class Moments extends Accumulator {
        private final int lostDegrees;
        private double[] rows = new double[0];
        private double[] means = new double[0];
        private double[] squares = new double[0];

        Moments(int lostDegrees) {
            this.lostDegrees = lostDegrees;
        }

        @Override
        protected void resize(int capacity) {
            rows = Arrays.copyOf(rows, capacity);
            means = Arrays.copyOf(means, capacity);
            squares = Arrays.copyOf(squares, capacity);
        }

        @Override
        protected Vector rowStates(List<Vector> arguments) {
            int size = arguments.get(0).size();
            return new StructVector(
                    size,
                    List.of(
                            Words.compute(size, null, row -> Words.of(1.0)),
                            arguments.get(0),
                            new LongVector(new long[size], null)),
                    null);
        }

        @Override
        protected void mergePresent(Vector states, int[] groups) {
            List<Vector> members = ((StructVector) states).members();
            LongVector addedRows = (LongVector) members.get(0);
            LongVector addedMeans = (LongVector) members.get(1);
            LongVector addedSquares = (LongVector) members.get(2);
            for (int row = 0; row < groups.length; row++) {
                int group = groups[row];
                double before = rows[group];
                rows[group] += addedRows.doubleAt(row);
                double share = addedRows.doubleAt(row) / rows[group];
                double apart = addedMeans.doubleAt(row) - means[group];
                means[group] += apart * share;
                squares[group] += addedSquares.doubleAt(row) + before * share * apart * apart;
                seen[group] = true;
            }
        }

        @Override
        protected Vector statesOf(int from, int to) {
            return new StructVector(
                    to - from,
                    Stream.of(rows, means, squares)
                            .<Vector>map(member -> Words.compute(to - from, null, row -> Words.of(member[from + row])))
                            .toList(),
                    null);
        }

        @Override
        protected Vector resultsOf(int from, int to) {
            boolean[] tooFew = new boolean[to - from];
            for (int group = from; group < to; group++) {
                tooFew[group - from] = rows[group] <= lostDegrees;
            }
            return Words.compute(
                    to - from, tooFew, row -> Words.of(squares[from + row] / (rows[from + row] - lostDegrees)));
        }

        @Override
        public long bytes() {
            return (1L + 3 * Double.BYTES) * rows.length;
        }
    }
}
