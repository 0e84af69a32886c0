package dev.tenon.planner.rewrite;

import dev.tenon.expression.Column;
import dev.tenon.expression.Evaluator;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.MayHold;
import dev.tenon.expression.Traits;
import dev.tenon.plan.JoinType;
import dev.tenon.plan.Side;
import dev.tenon.plan.logical.Filter;
import dev.tenon.plan.logical.Forbid;
import dev.tenon.plan.logical.Join;
import dev.tenon.plan.logical.Relation;
import dev.tenon.plan.logical.Scan;
import dev.tenon.plan.logical.Shared;
import dev.tenon.plan.logical.SingleRow;
import dev.tenon.plan.logical.Sort;
import dev.tenon.plan.logical.Union;
import dev.tenon.planner.condition.TermSides;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Moves each term of a condition as near to the scans as it may go.
 *
 * <p>WHERE removes rows after a join, so its terms must not pass into a side that the join pads with NULLs. ON only decides
 * matching, so its terms must not pass into a side whose unmatched rows are kept.
 *
 * <p>A term that is not deterministic stays where it is. One that can fail stays above whatever drops rows before it, unless it
 * is what joins two sides. A copy that {@linkplain MayHold never fails} goes ahead of it.
 */
final class FilterPushDown {
    /** A term that repeats a computed column could double in size at every subquery that it passes. */
    private static final int MAX_GROWTH_PER_PROJECTION = 100;

    private final CarriedTerms carried = new CarriedTerms();

    private FilterPushDown() {}

    static Relation apply(Relation relation) {
        return new FilterPushDown().push(relation, List.of());
    }

    private Relation push(Relation relation, List<Expression> terms) {
        return relation.byShape(new Relation.ShapeVisitor<>() {
            @Override
            public Relation scan(Scan scan) {
                return filtered(scan, terms);
            }

            @Override
            public Relation singleRow(SingleRow row) {
                return filtered(row, terms);
            }

            @Override
            public Relation shared(Shared shared) {
                return filtered(shared, terms);
            }

            @Override
            public Relation unary(Relation.Unary unary) {
                if (!(unary instanceof Filter filter)) {
                    return pushThrough(unary, terms);
                }
                return filter.isDeterministic()
                        ? push(filter.input(), concatenate(termsOf(filter.condition()), terms))
                        : filtered(filter.over(push(filter.input(), List.of())), terms);
            }

            @Override
            public Relation union(Union union) {
                return union.mapInputs(input -> pushInto(input, union, terms));
            }

            @Override
            public Relation join(Join join) {
                return pushThrough(join, terms);
            }
        });
    }

    private Relation pushInto(Relation branch, Union union, List<Expression> terms) {
        Map<Column, Expression> own = Expressions.definitions(union.columns(), branch.columns());
        return push(
                branch,
                terms.stream().map(term -> Expressions.substitute(term, own)).toList());
    }

    private Relation pushThrough(Relation.Unary relation, List<Expression> terms) {
        Map<Column, Expression> definitions = relation.passesFilterOn().orElse(null);
        List<Expression> below = new ArrayList<>();
        List<Expression> above = new ArrayList<>();
        for (Expression term : terms) {
            Expression inlined = definitions == null || !definitions.keySet().containsAll(Expressions.columns(term))
                    ? null
                    : Expressions.substitute(term, definitions);
            if (inlined == null
                    || !inlined.isDeterministic()
                    || (inlined.calls(Traits.Role.UNKNOWN)
                            && (relation instanceof Sort || !term.calls(Traits.Role.UNKNOWN)))
                    || Expressions.size(inlined) > Expressions.size(term) + MAX_GROWTH_PER_PROJECTION) {
                above.add(term);
            } else if (inlined.canFail() && !above.isEmpty()) {
                above.add(term);
                below.addAll(termsOf(MayHold.of(inlined)));
            } else {
                below.addAll(termsOf(inlined));
            }
        }
        if (relation instanceof Forbid check) {
            below.addAll(aheadOf(check, above));
        }
        return filtered(relation.over(push(relation.input(), below)), above);
    }

    /**
     * Copies of terms on a subquery's one row, which can then filter a table before its joins. They pass every row if the subquery
     * has several, so the check fails as it would have.
     */
    private static List<Expression> aheadOf(Forbid check, List<Expression> terms) {
        if (!(check.input() instanceof Join join)
                || join.type() != JoinType.INNER
                || !JoinOrder.isOneRow(join.right())) {
            return List.of();
        }
        return terms.stream()
                .filter(term -> term.isDeterministic() && !term.canFail() && !term.calls(Traits.Role.UNKNOWN))
                .map(term -> Evaluator.fold(Expressions.or(List.of(term, check.condition()))))
                .toList();
    }

    private Relation pushThrough(Join join, List<Expression> where) {
        JoinType type = join.type();
        TermSides sides = new TermSides(join);
        List<Expression> left = new ArrayList<>();
        List<Expression> right = new ArrayList<>();
        List<Expression> on = new ArrayList<>();
        List<Expression> above = new ArrayList<>();
        for (Expression term : termsOf(join.condition())) {
            if (!term.isDeterministic()) {
                on.add(term);
            } else if (sides.readsOnly(Side.RIGHT, term) && !type.keepsUnmatched(Side.RIGHT)) {
                right.add(term);
            } else if (sides.readsOnly(Side.LEFT, term) && !type.keepsUnmatched(Side.LEFT)) {
                left.add(term);
            } else {
                on.add(term);
            }
        }
        for (Expression term : where) {
            // A side is padded when the other side's unmatched rows are kept.
            Side side = Stream.of(Side.values())
                    .filter(each -> sides.readsOnly(each, term) && !type.keepsUnmatched(each.other()))
                    .findFirst()
                    .orElse(null);
            if (side == null) {
                (type == JoinType.INNER ? on : above).add(term);
            } else if (term.canFail() && !(type.emitsPairs() && type.keepsUnmatched(side) && above.isEmpty())) {
                above.add(term);
                side.of(left, right).add(MayHold.of(term));
            } else {
                side.of(left, right).add(term);
            }
        }
        Join settled = new Join(
                type,
                join.left(),
                join.right(),
                Expressions.and(on.stream().distinct().toList()));
        return filtered(
                new Join(
                        type,
                        push(join.left(), concatenate(left, implied(settled, Side.LEFT, right))),
                        push(join.right(), concatenate(right, implied(settled, Side.RIGHT, left))),
                        settled.condition()),
                above);
    }

    /** What a row of {@code side} needs to find a partner, when those of the other side meet {@code others}. */
    private List<Expression> implied(Join join, Side side, List<Expression> others) {
        if (join.type().keepsUnmatched(side)) {
            return List.of();
        }
        List<Expression> terms = Expressions.conjuncts(join.condition());
        return concatenate(
                termsOf(Expressions.impliedFor(
                                join.condition(), Set.copyOf(join.input(side).columns())))
                        .stream()
                        .map(MayHold::of)
                        .toList(),
                carried.to(side, join, concatenate(others, terms)));
    }

    private static List<Expression> termsOf(Expression condition) {
        return Expressions.factors(Evaluator.fold(condition));
    }

    private static Relation filtered(Relation relation, List<Expression> terms) {
        Set<Expression> kept = new LinkedHashSet<>(terms);
        // Beside the term itself, its copy is of no use.
        terms.stream().filter(Expression::canFail).map(MayHold::of).forEach(kept::remove);
        return Filter.of(relation, List.copyOf(kept));
    }

    private static List<Expression> concatenate(List<Expression> first, List<Expression> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }
}
