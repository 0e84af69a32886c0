package dev.tenon.planner;

import static java.util.Objects.requireNonNull;

import dev.tenon.common.Setting;
import dev.tenon.common.Settings;
import dev.tenon.common.Settings.Strategy;
import dev.tenon.common.Units;
import dev.tenon.expression.Column;
import dev.tenon.operator.join.JoinTable;
import dev.tenon.plan.Resources;
import dev.tenon.plan.Side;
import dev.tenon.plan.WorkerSize;
import dev.tenon.plan.stage.Step;
import dev.tenon.planner.rewrite.Node;
import dev.tenon.planner.tasks.Parallelism;
import dev.tenon.storage.layout.Layout;
import dev.tenon.vector.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds out whether the layout of a join's tables spares it a shuffle, and if not, why not. */
final class BucketChooser {
    /** A side this many times smaller than the other is better broadcast, which also filters the other by its keys. */
    private static final int BROADCAST_RATIO = 10;

    /** A partner with fewer buckets is read once for each bucket of the stream that it spans. */
    private static final int CHEAP_REREADS = 4;

    private static final int MAX_OPEN_FILES = 500;

    enum Kind {
        MERGE,
        HASH,
        /** Only the stream is bucketed, and its partner is shuffled to match. */
        ONE_SIDED
    }

    /** {@code keys} are the places in the join's key of the stream's bucket columns. */
    record Plan(Kind kind, Side stream, List<Integer> keys, long tableBytes, String reason) {}

    /** Without a plan, {@code objection} says why, unless there is no layout to speak of. */
    record Choice(@Nullable Plan plan, String objection) {}

    private final Settings settings;
    private final Resources resources;
    private final Strategy forced;

    BucketChooser(Settings settings, Resources resources) {
        this.settings = settings;
        this.resources = resources;
        forced = settings.get(Settings.STRATEGY);
    }

    boolean isForced() {
        return forced == Strategy.SORT_MERGE_BUCKET || forced == Strategy.BUCKET_MAP;
    }

    /** {@code broadcastFits} says whether the smaller side could be broadcast instead. */
    Choice choose(Node.Join join, Flow left, Flow right, boolean broadcastFits) {
        if (join.spec().nestedLoop() || !(isForced() || forced == Strategy.AUTO)) {
            return new Choice(null, "");
        }
        Side larger = bytes(join.left()) >= bytes(join.right()) ? Side.LEFT : Side.RIGHT;
        boolean lopsided =
                bytes(join.input(larger)) >= BROADCAST_RATIO * Math.max(1, bytes(join.input(larger.other())));
        List<Kind> kinds = isForced()
                ? List.of(forced == Strategy.BUCKET_MAP ? Kind.HASH : Kind.MERGE)
                : !broadcastFits ? List.of(Kind.values()) : lopsided ? List.of() : List.of(Kind.MERGE);
        Set<String> objections = new LinkedHashSet<>();
        for (Kind kind : kinds) {
            String first = null;
            for (Side stream : kind == Kind.ONE_SIDED ? List.of(larger) : List.of(larger, larger.other())) {
                Choice choice = new Candidate(join, stream, stream.of(left, right), stream.of(right, left)).as(kind);
                if (choice.plan() != null) {
                    return objections.isEmpty() ? choice : withReason(choice.plan(), objections);
                }
                first = first == null ? choice.objection() : first;
            }
            objections.add(first);
        }
        boolean worthSaying = isForced() || Stream.of(left, right).anyMatch(BucketChooser::declaresLayout);
        return new Choice(null, worthSaying ? String.join("; ", objections) : "");
    }

    private static Choice withReason(Plan plan, Set<String> objections) {
        String reason = plan.reason() + " (" + String.join("; ", objections) + ")";
        return new Choice(new Plan(plan.kind(), plan.stream(), plan.keys(), plan.tableBytes(), reason), "");
    }

    private static boolean declaresLayout(Flow flow) {
        return flow.origin() instanceof Flow.Scanned scanned
                && (scanned.scan().files().layout() != null
                        || !scanned.scan().files().layoutNote().isEmpty());
    }

    private static long bytes(Node node) {
        return node.estimate().size().bytes();
    }

    /** One way round: which side streams, and which is its partner. */
    private final class Candidate {
        private final Node.Join join;
        private final Side side;
        private final Flow stream;
        private final Flow partner;

        Candidate(Node.Join join, Side side, Flow stream, Flow partner) {
            this.join = join;
            this.side = side;
            this.stream = stream;
            this.partner = partner;
        }

        Choice as(Kind kind) {
            Setting<Boolean> allowed = kind == Kind.MERGE ? Settings.MERGE_JOIN : Settings.BUCKET_MAP_JOIN;
            if (!isForced() && !settings.get(allowed)) {
                return no(allowed.name() + " is false");
            }
            if (!(stream.origin() instanceof Flow.Scanned streamed)
                    || streamed.anchors().isEmpty()) {
                return notBucketed(side, stream);
            }
            if (kind == Kind.ONE_SIDED) {
                return oneSided(streamed);
            }
            if (!(partner.origin() instanceof Flow.Scanned other)
                    || other.anchors().isEmpty()) {
                return notBucketed(side.other(), partner);
            }
            if (!partner.steps().stream()
                    .allMatch(step -> step instanceof Step.Filter || step instanceof Step.Project)) {
                return no(label(side.other()) + " is not a table");
            }
            return paired(kind, streamed, other);
        }

        private Choice notBucketed(Side which, Flow flow) {
            if (flow.origin() instanceof Flow.Scanned scanned
                    && !scanned.scan().files().layoutNote().isEmpty()) {
                return no(scanned.scan().files().layoutNote());
            }
            return no(label(which) + " is not bucketed" + (declaresLayout(flow) ? " by the keys" : ""));
        }

        private Choice paired(Kind kind, Flow.Scanned streamed, Flow.Scanned other) {
            Layout own = layout(streamed);
            Layout theirs = layout(other);
            Flow.Anchor theirAnchor = other.anchors().get(0);
            Flow.Anchor anchor = streamed.anchors().stream()
                    .filter(candidate ->
                            keysBetween(candidate, theirAnchor.bucketColumns()).isPresent())
                    .findFirst()
                    .orElse(null);
            if (anchor == null) {
                return no("the keys do not pair the bucket columns as they are");
            }
            if (own.hash() != theirs.hash()) {
                return no("the buckets have different hashes, " + name(own.hash()) + " and " + name(theirs.hash()));
            }
            List<Integer> keys =
                    keysBetween(anchor, theirAnchor.bucketColumns()).orElseThrow();
            Optional<String> objection = unlikeTypes(own, keys).or(() -> unlikeCounts(own, theirs));
            if (objection.isPresent()) {
                return no(objection.get());
            }
            String alike = label(Side.LEFT) + " and " + label(Side.RIGHT) + " are bucketed alike";
            if (kind == Kind.HASH) {
                return hashed(Kind.HASH, streamed, keys, alike);
            }
            return unmergeable(streamed, anchor, other)
                    .map(this::no)
                    .orElseGet(() ->
                            new Choice(new Plan(Kind.MERGE, side, keys, 0, alike + " and sorted on the key"), ""));
        }

        private Choice oneSided(Flow.Scanned streamed) {
            Layout own = layout(streamed);
            Optional<List<Integer>> keys = streamed.anchors().stream()
                    .flatMap(anchor ->
                            keysBetween(
                                    anchor,
                                    Collections.nCopies(anchor.bucketColumns().size(), null))
                                    .stream())
                    .findFirst();
            if (keys.isEmpty()) {
                return no(label(side) + " is not bucketed by the keys");
            }
            if (own.buckets() > Parallelism.MOST_PARTITIONS) {
                return no(label(side) + " has more buckets than a shuffle has partitions");
            }
            return unlikeTypes(own, keys.get())
                    .map(this::no)
                    .orElseGet(() -> hashed(
                            Kind.ONE_SIDED,
                            streamed,
                            keys.get(),
                            "only " + label(side.other()) + " is shuffled, into the buckets of " + label(side)));
        }

        private Choice hashed(Kind kind, Flow.Scanned streamed, List<Integer> keys, String reason) {
            int buckets = layout(streamed).buckets();
            long tableBytes = JoinTable.peakBytes(
                            join.spec(), join.input(side.other()).estimate().size())
                    / buckets;
            long tables = 1
                    + stream.bucketProbes().stream()
                            .filter(probe -> !probe.merge())
                            .count();
            long room = stream.room(need -> need.roomForShares(resources.size())) / tables;
            if (tableBytes > room * 0.8) {
                return no("a bucket of " + label(side.other()) + " needs about " + Units.bytes((double) tableBytes)
                        + ", and a task has " + Units.bytes((double) room));
            }
            boolean wholeBuckets = join.spec().type().needsMatches(side.other());
            if (BucketTasks.hasStraggler(join, streamed.scan(), wholeBuckets, settings, resources)) {
                return no("a bucket of " + label(side) + " is too large for one task, and cannot be divided");
            }
            return new Choice(new Plan(kind, side, keys, tableBytes, reason), "");
        }

        private Optional<String> unlikeTypes(Layout own, List<Integer> keys) {
            for (int key : keys) {
                Type one = join.plainKeys(Side.LEFT).get(key).type();
                Type other = join.plainKeys(Side.RIGHT).get(key).type();
                if (!own.hash().agreesOn(one, other)) {
                    return Optional.of("equal values of " + one + " and " + other + " can lie in different buckets");
                }
            }
            return Optional.empty();
        }

        private Optional<String> unlikeCounts(Layout own, Layout theirs) {
            if (Math.max(own.buckets(), theirs.buckets()) % Math.min(own.buckets(), theirs.buckets()) != 0) {
                return Optional.of(
                        "neither of " + own.buckets() + " and " + theirs.buckets() + " buckets divides the other");
            }
            int rereads = own.buckets() / theirs.buckets();
            return rereads > CHEAP_REREADS
                            && (double) rereads * bytes(join.input(side.other())) > bytes(join.input(side))
                    ? Optional.of(label(side.other()) + " would be read " + rereads + " times")
                    : Optional.empty();
        }

        private Optional<String> unmergeable(Flow.Scanned streamed, Flow.Anchor anchor, Flow.Scanned other) {
            Column own = anchor.sortColumn();
            Column theirs = other.anchors().get(0).sortColumn();
            if (own == null
                    || theirs == null
                    || keyBetween(anchor, own, theirs).isEmpty()
                    || !stream.bucketProbes().stream().allMatch(Step.BucketProbe::merge)) {
                return Optional.of("they are not both sorted on a key");
            }
            if (layout(streamed).order().get(0).ascending()
                    != layout(other).order().get(0).ascending()) {
                return Optional.of("they are sorted in opposite directions");
            }
            List<Node.Scan> tables = new ArrayList<>(streamed.partners().values());
            tables.addAll(List.of(streamed.scan(), other.scan()));
            BucketTasks.OpenFiles open =
                    BucketTasks.openFiles(tables, layout(streamed).buckets());
            WorkerSize size = resources.size();
            return open.count() > MAX_OPEN_FILES || open.bytes() > size.memoryMb() * Units.MB / 3 / size.slots()
                    ? Optional.of(
                            "merging " + Units.count(open.count(), "file") + " at once would take too much memory")
                    : Optional.empty();
        }

        /** For each bucket column, the key that equates it with the partner's column, or with anything if that is null. */
        private Optional<List<Integer>> keysBetween(Flow.Anchor anchor, List<? extends @Nullable Column> theirs) {
            if (anchor.bucketColumns().size() != theirs.size()) {
                return Optional.empty();
            }
            List<Integer> keys = IntStream.range(0, theirs.size())
                    .flatMap(index -> keyBetween(anchor, anchor.bucketColumns().get(index), theirs.get(index)).stream())
                    .boxed()
                    .toList();
            return keys.size() == theirs.size() ? Optional.of(keys) : Optional.empty();
        }

        private OptionalInt keyBetween(Flow.Anchor anchor, Column own, @Nullable Column theirs) {
            return IntStream.range(0, join.spec().nullSafe().size())
                    .filter(key -> join.plainKeys(side).get(key).equals(own))
                    .filter(key -> theirs == null
                            || join.plainKeys(side.other()).get(key).equals(theirs))
                    .filter(key -> !(anchor.padded() && join.spec().nullSafe().get(key)))
                    .findFirst();
        }

        private String label(Side which) {
            return join.input(which).label();
        }

        private Choice no(String objection) {
            return new Choice(null, objection);
        }
    }

    private static Layout layout(Flow.Scanned scanned) {
        return requireNonNull(scanned.scan().files().layout());
    }

    private static String name(Layout.Hash hash) {
        return switch (hash) {
            case HIVE_1 -> "Hive's version 1";
            case HIVE_2 -> "Hive's version 2";
            case SPARK -> "Spark's";
        };
    }
}
