package dev.tenon.plan.logical;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Fails the statement, with a message for the user, if any row meets the condition. */
public record Forbid(Relation input, Expression condition, String message) implements Relation.Unary {
    @Override
    public Relation over(Relation other) {
        return new Forbid(other, condition, message);
    }

    @Override
    public List<Expression> expressions() {
        return List.of(condition);
    }

    @Override
    public List<Column> columns() {
        return input.columns();
    }

    /** A term on a subquery's value must not hide the rows for which it has several. */
    @Override
    public Optional<Map<Column, Expression>> passesFilterOn() {
        Map<Column, Expression> passed = input.itsColumns();
        input.parts().stream()
                .filter(Join.class::isInstance)
                .findFirst()
                .ifPresent(join -> ((Join) join).right().columns().forEach(passed::remove));
        return Optional.of(passed);
    }

    @Override
    public boolean multipliesRows() {
        return false;
    }

    @Override
    public boolean keepsValues() {
        return true;
    }

    @Override
    public boolean varies() {
        return false;
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.forbid(this);
    }
}
