package dev.tenon.planner.rewrite;

import dev.tenon.expression.Call;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.function.Functions;
import dev.tenon.plan.JoinType;
import dev.tenon.plan.logical.Join;
import dev.tenon.plan.logical.Relation;
import dev.tenon.planner.condition.TermSides;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Turns the anti join of {@code x NOT IN (SELECT y ...)} into three plain ones.
 *
 * <p>A row is dropped if some partner has {@code x = y}, or a NULL {@code y}, or if {@code x} is NULL and there is any partner
 * at all. Each reason is an ordinary anti join, and a row must survive all three. The first has a key, and gets the whole skew
 * protocol. The other two usually ask only whether a row exists, and become broadcasts of one row.
 */
final class NullAwareAntiJoin {
    private NullAwareAntiJoin() {}

    static Optional<Relation> rewrite(Join join) {
        if (join.type() != JoinType.ANTI) {
            return Optional.empty();
        }
        TermSides sides = new TermSides(join);
        List<Expression> terms = Expressions.conjuncts(join.condition());
        for (Expression term : terms) {
            if (term instanceof Call call && call.function().equals(Call.IS_NOT_FALSE)) {
                Optional<TermSides.Operands> operands = sides.across(Call.EQUAL, call.argument(0));
                if (operands.isPresent()) {
                    List<Expression> others =
                            terms.stream().filter(other -> !other.equals(term)).toList();
                    Relation equal = anti(join.left(), join.right(), call.argument(0), others);
                    Relation nullRight =
                            anti(equal, join.right(), isNull(operands.get().right()), others);
                    Relation nullLeft =
                            anti(nullRight, join.right(), isNull(operands.get().left()), others);
                    return Optional.of(FilterPushDown.apply(nullLeft));
                }
            }
        }
        return Optional.empty();
    }

    private static Relation anti(Relation left, Relation right, Expression reason, List<Expression> others) {
        List<Expression> terms =
                Stream.concat(Stream.of(reason), others.stream()).toList();
        return new Join(JoinType.ANTI, left, right, Expressions.and(terms));
    }

    private static Expression isNull(Expression value) {
        return Functions.test(Call.IS_NULL, List.of(value));
    }
}
