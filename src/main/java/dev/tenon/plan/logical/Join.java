package dev.tenon.plan.logical;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.plan.JoinType;
import dev.tenon.plan.Side;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Two rows match when the condition is true of them. {@code x NOT IN (SELECT y ...)} is an anti join on
 * {@code (x = y) IS NOT FALSE}.
 */
public record Join(JoinType type, Relation left, Relation right, Expression condition) implements Relation {
    @Override
    public List<Column> columns() {
        List<Column> columns = new ArrayList<>();
        addColumns(this, columns);
        return Collections.unmodifiableList(columns);
    }

    /** Into one list, or a long chain of joins would copy its columns at every level. */
    private static void addColumns(Relation relation, List<Column> columns) {
        if (relation instanceof Join join) {
            addColumns(join.left, columns);
            if (join.type.emitsPairs()) {
                addColumns(join.right, columns);
            }
        } else {
            columns.addAll(relation.columns());
        }
    }

    public Relation input(Side side) {
        return side.of(left, right);
    }

    @Override
    public List<Relation> inputs() {
        return List.of(left, right);
    }

    @Override
    public Relation mapInputs(UnaryOperator<Relation> change) {
        return new Join(type, change.apply(left), change.apply(right), condition);
    }

    @Override
    public List<Expression> expressions() {
        return List.of(condition);
    }

    @Override
    public <R> R byShape(ShapeVisitor<R> visitor) {
        return visitor.join(this);
    }

    @Override
    public boolean varies() {
        return false;
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.join(this);
    }
}
