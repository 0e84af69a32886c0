package dev.tenon.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tenon.api.Run;
import dev.tenon.function.Functions;
import dev.tenon.function.define.Accumulator;
import dev.tenon.function.define.AggregateCall;
import dev.tenon.plan.job.RecordCodec;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Type;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.data.Offset;
import org.assertj.core.data.Percentage;
import org.junit.jupiter.api.Test;

/** Percentiles and sketches over more values than their states hold. */
class DistributionsTest {
    private static Accumulator accumulator(String name, Type result, Double... parameters) {
        return new AggregateCall(
                        Functions.CATALOG.aggregate(name).with(List.of(parameters)), List.of(Type.DOUBLE), result)
                .newAccumulator();
    }

    /** Deals the values out to so many accumulators, and merges their states. */
    private static Accumulator inParts(double[] values, int parts, Supplier<Accumulator> accumulators) {
        Accumulator whole = accumulators.get();
        for (int part = 0; part < parts; part++) {
            long[] words = Arrays.stream(values, values.length * part / parts, values.length * (part + 1) / parts)
                    .mapToLong(Double::doubleToRawLongBits)
                    .toArray();
            Accumulator own = accumulators.get();
            own.add(List.of(new LongVector(words, null)), new int[words.length], 1);
            whole.merge(own.states(0, 1), new int[1], 1);
        }
        return whole;
    }

    private static double number(Accumulator accumulator) {
        return ((LongVector) accumulator.results(0, 1)).doubleAt(0);
    }

    @Test
    void exactPercentilesAreThoseOfTheSortedValuesHoweverTheyAreDivided() {
        Random random = new Random(1);
        for (int round = 0; round < 200; round++) {
            double[] values = random.ints(1 + random.nextInt(100), -20, 20)
                    .asDoubleStream()
                    .toArray();
            double[] sorted = Arrays.stream(values).sorted().toArray();
            int percent = random.nextInt(101);
            int parts = 1 + random.nextInt(Math.min(4, values.length));
            int hundredths = percent * (values.length - 1);
            double below = sorted[hundredths / 100];
            assertThat(number(
                            inParts(values, parts, () -> accumulator("percentile_cont", Type.DOUBLE, percent / 100.0))))
                    .isCloseTo(
                            below + (sorted[(hundredths + 99) / 100] - below) * (hundredths % 100) / 100,
                            Offset.offset(1e-9));
            assertThat(number(
                            inParts(values, parts, () -> accumulator("percentile_disc", Type.DOUBLE, percent / 100.0))))
                    .isEqualTo(sorted[Math.max(0, (percent * values.length + 99) / 100 - 1)]);
        }
    }

    @Test
    void aHistogramStaysSmallAndNearTheTruth() {
        double[] values =
                new Random(2).doubles(60_000).map(value -> value * value).toArray();
        Accumulator median = inParts(values, 3, () -> accumulator("percentile_approx", Type.DOUBLE, 500.0, 0.5));
        assertThat(number(median)).isCloseTo(Arrays.stream(values).sorted().toArray()[30_000], Offset.offset(0.003));
        assertThat(median.bytes()).isLessThan(20_000);
        assertThat(Run.withoutTables()
                        .run("SELECT histogram_numeric(n, 2) FROM (VALUES (1D), (2D), (3D), (100D), (102D)) t (n)")
                        .rows())
                .containsExactly("[{\"x\":2.0,\"y\":3.0},{\"x\":101.0,\"y\":2.0}]");
    }

    @Test
    void anEstimateOfDistinctValuesDoesNotDependOnHowTheyAreDivided() {
        for (int distinct : List.of(5, 1_000, 1_600, 50_000)) {
            double[] values = IntStream.range(0, 2 * distinct)
                    .mapToDouble(index -> index % distinct)
                    .toArray();
            List<Long> estimates = Stream.of(1, 2, 7)
                    .map(parts -> ((LongVector)
                                    inParts(values, parts, () -> accumulator("approx_distinct", Type.BIGINT))
                                            .results(0, 1))
                            .values()[0])
                    .distinct()
                    .toList();
            assertThat(estimates).hasSize(1);
            assertThat(estimates.get(0)).isCloseTo(distinct, Percentage.withPercentage(2.5));
        }
    }

    @Test
    void aDistinctVarianceTellsANumberFromItsOpposite() {
        assertThat(Run.withoutTables()
                        .run("SELECT var_pop(DISTINCT n), stddev(DISTINCT n) FROM (VALUES (-2), (2), (2)) t (n)")
                        .rows())
                .containsExactly("4.0\t2.0");
    }

    @Test
    void parametersTravelWithTheirFunction() {
        AggregateCall call = new AggregateCall(
                Functions.CATALOG.aggregate("percentile_cont").with(List.of(0.25, 0.5)),
                List.of(Type.DOUBLE),
                Type.array(Type.DOUBLE));
        RecordCodec codec = new RecordCodec(List.of(AggregateCall.class));
        assertThat(codec.decode(codec.encode(call), AggregateCall.class)).isEqualTo(call);
    }

    @Test
    void tooManyDistinctValuesAreAnErrorThatNamesTheGroup() {
        assertThatThrownBy(
                        () -> Run.withoutTables()
                                .run(
                                        "SELECT k, percentile(n, 0.5) FROM (SELECT 'hot' k) t LATERAL VIEW posexplode(split(space(1100000), ' ')) e AS n, s GROUP BY k"))
                .hasMessageContainingAll("'hot'", "16", "limit for one group");
    }
}
