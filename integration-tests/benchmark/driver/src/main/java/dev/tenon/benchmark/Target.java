package dev.tenon.benchmark;

import java.math.BigDecimal;
import java.util.Collection;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;

/** A line of the table of targets: a ratio for each of some workloads, and the bounds that these must keep. */
record Target(String suite, String measure, List<Workload> workloads, Ratio ratio, List<Bound> bounds) {
    /** One contender's median of a quantity over another's. */
    record Ratio(ToDoubleFunction<Run> quantity, Contender over, Contender under) {
        static Ratio ofTimes(Contender over, Contender under) {
            return new Ratio(Run::seconds, over, under);
        }
    }

    record Bound(Kind kind, double limit) {
        enum Kind {
            MEAN_AT_LEAST,
            EACH_AT_LEAST,
            EACH_AT_MOST
        }

        boolean isKeptBy(Collection<Double> ratios) {
            return switch (kind) {
                case MEAN_AT_LEAST -> geometricMean(ratios) >= limit;
                case EACH_AT_LEAST -> ratios.stream().allMatch(value -> value >= limit);
                case EACH_AT_MOST -> ratios.stream().allMatch(value -> value <= limit);
            };
        }

        @Override
        public String toString() {
            String number = BigDecimal.valueOf(limit).stripTrailingZeros().toPlainString();
            return switch (kind) {
                case MEAN_AT_LEAST -> "geometric mean at least " + number;
                case EACH_AT_LEAST -> "none under " + number;
                case EACH_AT_MOST -> "none over " + number;
            };
        }
    }

    /** Those that the user named, or else all. The queries of TPC-H are a suite of their own, and need no naming. */
    List<Workload> chosen(List<Workload> named) {
        return named.isEmpty() || workloads.equals(List.of(Workload.TPCH))
                ? workloads
                : workloads.stream().filter(named::contains).toList();
    }

    String boundsText() {
        return bounds.isEmpty()
                ? "for comparison"
                : bounds.stream().map(Bound::toString).collect(Collectors.joining(", "));
    }

    String ratiosText(Figures figures) {
        Map<Workload, Double> ratios = ratios(figures);
        String each = ratios.entrySet().stream()
                .map(entry -> entry.getKey() + " " + ResultTable.number(entry.getValue()))
                .collect(Collectors.joining(", "));
        boolean hasMean = bounds.stream().anyMatch(bound -> bound.kind() == Bound.Kind.MEAN_AT_LEAST);
        return hasMean && ratios.size() > 1
                ? "mean " + ResultTable.number(geometricMean(ratios.values())) + ": " + each
                : each;
    }

    /** A target holds only when all its workloads have run, but one workload can be enough to miss it. */
    String verdict(Figures figures) {
        if (workloads.stream()
                .anyMatch(workload ->
                        figures.hasFailed(workload, ratio.over()) || figures.hasFailed(workload, ratio.under()))) {
            return "FAILED";
        }
        Map<Workload, Double> ratios = ratios(figures);
        if (ratios.isEmpty()) {
            return "not run";
        }
        if (bounds.isEmpty()) {
            return "";
        }
        List<Bound> broken = bounds.stream()
                .filter(bound -> !bound.isKeptBy(ratios.values()))
                .toList();
        if (ratios.size() == workloads.size()) {
            return ResultTable.verdict(broken.isEmpty());
        }
        boolean missed = broken.stream().anyMatch(bound -> bound.kind() != Bound.Kind.MEAN_AT_LEAST);
        return workloads.stream()
                .filter(workload -> !ratios.containsKey(workload))
                .map(Workload::toString)
                .collect(Collectors.joining(
                        ", ", (missed ? ResultTable.verdict(false) : "undecided") + "; not run: ", ""));
    }

    private Map<Workload, Double> ratios(Figures figures) {
        Map<Workload, Double> ratios = new EnumMap<>(Workload.class);
        for (Workload workload : workloads) {
            List<Run> over = figures.runs(workload, ratio.over());
            List<Run> under = figures.runs(workload, ratio.under());
            if (!over.isEmpty() && !under.isEmpty()) {
                ratios.put(workload, Run.median(over, ratio.quantity()) / Run.median(under, ratio.quantity()));
            }
        }
        return ratios;
    }

    private static double geometricMean(Collection<Double> values) {
        return Math.exp(values.stream().mapToDouble(Math::log).average().orElseThrow());
    }
}
