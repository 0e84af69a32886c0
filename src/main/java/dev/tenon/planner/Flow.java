package dev.tenon.planner;

import dev.tenon.common.Settings;
import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.plan.Resources;
import dev.tenon.plan.Side;
import dev.tenon.plan.stage.Source;
import dev.tenon.plan.stage.StageId;
import dev.tenon.plan.stage.Step;
import dev.tenon.plan.task.MemoryNeed;
import dev.tenon.planner.rewrite.Node;
import dev.tenon.storage.layout.Layout;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A stage that has no sink yet.
 *
 * @param needs that of each way that rows take to its end: one, or one for each branch of a union
 */
record Flow(Origin origin, List<Step> steps, Set<StageId> after, List<MemoryNeed> needs) {
    sealed interface Origin {
        /** Cuts it into tasks, now that the steps are known. */
        Source source(List<Step.BucketProbe> probes, Settings settings, Resources resources);
    }

    record Fixed(Source source) implements Origin {

        @Override
        public Source source(List<Step.BucketProbe> probes, Settings settings, Resources resources) {
            return source;
        }
    }

    /**
     * A table. How it is cut into tasks is left open, since later joins may filter it or join it by its buckets.
     *
     * @param anchors the columns by which the flow's rows are still bucketed
     * @param partners the tables of its bucket probes, by join
     */
    record Scanned(Node.Scan scan, List<Anchor> anchors, Map<Integer, Node.Scan> partners) implements Origin {

        @Override
        public Source source(List<Step.BucketProbe> probes, Settings settings, Resources resources) {
            return probes.isEmpty()
                    ? new Source.Scan(scan.scan(), Splits.of(scan, settings, resources))
                    : new Source.Buckets(scan.scan(), BucketTasks.of(this, probes, settings, resources));
        }
    }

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

    /** {@code heldBytes} is what a task of the source is expected to hold at once. */
    static Flow from(Source source, long heldBytes, StageId... after) {
        return new Flow(
                new Fixed(source),
                List.of(),
                Set.of(after),
                List.of(MemoryNeed.NONE.with(source.holding(), heldBytes)));
    }

    static Flow union(List<Flow> branches, Settings settings, Resources resources) {
        Source source = new Source.Branches(branches.stream()
                .map(branch -> new Source.Branch(branch.source(settings, resources), branch.steps))
                .toList());
        return new Flow(
                new Fixed(source),
                List.of(),
                branches.stream().flatMap(branch -> branch.after.stream()).collect(Collectors.toUnmodifiableSet()),
                branches.stream()
                        .flatMap(branch -> branch.needs.stream())
                        .distinct()
                        .toList());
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
        return new Flow(new Scanned(scan, anchors, Map.of()), List.of(), Set.of(), List.of(MemoryNeed.NONE));
    }

    Source source(Settings settings, Resources resources) {
        return origin.source(bucketProbes(), settings, resources);
    }

    /** {@code heldBytes} is what the step is expected to hold at once, apart from buffers. */
    Flow then(Step step, long heldBytes) {
        return new Flow(
                origin,
                Stream.concat(steps.stream(), Stream.of(step)).toList(),
                after,
                needs.stream().map(need -> need.with(step.holding(), heldBytes)).toList());
    }

    Flow thenBroadcast(Step.Probe probe, long tableBytes) {
        // The broadcast's own leftovers come from tasks that belong to no bucket.
        Origin kept = origin instanceof Scanned scanned && probe.join().type().needsMatches(probe.build())
                ? new Scanned(scanned.scan(), List.of(), scanned.partners())
                : origin;
        return withOrigin(kept).then(probe, tableBytes);
    }

    Flow withOrigin(Origin other) {
        return new Flow(other, steps, after, needs);
    }

    Flow waitingFor(Collection<StageId> stages) {
        Set<StageId> all = new HashSet<>(after);
        all.addAll(stages);
        return new Flow(origin, steps, Set.copyOf(all), needs);
    }

    /** Filters the table, as it is read, by the keys that the other side of a join turned out to have. */
    Flow filteredBy(Node.Join join, Side side, Measurement other) {

        if (!(origin instanceof Scanned scanned) || !steps.stream().allMatch(Step::passesFilter)) {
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
                needs);
    }

    List<Step.BucketProbe> bucketProbes() {
        return steps.stream()
                .filter(Step.BucketProbe.class::isInstance)
                .map(Step.BucketProbe.class::cast)
                .toList();
    }

    /** The least that any of its needs leaves. */
    long room(ToLongFunction<MemoryNeed> left) {
        return needs.stream().mapToLong(left).min().orElseThrow();
    }
}
