package dev.tenon.sql.bind;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.function.define.TableCall;
import dev.tenon.plan.JoinType;
import dev.tenon.plan.logical.Draw;
import dev.tenon.plan.logical.Forbid;
import dev.tenon.plan.logical.Generate;
import dev.tenon.plan.logical.Join;
import dev.tenon.plan.logical.Relation;
import dev.tenon.sql.script.Position;
import dev.tenon.sql.syntax.Term;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Columns that a clause's expressions need and its input does not have: random numbers, and the values of subqueries. They
 * are gathered while the expressions are bound, and then added to the input.
 */
final class Additions {
    /** {@code rewrite} restates an expression over the input, which may have been grouped in the meantime. */
    private interface Addition {
        Relation addTo(Relation input, UnaryOperator<Expression> rewrite);
    }

    /** The columns that an addition reads and gives decide the side of a join on which it is made. */
    private record Entry(Addition addition, Set<Column> gives, Set<Column> reads) {}

    private final Subqueries subqueries;
    private final List<Entry> entries = new ArrayList<>();

    /** CASE repeats its subject, which must have one value. */
    private final IdentityHashMap<Term, Expression> values = new IdentityHashMap<>();

    Additions(Binder binder, Definitions definitions) {
        subqueries = new Subqueries(binder, definitions, this);
    }

    Subqueries subqueries() {
        return subqueries;
    }

    boolean isEmpty() {
        return entries.isEmpty();
    }

    Expression once(Term term, Supplier<Expression> value) {
        Expression known = values.get(term);
        if (known == null) {
            known = value.get();
            values.put(term, known);
        }
        return known;
    }

    void generate(TableCall call, List<Column> made, boolean outer, Position position) {
        Addition addition = (input, rewrite) -> {
            List<Expression> arguments = call.arguments().stream().map(rewrite).toList();
            arguments.forEach(argument -> new Correlation(input).refuse(argument, position));
            return new Generate(input, call.with(arguments), made, outer);
        };
        entries.add(new Entry(addition, Set.copyOf(made), Set.of()));
    }

    Column draw(Column column, long seed) {
        entries.add(new Entry((input, rewrite) -> new Draw(input, column, seed), Set.of(column), Set.of()));
        return column;
    }

    /** Joins at most one row of {@code right} to each row. {@code several} is TRUE where the subquery had more. */
    void join(JoinType type, Relation right, Expression condition, @Nullable Expression several, Position position) {
        Addition addition = (input, rewrite) -> {
            Expression on = rewrite.apply(condition);
            new Correlation(input, right).refuse(on, position);
            Relation joined = new Join(type, input, right, on);
            return several == null
                    ? joined
                    : new Forbid(
                            joined,
                            several,
                            position.error(
                                            "This subquery stands for one value, but it has several rows. Aggregate them, or narrow its WHERE.")
                                    .getMessage());
        };
        entries.add(new Entry(addition, Set.copyOf(right.columns()), Expressions.columns(condition)));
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

    /** For an ON clause. Each addition goes to the side whose columns it is used with, so that a key stays a key. */
    Join addTo(Join join) {
        Relation left = join.left();
        Relation right = join.right();
        for (Entry entry : entries) {
            Set<Column> partners = new HashSet<>(entry.reads());
            partners.removeAll(entry.gives());
            if (partners.isEmpty()) {
                partners = neighbours(
                        join.condition(),
                        entry.gives(),
                        Set.copyOf(Stream.concat(join.left().columns().stream(), join.right().columns().stream())
                                .toList()));
            }
            if (!partners.isEmpty() && right.columns().containsAll(partners)) {
                right = entry.addition().addTo(right, UnaryOperator.identity());
            } else {
                left = entry.addition().addTo(left, UnaryOperator.identity());
            }
        }
        return new Join(join.type(), left, right, join.condition());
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
