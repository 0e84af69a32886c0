package dev.tenon.sql.unnest;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.plan.JoinType;
import dev.tenon.plan.logical.Aggregate;
import dev.tenon.plan.logical.Forbid;
import dev.tenon.plan.logical.Join;
import dev.tenon.plan.logical.Relation;
import dev.tenon.plan.logical.Restatement;
import dev.tenon.plan.logical.Shared;
import dev.tenon.plan.logical.SharedPlan;
import dev.tenon.vector.Type;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Joins subqueries to the rows around them. A relation is <em>correlated</em> if it reads columns that none of its parts makes.
 *
 * <p>A subquery that also reads a query further out stays correlated within its join, until {@link Lifting} comes down to it from
 * that query. So whatever is read twice, or stored, has no outer columns left.
 */
public final class Unnester {
    /** More correlated nodes than this are not repeated, or each level of subqueries could double the plan. */
    private static final int MOST_REPEATED = 24;

    /** The statement's supply of columns and of shared plans. */
    public interface Identifiers {
        Column newColumn(String name, Type type);

        /** The first reader of a new plan. The reason is as in {@link SharedPlan}. */
        Shared share(Relation relation, String reason);
    }

    private final Identifiers identifiers;
    private final IdentityHashMap<Relation, Set<Column>> outerColumns = new IdentityHashMap<>();

    /** The joins that give each row on their left the value of a subquery. */
    private final Set<Relation> additions = Collections.newSetFromMap(new IdentityHashMap<>());

    public Unnester(Identifiers identifiers) {
        this.identifiers = identifiers;
    }

    /** The columns of enclosing queries that a relation reads, in an order that depends on nothing but the relation. */
    public Set<Column> outerColumns(Relation relation) {
        Set<Column> known = outerColumns.get(relation);
        if (known == null) {
            Set<Column> read = new LinkedHashSet<>();
            relation.inputs().forEach(input -> read.addAll(outerColumns(input)));
            relation.expressions().forEach(expression -> read.addAll(Expressions.columns(expression)));
            relation.inputs().forEach(input -> input.columns().forEach(read::remove));
            known = Collections.unmodifiableSet(read);
            outerColumns.put(relation, known);
        }
        return known;
    }

    public boolean isCorrelated(Relation relation) {
        return !outerColumns(relation).isEmpty();
    }

    /** Rewrites the expressions of a relation's correlated nodes. */
    public Relation restate(Relation relation, UnaryOperator<Expression> rewrite) {
        return isCorrelated(relation)
                ? relation.mapInputs(input -> restate(input, rewrite))
                        .accept(new Restatement(UnaryOperator.identity(), rewrite))
                : relation;
    }

    /** Gives each row the columns of a subquery that has exactly one row for it. */
    public Relation add(Relation rows, Relation subquery) {
        return asAddition(join(JoinType.INNER, rows, subquery, Literal.TRUE));
    }

    Relation asAddition(Relation relation) {
        additions.add(relation);
        return relation;
    }

    /** An inner, left, semi or anti join whose right side may read the row on its left. */
    public Relation join(JoinType type, Relation left, Relation right, Expression condition) {
        Join join = new Join(type, left, right, condition);
        if (!isCorrelated(right) || isCorrelated(join)) {
            return join;
        }
        Domain domain = domainOf(left, right);
        Relation joined = unnest(type, domain, right, condition);
        if (!domain.isRead()) {
            return joined;
        }
        SignsOfZero signs = new SignsOfZero(this, outerColumns(right));
        Relation exact = restate(right, signs::restore);
        return signs.areNeeded() ? unnest(type, domainOf(signs.addTo(left), exact), exact, condition) : joined;
    }

    private Domain domainOf(Relation left, Relation right) {
        return new Domain(this, left, List.copyOf(outerColumns(right)));
    }

    private Relation unnest(JoinType type, Domain domain, Relation right, Expression condition) {
        Lifting lifting = new Lifting(this, domain);
        // Aggregates are NULL for no rows, just as an outer join makes them where it finds no group.
        boolean totals = type == JoinType.INNER
                && condition.equals(Literal.TRUE)
                && right instanceof Aggregate aggregate
                && aggregate.keys().isEmpty();
        Lifted lifted = totals ? lifting.groups((Aggregate) right) : lifting.lift(right);
        return new Join(
                totals ? JoinType.LEFT : type,
                domain.outerRows(),
                lifted.rows(),
                Expressions.and(Stream.concat(lifted.conditions().stream(), Expressions.conjuncts(condition).stream())
                        .toList()));
    }

    /** The relation in a form that has the same rows each time that the plan reads it. Absent if there is none. */
    public Optional<Relation> repeatable(Relation relation) {
        List<Relation> correlated =
                relation.parts().stream().filter(this::isCorrelated).toList();
        return correlated.size() > MOST_REPEATED
                        || correlated.stream().anyMatch(part -> part.varies() || !part.isDeterministic())
                ? Optional.empty()
                : Optional.of(withPartsShared(relation));
    }

    private Relation withPartsShared(Relation relation) {
        if (isCorrelated(relation)) {
            return relation.mapInputs(this::withPartsShared);
        }
        return SharedPlan.reasonForSubquery(relation)
                .<Relation>map(reason -> identifiers.share(relation, reason))
                .orElse(relation);
    }

    /** Whether a relation has just the rows of its first input, with the value of a subquery added or checked. */
    boolean isAddition(Relation relation) {
        return additions.contains(relation)
                || (relation instanceof Forbid forbid && additions.contains(forbid.input()));
    }

    Identifiers identifiers() {
        return identifiers;
    }

    Column columnLike(Expression expression) {
        return identifiers.newColumn(Expressions.toSql(expression), expression.type());
    }
}
