package dev.tenon.sql.bind;

import dev.tenon.common.TenonException;
import dev.tenon.expression.Call;
import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.plan.logical.Relation;
import dev.tenon.sql.script.Position;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Tells whether an expression reads more than the given relations have, and so refers to a query around them. */
final class Correlation {
    private final Set<Column> own = new HashSet<>();

    Correlation(Relation... relations) {
        for (Relation relation : relations) {
            own.addAll(relation.columns());
        }
    }

    boolean isIn(Expression expression) {
        return !own.containsAll(Expressions.columns(expression));
    }

    void refuse(Expression expression, Position position) {
        if (isIn(expression)) {
            throw unsupported(position);
        }
    }

    /**
     * Prepares to aggregate a subquery once for all outer rows. The inner side of each equality is added to {@code keys}.
     *
     * @return the conditions, in terms of those keys
     */
    List<Expression> groupBy(
            List<Expression> conditions, Map<Column, Expression> keys, TermBinder terms, Position position) {
        List<Expression> overKeys = new ArrayList<>();
        for (Expression condition : conditions) {
            if (readsNoOwn(condition)) {
                overKeys.add(condition);
                continue;
            }
            if (!(condition instanceof Call call)
                    || !Set.of(Call.EQUAL, Call.NULL_SAFE_EQUAL).contains(call.function())) {
                throw notByEquality(condition, position);
            }
            int inner = readsNoOwn(call.argument(0)) ? 1 : 0;
            if (isIn(call.argument(inner)) || !readsNoOwn(call.argument(1 - inner))) {
                throw notByEquality(condition, position);
            }
            Column key = terms.newColumn(
                    Expressions.toSql(call.argument(inner)),
                    call.argument(inner).type());
            keys.put(key, call.argument(inner));
            overKeys.add(call.with(List.of(call.argument(1 - inner), key)));
        }
        return overKeys;
    }

    private boolean readsNoOwn(Expression expression) {
        return Collections.disjoint(own, Expressions.columns(expression));
    }

    private static TenonException notByEquality(Expression condition, Position position) {
        return position.error("The condition " + Expressions.toSql(condition)
                + " is not supported in this subquery, which can refer to the"
                + " outer query only by equalities. Write it as a join.");
    }

    static TenonException unsupported(Position position) {
        return position.error(
                "A reference to an outer query is not supported here. A subquery can refer only to the query"
                        + " just around it, and only in its own WHERE.");
    }
}
