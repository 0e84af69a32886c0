package dev.tenon.sql.bind.term;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.sql.script.Limits;
import dev.tenon.sql.script.Position;
import java.util.HashMap;
import java.util.Map;

/** Refuses an expression that is too deep or too large, while it is being bound. */
public final class ExpressionLimits {
    /** For each computed column, the depth that it would add if the planner put its expression in its place. */
    private final Map<Column, Integer> depths = new HashMap<>();

    private int parts;

    /** Another expression begins. */
    public void start() {
        parts = 0;
    }

    public void define(Column column, Expression expression, Position position) {
        depths.put(column, check(expression, position));
    }

    public void copy(Column model, Column column) {
        depths.put(column, depths.getOrDefault(model, 0));
    }

    /** Casts deepen an expression and BETWEEN repeats a part of it, so it is measured again once it is bound. */
    public int check(Expression expression, Position position) {
        start();
        return deepest(expression, 0, position);
    }

    /** Counts its parts too. */
    public int deepest(Expression expression, int depth, Position position) {
        int deepest = depth + (expression instanceof Column column ? depths.getOrDefault(column, 0) : 0);
        count(deepest, position);
        for (Expression part : expression.parts()) {
            deepest = Math.max(deepest, deepest(part, depth + 1, position));
        }
        return deepest;
    }

    public void count(int depth, Position position) {
        if (depth > Limits.EXPRESSION_DEPTH) {
            throw position.error(Limits.passed(
                    "This expression",
                    Limits.EXPRESSION_DEPTH,
                    "nested operation",
                    "Break a long chain into groups with parentheses."));
        }
        if (++parts > Limits.EXPRESSION_SIZE) {
            throw position.error(Limits.passed(
                    "This expression",
                    Limits.EXPRESSION_SIZE,
                    "part",
                    "Compute the operands of BETWEEN, IN, NULLIF and CASE in a subquery."));
        }
    }
}
