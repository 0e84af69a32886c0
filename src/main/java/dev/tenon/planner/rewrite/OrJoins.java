package dev.tenon.planner.rewrite;

import dev.tenon.expression.Call;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.function.Functions;
import dev.tenon.plan.JoinType;
import dev.tenon.plan.Side;
import dev.tenon.plan.logical.Join;
import dev.tenon.plan.logical.Project;
import dev.tenon.plan.logical.Relation;
import dev.tenon.plan.logical.SharedPlan;
import dev.tenon.plan.logical.Union;
import dev.tenon.planner.condition.Inequalities;
import dev.tenon.planner.condition.TermSides;
import dev.tenon.planner.sharing.Sharing;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Turns a join on {@code a.x = b.x OR a.y = b.y} into one join for each alternative, which has a key or a range.
 *
 * <p>A pair belongs to the first alternative that it meets, so the later joins leave out what meets an earlier one. A row has no
 * partner if it passes the anti join of every alternative.
 */
final class OrJoins {
    /** Each reads both inputs once or twice more. */
    private static final int MOST_ALTERNATIVES = 8;
    /** Far from those that the binder and the other rules give out. */
    private static final int FIRST_PLAN_ID = Integer.MIN_VALUE / 4;

    private int plans;

    private OrJoins() {}

    static Relation apply(Relation root) {
        return Sharing.inEachPlan(root, new OrJoins()::split);
    }

    private Relation split(Relation original) {
        Relation relation = original.mapInputs(this::split);
        if (!(relation instanceof Join join)) {
            return relation;
        }
        List<Expression> alternatives = alternatives(join);
        if (alternatives.isEmpty()) {
            return join;
        }
        Relation left = repeatable(join.left());
        Relation right = repeatable(join.right());
        if (join.type() == JoinType.ANTI) {
            return FilterPushDown.apply(unmatched(join.left(), right, alternatives));
        }
        List<Relation> branches = new ArrayList<>();
        for (int index = 0; index < alternatives.size(); index++) {
            List<Expression> earlier = alternatives.subList(0, index);
            if (join.type() == JoinType.SEMI) {
                branches.add(new Join(JoinType.SEMI, unmatched(left, right, earlier), right, alternatives.get(index)));
            } else {
                List<Expression> terms = new ArrayList<>(Expressions.conjuncts(alternatives.get(index)));
                earlier.forEach(alternative -> terms.add(Functions.test("isnottrue", List.of(alternative))));
                branches.add(new Join(JoinType.INNER, left, right, Expressions.and(terms)));
            }
        }
        for (Side side : Side.values()) {
            if (join.type().keepsUnmatched(side)) {
                Relation kept = unmatched(side.of(left, right), side.of(right, left), alternatives);
                branches.add(new Project(
                        kept,
                        join.columns(),
                        join.columns().stream()
                                .<Expression>map(column ->
                                        kept.columns().contains(column) ? column : new Literal(column.type(), null))
                                .toList()));
            }
        }
        return FilterPushDown.apply(new Union(branches, join.columns()));
    }

    /**
     * Each with the rest of the condition, or none. Every one must be selective. If the rest is too, they must be so by themselves:
     * a key that they share may have few values, as in {@code a.country = b.country AND (a.mail = b.mail OR a.phone = b.phone)}.
     */
    private static List<Expression> alternatives(Join join) {
        Expression condition = join.condition();
        if (!condition.isDeterministic() || condition.canFail()) {
            return List.of();
        }
        List<Expression> terms = Expressions.conjuncts(condition);
        for (Expression term : terms) {
            if (term instanceof Call call && call.function().equals(Call.OR)) {
                List<Expression> rest =
                        terms.stream().filter(other -> !other.equals(term)).toList();
                List<Expression> arms = arms(call).toList();
                List<Expression> alternatives = arms.stream()
                        .map(arm -> Expressions.and(Stream.concat(Expressions.conjuncts(arm).stream(), rest.stream())
                                .toList()))
                        .toList();
                if (arms.size() <= MOST_ALTERNATIVES
                        && (isSelective(join, condition) ? arms : alternatives)
                                .stream().allMatch(alternative -> isSelective(join, alternative))) {
                    return alternatives;
                }
            }
        }
        return List.of();
    }

    private static Stream<Expression> arms(Expression term) {
        return term instanceof Call call && call.function().equals(Call.OR)
                ? call.arguments().stream().flatMap(OrJoins::arms)
                : Stream.of(term);
    }

    private static boolean isSelective(Join join, Expression condition) {
        TermSides sides = new TermSides(join);
        List<Inequalities.Found> ends = Inequalities.of(sides, condition);
        return Expressions.conjuncts(condition).stream()
                        .anyMatch(term -> sides.key(term).isPresent())
                || (ends.size() == 2 && ends.get(0).lesser() != ends.get(1).lesser());
    }

    private Relation repeatable(Relation input) {
        return SharedPlan.reasonForAlternatives(input)
                .<Relation>map(reason -> SharedPlan.share(FIRST_PLAN_ID - plans++, input, reason, false))
                .orElse(input);
    }

    private static Relation unmatched(Relation rows, Relation partners, List<Expression> alternatives) {
        Relation rest = rows;
        for (Expression alternative : alternatives) {
            rest = new Join(JoinType.ANTI, rest, partners, alternative);
        }
        return rest;
    }
}
