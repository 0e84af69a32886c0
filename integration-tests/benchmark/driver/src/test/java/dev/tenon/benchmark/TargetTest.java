package dev.tenon.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TargetTest {
    private static final Target TARGET = new Target(
            "spark",
            "Times as fast",
            List.of(Workload.W1, Workload.W2),
            Target.Ratio.ofTimes(Contender.SPARK, Contender.TENON),
            List.of(
                    new Target.Bound(Target.Bound.Kind.MEAN_AT_LEAST, 5),
                    new Target.Bound(Target.Bound.Kind.EACH_AT_LEAST, 4)));

    @Test
    void holdsOnlyWithinEveryBound() {
        assertThat(TARGET.ratiosText(speedUps(4, 9))).isEqualTo("mean 6.00: W1 4.00†, W2 9.00†");
        assertThat(TARGET.verdict(speedUps(4, 9))).isEqualTo("holds");
        assertThat(TARGET.verdict(speedUps(3.9, 90))).isEqualTo("**missed**");
        // The arithmetic mean of these is over 5.
        assertThat(TARGET.verdict(speedUps(4, 6.1))).isEqualTo("**missed**");
    }

    @Test
    void neverHoldsOnAPartOfItsWorkloads() {
        assertThat(TARGET.verdict(speedUps())).isEqualTo("not run");
        assertThat(TARGET.verdict(speedUps(9))).isEqualTo("undecided; not run: W2");
        assertThat(TARGET.verdict(speedUps(4.5))).isEqualTo("undecided; not run: W2");
        assertThat(TARGET.verdict(speedUps(3))).isEqualTo("**missed**; not run: W2");
    }

    @Test
    void oneFailureVoidsAContendersOtherRuns() {
        Figures figures = figures(9, 9);
        figures.fail(Workload.W2, Contender.TENON);
        Ratios ratios = new Ratios();
        ratios.add(TARGET, figures);

        assertThat(TARGET.ratiosText(ratios)).isEqualTo("W1 9.00†");
        assertThat(TARGET.verdict(ratios)).isEqualTo("FAILED");
    }

    @Test
    void isDecidedByItsPieces(@TempDir Path folder) {
        Path file = folder.resolve("ratios.json");
        speedUps(9).write(file);
        Figures later = new Figures();
        for (double seconds : List.of(1.0, 4.0, 50.0)) {
            later.add(Workload.W2, Contender.SPARK, new Run(seconds, 0, 0, 0));
            later.add(Workload.W2, Contender.TENON, new Run(1, 0, 0, 0));
        }
        // One side alone says nothing about a ratio.
        later.add(Workload.W1, Contender.TENON, new Run(100, 0, 0, 0));
        Ratios ratios = Ratios.read(file);
        ratios.add(TARGET, later);

        assertThat(TARGET.ratiosText(ratios)).isEqualTo("mean 6.00: W1 9.00†, W2 4.00");
        assertThat(TARGET.verdict(ratios)).isEqualTo("holds");
    }

    @Test
    void boundsAMeanFromAbove() {
        Target.Bound bound = new Target.Bound(Target.Bound.Kind.MEAN_AT_MOST, 1.3);

        assertThat(bound.isKeptBy(List.of(0.5, 3.0))).isTrue();
        assertThat(bound.isKeptBy(List.of(0.6, 3.0))).isFalse();
    }

    @Test
    void suitesShareTenonsRuns() {
        assertThat(Targets.plan(List.of("spark", "hive", "duckdb"), List.of(Workload.W3, Workload.W9)))
                .isEqualTo(Map.of(
                        Workload.W3, Set.of(Contender.SPARK, Contender.HIVE, Contender.DUCKDB, Contender.TENON),
                        Workload.W9, Set.of(Contender.SPARK, Contender.TENON)));
    }

    private static Ratios speedUps(double... values) {
        Ratios ratios = new Ratios();
        ratios.add(TARGET, figures(values));
        return ratios;
    }

    private static Figures figures(double... ratios) {
        Figures figures = new Figures();
        for (int index = 0; index < ratios.length; index++) {
            figures.add(TARGET.workloads().get(index), Contender.SPARK, new Run(ratios[index], 0, 0, 0));
            figures.add(TARGET.workloads().get(index), Contender.TENON, new Run(1, 0, 0, 0));
        }
        return figures;
    }
}
