package dev.tenon.task;

import dev.tenon.expression.Expressions;
import dev.tenon.expression.Projection;
import dev.tenon.operator.Cancellation;
import dev.tenon.operator.LateralView;
import dev.tenon.operator.aggregate.Combiner;
import dev.tenon.operator.join.BroadcastProbe;
import dev.tenon.operator.sort.ExternalSort;
import dev.tenon.operator.sort.FirstRows;
import dev.tenon.operator.window.LeadingRows;
import dev.tenon.plan.Size;
import dev.tenon.plan.stage.Step;
import dev.tenon.plan.task.RowsKey;
import dev.tenon.task.bucket.BucketProbe;
import dev.tenon.vector.BatchSink;
import java.io.Flushable;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/** A stage's steps as a chain of sinks, each pushing into the next. */
final class Pipeline {
    private final TaskContext context;
    private final List<Flushable> reporters = new ArrayList<>();
    private final Deque<BucketProbe> bucketProbes = new ArrayDeque<>();
    /** For the steps that hold rows back, in the order in which rows pass them. */
    private final Deque<Flushable> holders = new ArrayDeque<>();

    private final BatchSink head;

    Pipeline(TaskContext context, BatchSink sink) throws IOException {
        this.context = context;
        BatchSink first = chain(context.spec().steps(), sink);
        head = batch -> {
            Cancellation.check();
            first.accept(batch);
        };
    }

    BatchSink head() {
        return head;
    }

    /** In the order in which rows pass them. */
    List<BucketProbe> bucketProbes() {
        return List.copyOf(bucketProbes);
    }

    /** Puts the operators of some steps in front of a sink. */
    BatchSink chain(List<Step> steps, BatchSink sink) throws IOException {
        BatchSink next = sink;
        for (int index = steps.size() - 1; index >= 0; index--) {
            next = steps.get(index).accept(new Operators()).before(next);
        }
        return next;
    }

    private interface Operator {
        BatchSink before(BatchSink next) throws IOException;
    }

    private final class Operators implements Step.Visitor<Operator> {
        @Override
        public Operator filter(Step.Filter filter) {
            return next -> RowSteps.filter(filter, next);
        }

        @Override
        public Operator project(Step.Project project) {
            return next -> new Projection(project.expressions(), project.input(), next);
        }

        @Override
        public Operator expand(Step.Expand expand) {
            return next -> RowSteps.expand(expand, next);
        }

        @Override
        public Operator generate(Step.Generate generate) {
            return next -> {
                LateralView view = new LateralView(
                        generate.call(),
                        Expressions.types(generate.carried()),
                        generate.outer(),
                        context.batchRows(),
                        next);
                holders.push(view::flush);
                return view;
            };
        }

        @Override
        public Operator forbid(Step.Forbid forbid) {
            return next -> RowSteps.forbid(forbid, next);
        }

        @Override
        public Operator draw(Step.Draw draw) {
            return next -> RowSteps.draw(draw, next);
        }

        @Override
        public Operator combine(Step.Combine combine) {
            return next -> {
                Combiner combiner = new Combiner(
                        combine.aggregate(), context.buffer(BufferPlan::reduction), context.batchRows(), next);
                holders.push(combiner::flush);
                return combiner;
            };
        }

        @Override
        public Operator keepFirst(Step.KeepFirst keep) {
            return next -> {
                FirstRows first = new FirstRows(
                        keep.ordering(),
                        keep.count(),
                        context.buffer(BufferPlan::reduction),
                        context.batchRows(),
                        next);
                holders.push(first::flush);
                return first;
            };
        }

        @Override
        public Operator keepLeaders(Step.KeepLeaders keep) {
            return next -> {
                LeadingRows leading = new LeadingRows(
                        keep.leaders(), context.buffer(BufferPlan::reduction), context.batchRows(), next);
                holders.push(leading::flush);
                return leading;
            };
        }

        @Override
        public Operator sort(Step.Sort sort) {
            return next -> {
                ExternalSort rows = new ExternalSort(
                        sort.ordering(), context.takeShares(1), context.localDisk(), context.batchRows());
                holders.push(() -> rows.finish(next));
                return rows;
            };
        }

        @Override
        public Operator probe(Step.Probe probe) {
            return next -> broadcastJoin(probe, next);
        }

        @Override
        public Operator bucketProbe(Step.BucketProbe probe) {
            return next -> {
                JoinTally tally = context.tally(probe.join(), next);
                bucketProbes.push(new BucketProbe(probe, tally.output(), tally::count));
                return bucketProbes.element();
            };
        }
    }

    private BatchSink broadcastJoin(Step.Probe probe, BatchSink next) throws IOException {
        JoinTally tally = context.tally(probe.join(), next);
        int join = probe.join().id();
        // The steps after this one have been made already. A follow-up has no bucket, so it could not join by buckets.
        Step.Probe step = bucketProbes.isEmpty() ? probe : probe.followingUp(Step.Probe.Share.ALL);
        BroadcastProbe operator = new BroadcastProbe(
                step,
                context.broadcastTable(probe),
                tally.output(),
                () -> context.skewFile("-aside" + join, BufferPlan::aside));
        // Every task sees the whole broadcast side but only some of its partners, so it reports matches and pads
        // nothing.
        reporters.add(() -> context.report(
                operator.finish(() -> context.reportMatches(RowsKey.broadcast(join, probe.build()), 0))));
        return batch -> {
            tally.count(Size.of(batch));
            operator.accept(batch);
        };
    }

    void finish() throws IOException {
        for (Flushable holder : holders) {
            holder.flush();
        }
        for (Flushable reporter : reporters) {
            reporter.flush();
        }
    }
}
