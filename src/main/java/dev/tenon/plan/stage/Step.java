package dev.tenon.plan.stage;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.plan.Side;
import dev.tenon.vector.key.Ordering;
import java.util.List;

/** Something done to every batch of a stage. */
public sealed interface Step {
    record Filter(List<Column> input, Expression condition) implements Step {}

    record Project(List<Column> input, List<Expression> expressions) implements Step {}

    record Expand(List<Column> input, List<List<Expression>> projections) implements Step {}

    record Forbid(List<Column> input, Expression condition, String message) implements Step {}

    /** Appends a random column. Each task gets a seed of its own, the same at every attempt. */
    record Draw(long seed) implements Step {}

    /** Aggregates as far as it pays before a shuffle. A group may come out any number of times. */
    record Combine(AggregateSpec aggregate) implements Step {}

    /** Drops rows that are known not to be among the first {@code count}. */
    record KeepFirst(Ordering ordering, long count) implements Step {}

    /** Sorts all of the task's rows. */
    record Sort(Ordering ordering) implements Step {}

    /** Joins the passing rows with a hash table of the {@code build} side, which {@code stage} wrote. */
    record Probe(JoinSpec join, Side build, StageId stage) implements Step {}

    /**
     * Joins the passing rows with the {@code build} side's rows of the task's own bucket.
     *
     * @param merge whether both sides are sorted and advance together; if not, the bucket's partners are a hash table
     * @param partnerSteps the filters and projections between the partner table's scan and the join
     */
    record BucketProbe(JoinSpec join, Side build, boolean merge, List<Step> partnerSteps) implements Step {}
}
