package dev.tenon.planner.sharing;

import dev.tenon.expression.Call;
import dev.tenon.expression.Expression;
import dev.tenon.plan.JoinType;
import dev.tenon.plan.logical.Join;
import dev.tenon.plan.logical.Relation;
import dev.tenon.plan.logical.Shared;
import dev.tenon.plan.logical.SharedPlan;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Settles which plans are shared, and applies the planner's rules to each of them once, however many read it. */
public final class Sharing {
    private final Map<SharedPlan, Integer> readers = new HashMap<>();
    private final Map<SharedPlan, SharedPlan> settled = new HashMap<>();
    /** The binder's identifiers count up from zero, and these count down. */
    private int ownIds;

    private Sharing() {}

    /** Puts a plan that has one reader in that reader's place, and shares the subqueries that NOT IN is to copy. */
    public static Relation settle(Relation root) {
        Sharing sharing = new Sharing();
        for (Relation relation : root.descendants()) {
            if (relation instanceof Shared reader) {
                sharing.readers.merge(reader.plan(), 1, Integer::sum);
            }
        }
        return sharing.settled(root);
    }

    private Relation settled(Relation original) {
        if (original instanceof Shared reader) {
            return settledReader(reader);
        }
        Relation relation = original.mapInputs(this::settled);
        if (relation instanceof Join join && join.type() == JoinType.ANTI && mayBeNotIn(join.condition())) {
            Relation right = SharedPlan.reasonForSubquery(join.right())
                    .<Relation>map(reason -> SharedPlan.share(--ownIds, join.right(), reason, false))
                    .orElse(join.right());
            return new Join(join.type(), join.left(), right, join.condition());
        }
        return relation;
    }

    private Relation settledReader(Shared reader) {
        SharedPlan plan = settled.get(reader.plan());
        if (plan == null) {
            plan = reader.plan().over(settled(reader.plan().relation()));
            settled.put(plan, plan);
        }
        // Under a reader with other columns, the plan's own may stand for other rows elsewhere in the query.
        return readers.getOrDefault(plan, 1) == 1 && reader.columns().equals(plan.columns())
                ? plan.relation()
                : new Shared(plan, reader.columns());
    }

    /** Whether the rewrite of NOT IN could apply, and copy the right side, once the condition has been simplified. */
    private static boolean mayBeNotIn(Expression condition) {
        return (condition instanceof Call call && call.function().equals(Call.IS_NOT_FALSE))
                || condition.parts().stream().anyMatch(Sharing::mayBeNotIn);
    }

    /** Applies a rule to each shared plan, those that are read before those that read them, and last to the root. */
    public static Relation inEachPlan(Relation root, UnaryOperator<Relation> rule) {
        return rule.apply(relinked(root, SharedPlan::relation, rule, new HashMap<>()));
    }

    /** Gives each shared plan another relation, whose own readers are given theirs in turn. */
    static Relation withPlans(Relation root, Function<SharedPlan, Relation> relations) {
        return relinked(root, relations, UnaryOperator.identity(), new HashMap<>());
    }

    private static Relation relinked(
            Relation relation,
            Function<SharedPlan, Relation> relations,
            UnaryOperator<Relation> rule,
            Map<SharedPlan, SharedPlan> done) {
        return Leaves.map(relation, leaf -> {
            if (!(leaf instanceof Shared reader)) {
                return leaf;
            }
            SharedPlan plan = done.get(reader.plan());
            if (plan == null) {
                plan = reader.plan().over(rule.apply(relinked(relations.apply(reader.plan()), relations, rule, done)));
                done.put(plan, plan);
            }
            return new Shared(plan, reader.columns());
        });
    }
}
