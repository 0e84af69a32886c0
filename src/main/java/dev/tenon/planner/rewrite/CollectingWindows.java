package dev.tenon.planner.rewrite;

import dev.tenon.expression.Call;
import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.function.Functions;
import dev.tenon.plan.JoinType;
import dev.tenon.plan.logical.Aggregate;
import dev.tenon.plan.logical.Aggregation;
import dev.tenon.plan.logical.Frame;
import dev.tenon.plan.logical.Join;
import dev.tenon.plan.logical.Project;
import dev.tenon.plan.logical.Relation;
import dev.tenon.plan.logical.Shared;
import dev.tenon.plan.logical.SharedPlan;
import dev.tenon.plan.logical.Window;
import dev.tenon.plan.logical.WindowCall;
import dev.tenon.planner.sharing.Sharing;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Turns {@code collect_set(x) OVER (PARTITION BY k)} and its like into a grouping that is joined to the rows. The ranges of a hot
 * partition could not pass such a state to each other, but groupings and joins have their own ways with a hot key.
 */
final class CollectingWindows {
    /** Far from those that the binder and the other rules give out. */
    private static final int FIRST_ID = Integer.MIN_VALUE / 8;

    private int nextId = FIRST_ID;

    private CollectingWindows() {}

    static Relation apply(Relation root) {
        return Sharing.inEachPlan(root, new CollectingWindows()::regroup);
    }

    private Relation regroup(Relation original) {
        Relation relation = original.mapInputs(this::regroup);
        if (!(relation instanceof Window window) || window.calls().stream().noneMatch(CollectingWindows::isOfGroup)) {
            return relation;
        }
        Shared rows = SharedPlan.share(
                nextId--, window.input(), "a window collects these rows, and is joined to them", false);
        Shared again = new Shared(
                rows.plan(), rows.columns().stream().map(this::copyOf).toList());
        Map<Column, Expression> keys = new LinkedHashMap<>();
        List<Expression> equalities = new ArrayList<>();
        for (Column column : window.partition()) {
            Column key = copyOf(column);
            keys.put(key, again.fromPlan(column));
            equalities.add(Functions.test(Call.NULL_SAFE_EQUAL, List.of(column, key)));
        }
        List<Aggregation> aggregations = new ArrayList<>();
        Set<Column> others = new HashSet<>();
        for (WindowCall call : window.calls()) {
            if (isOfGroup(call) && call.code() instanceof WindowCall.OfAggregate aggregate) {
                aggregations.add(new Aggregation(
                        call.output(),
                        aggregate.call(),
                        call.arguments().stream().map(again::fromPlan).toList(),
                        Aggregation.Phase.WHOLE));
            } else {
                others.add(call.output());
            }
        }
        Relation joined = new Join(
                JoinType.INNER,
                others.isEmpty() ? rows : window.computingOnly(others).over(rows),
                Aggregate.of(again, keys, aggregations),
                Expressions.and(equalities));
        return new Project(joined, window.columns(), List.copyOf(window.columns()));
    }

    /** With an order, the values are collected in it. */
    private static boolean isOfGroup(WindowCall call) {
        return call.needsWholePartition() && call.frame().equals(Frame.WHOLE) && call.orderKeys() == 0;
    }

    private Column copyOf(Column column) {
        return new Column(nextId--, column.name(), column.type());
    }
}
