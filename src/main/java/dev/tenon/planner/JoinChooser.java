package dev.tenon.planner;

import dev.tenon.common.Settings;
import dev.tenon.common.Settings.Strategy;
import dev.tenon.common.TenonException;
import dev.tenon.common.Units;
import dev.tenon.operator.join.JoinTable;
import dev.tenon.plan.Resources;
import dev.tenon.plan.Side;
import dev.tenon.plan.Size;
import dev.tenon.plan.stage.JoinSpec;
import dev.tenon.planner.rewrite.Node;
import dev.tenon.planner.tasks.Parallelism;
import dev.tenon.vector.MemoryLedger;
import java.util.List;
import java.util.Optional;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Chooses between broadcast and shuffle, in two moves. The {@link Opening} goes by estimates and says which input runs first.
 * The {@link Verdict} comes once that input is measured, and before the other has been touched.
 */
final class JoinChooser {
    /** Duplicates that multiply the probe side by this much outweigh the cost of shuffling it. */
    private static final int EXPLOSIVE_ROWS_PER_KEY = 16;

    /**
     * How a join starts.
     *
     * @param first the input that may be broadcast, if either may
     * @param collect whether it is expected to be; if not, it is shuffled, and broadcast from there should it prove small
     * @param note to follow whatever reason is finally given
     */
    record Opening(@Nullable Side first, boolean collect, String reason, String note) {
        static Opening shuffle(String reason) {
            return new Opening(null, false, reason, "");
        }

        Opening notByBuckets(String objection) {
            return new Opening(
                    first, collect, reason, objection.isEmpty() ? "" : " (no bucket join: " + objection + ")");
        }
    }

    record Verdict(boolean broadcast, String reason) {}

    private final Settings settings;
    private final Resources resources;
    private final Strategy forced;

    JoinChooser(Settings settings, Resources resources) {
        this.settings = settings;
        this.resources = resources;
        forced = settings.get(Settings.STRATEGY);
    }

    /** {@code room} gives the memory left for a broadcast into each side's pipeline. */
    Opening open(Node.Join join, ToLongFunction<Side> room) {
        Optional<String> ruledOut = broadcastRuledOut(join);
        if (ruledOut.isPresent()) {
            return Opening.shuffle(ruledOut.get());
        }
        Side small = join.spec().mayBuild(join.likelySmaller()) ? join.likelySmaller() : Side.RIGHT;
        if (join.hinted() != null
                && join.spec().mayBuild(join.hinted())
                && judge(
                                join,
                                join.hinted(),
                                null,
                                room.applyAsLong(join.hinted().other()))
                        .broadcast()) {
            small = join.hinted();
        }
        Verdict expected = judge(join, small, null, room.applyAsLong(small.other()));
        if (expected.broadcast()) {
            return new Opening(small, true, expected.reason(), "");
        }
        for (Side side : List.of(small, small.other())) {
            if (!join.input(side).estimate().measured() && join.spec().mayBuild(side)) {
                return new Opening(
                        side,
                        false,
                        expected.reason() + ", unless " + join.input(side).label() + " proves small",
                        "");
            }
        }
        if (forced == Strategy.BROADCAST && !join.spec().nestedLoop()) {
            throw TenonException.usage("Join " + join.spec().id() + " cannot be broadcast: " + expected.reason()
                    + ". Raise tenon.container.memory, or set tenon.join.strategy=auto.");
        }
        return Opening.shuffle(expected.reason());
    }

    private Optional<String> broadcastRuledOut(Node.Join join) {
        if (join.spec().nestedLoop()) {
            // The settings choose among ways to use a key, and there is none.
            return Optional.empty();
        }
        return switch (forced) {
            case BROADCAST -> Optional.empty();
            case SHUFFLE -> Optional.of("tenon.join.strategy is shuffle");
            case AUTO, RANGE ->
                settings.get(Settings.BROADCAST) || join.hinted() != null
                        ? Optional.empty()
                        : Optional.of("hive.auto.convert.join is false");
            case BUCKET_MAP, SORT_MERGE_BUCKET -> Optional.of("tenon.join.strategy rules out a broadcast");
        };
    }

    /** Whether to broadcast {@code side}, by its measurement if there is one yet. */
    Verdict judge(Node.Join join, Side side, @Nullable Measurement measurement, long room) {
        Node input = join.input(side);
        Size size = measurement == null ? input.estimate().size() : measurement.size();
        long bytes = JoinTable.peakBytes(join.spec(), size);
        String takes = input.label() + (measurement == null ? " needs about " : " turned out to need ")
                + Units.bytes((double) bytes) + " as a hash table";
        long limit = Math.min(room, MemoryLedger.MAX_PIECE_BYTES);
        if (bytes > limit) {
            return new Verdict(
                    false, takes + ", more than the " + Units.bytes((double) limit) + " that the budget has for it");
        }
        boolean hinted = side == join.hinted();
        Optional<String> objection =
                (hinted || forced == Strategy.BROADCAST) && !join.spec().nestedLoop()
                        ? Optional.empty()
                        : overLimit(join, input, bytes)
                                .or(() -> dearerThanShuffle(join, side, size))
                                .or(() -> explodes(join, side, measurement));
        return objection
                .map(reason -> new Verdict(false, takes + ", " + reason))
                .orElseGet(() -> new Verdict(
                        true,
                        takes + ", which fits the " + Units.bytes((double) limit) + " that the budget has for it"
                                + (hinted ? ", and MAPJOIN names it" : "")));
    }

    private Optional<String> overLimit(Node.Join join, Node input, long bytes) {
        if (join.spec().nestedLoop()) {
            return Optional.empty();
        }
        if (!settings.get(Settings.BROADCAST)) {
            return Optional.of("but " + Settings.BROADCAST.name() + " is false");
        }
        if (bytes > settings.get(Settings.BROADCAST_MEMORY_LIMIT)) {
            return Optional.of("more than " + Settings.BROADCAST_MEMORY_LIMIT.name() + " allows");
        }
        if (input.estimate().fileBytes() > settings.get(Settings.BROADCAST_FILE_LIMIT)) {
            return Optional.of("but its files are larger than " + Settings.BROADCAST_FILE_LIMIT.name() + " allows");
        }
        return Optional.empty();
    }

    /** A shuffle writes and reads both sides once. A broadcast writes one side, and each worker reads it. */
    private Optional<String> dearerThanShuffle(Node.Join join, Side side, Size size) {
        long probeBytes = join.input(side.other()).estimate().size().bytes();
        long copies = Math.min(resources.workers(), Parallelism.usefulTasks((double) probeBytes, resources));
        return !join.spec().nestedLoop() && (double) size.bytes() * (copies - 1) > 2.0 * probeBytes
                ? Optional.of("but copying it to " + copies + " workers costs more than a shuffle")
                : Optional.empty();
    }

    /** A broadcast is spread only by the probe side's splits. If they are few, the shuffle's tiles spread it better. */
    private Optional<String> explodes(Node.Join join, Side side, @Nullable Measurement measurement) {
        JoinSpec spec = join.spec();
        boolean canTile = spec.nestedLoop() || settings.get(Settings.SKEW_JOIN);
        if (measurement == null
                || !canTile
                || spec.asksOnlyExistence()
                || spec.hasRange()
                || measurement.rowsPerKey() < EXPLOSIVE_ROWS_PER_KEY) {
            return Optional.empty();
        }
        Size probe = join.input(side.other()).estimate().size();
        // Should there be more rows than is likely, the broadcast sets those with many partners aside.
        double producedBytes = join.likelySize(side.other()).rows()
                * measurement.rowsPerKey()
                * Math.max(Long.BYTES, probe.bytesPerRow() + measurement.size().bytesPerRow());
        boolean fewSplits = probe.bytes() / resources.slots() <= settings.get(Settings.BYTES_PER_JOIN_TASK);
        return fewSplits && producedBytes > 2.0 * settings.get(Settings.FOLLOW_UP_MIN_SPLIT)
                ? Optional.of("but each row that meets it could become "
                        + Units.count(Math.round(measurement.rowsPerKey()), "row")
                        + ", which would leave a few tasks with all the work")
                : Optional.empty();
    }
}
