package dev.tenon.sql.bind;

import dev.tenon.expression.Call;
import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.function.aggregate.BasicAggregates;
import dev.tenon.plan.JoinType;
import dev.tenon.plan.logical.Aggregate;
import dev.tenon.plan.logical.Aggregation;
import dev.tenon.plan.logical.Filter;
import dev.tenon.plan.logical.Join;
import dev.tenon.plan.logical.Relation;
import dev.tenon.sql.script.Position;
import dev.tenon.sql.syntax.Term;
import dev.tenon.vector.Type;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Turns the subqueries of expressions into joins. EXISTS and IN that must hold for a row become semi or anti joins. Any other
 * subquery is aggregated by the columns that correlate it, and joined so that each outer row meets at most one row.
 */
record Subqueries(Binder binder, Definitions definitions, Additions additions) {
    /** EXISTS or IN, under any number of NOTs. */
    record Test(Term.Subquery subquery, boolean negated) {
        static @Nullable Test of(Term term) {
            Term inner = term;
            boolean negated = false;
            while (inner instanceof Term.Apply apply
                    && apply.function().equals(Call.NOT)
                    && apply.arguments().size() == 1) {
                inner = apply.arguments().get(0);
                negated = !negated;
            }
            return inner instanceof Term.Subquery subquery ? new Test(subquery, negated) : null;
        }
    }

    /** Returns what is to be done to the rows once they have their additions. */
    UnaryOperator<Relation> filter(Test test, Context context) {
        Position position = test.subquery().position();
        Expression value = test.subquery().value() == null
                ? null
                : terms().bind(test.subquery().value(), context);
        Selection inner = binder.subquery(test.subquery().query(), definitions, context.scope(), value == null);
        if (inner.totals()) {
            Expression holds = ofTotals(inner, value, position);
            return rows -> {
                new Correlation(rows).refuse(holds, position);
                return new Filter(rows, test.negated() ? terms().call(position, Call.NOT, holds) : holds);
            };
        }
        List<Expression> conditions = new ArrayList<>(inner.correlated());
        if (value != null) {
            Expression equal = terms().call(position, Call.EQUAL, value, inner.onlyOutput(position));
            conditions.add(test.negated() ? terms().call(position, Call.IS_NOT_FALSE, equal) : equal);
        }
        return rows -> {
            new Correlation(rows, inner.relation()).refuse(Expressions.and(conditions), position);
            return new Join(
                    test.negated() ? JoinType.ANTI : JoinType.SEMI,
                    rows,
                    inner.relation(),
                    Expressions.and(conditions));
        };
    }

    /** The value of {@code value IN (query)}, or of EXISTS where there is no value. */
    Expression test(Term.Subquery subquery, @Nullable Expression value, Scope scope) {
        Position position = subquery.position();
        Selection inner = binder.subquery(subquery.query(), definitions, scope, value == null);
        if (inner.totals()) {
            return ofTotals(inner, value, position);
        }
        Aggregation rows = countRows();
        if (value == null) {
            summarize(inner.relation(), inner.correlated(), List.of(rows), null, position);
            return terms().call(position, Call.IS_NOT_NULL, rows.output());
        }
        Expression member = ownOutput(inner, position);
        Expression equal = terms().call(position, Call.EQUAL, value, member);
        // The operands as they are compared: text may be NULL only as a number.
        List<Expression> operands =
                equal instanceof Call call && call.function().equals(Call.EQUAL)
                        ? call.arguments()
                        : List.of(equal, equal);
        Aggregation nulls = count(terms().call(position, Call.IS_NULL, operands.get(1)));
        Aggregation matches = countRows();
        Relation members = binder.repeated(inner.relation());
        summarize(members, inner.correlated(), List.of(nulls), null, position);
        summarize(
                members,
                Stream.concat(inner.correlated().stream(), Stream.of(equal)).toList(),
                List.of(matches),
                null,
                position);

        Expression unknown = terms().call(
                        position,
                        Call.OR,
                        terms().call(position, Call.IS_NULL, operands.get(0)),
                        terms().call(position, ">", nulls.output(), new Literal(Type.BIGINT, 0L)));
        return terms().call(
                        position,
                        Call.CASE,
                        terms().call(position, Call.IS_NOT_NULL, matches.output()),
                        Literal.TRUE,
                        terms().call(position, Call.IS_NULL, nulls.output()),
                        Literal.FALSE,
                        unknown,
                        Literal.NULL,
                        Literal.FALSE);
    }

    Expression scalar(Term.Scalar subquery, Scope scope) {
        Position position = subquery.position();
        Selection inner = binder.subquery(subquery.query(), definitions, scope, false);
        if (inner.totals()) {
            join(inner.relation(), inner.correlated(), null, position);
            return where(inner.having(), inner.onlyOutput(position), Literal.NULL, position);
        }
        Expression value = ownOutput(inner, position);
        Aggregation least =
                Aggregation.of(terms().newColumn(Expressions.toSql(value), value.type()), BasicAggregates.MIN, value);
        // The least and the greatest of several nested values can be the same one, if the others have NULLs within.
        Aggregation greatest = value.type().isNested() && inner.distinct()
                ? Aggregation.of(
                        terms().newColumn(Expressions.toSql(value), Type.array(value.type())),
                        terms().functions().aggregate("collect_set"),
                        value)
                : Aggregation.of(terms().newColumn("greatest", value.type()), BasicAggregates.MAX, value);
        Expression differ = greatest.output().type().equals(value.type())
                ? terms().call(position, "<>", least.output(), greatest.output())
                : terms().call(
                                position,
                                ">",
                                terms().call(position, "size", greatest.output()),
                                new Literal(Type.INT, 1L));
        Aggregation rows = countRows();
        Aggregation values = count(terms().call(position, Call.IS_NOT_NULL, value));
        Expression several = !inner.distinct()
                ? terms().call(position, ">", rows.output(), new Literal(Type.BIGINT, 1L))
                : terms().call(
                                position,
                                Call.OR,
                                differ,
                                terms().call(
                                                position,
                                                "between",
                                                values.output(),
                                                new Literal(Type.BIGINT, 1L),
                                                terms().call(
                                                                position,
                                                                "-",
                                                                rows.output(),
                                                                new Literal(Type.BIGINT, 1L))));
        summarize(inner.relation(), inner.correlated(), List.of(least, greatest, rows, values), several, position);
        return least.output();
    }

    private Expression ofTotals(Selection inner, @Nullable Expression value, Position position) {
        join(inner.relation(), inner.correlated(), null, position);
        return where(
                inner.having(),
                value == null ? Literal.TRUE : terms().call(position, Call.EQUAL, value, inner.onlyOutput(position)),
                Literal.FALSE,
                position);
    }

    private Expression where(Expression having, Expression value, Literal otherwise, Position position) {
        return having.equals(Literal.TRUE) ? value : terms().call(position, Call.IF, having, value, otherwise);
    }

    private static Expression ownOutput(Selection inner, Position position) {
        Expression output = inner.onlyOutput(position);
        new Correlation(inner.relation()).refuse(output, position);
        return output;
    }

    private Aggregation countRows() {
        return Aggregation.ofRows(terms().newColumn("count(*)", Type.BIGINT));
    }

    private Aggregation count(Expression condition) {
        return Aggregation.of(terms().newColumn("count(*)", Type.BIGINT), BasicAggregates.SUM, condition);
    }

    /** The aggregations are NULL for an outer row that meets no rows. */
    private void summarize(
            Relation rows,
            List<Expression> conditions,
            List<Aggregation> aggregations,
            @Nullable Expression several,
            Position position) {
        Map<Column, Expression> keys = new LinkedHashMap<>();
        List<Expression> overKeys = new Correlation(rows).groupBy(conditions, keys, terms(), position);
        join(Aggregate.of(rows, keys, aggregations), overKeys, several, position);
    }

    private void join(Relation groups, List<Expression> conditions, @Nullable Expression several, Position position) {
        // Without conditions there is exactly one group.
        additions.join(
                conditions.isEmpty() ? JoinType.INNER : JoinType.LEFT,
                groups,
                Expressions.and(conditions),
                several,
                position);
    }

    private TermBinder terms() {
        return binder.terms();
    }
}
