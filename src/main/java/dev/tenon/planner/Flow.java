package dev.tenon.planner;

import static java.util.Objects.requireNonNull;

import dev.tenon.common.Settings;
import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.plan.Resources;
import dev.tenon.plan.stage.Source;
import dev.tenon.plan.stage.StageId;
import dev.tenon.plan.stage.Step;
import dev.tenon.plan.task.MemoryNeed;
import dev.tenon.planner.rewrite.Node;
import dev.tenon.storage.layout.Layout;
import java.util.Collection;
import java.util.HashMap;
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
 * @param passed for each column by which the origin's rows may be filtered in advance, what the origin calls it
 */
record Flow(Origin origin, List<Step> steps, Set<StageId> after, List<MemoryNeed> needs, Map<Column, Column> passed) {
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

    /** A union. Its branches are left open, since later joins may filter their tables. */
    record United(List<Flow> branches) implements Origin {
        @Override
        public Source source(List<Step.BucketProbe> probes, Settings settings, Resources resources) {
            return new Source.Branches(branches.stream()
                    .map(branch -> new Source.Branch(branch.source(settings, resources), branch.steps))
                    .toList());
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
                List.of(MemoryNeed.NONE.with(source.holding(), heldBytes)),
                Map.of());
    }

    /** Each branch ends with the given columns. */
    static Flow union(List<Flow> branches, List<Column> columns) {
        return new Flow(
                new United(branches),
                List.of(),
                branches.stream().flatMap(branch -> branch.after.stream()).collect(Collectors.toUnmodifiableSet()),
                branches.stream()
                        .flatMap(branch -> branch.needs.stream())
                        .distinct()
                        .toList(),
                asTheyAre(columns));
    }

    private static Map<Column, Column> asTheyAre(List<Column> columns) {
        return columns.stream().collect(Collectors.toMap(column -> column, column -> column, (one, same) -> one));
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
        return new Flow(
                new Scanned(scan, anchors, Map.of()),
                List.of(),
                Set.of(),
                List.of(MemoryNeed.NONE),
                asTheyAre(scan.columns()));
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
                needs.stream().map(need -> need.with(step.holding(), heldBytes)).toList(),
                step.passesFilter() ? passed : Map.of());
    }

    Flow then(Node.Transform transform) {
        Step step = transform.step();
        Flow next = then(step, 0);
        Map<Column, Column> kept = new HashMap<>();
        for (int index = 0; index < transform.columns().size(); index++) {
            Column column = transform.columns().get(index);
            Column source = next.passed.get(madeOf(step, index, column));
            if (source != null) {
                kept.put(column, source);
            }
        }
        // Combined rows have lost their order, and wait until their bucket is over.
        return new Flow(step instanceof Step.Combine ? unbucketed() : origin, next.steps, after, next.needs, kept);
    }

    /** What a step puts in one of its columns. It is a constant where that differs from row to row. */
    private static Expression madeOf(Step step, int index, Column column) {
        if (step instanceof Step.Expand expand) {
            List<Expression> values = expand.projections().stream()
                    .map(projection -> projection.get(index))
                    .distinct()
                    .toList();
            return values.size() == 1 ? values.get(0) : Literal.NULL;
        }
        return step instanceof Step.Project project ? project.expressions().get(index) : column;
    }

    private Origin unbucketed() {
        return origin instanceof Scanned scanned ? new Scanned(scanned.scan(), List.of(), scanned.partners()) : origin;
    }

    Flow thenBroadcast(Step.Probe probe, long tableBytes) {
        // The broadcast's own leftovers come from tasks that belong to no bucket.
        Origin kept = probe.join().type().needsMatches(probe.build()) ? unbucketed() : origin;
        return withOrigin(kept).then(probe, tableBytes);
    }

    Flow withOrigin(Origin other) {
        return new Flow(other, steps, after, needs, passed);
    }

    Flow waitingFor(Collection<StageId> stages) {
        Set<StageId> all = new HashSet<>(after);
        all.addAll(stages);
        return new Flow(origin, steps, Set.copyOf(all), needs, passed);
    }

    /** Filters the tables, as they are read, by the keys that the other side of a join turned out to have. */
    Flow filteredBy(List<RuntimeFilter> filters) {
        List<RuntimeFilter> own = filters.stream()
                .filter(filter -> passed.containsKey(filter.column()))
                .map(filter -> filter.on(requireNonNull(passed.get(filter.column()))))
                .toList();
        if (origin instanceof United united) {
            return withOrigin(new United(united.branches().stream()
                    .map(branch -> branch.filteredBy(own))
                    .toList()));
        }
        if (own.isEmpty() || !(origin instanceof Scanned scanned)) {
            return this;
        }
        Node.Scan scan = scanned.scan();
        Expression condition =
                Expressions.and(own.stream().map(RuntimeFilter::condition).toList());
        return new Flow(
                new Scanned(scan.narrowed(condition), scanned.anchors(), scanned.partners()),
                Stream.concat(Stream.of(new Step.Filter(scan.columns(), condition)), steps.stream())
                        .toList(),
                after,
                needs,
                passed);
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
