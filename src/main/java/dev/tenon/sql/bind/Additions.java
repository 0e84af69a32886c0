package dev.tenon.sql.bind;

import dev.tenon.common.TenonException;
import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.function.define.TableCall;
import dev.tenon.plan.JoinType;
import dev.tenon.plan.logical.Draw;
import dev.tenon.plan.logical.Filter;
import dev.tenon.plan.logical.Forbid;
import dev.tenon.plan.logical.Generate;
import dev.tenon.plan.logical.Join;
import dev.tenon.plan.logical.Project;
import dev.tenon.plan.logical.Relation;
import dev.tenon.plan.logical.Union;
import dev.tenon.sql.script.Position;
import dev.tenon.sql.syntax.Term;
import dev.tenon.sql.unnest.Unnester;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Columns that a clause's expressions need and its input does not have: random numbers, calls that can vary, and the values of subqueries. They
 * are gathered while the expressions are bound, and then added to the input.
 */
final class Additions {
    /** {@code rewrite} restates an expression over the input, which may have been grouped in the meantime. */
    private interface Addition {
        Relation addTo(Relation input, UnaryOperator<Expression> rewrite);
    }

    /** The columns that an addition reads and gives decide the side of a join on which it is made. */
    private record Entry(Addition addition, Set<Column> gives, Set<Column> reads, boolean varies) {}

    private final Binder binder;
    private final Subqueries subqueries;
    private final List<Entry> entries = new ArrayList<>();

    /** CASE repeats its subject, which must have one value. */
    private final IdentityHashMap<Term, Expression> values = new IdentityHashMap<>();

    Additions(Binder binder, Definitions definitions) {
        this.binder = binder;
        subqueries = new Subqueries(binder, definitions, this);
    }

    private Additions(Additions model) {
        binder = model.binder;
        subqueries = model.subqueries;
    }

    /** Moves to other additions those that read columns which are computed later, directly or through one another. */
    Additions takeReaders(Set<Column> later) {
        Additions readers = new Additions(this);
        Set<Column> unavailable = new HashSet<>(later);
        for (Entry entry : entries) {
            if (!Collections.disjoint(entry.reads(), unavailable)) {
                readers.entries.add(entry);
                unavailable.addAll(entry.gives());
            }
        }
        entries.removeAll(readers.entries);
        return readers;
    }

    Subqueries subqueries() {
        return subqueries;
    }

    /** Whether an expression reads any of the columns. */
    boolean areReadBy(Expression expression) {
        Set<Column> read = Expressions.columns(expression);
        return entries.stream().anyMatch(entry -> !Collections.disjoint(entry.gives(), read));
    }

    Expression once(Term term, Supplier<Expression> value) {
        Expression known = values.get(term);
        if (known == null) {
            known = value.get();
            values.put(term, known);
        }
        return known;
    }

    void generate(TableCall call, List<Column> made, boolean outer) {
        Addition addition = (input, rewrite) -> new Generate(
                input, call.with(call.arguments().stream().map(rewrite).toList()), made, outer);
        entries.add(new Entry(
                addition,
                Set.copyOf(made),
                call.arguments().stream()
                        .flatMap(argument -> Expressions.columns(argument).stream())
                        .collect(Collectors.toSet()),
                !call.function().independent()));
    }

    Column compute(Column column, Expression value) {
        Addition addition = (input, rewrite) -> {
            Map<Column, Expression> columns = input.itsColumns();
            columns.put(column, rewrite.apply(value));
            return Project.of(input, columns);
        };
        entries.add(new Entry(addition, Set.of(column), Expressions.columns(value), true));
        return column;
    }

    Column draw(Column column, long seed) {
        entries.add(new Entry((input, rewrite) -> new Draw(input, column, seed), Set.of(column), Set.of(), true));
        return column;
    }

    /** Adds the one row of a subquery to each row. {@code several} is TRUE where that stands for more. */
    void join(Relation subquery, @Nullable Expression several, Position position) {
        Unnester unnester = binder.unnester();
        Addition addition = (input, rewrite) -> {
            Relation joined = position.blame(() -> unnester.add(input, unnester.restate(subquery, rewrite)));
            return several == null
                    ? joined
                    : new Forbid(
                            joined,
                            several,
                            position.error(
                                            "This subquery stands for one value, but it has several rows. Aggregate them, or narrow its WHERE.")
                                    .getMessage());
        };
        entries.add(new Entry(
                addition,
                Set.copyOf(subquery.columns()),
                unnester.outerColumns(subquery),
                subquery.parts().stream().anyMatch(Relation::varies)));
    }

    /**
     * The rows that meet a condition. The terms that need no addition come first, so that a subquery is computed for few rows, and
     * not for a cross product. Those of them that read an enclosing query come last, so that the rest can be shared.
     */
    Relation filter(Relation input, List<Expression> conditions) {
        List<Expression> own = new ArrayList<>();
        List<Expression> correlated = new ArrayList<>();
        List<Expression> late = new ArrayList<>();
        for (Expression condition : conditions) {
            boolean mixed = binder.terms().readsOuter(condition) || areReadBy(condition);
            for (Expression term : mixed ? Expressions.factors(condition) : List.of(condition)) {
                boolean waits = areReadBy(term) || (term.canFail() && !late.isEmpty());
                (waits ? late : binder.terms().readsOuter(term) ? correlated : own).add(term);
            }
        }
        return Filter.of(addTo(Filter.of(Filter.of(input, own), correlated)), late);
    }

    Relation addTo(Relation input) {
        return addTo(input, UnaryOperator.identity());
    }

    Relation addTo(Relation input, UnaryOperator<Expression> rewrite) {
        Relation relation = input;
        for (Entry entry : entries) {
            relation = entry.addition().addTo(relation, rewrite);
        }
        return relation;
    }

    /**
     * For an ON clause. Each addition goes to the side whose columns it is used with, so that a key stays a key. Absent if one of them
     * reads both sides.
     */
    Optional<Relation> addToSides(Join join) {
        Relation left = join.left();
        Relation right = join.right();
        for (Entry entry : entries) {
            Set<Column> reads = new HashSet<>(entry.reads());
            reads.removeIf(binder.terms()::readsOuter);
            Set<Column> partners = !reads.isEmpty()
                    ? reads
                    : neighbours(
                            join.condition(),
                            entry.gives(),
                            Set.copyOf(Stream.concat(join.left().columns().stream(), join.right().columns().stream())
                                    .toList()));
            if (!partners.isEmpty() && right.columns().containsAll(partners)) {
                right = entry.addition().addTo(right, UnaryOperator.identity());
            } else if (left.columns().containsAll(reads)) {
                left = entry.addition().addTo(left, UnaryOperator.identity());
            } else {
                return Optional.empty();
            }
        }
        return Optional.of(new Join(join.type(), left, right, join.condition()));
    }

    /** For an ON clause that is decided pair by pair: one side is a subquery of the other, with the clause for its WHERE. */
    Relation addToPairs(Join join, Position position) {
        List<Expression> terms = List.of(join.condition());
        return switch (join.type()) {
            case INNER -> filter(new Join(JoinType.INNER, join.left(), join.right(), Literal.TRUE), terms);
            case LEFT, SEMI, ANTI -> lookUp(join.type(), join.left(), filter(join.right(), terms));
            case RIGHT -> lookUp(JoinType.LEFT, join.right(), filter(join.left(), terms));
            case FULL -> fullJoin(join, position);
        };
    }

    private Relation lookUp(JoinType type, Relation rows, Relation partners) {
        return binder.unnester().join(type, rows, partners, Literal.TRUE);
    }

    /** A left join, and the right rows that have no partner. Both must find the same pairs. */
    private Relation fullJoin(Join join, Position position) {
        Supplier<TenonException> varying = () -> position.error(
                "A subquery that reads both sides of a FULL JOIN is not supported where LIMIT or rand() could make the join's pairs"
                        + " vary. Store those rows first with CREATE TEMPORARY TABLE.");
        List<Expression> terms = List.of(join.condition());
        Relation left = binder.unnester().repeatable(join.left()).orElseThrow(varying);
        Relation right = binder.unnester().repeatable(join.right()).orElseThrow(varying);
        if (entries.stream().anyMatch(Entry::varies)) {
            throw varying.get();
        }
        Relation kept = lookUp(JoinType.LEFT, left, filter(right, terms));
        Relation unmatched = lookUp(JoinType.ANTI, right, filter(left, terms));
        List<Column> columns = join.columns();
        List<Expression> padded = columns.stream()
                .<Expression>map(column -> right.columns().contains(column) ? column : new Literal(column.type(), null))
                .toList();
        return new Union(List.of(branch(kept, List.copyOf(columns)), branch(unmatched, padded)), columns);
    }

    private Relation branch(Relation rows, List<Expression> values) {
        return new Project(
                rows,
                values.stream()
                        .map(value -> binder.terms().newColumn(Expressions.toSql(value), value.type()))
                        .toList(),
                values);
    }

    /** Those of {@code inputs} in the smallest part of an expression that has any of them beside an added column. */
    private static Set<Column> neighbours(Expression expression, Set<Column> added, Set<Column> inputs) {
        Set<Column> columns = Expressions.columns(expression);
        if (expression.parts().isEmpty() || Collections.disjoint(columns, added)) {
            return Set.of();
        }
        columns.retainAll(inputs);
        return expression.parts().stream()
                .map(argument -> neighbours(argument, added, inputs))
                .filter(found -> !found.isEmpty())
                .findFirst()
                .orElse(columns);
    }
}
