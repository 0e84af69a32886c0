package dev.tenon.function.aggregate;

import dev.tenon.common.TenonException;
import dev.tenon.expression.Call;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Literal;
import dev.tenon.function.define.Accumulator;
import dev.tenon.function.define.AggregateFunction;
import dev.tenon.function.define.Definition;
import dev.tenon.function.define.Group;
import dev.tenon.function.define.Invocation;
import dev.tenon.value.Words;
import dev.tenon.vector.Field;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.StructVector;
import dev.tenon.vector.Type;
import dev.tenon.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How two numbers vary together. The state holds deviations from the means, since sums of squares lose digits when they are subtracted. */
public final class Covariances {
    private static final Type STATE =
            Type.struct(Stream.of("rows", "mean_a", "mean_b", "products", "squares_a", "squares_b")
                    .map(name -> new Field(name, Type.DOUBLE))
                    .toList());

    // The members of a state.
    private static final int ROWS = 0;
    private static final int MEAN_A = 1;
    private static final int MEAN_B = 2;
    private static final int PRODUCTS = 3;
    private static final int SQUARES_A = 4;
    private static final int SQUARES_B = 5;

    public static final List<Definition> DEFINITIONS = List.of(
            entry("covar_pop", "the covariance of a population", state -> state.products / state.rows),
            entry(
                    "covar_samp",
                    "the covariance of a sample; NULL for one row",
                    state -> state.rows < 2 ? null : state.products / (state.rows - 1)),
            entry(
                    "corr",
                    "Pearson's correlation; NULL if a or b does not vary",
                    state -> state.squaresA == 0 || state.squaresB == 0
                            ? null
                            : state.products / Math.sqrt(state.squaresA) / Math.sqrt(state.squaresB)),
            entry(
                    "regr_slope",
                    "the slope of the line that best predicts a from b; NULL if b does not vary",
                    state -> state.squaresB == 0 ? null : state.products / state.squaresB),
            entry(
                    "regr_intercept",
                    "the a that is predicted where b is 0; NULL if b does not vary",
                    state -> state.squaresB == 0 ? null : state.meanA - state.products / state.squaresB * state.meanB),
            entry(
                    "regr_r2",
                    "the share of a's variance that b explains; NULL if b does not vary, else 1 if a does not",
                    Covariances::determination),
            entry("regr_sxx", "the sum of the squares of b's deviations from its mean", State::squaresB),
            entry("regr_syy", "the sum of the squares of a's deviations from its mean", State::squaresA),
            entry("regr_sxy", "the sum of the products of the two deviations", State::products),
            derived(
                    "regr_count",
                    "their number",
                    (given, group) -> BasicAggregates.count(given, group, given.arguments())),
            derived("regr_avgx", "the mean of b", (given, group) -> meanBeside(given, group, 1)),
            derived("regr_avgy", "the mean of a", (given, group) -> meanBeside(given, group, 0)));

    private record State(double rows, double meanA, double meanB, double products, double squaresA, double squaresB) {}

    private interface Formula {
        @Nullable
        Double apply(State state);
    }

    private Covariances() {}

    private static @Nullable Double determination(State state) {
        if (state.squaresB == 0) {
            return null;
        }
        return state.squaresA == 0 ? 1 : state.products * state.products / state.squaresA / state.squaresB;
    }

    private static Definition derived(String name, String result, Definition.GroupResolver resolver) {
        return new Definition.Aggregate(
                List.of(name),
                describe(name, result),
                (given, group) -> resolver.resolve(given.with(given.expect(2).each(given::number)), group),
                null);
    }

    private static Expression meanBeside(Invocation given, Group group, int index) {
        if (group.isDistinct()) {
            throw TenonException.usage(given.name() + " takes no DISTINCT. Make the pairs distinct in a subquery.");
        }
        Expression paired =
                given.call(Call.IF, given.call(Call.IS_NULL, given.get(1 - index)), Literal.NULL, given.get(index));
        return BasicAggregates.resolveMean(given.with(List.of(paired)), group);
    }

    private static String describe(String name, String result) {
        return name + "(a, b): over a group's rows that have both, " + result;
    }

    private static Definition entry(String name, String result, Formula formula) {
        AggregateFunction function =
                new AggregateFunction(name, call -> false, call -> STATE, call -> new Moments(formula));
        return Definition.of(function, describe(name, result), (given, group) -> {
            List<Expression> arguments = new ArrayList<>(
                    given.expect(2).each(index -> given.as(index, Type.DOUBLE, Type::isNumeric, "a number")));
            // Numbers that differ may be the same double.
            arguments.addAll(group.isDistinct() ? given.arguments() : List.of());
            return group.aggregate(function, Type.DOUBLE, arguments);
        });
    }

    private static final class Moments extends Accumulator {
        private final Formula formula;
        private final double[][] kept = new double[STATE.children().size()][0];

        Moments(Formula formula) {
            this.formula = formula;
        }

        @Override
        protected void resize(int capacity) {
            Arrays.setAll(kept, member -> Arrays.copyOf(kept[member], capacity));
        }

        @Override
        protected Vector rowStates(List<Vector> arguments) {
            int size = arguments.get(0).size();
            Vector ones = Words.compute(size, null, row -> Words.of(1.0));
            Vector zeros = new LongVector(new long[size], null);
            return new StructVector(size, List.of(ones, arguments.get(0), arguments.get(1), zeros, zeros, zeros), null);
        }

        /** The deviations within each part add up, with a term for the distance between the parts' means. */
        @Override
        protected void mergePresent(Vector states, int[] groups) {
            LongVector[] added = ((StructVector) states)
                    .members().stream().map(LongVector.class::cast).toArray(LongVector[]::new);
            for (int row = 0; row < groups.length; row++) {
                int group = groups[row];
                double before = kept[ROWS][group];
                kept[ROWS][group] += added[ROWS].doubleAt(row);
                double share = added[ROWS].doubleAt(row) / kept[ROWS][group];
                double weight = before * share;
                double apartA = added[MEAN_A].doubleAt(row) - kept[MEAN_A][group];
                double apartB = added[MEAN_B].doubleAt(row) - kept[MEAN_B][group];
                kept[MEAN_A][group] += apartA * share;
                kept[MEAN_B][group] += apartB * share;
                kept[PRODUCTS][group] += added[PRODUCTS].doubleAt(row) + weight * apartA * apartB;
                kept[SQUARES_A][group] += added[SQUARES_A].doubleAt(row) + weight * apartA * apartA;
                kept[SQUARES_B][group] += added[SQUARES_B].doubleAt(row) + weight * apartB * apartB;
                seen[group] = true;
            }
        }

        @Override
        protected Vector statesOf(int from, int to) {
            return new StructVector(
                    to - from,
                    Stream.of(kept)
                            .<Vector>map(member -> Words.compute(to - from, null, row -> Words.of(member[from + row])))
                            .toList(),
                    null);
        }

        @Override
        protected Vector resultsOf(int from, int to) {
            long[] words = new long[to - from];
            boolean[] nulls = new boolean[words.length];
            for (int group = from; group < to; group++) {
                Double result = formula.apply(new State(
                        kept[ROWS][group],
                        kept[MEAN_A][group],
                        kept[MEAN_B][group],
                        kept[PRODUCTS][group],
                        kept[SQUARES_A][group],
                        kept[SQUARES_B][group]));
                nulls[group - from] = result == null;
                words[group - from] = result == null ? 0 : Words.of(result.doubleValue());
            }
            return new LongVector(words, nulls);
        }

        @Override
        public long bytes() {
            return (1L + (long) Double.BYTES * kept.length) * seen.length;
        }
    }
}
