package dev.tenon.sql.bind;

import dev.tenon.expression.Expression;
import dev.tenon.plan.logical.Relation;
import dev.tenon.sql.script.Position;
import java.util.List;

/** A query that is bound up to its select list, which is not yet computed. A subquery is joined in this state. */
record Selection(Relation relation, List<Output> outputs, boolean distinct) {
    record Output(Position position, String name, Expression expression) {}

    static Selection of(Binder.Bound bound, Position position) {
        return new Selection(
                bound.relation(),
                bound.scope().entries().stream()
                        .map(entry -> new Output(position, entry.name(), entry.column()))
                        .toList(),
                false);
    }

    Expression onlyOutput(Position position) {
        if (outputs.size() != 1) {
            throw position.error("This subquery must select one column, not " + outputs.size() + ".");
        }
        return outputs.get(0).expression();
    }
}
