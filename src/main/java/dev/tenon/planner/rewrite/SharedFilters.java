package dev.tenon.planner.rewrite;

import static java.util.Objects.requireNonNull;

import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.plan.logical.Relation;
import dev.tenon.plan.logical.SharedPlan;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * Keeps each shared plan to the rows that some reader wants, so that it reads no partition that none of them would have read on
 * its own. Every reader keeps its filter.
 */
final class SharedFilters {
    /** The calls in a term that one shared plan hands on to another. Terms could otherwise double at every level. */
    private static final int MOST_HANDED_ON = 500;

    private final UnaryOperator<Relation> pushDown;
    private final Map<SharedPlan, Set<Expression>> wanted = new HashMap<>();

    private SharedFilters(UnaryOperator<Relation> pushDown) {
        this.pushDown = pushDown;
    }

    /** {@code pushDown} has been applied to the root and to each plan already. */
    static Relation apply(Relation root, UnaryOperator<Relation> pushDown) {
        SharedFilters filters = new SharedFilters(pushDown);
        filters.noteReaders(root, Long.MAX_VALUE);
        Map<SharedPlan, Relation> narrowed = new HashMap<>();
        for (SharedPlan plan : SharedPlan.readBy(root)) {
            Relation relation = filters.narrowed(plan);
            filters.noteReaders(relation, MOST_HANDED_ON);
            narrowed.put(plan, relation);
        }
        return Sharing.withPlans(root, plan -> requireNonNull(narrowed.get(plan)));
    }

    private void noteReaders(Relation relation, long mostCalls) {
        Leaves.forEach(relation, (leaf, condition) -> {
            if (leaf instanceof Relation.Shared reader) {

                wanted.computeIfAbsent(reader.plan(), unused -> new LinkedHashSet<>())
                        .add(reader.toPlan(movable(condition, mostCalls)));
            }
        });
    }

    private Relation narrowed(SharedPlan plan) {
        Set<Expression> conditions = requireNonNull(wanted.get(plan));
        if (conditions.contains(Literal.TRUE)) {
            return plan.relation();
        }
        Relation rows = conditions.size() == 1 ? plan.relation() : withLeavesFiltered(plan.relation(), conditions);
        return pushDown.apply(new Relation.Filter(rows, Expressions.or(List.copyOf(conditions))));
    }

    /**
     * An OR of the readers' conditions often stops above a grouping or a join that each of them alone would pass. So each is
     * pushed down on its own, and a leaf keeps the rows that any of them leaves it. The rows that this spoils, such as a
     * group that lacks some members, meet no reader's condition.
     */
    private Relation withLeavesFiltered(Relation relation, Set<Expression> conditions) {
        IdentityHashMap<Relation, Set<Expression>> kept = new IdentityHashMap<>();
        for (Expression condition : conditions) {
            Leaves.forEach(
                    pushDown.apply(new Relation.Filter(relation, condition)),
                    (leaf, pushed) -> kept.computeIfAbsent(leaf, unused -> new LinkedHashSet<>())
                            .add(movable(pushed, Long.MAX_VALUE)));
        }
        return Leaves.map(relation, leaf -> {
            Set<Expression> any = requireNonNull(kept.get(leaf));
            return any.contains(Literal.TRUE) ? leaf : new Relation.Filter(leaf, Expressions.or(List.copyOf(any)));
        });
    }

    /** A term that can fail must not meet the rows of other readers, nor get ahead of the terms that guard it. */
    private static Expression movable(Expression condition, long mostCalls) {
        return Expressions.and(Expressions.conjuncts(condition).stream()
                .filter(term -> !term.canFail() && calls(term) <= mostCalls)
                .toList());
    }

    private static long calls(Expression expression) {
        return expression.parts().isEmpty()
                ? 0
                : 1
                        + expression.parts().stream()
                                .mapToLong(SharedFilters::calls)
                                .sum();
    }
}
