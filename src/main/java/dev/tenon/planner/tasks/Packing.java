package dev.tenon.planner.tasks;

import dev.tenon.plan.Size;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;

/** Spreads items of work evenly over tasks. */
final class Packing {
    private record Bin<T>(int number, List<T> items, double weight) {}

    private Packing() {}

    /** Heaviest item first, each into the lightest of at most {@code count} bins. No bin is empty. */
    static <T> List<List<T>> pack(List<T> items, ToDoubleFunction<T> weight, long count) {
        PriorityQueue<Bin<T>> bins = new PriorityQueue<>(
                Comparator.<Bin<T>>comparingDouble(Bin::weight).thenComparingInt(Bin::number));
        for (T item : items.stream()
                .sorted(Comparator.comparingDouble(weight).reversed())
                .toList()) {
            Bin<T> bin =
                    bins.size() < Math.max(count, 1) ? new Bin<>(bins.size(), new ArrayList<>(), 0) : bins.remove();
            bin.items().add(item);
            bins.add(new Bin<>(bin.number(), bin.items(), bin.weight() + weight.applyAsDouble(item)));
        }
        return bins.stream()
                .sorted(Comparator.comparingInt(Bin::number))
                .map(bin -> List.copyOf(bin.items()))
                .toList();
    }

    /** The same for two measures at once. Each item goes where the greater of the bin's two shares of the whole ends up least. */
    static <T> List<List<T>> packBySize(List<T> items, Function<T, Size> size, int count) {
        Size total = items.stream().map(size).reduce(new Size(1, 1), Size::plus);
        ToDoubleFunction<T> ofRows = item -> (double) size.apply(item).rows() / total.rows();
        ToDoubleFunction<T> ofBytes = item -> (double) size.apply(item).bytes() / total.bytes();
        List<List<T>> bins = new ArrayList<>();
        double[] rows = new double[Math.max(1, Math.min(count, items.size()))];
        double[] bytes = new double[rows.length];
        for (T item : items.stream()
                .sorted(Comparator.<T>comparingDouble(
                        each -> -Math.max(ofRows.applyAsDouble(each), ofBytes.applyAsDouble(each))))
                .toList()) {
            double ownRows = ofRows.applyAsDouble(item);
            double ownBytes = ofBytes.applyAsDouble(item);
            int best = bins.size();
            if (best < rows.length) {
                bins.add(new ArrayList<>());
            } else {
                double least = Double.POSITIVE_INFINITY;
                for (int bin = 0; bin < rows.length; bin++) {
                    double share = Math.max(rows[bin] + ownRows, bytes[bin] + ownBytes);
                    if (share < least) {
                        least = share;
                        best = bin;
                    }
                }
            }
            bins.get(best).add(item);
            rows[best] += ownRows;
            bytes[best] += ownBytes;
        }
        return bins.stream().map(List::copyOf).toList();
    }
}
