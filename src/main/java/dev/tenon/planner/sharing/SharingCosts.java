package dev.tenon.planner.sharing;

import static java.util.Objects.requireNonNull;

import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.plan.logical.Filter;
import dev.tenon.plan.logical.Join;
import dev.tenon.plan.logical.Relation;
import dev.tenon.plan.logical.Scan;
import dev.tenon.plan.logical.SharedPlan;
import dev.tenon.planner.condition.TermSides;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Tells when one plan for all its readers would do more than each of them would on its own. */
final class SharingCosts {
    private SharingCosts() {}

    /** The {@code conditions} are the readers', whole and in terms of the plan. */
    static boolean outweighTheGain(SharedPlan plan, Set<Expression> conditions, UnaryOperator<Relation> pushDown) {
        Relation relation = plan.relation();
        List<Relation> copied = Unsharing.copiedPart(relation);
        // A join to a large table need not be stored just because a small part of it varies.
        boolean storesNeedlessly = copied.size() < relation.parts().size()
                && copied.stream().anyMatch(Scan.class::isInstance)
                && !SharedPlan.isGroups(relation);
        if (storesNeedlessly || copied.stream().anyMatch(SharedPlan::canFail)) {
            return true;
        }
        // One reader needs all of it anyway.
        if (conditions.contains(Literal.TRUE)) {
            return false;
        }
        return conditions.stream().anyMatch(Expression::canFail)
                || (conditions.size() > 1 && joinsMore(relation, conditions, pushDown));
    }

    /** Whether every reader would filter a table, or give a join its key, where the readers together cannot. */
    private static boolean joinsMore(Relation relation, Set<Expression> conditions, UnaryOperator<Relation> pushDown) {
        if (relation.parts().stream()
                .noneMatch(part -> part instanceof Join join && join.type().emitsPairs())) {
            return false;
        }
        IdentityHashMap<Relation, Expression> ownFilters = new IdentityHashMap<>();
        Leaves.forEach(relation, ownFilters::put);
        IdentityHashMap<Relation, Integer> filteringReaders = new IdentityHashMap<>();
        Map<Expression, List<Relation>> filtered = new HashMap<>();
        Map<Expression, Long> keyless = new HashMap<>();
        for (Expression condition : conditions) {
            Relation alone = pushDown.apply(new Filter(relation, condition));
            List<Relation> leaves = new ArrayList<>();
            Leaves.forEach(alone, (leaf, pushed) -> {
                if (!pushed.equals(ownFilters.get(leaf))) {
                    leaves.add(leaf);
                    filteringReaders.merge(leaf, 1, Integer::sum);
                }
            });
            filtered.put(condition, leaves);
            keyless.put(condition, joinsWithoutKey(alone));
        }
        long keylessTogether =
                joinsWithoutKey(pushDown.apply(new Filter(relation, Expressions.or(List.copyOf(conditions)))));
        return conditions.stream()
                .allMatch(condition -> requireNonNull(keyless.get(condition)) < keylessTogether
                        || requireNonNull(filtered.get(condition)).stream()
                                .anyMatch(leaf -> requireNonNull(filteringReaders.get(leaf)) < conditions.size()));
    }

    private static long joinsWithoutKey(Relation relation) {
        return relation.parts().stream()
                .filter(part -> part instanceof Join join
                        && Expressions.conjuncts(join.condition()).stream()
                                .noneMatch(term -> new TermSides(join).key(term).isPresent()))
                .count();
    }
}
