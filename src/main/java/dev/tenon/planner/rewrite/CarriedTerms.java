package dev.tenon.planner.rewrite;

import dev.tenon.expression.Call;
import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Traits;
import dev.tenon.plan.JoinType;
import dev.tenon.plan.Side;
import dev.tenon.plan.logical.Filter;
import dev.tenon.plan.logical.Join;
import dev.tenon.plan.logical.Relation;
import dev.tenon.plan.logical.Scan;
import dev.tenon.plan.logical.Shared;
import dev.tenon.plan.logical.SingleRow;
import dev.tenon.plan.logical.Union;
import dev.tenon.planner.condition.TermSides;
import java.util.ArrayList;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Carries a condition on one side's join key over to the other side: {@code a.k = b.k AND a.k < 5} implies {@code b.k < 5}. */
final class CarriedTerms {
    private final IdentityHashMap<Relation, Set<Expression>> known = new IdentityHashMap<>();

    /** What rows of {@code side} must meet to find a partner, if the other side's also meet {@code others}, and do not yet. */
    List<Expression> to(Side side, Join join, List<Expression> others) {
        TermSides sides = new TermSides(join);
        Set<Expression> sources = new LinkedHashSet<>(holdingIn(join.input(side.other())));
        sources.addAll(others);
        List<Expression> carried = new ArrayList<>();
        for (Expression term : Expressions.conjuncts(join.condition())) {
            TermSides.Operands key = sides.across(Call.EQUAL, term).orElse(null);
            if (key != null
                    && side.of(key.right(), key.left()) instanceof Column from
                    && side.of(key.left(), key.right()) instanceof Column to) {
                sources.stream()
                        .filter(source -> canCarry(source, from, to))
                        .map(source -> Expressions.substitute(source, Map.of(from, to)))
                        .filter(moved -> !holdingIn(join.input(side)).contains(moved))
                        .forEach(carried::add);
            }
        }
        return carried;
    }

    /** Equal values are not always alike: 0.0 equals -0.0, and an INT overflows where a BIGINT does not. */
    private static boolean canCarry(Expression term, Column from, Column to) {
        if (!Expressions.columns(term).equals(Set.of(from))
                || from.type().hasUnlikeEquals()
                || !term.isDeterministic()
                || term.canFail()) {
            return false;
        }
        return from.type().equals(to.type())
                || (from.type().isIntegral()
                        && term instanceof Call call
                        && call.traits().role() == Traits.Role.COMPARES
                        && call.arguments().stream()
                                .allMatch(argument -> argument.parts().isEmpty()));
    }

    /** Terms on single columns that every row of a relation meets. */
    private Set<Expression> holdingIn(Relation relation) {
        Set<Expression> terms = known.get(relation);
        if (terms == null) {
            terms = new LinkedHashSet<>(find(relation));
            Set<Column> columns = Set.copyOf(relation.columns());
            terms.removeIf(
                    term -> Expressions.columns(term).size() != 1 || !columns.containsAll(Expressions.columns(term)));
            known.put(relation, terms);
        }
        return terms;
    }

    private Collection<Expression> find(Relation relation) {
        return relation.byShape(new Relation.ShapeVisitor<>() {
            @Override
            public Collection<Expression> scan(Scan scan) {
                return List.of();
            }

            @Override
            public Collection<Expression> singleRow(SingleRow row) {
                return List.of();
            }

            @Override
            public Collection<Expression> shared(Shared shared) {
                return holdingIn(shared.plan().relation()).stream()
                        .map(shared::fromPlan)
                        .toList();
            }

            @Override
            public Collection<Expression> unary(Relation.Unary unary) {
                List<Expression> terms = new ArrayList<>(unary.keepsValues() ? holdingIn(unary.input()) : Set.of());
                terms.addAll(unary instanceof Filter filter ? Expressions.conjuncts(filter.condition()) : List.of());
                return terms;
            }

            @Override
            public Collection<Expression> union(Union union) {
                return List.of();
            }

            @Override
            public Collection<Expression> join(Join join) {
                List<Expression> terms = new ArrayList<>();
                for (Side side : Side.values()) {
                    boolean neverPadded = !join.type().keepsUnmatched(side.other());
                    terms.addAll(neverPadded ? holdingIn(join.input(side)) : Set.of());
                    terms.addAll(join.type() == JoinType.INNER ? to(side, join, List.of()) : List.of());
                }
                return terms;
            }
        });
    }
}
