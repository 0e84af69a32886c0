package dev.tenon.plan.stage;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Traits;
import dev.tenon.function.define.TableCall;
import dev.tenon.plan.Side;
import dev.tenon.vector.key.Ordering;
import java.util.List;

/** Something done to every batch of a stage. */
public sealed interface Step {
    Holding holding();

    /** Whether rows that a later join would drop may be dropped before this step. */
    boolean passesFilter();

    <R> R accept(Visitor<R> visitor);

    interface Visitor<R> {
        R filter(Filter filter);

        R project(Project project);

        R expand(Expand expand);

        R generate(Generate generate);

        R forbid(Forbid forbid);

        R draw(Draw draw);

        R combine(Combine combine);

        R keepFirst(KeepFirst keep);

        R keepLeaders(KeepLeaders keep);

        R sort(Sort sort);

        R probe(Probe probe);

        R bucketProbe(BucketProbe probe);
    }

    record Filter(List<Column> input, Expression condition) implements Step {

        @Override
        public Holding holding() {
            return Holding.BUFFERS;
        }

        @Override
        public boolean passesFilter() {
            return true;
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.filter(this);
        }
    }

    record Project(List<Column> input, List<Expression> expressions) implements Step {

        @Override
        public Holding holding() {
            return Holding.BUFFERS;
        }

        @Override
        public boolean passesFilter() {
            return expressions.stream().noneMatch(expression -> expression.calls(Traits.Role.REMEMBERS));
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.project(this);
        }
    }

    record Expand(List<Column> input, List<List<Expression>> projections) implements Step {

        @Override
        public Holding holding() {
            return Holding.BUFFERS;
        }

        @Override
        public boolean passesFilter() {
            return true;
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.expand(this);
        }
    }

    /** Applies a table function. Batches come in with the {@code carried} columns, and then the call's arguments. */
    record Generate(List<Column> carried, TableCall call, boolean outer) implements Step {
        @Override
        public Holding holding() {
            return Holding.BUFFERS;
        }

        @Override
        public boolean passesFilter() {
            return call.function().independent();
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.generate(this);
        }
    }

    record Forbid(List<Column> input, Expression condition, String message) implements Step {

        @Override
        public Holding holding() {
            return Holding.BUFFERS;
        }

        /** A check sees the same rows whatever the strategy, or the statement would fail only under some. */
        @Override
        public boolean passesFilter() {
            return false;
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.forbid(this);
        }
    }

    /** Appends a random column. Each task gets a seed of its own, the same at every attempt. */
    record Draw(long seed) implements Step {

        @Override
        public Holding holding() {
            return Holding.BUFFERS;
        }

        @Override
        public boolean passesFilter() {
            return true;
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.draw(this);
        }
    }

    /** Aggregates as far as it pays before a shuffle. A group may come out any number of times. */
    record Combine(AggregateSpec aggregate) implements Step {

        @Override
        public Holding holding() {
            return Holding.BUFFERS;
        }

        @Override
        public boolean passesFilter() {
            return true;
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.combine(this);
        }
    }

    /** Drops rows that are known not to be among the first {@code count}. */
    record KeepFirst(Ordering ordering, long count) implements Step {

        @Override
        public Holding holding() {
            return Holding.BUFFERS;
        }

        @Override
        public boolean passesFilter() {
            return false;
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.keepFirst(this);
        }
    }

    /** Drops rows that are known not to lead their partition of a window. */
    record KeepLeaders(Leaders leaders) implements Step {
        @Override
        public Holding holding() {
            return Holding.BUFFERS;
        }

        @Override
        public boolean passesFilter() {
            return false;
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.keepLeaders(this);
        }
    }

    /** Sorts all of the task's rows. */
    record Sort(Ordering ordering) implements Step {

        @Override
        public Holding holding() {
            return Holding.WORKING_SET;
        }

        @Override
        public boolean passesFilter() {
            return true;
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.sort(this);
        }
    }

    /**
     * Joins the passing rows with a hash table of the {@code build} side, which {@code stage} wrote.
     *
     * @param line how many pairs a task makes of rows with many partners, before it sets such rows aside for a follow-up
     * @param share in that follow-up, the part of each row's partners that the task takes
     */
    record Probe(JoinSpec join, Side build, StageId stage, long line, Share share) implements Step {
        public record Share(int number, int of) {
            public static final Share ALL = new Share(0, 1);
        }

        public Probe followingUp(Share own) {
            return new Probe(join, build, stage, Long.MAX_VALUE, own);
        }

        /** Not if the task must know whether the row has any partner that meets the residual. */
        public boolean canSharePartners() {
            return join.type().emitsPairs()
                    && !(join.hasResidual() && join.type().needsMatches(build.other()));
        }

        @Override
        public Holding holding() {
            return Holding.BROADCAST;
        }

        @Override
        public boolean passesFilter() {
            return true;
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.probe(this);
        }
    }

    /**
     * Joins the passing rows with the {@code build} side's rows of the task's own bucket.
     *
     * @param merge whether both sides are sorted and advance together; if not, the bucket's partners are a hash table
     * @param partnerSteps the filters and projections between the partner table's scan and the join
     */
    record BucketProbe(JoinSpec join, Side build, boolean merge, List<Step> partnerSteps) implements Step {

        @Override
        public Holding holding() {
            return Holding.JOIN_TABLE;
        }

        @Override
        public boolean passesFilter() {
            return true;
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.bucketProbe(this);
        }
    }
}
