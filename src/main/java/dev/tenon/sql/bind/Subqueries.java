package dev.tenon.sql.bind;

import dev.tenon.expression.Call;
import dev.tenon.expression.Coercions;
import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.function.Functions;
import dev.tenon.function.aggregate.BasicAggregates;
import dev.tenon.function.define.AggregateFunction;
import dev.tenon.plan.JoinType;
import dev.tenon.plan.logical.Aggregate;
import dev.tenon.plan.logical.Aggregation;
import dev.tenon.plan.logical.Filter;
import dev.tenon.plan.logical.Project;
import dev.tenon.plan.logical.Relation;
import dev.tenon.sql.script.Position;
import dev.tenon.sql.syntax.Term;
import dev.tenon.vector.Type;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Says what the subqueries of expressions mean as joins. EXISTS and IN that must hold for a row are semi or anti joins. Any other
 * subquery is summed up in one row, which is added to the outer row. Either may read that row, and {@link Unnester} sees to that.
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
            return inner instanceof Term.Subquery subquery
                            && subquery.comparison().equals(Call.EQUAL)
                    ? new Test(subquery, negated)
                    : null;
        }
    }

    /** A subquery that aggregates without GROUP BY. It has one row, unless its HAVING drops that. */
    private record Totals(Aggregate row, Expression having) {
        static @Nullable Totals of(Selection inner) {
            Relation rows = inner.relation() instanceof Filter filter ? filter.input() : inner.relation();
            return rows instanceof Aggregate aggregate && aggregate.keys().isEmpty()
                    ? new Totals(
                            aggregate, inner.relation() instanceof Filter filter ? filter.condition() : Literal.TRUE)
                    : null;
        }
    }

    /** Returns what is to be done to the rows once they have their additions. */
    UnaryOperator<Relation> filter(Test test, Context context) {
        Position position = test.subquery().position();
        Expression value = test.subquery().value() == null
                ? null
                : terms().bind(test.subquery().value(), context);
        Selection inner = binder.subquery(test.subquery().query(), definitions, context, value == null);
        Totals totals = Totals.of(inner);
        if (totals != null && binder.unnester().isCorrelated(inner.relation())) {
            Expression holds = testOf(totals, inner, test.subquery(), value);
            return rows -> new Filter(rows, test.negated() ? terms().call(position, Call.NOT, holds) : holds);
        }
        Expression equal =
                value == null ? Literal.TRUE : terms().call(position, Call.EQUAL, value, inner.onlyOutput(position));
        Expression condition =
                value != null && test.negated() ? terms().call(position, Call.IS_NOT_FALSE, equal) : equal;
        return rows -> position.blame(() -> binder.unnester()
                .join(test.negated() ? JoinType.ANTI : JoinType.SEMI, rows, inner.relation(), condition));
    }

    /** The value of a comparison with ANY row of a query, or of EXISTS where there is no value. */
    Expression test(Term.Subquery subquery, @Nullable Expression value, Context context) {
        Position position = subquery.position();
        Selection inner = binder.subquery(subquery.query(), definitions, context, value == null);
        Totals totals = Totals.of(inner);
        if (totals != null) {
            return testOf(totals, inner, subquery, value);
        }
        if (value == null) {
            return exists(inner.relation(), position);
        }
        // The operands as they are compared: text may be NULL only as a number.
        Expression output = inner.onlyOutput(position);
        List<Expression> operands = position.blame(() -> Coercions.comparable(value, output, terms().settings()));
        Expression left = operands.get(0);
        Expression member = operands.get(1);
        Aggregation nulls = count(Functions.test(Call.IS_NULL, List.of(member)));
        Expression found = subquery.comparison().equals(Call.EQUAL)
                ? findEqual(left, member, inner.relation(), nulls, position)
                : findByExtremes(left, subquery.comparison(), member, inner.relation(), nulls, position);
        Expression unknown =
                Expressions.or(List.of(terms().call(position, Call.IS_NULL, left), exceeds(nulls.output(), 0)));
        return terms().call(
                        position,
                        Call.CASE,
                        found,
                        Literal.TRUE,
                        terms().call(position, Call.IS_NULL, nulls.output()),
                        Literal.FALSE,
                        unknown,
                        Literal.NULL,
                        Literal.FALSE);
    }

    private Expression exists(Relation rows, Position position) {
        Aggregation count = countRows();
        summarize(rows, List.of(count), position);
        return terms().call(position, Call.IS_NOT_NULL, count.output());
    }

    /** Read a second time, the members have the equality as a key. Otherwise each must be compared with every value. */
    private Expression findEqual(
            Expression value, Expression member, Relation rows, Aggregation nulls, Position position) {
        Expression equal = Functions.test(Call.EQUAL, List.of(value, member));
        Optional<Relation> members = binder.unnester().repeatable(rows);
        if (members.isPresent()) {
            summarize(members.get(), List.of(nulls), position);
            return exists(new Filter(members.get(), equal), position);
        }
        Aggregation matches = count(equal);
        summarize(rows, List.of(nulls, matches), position);
        return exceeds(matches.output(), 0);
    }

    /** A value is less than some member if it is less than the greatest, and so on. */
    private Expression findByExtremes(
            Expression value,
            String comparison,
            Expression member,
            Relation rows,
            Aggregation nulls,
            Position position) {
        Aggregation least = extreme(BasicAggregates.MIN, member);
        Aggregation greatest = extreme(BasicAggregates.GREATEST, member);
        summarize(rows, List.of(nulls, least, greatest), position);
        List<Aggregation> deciding = comparison.equals("<>")
                ? List.of(least, greatest)
                : List.of(comparison.startsWith("<") ? greatest : least);
        return Expressions.or(deciding.stream()
                .<Expression>map(extreme -> Functions.test(comparison, List.of(value, extreme.output())))
                .toList());
    }

    Expression scalar(Term.Scalar subquery, Context context) {
        Position position = subquery.position();
        Selection inner = binder.subquery(subquery.query(), definitions, context, false);
        Expression value = inner.onlyOutput(position);
        Totals totals = Totals.of(inner);
        if (totals != null) {
            return valueOf(totals, value, Literal.NULL, position);
        }
        Aggregation least =
                Aggregation.of(terms().newColumn(Expressions.toSql(value), value.type()), BasicAggregates.MIN, value);
        Aggregation greatest = extreme(BasicAggregates.GREATEST, value);
        Aggregation rows = countRows();
        Aggregation nulls = count(terms().call(position, Call.IS_NULL, value));
        Expression several = !inner.distinct()
                ? exceeds(rows.output(), 1)
                : Expressions.or(List.of(
                        terms().call(position, "<>", least.output(), greatest.output()),
                        Expressions.and(List.of(
                                exceeds(nulls.output(), 0),
                                terms().call(position, "<", nulls.output(), rows.output())))));
        additions.join(
                Aggregate.of(inner.relation(), Map.of(), List.of(least, greatest, rows, nulls)), several, position);
        return least.output();
    }

    private Expression testOf(Totals totals, Selection inner, Term.Subquery subquery, @Nullable Expression value) {
        Position position = subquery.position();
        Expression holds = value == null
                ? Literal.TRUE
                : terms().call(position, subquery.comparison(), value, inner.onlyOutput(position));
        return valueOf(totals, holds, Literal.FALSE, position);
    }

    /** What reads nothing of the outer row is computed once, before it is added to all of them. */
    private Expression valueOf(Totals totals, Expression value, Literal withoutRow, Position position) {
        Expression result = totals.having().equals(Literal.TRUE)
                ? value
                : terms().call(position, Call.IF, totals.having(), value, withoutRow);
        Column column = terms().newColumn(Expressions.toSql(value), result.type());
        Relation computed = new Project(totals.row(), List.of(column), List.of(result));
        boolean correlated = binder.unnester().isCorrelated(computed);
        additions.join(correlated ? totals.row() : computed, null, position);
        return correlated ? result : column;
    }

    private static Expression exceeds(Column count, long number) {
        return Functions.test(">", List.of(count, new Literal(Type.BIGINT, number)));
    }

    private Aggregation extreme(AggregateFunction function, Expression value) {
        String name = function.name() + "(" + Expressions.toSql(value) + ")";
        return Aggregation.of(terms().newColumn(name, value.type()), function, value);
    }

    private Aggregation countRows() {
        return Aggregation.ofRows(terms().newColumn("count(*)", Type.BIGINT));
    }

    private Aggregation count(Expression condition) {
        return Aggregation.of(terms().newColumn("count(*)", Type.BIGINT), BasicAggregates.SUM, condition);
    }

    /** The aggregations are NULL for an outer row that meets no rows. */
    private void summarize(Relation rows, List<Aggregation> aggregations, Position position) {
        additions.join(Aggregate.of(rows, Map.of(), aggregations), null, position);
    }

    private TermBinder terms() {
        return binder.terms();
    }
}
