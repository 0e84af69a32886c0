package dev.tenon.planner.sharing;

import static java.util.Objects.requireNonNull;

import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.expression.MayHold;
import dev.tenon.plan.logical.Filter;
import dev.tenon.plan.logical.Relation;
import dev.tenon.plan.logical.Shared;
import dev.tenon.plan.logical.SharedPlan;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/**
 * Keeps each shared plan to the rows that some reader wants, so that it reads no partition that none of them would have read on
 * its own. Every reader keeps its filter.
 */
public final class SharedFilters {
    /** The calls in a term that one shared plan hands on to another. Terms could otherwise double at every level. */
    private static final int MOST_HANDED_ON = 500;

    private final UnaryOperator<Relation> pushDown;

    /** The condition of each reader, in terms of its plan. */
    private final Map<SharedPlan, List<Expression>> asked = new HashMap<>();

    private SharedFilters(UnaryOperator<Relation> pushDown) {
        this.pushDown = pushDown;
    }

    /** Applies {@code pushDown} to the root and to each plan. A plan that its readers are better off without is given up. */
    public static Relation apply(Relation root, UnaryOperator<Relation> pushDown) {
        return apply(root, pushDown, new Unsharing());
    }

    private static Relation apply(Relation original, UnaryOperator<Relation> pushDown, Unsharing unsharing) {
        Relation root = Sharing.inEachPlan(original, pushDown);
        SharedFilters filters = new SharedFilters(pushDown);
        filters.noteReaders(root, Long.MAX_VALUE);
        Map<SharedPlan, Relation> narrowed = new HashMap<>();
        for (SharedPlan plan : SharedPlan.readBy(root)) {
            List<Expression> conditions = requireNonNull(filters.asked.get(plan));
            if (unsharing.isPossible(plan, conditions.size())
                    && SharingCosts.outweighTheGain(plan, new LinkedHashSet<>(conditions), pushDown)) {
                return apply(unsharing.apply(root, plan), pushDown, unsharing);
            }
            Relation relation = filters.narrowed(plan);
            filters.noteReaders(relation, MOST_HANDED_ON);
            narrowed.put(plan, relation);
        }
        return Sharing.withPlans(root, plan -> requireNonNull(narrowed.get(plan)));
    }

    private void noteReaders(Relation relation, long mostCalls) {
        Leaves.forEach(relation, (leaf, condition) -> {
            if (leaf instanceof Shared reader) {
                Expression whole = reader.toPlan(termsOf(condition, term -> calls(term) <= mostCalls));
                asked.computeIfAbsent(reader.plan(), unused -> new ArrayList<>())
                        .add(whole);
            }
        });
    }

    /** A term that can fail must not fail on the rows of other readers, nor ahead of the terms that guard it. */
    private Relation narrowed(SharedPlan plan) {
        Set<Expression> conditions = requireNonNull(asked.get(plan)).stream()
                .map(MayHold::of)
                .collect(Collectors.toCollection(LinkedHashSet::new));
        if (conditions.contains(Literal.TRUE)) {
            return plan.relation();
        }
        Relation rows = conditions.size() == 1 ? plan.relation() : withLeavesFiltered(plan.relation(), conditions);
        return pushDown.apply(new Filter(rows, Expressions.or(List.copyOf(conditions))));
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
                    pushDown.apply(new Filter(relation, condition)),
                    (leaf, pushed) -> kept.computeIfAbsent(leaf, unused -> new LinkedHashSet<>())
                            .add(MayHold.of(pushed)));
        }
        return Leaves.map(relation, leaf -> {
            Set<Expression> any = requireNonNull(kept.get(leaf));
            return any.contains(Literal.TRUE) ? leaf : new Filter(leaf, Expressions.or(List.copyOf(any)));
        });
    }

    private static Expression termsOf(Expression condition, Predicate<Expression> chosen) {
        return Expressions.and(
                Expressions.conjuncts(condition).stream().filter(chosen).toList());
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
