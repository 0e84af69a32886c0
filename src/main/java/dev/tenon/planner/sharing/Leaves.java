package dev.tenon.planner.sharing;

import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.plan.logical.Filter;
import dev.tenon.plan.logical.Relation;
import java.util.function.BiConsumer;
import java.util.function.Function;

/** The nodes at which a plan reads rows, with the conditions that have been pushed down to them. */
public final class Leaves {
    private Leaves() {}

    /** Does not enter shared plans. */
    public static void forEach(Relation relation, BiConsumer<Relation.Leaf, Expression> action) {
        visit(relation, Literal.TRUE, action);
    }

    private static void visit(
            Relation relation, Expression directlyAbove, BiConsumer<Relation.Leaf, Expression> action) {
        if (relation instanceof Relation.Leaf leaf) {
            action.accept(leaf, directlyAbove);
        }
        // The callers evaluate these terms a second time.
        Expression own = relation instanceof Filter filter
                ? Expressions.and(Expressions.conjuncts(filter.condition()).stream()
                        .filter(Expression::isDeterministic)
                        .toList())
                : Literal.TRUE;
        relation.inputs().forEach(input -> visit(input, own, action));
    }

    static Relation map(Relation relation, Function<Relation.Leaf, Relation> change) {
        return relation instanceof Relation.Leaf leaf
                ? change.apply(leaf)
                : relation.mapInputs(input -> map(input, change));
    }
}
