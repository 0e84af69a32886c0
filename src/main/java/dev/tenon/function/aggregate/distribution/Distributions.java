package dev.tenon.function.aggregate.distribution;

import dev.tenon.common.Units;
import dev.tenon.expression.Call;
import dev.tenon.expression.Coercions;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Literal;
import dev.tenon.function.define.AggregateCall;
import dev.tenon.function.define.AggregateFunction;
import dev.tenon.function.define.Definition;
import dev.tenon.function.define.Group;
import dev.tenon.function.define.Invocation;
import dev.tenon.function.define.Parameter;
import dev.tenon.value.Words;
import dev.tenon.vector.Field;
import dev.tenon.vector.ListVector;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Slices;
import dev.tenon.vector.Type;
import dev.tenon.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Percentiles, histograms and estimated counts of distinct values. */
public final class Distributions {
    private static final int DEFAULT_BINS = 10_000;
    private static final int MAX_BINS = 100_000;

    private static final AggregateFunction CONTINUOUS = exact("percentile_cont", Bins::continuous);
    private static final AggregateFunction DISCRETE = exact("percentile_disc", Bins::discrete);

    /** Its first parameter is the number of bins, and the others are fractions. */
    private static final AggregateFunction APPROXIMATE =
            new AggregateFunction("percentile_approx", call -> false, call -> Bins.TYPE, call -> {
                List<Double> parameters = call.function().parameters();
                return new Histograms(
                        parameters.get(0).intValue(),
                        percentiles(call, parameters.subList(1, parameters.size()), Bins::estimated));
            });

    private static final AggregateFunction HISTOGRAM = new AggregateFunction(
            "histogram_numeric",
            call -> false,
            call -> Bins.TYPE,
            call -> new Histograms(call.function().parameters().get(0).intValue(), Bins::toVector));

    private static final AggregateFunction DISTINCT = new AggregateFunction(
            "approx_distinct",
            call -> true,
            call -> Type.BINARY,
            call -> new DistinctSketches(call.argumentTypes().get(0)));

    public static final List<Definition> DEFINITIONS = List.of(
            new Definition.Aggregate(
                    List.of("percentile"),
                    "percentile(a, p): the DOUBLE that lies p of the way through a group's sorted values, or an array for an array of p",
                    (given, group) -> resolveExact(CONTINUOUS, given.expect(2), group),
                    null),
            Definition.of(
                    CONTINUOUS,
                    "percentile_cont(p) WITHIN GROUP (ORDER BY a [DESC]): the same as percentile, in that order",
                    (given, group) -> resolveExact(CONTINUOUS, given.expect(2, 3), group)),
            Definition.of(
                    DISCRETE,
                    "percentile_disc(p) WITHIN GROUP (ORDER BY a [DESC]): the first value with p of a group's rows at or before it, as a DOUBLE",
                    (given, group) -> resolveExact(DISCRETE, given.expect(2, 3), group)),
            Definition.of(
                    APPROXIMATE,
                    "percentile_approx(a, p[, bins]): an estimate of percentile from a histogram, by default of 10,000 bins and at most of 100,000",
                    Distributions::resolveApproximate),
            Definition.of(
                    HISTOGRAM,
                    "histogram_numeric(a, bins): an array of 2 to 100,000 bins of a group's values, each with its centre x and its rows y",
                    Distributions::resolveHistogram),
            Definition.of(
                    DISTINCT,
                    "approx_distinct(a): a group's distinct values but NULL, mostly to within 1%",
                    (given, group) -> given.call(
                            "coalesce",
                            group.withDuplicates()
                                    .aggregate(
                                            DISTINCT,
                                            Type.BIGINT,
                                            given.expect(1).arguments()),
                            new Literal(Type.BIGINT, 0L))));

    private interface Percentile {
        double of(Bins bins, double fraction);
    }

    private Distributions() {}

    private static AggregateFunction exact(String name, Percentile percentile) {
        return new AggregateFunction(
                name,
                call -> true,
                call -> Bins.TYPE,
                call -> new Tallies(percentiles(call, call.function().parameters(), percentile)));
    }

    private static Function<List<Bins>, Vector> percentiles(
            AggregateCall call, List<Double> fractions, Percentile percentile) {
        int width = fractions.size();
        return groups -> {
            LongVector values = Words.compute(groups.size() * width, null, index -> {
                Bins bins = groups.get(index / width);
                return bins.size() == 0 ? 0 : Words.of(percentile.of(bins, fractions.get(index % width)));
            });
            return call.resultType().isNested()
                    ? new ListVector(
                            values,
                            Words.compute(groups.size(), null, row -> Slices.of(row * width, width))
                                    .values(),
                            null)
                    : values;
        };
    }

    /** A third argument says whether the order is descending, which is the ascending order of the opposites. */
    private static Expression resolveExact(AggregateFunction function, Invocation given, Group group) {
        AggregateFunction applied = function.with(fractions(given));
        List<Expression> arguments = numbers(given, group);
        if (given.size() == 2 || !given.constant(2, Boolean.class, "TRUE or FALSE")) {
            return group.aggregate(applied, resultType(given), arguments);
        }
        arguments.set(0, given.call("negative", arguments.get(0)));
        Expression opposite = group.aggregate(applied, resultType(given), arguments);
        UnaryOperator<Expression> negated = value -> given.call("-", new Literal(Type.DOUBLE, 0.0), value);
        if (!opposite.type().isNested()) {
            return negated.apply(opposite);
        }
        Expression[] elements = LongStream.range(0, applied.parameters().size())
                .mapToObj(index -> negated.apply(given.call(Call.ELEMENT, opposite, new Literal(Type.INT, index))))
                .toArray(Expression[]::new);
        return given.call(Call.IF, given.call(Call.IS_NULL, opposite), Literal.NULL, given.call("array", elements));
    }

    private static Expression resolveApproximate(Invocation given, Group group) {
        long bins = given.expect(2, 3).size() == 2
                ? DEFAULT_BINS
                : given.constant(2, Long.class, "a constant number of bins");
        if (bins < 1) {
            throw given.wrong(2, "at least one bin");
        }
        List<Double> parameters = Stream.concat(Stream.of((double) Math.min(bins, MAX_BINS)), fractions(given).stream())
                .toList();
        return group.aggregate(APPROXIMATE.with(parameters), resultType(given), numbers(given, group));
    }

    private static Expression resolveHistogram(Invocation given, Group group) {
        long bins = given.expect(2).constant(1, Long.class, "a constant number of bins");
        if (bins < 2 || bins > MAX_BINS) {
            throw given.wrong(1, "from 2 to " + Units.count(MAX_BINS, "bin"));
        }
        return Coercions.cast(
                group.aggregate(HISTOGRAM.with(List.of((double) bins)), Bins.TYPE, numbers(given, group)),
                Type.array(Type.struct(List.of(new Field("x", Type.DOUBLE), new Field("y", Type.DOUBLE)))));
    }

    /** Values that differ may be the same double, so under DISTINCT each goes along with its own. */
    private static List<Expression> numbers(Invocation given, Group group) {
        List<Expression> arguments = new ArrayList<>(List.of(Parameter.NUMBER.convert(given, 0)));
        arguments.addAll(group.isDistinct() ? List.of(given.get(0)) : List.of());
        return arguments;
    }

    private static Type resultType(Invocation given) {
        return given.type(1).isNested() ? Type.array(Type.DOUBLE) : Type.DOUBLE;
    }

    private static List<Double> fractions(Invocation given) {
        Expression argument = given.get(1);
        List<Expression> items =
                argument instanceof Call call && call.function().equals("array") ? call.arguments() : List.of(argument);
        List<Double> fractions = new ArrayList<>();
        for (Expression item : items) {
            if (item.type().isNumeric()
                    && Coercions.cast(item, Type.DOUBLE) instanceof Literal literal
                    && literal.value() instanceof Double fraction
                    && fraction >= 0
                    && fraction <= 1) {
                fractions.add(fraction);
            }
        }
        if (fractions.isEmpty() || fractions.size() < items.size()) {
            throw given.wrong(1, "a constant from 0 to 1, or an array of those");
        }
        return fractions;
    }
}
