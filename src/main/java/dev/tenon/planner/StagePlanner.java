package dev.tenon.planner;

import static java.util.Objects.requireNonNull;

import dev.tenon.common.Settings;
import dev.tenon.common.TenonException;
import dev.tenon.expression.Expressions;
import dev.tenon.operator.join.JoinTable;
import dev.tenon.operator.sort.ExternalSort;
import dev.tenon.operator.sort.Ranges;
import dev.tenon.plan.Destination;
import dev.tenon.plan.Resources;
import dev.tenon.plan.Side;
import dev.tenon.plan.Size;
import dev.tenon.plan.stage.AggregateSpec;
import dev.tenon.plan.stage.FileGroups;
import dev.tenon.plan.stage.JoinSpec;
import dev.tenon.plan.stage.Sink;
import dev.tenon.plan.stage.Source;
import dev.tenon.plan.stage.Stage;
import dev.tenon.plan.stage.StageId;
import dev.tenon.plan.stage.Step;
import dev.tenon.plan.stage.WindowSpec;
import dev.tenon.plan.task.MemoryNeed;
import dev.tenon.plan.task.TaskSpec;
import dev.tenon.planner.rewrite.Node;
import dev.tenon.planner.tasks.Parallelism;
import dev.tenon.planner.tasks.WriteTaskPlanner;
import dev.tenon.vector.key.KeyFormat;
import dev.tenon.vector.key.Ordering;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a query into stages, and does so again whenever one of them has been measured.
 *
 * <p>A plan is a function of the measurements alone. A stage lists in {@link Stage#after} every stage whose measurement could
 * change it, so once it is ready to start, every later plan holds the same stage under the same name.
 */
public final class StagePlanner {
    private final Node root;
    private final Settings settings;
    private final Resources resources;
    private final @Nullable Destination destination;
    private final Map<Integer, String> abandoned;
    private final JoinChooser chooser;
    private final BucketChooser bucketChooser;
    /** Each is made once and then kept, since the stages that it starts may be running. */
    private final Map<Integer, JoinChooser.Opening> openings = new HashMap<>();

    private final StageGraph initial;

    public StagePlanner(Node root, Settings settings, Resources resources, @Nullable Destination destination) {
        this(root, settings, resources, destination, Map.of());
    }

    /** {@code abandoned} gives, for each bucket join that was tried and given up, the reason. */
    public StagePlanner(
            Node root,
            Settings settings,
            Resources resources,
            @Nullable Destination destination,
            Map<Integer, String> abandoned) {
        this.root = root;
        this.settings = settings;
        this.resources = resources;
        this.destination = destination;
        this.abandoned = Map.copyOf(abandoned);
        chooser = new JoinChooser(settings, resources);
        bucketChooser = new BucketChooser(settings, resources);
        initial = new Pass(Map.of()).run();
    }

    public StageGraph initial() {
        return initial;
    }

    public StageGraph replan(Map<StageId, Measurement> measured) {
        return new Pass(measured).run();
    }

    private final class Pass implements Node.Visitor<Flow> {
        private final Map<StageId, Measurement> measured;
        private final List<Stage> stages = new ArrayList<>();
        private final Map<StageId, Size> estimates = new HashMap<>();
        private final Map<StageId, String> reasons = new HashMap<>();
        private final Set<MemoryNeed> needs = new HashSet<>();
        private final Map<Integer, StageGraph.PlannedJoin> joins = new TreeMap<>();
        private final Map<Integer, WindowSpec> windows = new TreeMap<>();
        /** Whether a LIMIT above may stop an outer or anti join before all files have been read and checked. */
        private boolean stopsEarly;

        Pass(Map<StageId, Measurement> measured) {
            this.measured = measured;
        }

        StageGraph run() {
            if (destination != null) {
                write(destination);
            } else if (root instanceof Node.Limit limit) {
                limited(StageId.RESULT, limit);
            } else {
                add(StageId.RESULT, root, flow(root), Sink.Collect.ALL);
            }
            return new StageGraph(
                    List.copyOf(stages),
                    List.copyOf(joins.values()),
                    List.copyOf(windows.values()),
                    Map.copyOf(estimates),
                    Map.copyOf(reasons),
                    Set.copyOf(needs));
        }

        private void write(Destination target) {
            WriteOrder query = target.groupsRows() ? WriteOrder.of(root) : new WriteOrder(root, List.of());
            FileGroups groups = new FileGroups(target, Expressions.types(root.columns()), query.order());
            Flow rows = flow(query.rows());
            if (target.groupsRows()) {
                add(StageId.FILE_ROWS, root, rows, new Sink.ToFiles(groups, WriteTaskPlanner.partitions(groups)));
                rows = Flow.from(
                        new Source.FileRows(StageId.FILE_ROWS, groups),
                        sortBytes(root.estimate().size(), groups.buckets()),
                        StageId.FILE_ROWS);
            }
            add(StageId.RESULT, root, rows, new Sink.Write(groups));
        }

        private StageId add(StageId id, Node output, Flow flow, Sink sink) {
            estimates.put(id, output.estimate().size());
            needs.addAll(flow.needs());
            stages.add(new Stage(id, flow.source(settings, resources), flow.steps(), sink, flow.after()));
            return id;
        }

        private Flow flow(Node node) {
            return node.accept(this);
        }

        @Override
        public Flow scan(Node.Scan scan) {
            return Flow.from(scan);
        }

        @Override
        public Flow singleRow(Node.SingleRow row) {
            return Flow.from(new Source.SingleRow(), 0);
        }

        @Override
        public Flow transform(Node.Transform transform) {
            return flow(transform.input()).then(transform);
        }

        @Override
        public Flow limit(Node.Limit limit) {
            return collected(limited(new StageId(limit.id(), StageId.Role.LIMIT), limit));
        }

        @Override
        public Flow union(Node.Union union) {
            return Flow.union(union.branches().stream().map(this::flow).toList(), union.columns());
        }

        @Override
        public Flow sort(Node.Sort sort) {
            return sorted(sort, flow(sort.input()), sort.likelySize());
        }

        /** Once, however many read it. */
        @Override
        public Flow stored(Node.Stored stored) {
            StageId id = new StageId(stored.id(), StageId.Role.SHARED);
            if (reasons.putIfAbsent(id, stored.reason()) == null) {
                add(id, stored.input(), flow(stored.input()), Sink.Collect.ALL);
            }
            return collected(id);
        }

        @Override
        public Flow aggregate(Node.Aggregate node) {
            AggregateSpec spec = node.spec();
            long bytes = node.estimate().size().bytes();
            int partitions = spec.keys().isEmpty()
                    ? 1
                    : Parallelism.partitions(Parallelism.joinTasks(bytes, 1, settings, resources), bytes);
            StageId combined = add(
                    new StageId(node.id(), StageId.Role.GROUP_SHUFFLE),
                    node,
                    flow(node.input()).then(new Step.Combine(spec), 0),
                    new Sink.ByKey(spec.keyFormat(), partitions));
            return Flow.from(
                    new Source.Groups(combined, spec), JoinTable.peakBytes(node.likelySize()) / partitions, combined);
        }

        /** One shuffle. Only the partitions that it shows to be hot are shuffled again, by ranges, and stored as sorted pieces. */
        @Override
        public Flow window(Node.Window node) {
            WindowSpec window = node.spec();
            windows.put(window.number(), window);
            long bytes = node.input().estimate().size().bytes();
            long sortBytes = ExternalSort.peakBytes(node.likelySize());
            int partitions = window.partitionKeys() == 0
                    ? 1
                    : Parallelism.partitions(Parallelism.joinTasks(bytes, 1, settings, resources), sortBytes);
            Flow rows = flow(node.input());
            StageId shuffle = add(
                    new StageId(node.id(), StageId.Role.WINDOW_SHUFFLE),
                    node.input(),
                    node.leaders() == null ? rows : rows.then(new Step.KeepLeaders(node.leaders()), 0),
                    new Sink.ToWindows(window, partitions));

            Measurement measurement = measured.get(shuffle);
            Size size = measurement == null ? Size.ZERO : measurement.size();
            long line = Parallelism.line(
                    size.rows(), Parallelism.joinTasks(size.bytes(), 1, settings, resources), settings);
            WindowCuts cuts = measurement == null
                    ? null
                    : WindowCuts.of(window, measurement, settings, resources).orElse(null);
            long heldBytes = sortBytes(node.likelySize(), partitions);
            Flow cold = Flow.from(
                    new Source.Windows(
                            shuffle, window, node.leaders(), cuts == null ? List.of() : cuts.partitions(), line),
                    heldBytes,
                    shuffle);
            if (cuts == null) {
                return cold;
            }
            StageId ranges = add(
                    new StageId(node.id(), StageId.Role.SORT_SHUFFLE),
                    node.input(),
                    Flow.from(new Source.Spread(shuffle, cuts.partitions(), cuts.ranges()), 0, shuffle),
                    new Sink.ToRanges(window.ordering(), cuts.bounds()));
            StageId pieces = add(
                    new StageId(node.id(), StageId.Role.WINDOW_PIECES),
                    node.input(),
                    Flow.from(new Source.Partitions(ranges), 0, ranges)
                            .then(new Step.Sort(window.ordering()), heldBytes),
                    new Sink.ToPiece(window));
            return Flow.union(List.of(cold, Flow.from(new Source.Pieces(pieces, window, line), 0, pieces)), List.of());
        }

        /** What one task holds of a sort that is cut into at least so many parts. */
        private long sortBytes(Size size, int leastParts) {
            return ExternalSort.peakBytes(size)
                    / Math.max(leastParts, Parallelism.joinTasks(size.bytes(), 1, settings, resources));
        }

        private Flow sorted(Node.Sort sort, Flow rows, Size likelySize) {
            long heldBytes = sortBytes(likelySize, 1);
            StageId shuffle = new StageId(sort.id(), StageId.Role.SORT_SHUFFLE);
            Flow arranged = Flow.from(new Source.Partitions(shuffle), 0, shuffle);
            Ordering ordering = sort.ordering();
            if (!sort.distribution().parts().isEmpty()) {
                add(
                        shuffle,
                        sort,
                        rows,
                        new Sink.ByKey(
                                sort.distribution(),
                                Parallelism.joinTasks(sort.estimate().size().bytes(), 1, settings, resources)));
                return ordering.parts().isEmpty() ? arranged : arranged.then(new Step.Sort(ordering), heldBytes);
            }
            // The rows are stored first, since the number of ranges and their bounds follow from them.
            StageId stored = add(
                    new StageId(sort.id(), StageId.Role.UNSORTED),
                    sort,
                    rows,
                    new Sink.Collect(Sink.Collect.UNLIMITED, ordering.key(), Sink.Collect.Order.TO_BE_SORTED));
            Measurement measurement = measured.get(stored);
            int ranges = measurement == null
                    ? 1
                    : Parallelism.joinTasks(measurement.size().bytes(), 1, settings, resources);
            if (measurement == null || measurement.sample() == null || ranges == 1) {
                return Flow.from(new Source.Collected(stored, true), 0, stored)
                        .then(new Step.Sort(ordering), heldBytes);
            }
            add(
                    shuffle,
                    sort,
                    collected(stored),
                    new Sink.ToRanges(ordering, Ranges.bounds(ordering, measurement.sample(), ranges)));
            return arranged.then(new Step.Sort(ordering), heldBytes);
        }

        private StageId limited(StageId id, Node.Limit limit) {
            if (limit.input() instanceof Node.Sort sort && limit.count() > 0) {
                Flow candidates = flow(sort.input()).then(new Step.KeepFirst(sort.ordering(), limit.count()), 0);
                Size likely = sort.likelySize();
                long kept = (long) Math.min((double) likely.rows(), (double) limit.count() * resources.slots());
                return add(
                        id,
                        limit,
                        sorted(sort, candidates, new Size(kept, (long) (kept * likely.bytesPerRow()))),
                        new Sink.Collect(limit.count(), KeyFormat.NONE, Sink.Collect.Order.SORTED));
            }
            boolean before = stopsEarly;
            stopsEarly = limit.input().keepsUnmatchedRows();
            Flow rows = flow(limit.input());
            stopsEarly = before;
            return add(id, limit, rows, new Sink.Collect(limit.count(), KeyFormat.NONE, Sink.Collect.Order.ANY));
        }

        private Flow collected(StageId stage) {
            return Flow.from(new Source.Collected(stage, false), 0, stage);
        }

        @Override
        public Flow join(Node.Join join) {
            int id = join.spec().id();
            Flow left = flow(join.left());
            Flow right = flow(join.right());
            JoinChooser.Opening opening = openings.get(id);
            if (opening == null) {
                opening = abandoned.containsKey(id)
                        ? JoinChooser.Opening.shuffle(abandoned.get(id))
                        : chooser.open(join, side -> room(side.of(left, right)));
                BucketChooser.Choice buckets = abandoned.containsKey(id)
                        ? new BucketChooser.Choice(null, "")
                        : chooseBuckets(join, left, right, opening.collect());
                if (buckets.plan() != null) {
                    return bucketJoin(join, buckets.plan(), left, right);
                }
                opening = opening.notByBuckets(buckets.objection());
                openings.put(id, opening);
            }
            Side first = opening.first();
            if (first != null) {
                return adaptiveJoin(join, opening, first, first.of(left, right), first.of(right, left));
            }
            ShuffleShape shape = shape(
                    join, join.left().estimate().size(), join.right().estimate().size());
            shuffle(join, Side.LEFT, left, shape, false);
            shuffle(join, Side.RIGHT, right, shape, false);
            return shuffleJoin(join, shape, opening.reason() + opening.note());
        }

        private BucketChooser.Choice chooseBuckets(Node.Join join, Flow left, Flow right, boolean broadcastFits) {
            BucketChooser.Choice choice = bucketChooser.choose(join, left, right, broadcastFits);
            if (choice.plan() != null && stopsEarly) {
                return new BucketChooser.Choice(null, "LIMIT could end it before the layout is checked");
            }
            // Once the statement is under way, it goes on as best it can.
            boolean underWay = !measured.isEmpty() || !abandoned.isEmpty();
            if (choice.plan() == null
                    && bucketChooser.isForced()
                    && !join.spec().nestedLoop()
                    && !underWay) {
                throw TenonException.usage("Join " + join.spec().id() + " cannot run as " + Settings.STRATEGY.name()
                        + " asks: " + choice.objection() + ". Set it to auto.");
            }
            return choice;
        }

        private Flow bucketJoin(Node.Join join, BucketChooser.Plan plan, Flow left, Flow right) {
            JoinSpec spec = join.spec();
            Side build = plan.stream().other();
            Flow stream = plan.stream().of(left, right);
            Flow partner = build.of(left, right);
            Flow.Scanned origin = (Flow.Scanned) stream.origin();
            List<Flow.Anchor> anchors = new ArrayList<>();
            origin.anchors()
                    .forEach(anchor -> anchors.add(anchor.paddedIf(spec.type().keepsUnmatched(build))));
            Map<Integer, Node.Scan> partners = new HashMap<>(origin.partners());
            List<Step> partnerSteps = List.of();
            if (plan.kind() == BucketChooser.Kind.ONE_SIDED) {
                KeyFormat key = new KeyFormat(plan.keys().stream()
                        .map(spec.keyFormat(build).parts()::get)
                        .toList());
                Sink sink = new Sink.ToBuckets(
                        key, requireNonNull(origin.scan().files().layout()));
                // The stream stays bucketed only if the broadcasts in its pipeline stay broadcasts.
                StageId stage = add(
                        new StageId(spec.id(), StageId.Role.BUCKET_SHUFFLE),
                        join.input(build),
                        partner.waitingFor(stream.after()),
                        sink);
                stream = stream.waitingFor(List.of(stage));
            } else {
                Flow.Scanned table = (Flow.Scanned) partner.origin();
                table.anchors()
                        .forEach(anchor ->
                                anchors.add(anchor.paddedIf(spec.type().keepsUnmatched(plan.stream()))));
                partners.put(spec.id(), table.scan());
                partnerSteps = partner.steps();
            }
            String strategy = switch (plan.kind()) {
                case MERGE -> "sort-merge-bucket";
                case HASH -> "bucket-map";
                case ONE_SIDED -> "shuffle";
            };
            planned(spec, strategy, plan.reason(), plan.tableBytes());
            return stream.withOrigin(new Flow.Scanned(origin.scan(), List.copyOf(anchors), Map.copyOf(partners)))
                    .then(
                            new Step.BucketProbe(spec, build, plan.kind() == BucketChooser.Kind.MERGE, partnerSteps),
                            plan.tableBytes());
        }

        /** Runs one input, and decides on the join when its size is known. */
        private Flow adaptiveJoin(Node.Join join, JoinChooser.Opening opening, Side first, Flow firstFlow, Flow other) {
            JoinSpec spec = join.spec();
            Size otherSize = join.input(first.other()).estimate().size();
            Size firstSize = join.input(first).estimate().size();
            ShuffleShape shape = shape(join, firstSize, otherSize);
            StageId firstStage = opening.collect()
                    ? add(
                            new StageId(spec.id(), StageId.Role.BROADCAST),
                            join.input(first),
                            firstFlow,
                            new Sink.Collect(Sink.Collect.UNLIMITED, spec.keyFormat(first), Sink.Collect.Order.ANY))
                    : shuffle(join, first, firstFlow, shape, true);
            Flow waiting = other.waitingFor(List.of(firstStage));

            Measurement measurement = measured.get(firstStage);
            JoinChooser.Verdict verdict = new JoinChooser.Verdict(opening.collect(), opening.reason());
            if (measurement != null) {
                verdict = chooser.judge(join, first, measurement, room(other));
                firstSize = measurement.size();
                waiting = settings.get(Settings.RUNTIME_FILTERS)
                        ? waiting.filteredBy(RuntimeFilter.of(join, first.other(), measurement))
                        : waiting;
            }
            if (verdict.broadcast()) {
                long tableBytes = JoinTable.peakBytes(spec, firstSize);
                planned(spec, "broadcast", verdict.reason() + opening.note(), tableBytes);
                boolean spreads = (spec.nestedLoop() || settings.get(Settings.SKEW_JOIN)) && resources.slots() > 1;
                long line = spreads ? settings.leastHotKeyRows() : TaskSpec.Diversion.NEVER;
                return waiting.thenBroadcast(
                        new Step.Probe(spec, first, firstStage, line, Step.Probe.Share.ALL), tableBytes);
            }
            if (opening.collect()) {
                shape = shape(join, firstSize, otherSize);
                // The verdict also rests on the broadcasts in the other side's pipeline, so it waits for those too.
                shuffle(join, first, collected(firstStage).waitingFor(other.after()), shape, false);
            }
            shuffle(join, first.other(), waiting, shape, false);
            return shuffleJoin(join, shape, verdict.reason() + opening.note());
        }

        private long room(Flow flow) {
            return flow.room(need -> need.roomForBroadcast(resources.size()));
        }

        private record ShuffleShape(int partitions, Size line, long partitionTableBytes) {}

        private ShuffleShape shape(Node.Join join, Size one, Size other) {
            Size both = one.plus(other);
            int tasks = Parallelism.joinTasks(both.bytes(), 1, settings, resources);
            long tableBytes = Math.min(JoinTable.peakBytes(join.spec(), one), JoinTable.peakBytes(join.spec(), other));
            int partitions = Parallelism.partitions(tasks, tableBytes);
            return new ShuffleShape(
                    partitions, Parallelism.line(join.spec(), both, tasks, settings), tableBytes / partitions);
        }

        private StageId shuffle(Node.Join join, Side side, Flow flow, ShuffleShape shape, boolean first) {
            boolean spreadHotKeys = join.spec().nestedLoop() || settings.get(Settings.SKEW_JOIN);
            long[] named = spreadHotKeys ? join.namedHotKeys() : new long[0];
            Sink sink = new Sink.Shuffle(join.spec(), side, shape.partitions(), named, shape.line(), first);
            return add(StageId.shuffle(join.spec().id(), side), join.input(side), flow, sink);
        }

        private Flow shuffleJoin(Node.Join join, ShuffleShape shape, String reason) {
            JoinSpec spec = join.spec();
            planned(spec, "shuffle", reason, shape.partitionTableBytes());
            return Flow.from(
                    new Source.ShuffleJoin(spec),
                    shape.partitionTableBytes(),
                    StageId.shuffle(spec.id(), Side.LEFT),
                    StageId.shuffle(spec.id(), Side.RIGHT));
        }

        private void planned(JoinSpec spec, String strategy, String reason, long tableBytes) {
            joins.put(spec.id(), StageGraph.PlannedJoin.of(spec, strategy, reason, tableBytes, settings));
        }
    }
}
