package dev.tenon.storage.acid;

import dev.tenon.common.TenonException;
import dev.tenon.storage.table.Committed;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The layers that make up a partition for one snapshot. The others are uncommitted, or have been compacted or overwritten.
 *
 * @param base without one, the files that the partition had before it became transactional count too
 */
public record Choice(@Nullable Layer base, List<Layer> deltas) {
    /** A compacted range comes before its parts, and a later compaction of the same range before an earlier one. */
    private static final Comparator<Layer> WIDEST_FIRST = Comparator.comparingLong(Layer::first)
            .thenComparingLong(layer -> -layer.last())
            .thenComparingInt(Layer::statement)
            .thenComparingLong(layer -> -layer.compaction());

    /** The {@code marked} bases are those that say in a file that they are compacted, as Hive 3's do. */
    public static Choice among(List<Layer> layers, Set<Layer> marked, Horizon horizon, String folder) {
        Committed writes = horizon.writes();
        List<Layer> finished = layers.stream()
                .filter(layer ->
                        layer.compaction() == 0 || horizon.transactions().has(layer.compaction()))
                .toList();
        List<Layer> bases = finished.stream()
                .filter(layer -> layer.kind() == Layer.Kind.BASE)
                .toList();
        Predicate<Layer> isCompacted = layer -> layer.compaction() > 0 || marked.contains(layer);
        Layer base = bases.stream()
                .filter(layer ->
                        isCompacted.test(layer) ? layer.last() < writes.firstUndecided() : writes.has(layer.last()))
                .max(Comparator.comparingLong(Layer::last).thenComparingLong(Layer::compaction))
                .orElse(null);
        if (base == null && bases.stream().anyMatch(isCompacted)) {
            throw TenonException.environment(
                    folder + " has been compacted beyond the writes that this statement may see. Run it again.", null);
        }
        List<Layer> deltas = new ArrayList<>();
        long covered = base == null ? 0 : base.last();
        for (Layer layer : finished.stream()
                .filter(layer -> layer.kind() != Layer.Kind.BASE)
                .sorted(WIDEST_FIRST)
                .toList()) {
            if (writes.hasAny(Math.max(covered + 1, layer.first()), layer.last())
                    || (!deltas.isEmpty() && layer.belongsWith(deltas.get(deltas.size() - 1)))) {
                deltas.add(layer);
                covered = layer.last();
            }
        }
        return new Choice(base, deltas);
    }
}
