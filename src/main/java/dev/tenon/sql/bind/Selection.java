package dev.tenon.sql.bind;

import dev.tenon.expression.Expression;
import dev.tenon.expression.Literal;
import dev.tenon.plan.logical.Relation;
import dev.tenon.sql.script.Position;
import java.util.List;

/**
 * A query that is bound up to its select list, which is not yet computed. A subquery is joined in this state.
 *
 * @param correlated conditions that mention the query around it, and that the rows are still to be matched by
 * @param totals whether it aggregates without GROUP BY. It then has one row for each outer row, even where the relation has none,
 *     and the outputs are right for a row of NULLs
 * @param having the HAVING of such a query, which has not been applied
 */
record Selection(
        Relation relation,
        List<Output> outputs,
        boolean distinct,
        List<Expression> correlated,
        boolean totals,
        Expression having) {
    record Output(Position position, String name, Expression expression) {}

    static Selection of(Binder.Bound bound, Position position) {
        return new Selection(
                bound.relation(),
                bound.scope().entries().stream()
                        .map(entry -> new Output(position, entry.name(), entry.column()))
                        .toList(),
                false,
                List.of(),
                false,
                Literal.TRUE);
    }

    Expression onlyOutput(Position position) {
        if (outputs.size() != 1) {
            throw position.error("This subquery must select one column, not " + outputs.size() + ".");
        }
        return outputs.get(0).expression();
    }
}
