package dev.tenon.plan.logical;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import java.util.List;

/**
 * One reader of a plan that is computed once. The plan is not an input, so a pass does not meet it once for each reader.
 *
 * @param columns this reader's own, one for each of the plan's
 */
public record Shared(SharedPlan plan, List<Column> columns) implements Relation.Leaf {
    /** A condition on the plan's columns, in terms of this reader's. */
    public Expression fromPlan(Expression condition) {
        return Expressions.substitute(condition, Expressions.definitions(plan.columns(), columns));
    }

    /** A condition on this reader's columns, in terms of the plan's. */
    public Expression toPlan(Expression condition) {
        return Expressions.substitute(condition, Expressions.definitions(columns, plan.columns()));
    }

    @Override
    public <R> R byShape(ShapeVisitor<R> visitor) {
        return visitor.shared(this);
    }

    @Override
    public boolean varies() {
        return false;
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.shared(this);
    }
}
