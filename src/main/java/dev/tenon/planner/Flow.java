package dev.tenon.planner;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.plan.Side;
import dev.tenon.plan.stage.Source;
import dev.tenon.plan.stage.StageId;
import dev.tenon.plan.stage.Step;
import dev.tenon.planner.rewrite.Node;
import dev.tenon.storage.layout.Layout;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A stage that has no sink yet.
 *
 * @param broadcastBytes what the tables of its broadcast probes take together
 */
record Flow(Origin origin, List<Step> steps, Set<StageId> after, long broadcastBytes) {
    sealed interface Origin {}

    record Fixed(Source source) implements Origin {}

    /**
     * A table. How it is cut into tasks is left open, since later joins may filter it or join it by its buckets.
     *
     * @param anchors the columns by which the flow's rows are still bucketed
     * @param partners the tables of its bucket probes, by join
     */
    record Scanned(Node.Scan scan, List<Anchor> anchors, Map<Integer, Node.Scan> partners) implements Origin {}

    /**
     * One table's bucket columns and first sort column. After a bucket join, those of both tables describe the result.
     *
     * @param padded whether an outer join may have put NULLs there, which are then in any bucket
     */
    record Anchor(List<Column> bucketColumns, @Nullable Column sortColumn, boolean padded) {
        Anchor paddedIf(boolean condition) {
            return new Anchor(bucketColumns, sortColumn, padded || condition);
        }
    }

    static Flow from(Source source, StageId... after) {
        return new Flow(new Fixed(source), List.of(), Set.of(after), 0);
    }

    static Flow from(Node.Scan scan) {
        Layout layout = scan.files().layout();
        List<Integer> positions = scan.scan().positions();
        List<Anchor> anchors = List.of();
        if (layout != null && positions.containsAll(layout.columns())) {
            int sorted = layout.order().isEmpty()
                    ? -1
                    : positions.indexOf(layout.order().get(0).position());
            anchors = List.of(new Anchor(
                    layout.columns().stream()
                            .map(position -> scan.columns().get(positions.indexOf(position)))
                            .toList(),
                    sorted < 0 ? null : scan.columns().get(sorted),
                    false));
        }
        return new Flow(new Scanned(scan, anchors, Map.of()), List.of(), Set.of(), 0);
    }

    Flow then(Step step) {
        return new Flow(origin, Stream.concat(steps.stream(), Stream.of(step)).toList(), after, broadcastBytes);
    }

    Flow thenBroadcast(Step.Probe probe, long tableBytes) {
        // The broadcast's own leftovers come from tasks that belong to no bucket.
        Origin kept = origin instanceof Scanned scanned && probe.join().type().needsMatches(probe.build())
                ? new Scanned(scanned.scan(), List.of(), scanned.partners())
                : origin;
        return new Flow(kept, steps, after, broadcastBytes + tableBytes).then(probe);
    }

    Flow withOrigin(Origin other) {
        return new Flow(other, steps, after, broadcastBytes);
    }

    Flow waitingFor(Collection<StageId> stages) {
        Set<StageId> all = new HashSet<>(after);
        all.addAll(stages);
        return new Flow(origin, steps, Set.copyOf(all), broadcastBytes);
    }

    /** Filters the table, as it is read, by the keys that the other side of a join turned out to have. */
    Flow filteredBy(Node.Join join, Side side, Measurement other) {
        // A check sees the same rows whatever the strategy, or the statement would fail only under some.
        if (!(origin instanceof Scanned scanned) || steps.stream().anyMatch(Step.Forbid.class::isInstance)) {
            return this;
        }
        Node.Scan scan = scanned.scan();
        List<Expression> terms = RuntimeFilter.terms(join, side, other, scan.columns());
        if (terms.isEmpty()) {
            return this;
        }
        Expression condition = Expressions.and(terms);
        return new Flow(
                new Scanned(scan.narrowed(condition), scanned.anchors(), scanned.partners()),
                Stream.concat(Stream.of(new Step.Filter(scan.columns(), condition)), steps.stream())
                        .toList(),
                after,
                broadcastBytes);
    }

    List<Step.BucketProbe> bucketProbes() {
        return steps.stream()
                .filter(Step.BucketProbe.class::isInstance)
                .map(Step.BucketProbe.class::cast)
                .toList();
    }

    /** Whether its tasks need memory of their own, beside the broadcasts. */
    boolean needsShare() {
        return (origin instanceof Fixed fixed
                        && (fixed.source() instanceof Source.ShuffleJoin || fixed.source() instanceof Source.Groups))
                || steps.stream().anyMatch(Step.Sort.class::isInstance)
                || !bucketProbes().isEmpty();
    }
}
