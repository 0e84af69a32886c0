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
    /** A ratio from fewer runs is marked. */
    static final int FULL_RUNS = 3;

    /** One contender's median of a quantity over another's. */
    record Ratio(ToDoubleFunction<Run> quantity, Contender over, Contender under) {
        static Ratio ofTimes(Contender over, Contender under) {
            return new Ratio(Run::seconds, over, under);
        }
    }

    record Bound(Kind kind, double limit) {
        enum Kind {
            MEAN_AT_LEAST,
            MEAN_AT_MOST,
            EACH_AT_LEAST,
            EACH_AT_MOST
        }

        boolean isOnMean() {
            return kind == Kind.MEAN_AT_LEAST || kind == Kind.MEAN_AT_MOST;
        }

        boolean isKeptBy(Collection<Double> ratios) {
            return switch (kind) {
                case MEAN_AT_LEAST -> geometricMean(ratios) >= limit;
                case MEAN_AT_MOST -> geometricMean(ratios) <= limit;
                case EACH_AT_LEAST -> ratios.stream().allMatch(value -> value >= limit);
                case EACH_AT_MOST -> ratios.stream().allMatch(value -> value <= limit);
            };
        }

        @Override
        public String toString() {
            String number = BigDecimal.valueOf(limit).stripTrailingZeros().toPlainString();
            return switch (kind) {
                case MEAN_AT_LEAST -> "geometric mean at least " + number;
                case MEAN_AT_MOST -> "geometric mean at most " + number;
                case EACH_AT_LEAST -> "none under " + number;
                case EACH_AT_MOST -> "none over " + number;
            };
        }
    }

    /** Those that the user named, or else all. A script is a suite of its own, and needs no naming. */
    List<Workload> chosen(List<Workload> named) {
        return named.isEmpty() || workloads.get(0).isScript()
                ? workloads
                : workloads.stream().filter(named::contains).toList();
    }

    String boundsText() {
        return bounds.isEmpty()
                ? "for comparison"
                : bounds.stream().map(Bound::toString).collect(Collectors.joining(", "));
    }

    String ratiosText(Ratios all) {
        Map<Workload, Double> ratios = values(all);
        String each = ratios.entrySet().stream()
                .map(entry -> entry.getKey() + " " + ResultTable.number(entry.getValue())
                        + (all.of(this).get(entry.getKey()).runs() < FULL_RUNS ? "†" : ""))
                .collect(Collectors.joining(", "));
        boolean hasMean = bounds.stream().anyMatch(Bound::isOnMean);
        return hasMean && ratios.size() > 1
                ? "mean " + ResultTable.number(geometricMean(ratios.values())) + ": " + each
                : each;
    }

    /** A target holds only when all its workloads have run, but one workload can be enough to miss it. */
    String verdict(Ratios all) {
        if (all.of(this).containsValue(Ratios.Measured.FAILED)) {
            return "FAILED";
        }
        Map<Workload, Double> ratios = values(all);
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
        boolean missed = broken.stream().anyMatch(bound -> !bound.isOnMean());
        return workloads.stream()
                .filter(workload -> !ratios.containsKey(workload))
                .map(Workload::toString)
                .collect(Collectors.joining(
                        ", ", (missed ? ResultTable.verdict(false) : "undecided") + "; not run: ", ""));
    }

    private Map<Workload, Double> values(Ratios all) {
        Map<Workload, Double> ratios = new EnumMap<>(Workload.class);
        all.of(this).forEach((workload, measured) -> {
            if (!measured.equals(Ratios.Measured.FAILED)) {
                ratios.put(workload, measured.value());
            }
        });
        return ratios;
    }

    private static double geometricMean(Collection<Double> values) {
        return Math.exp(values.stream().mapToDouble(Math::log).average().orElseThrow());
    }
}
