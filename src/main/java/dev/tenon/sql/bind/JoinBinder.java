package dev.tenon.sql.bind;

import dev.tenon.expression.Call;
import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.plan.JoinType;
import dev.tenon.plan.logical.Join;
import dev.tenon.plan.logical.Project;
import dev.tenon.plan.logical.Relation;
import dev.tenon.sql.bind.Binder.Bound;
import dev.tenon.sql.syntax.From;
import dev.tenon.sql.syntax.Name;
import dev.tenon.sql.syntax.Term;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Binds one join whose inputs are bound: its condition, and the names that its result offers. */
record JoinBinder(TermBinder terms, From.Join join, Bound left, Bound right) {
    Bound bind(Additions additions) {
        for (String table : right.scope().tables()) {
            if (left.scope().tables().contains(table)) {
                throw join.position().error("Both sides of this join have a table " + table + ". Give one an alias.");
            }
        }
        List<Name> using = join.natural() ? commonNames() : join.using();
        if (!using.isEmpty()) {
            return using(using);
        }
        Scope both = scope(bothSides().toList());
        Relation joined = joined(Literal.TRUE);
        Term on = join.on();
        if (on != null) {
            Join plain = joined(terms.condition(on, new Context(both, additions)));
            joined = additions
                    .addToSides(plain)
                    .orElseGet(() -> on.position().blame(() -> additions.addToPairs(plain, on.position())));
        }
        return new Bound(joined, join.type().emitsPairs() ? both : left.scope());
    }

    private List<Name> commonNames() {
        Set<String> onRight =
                right.scope().star(null).stream().map(Scope.Entry::name).collect(Collectors.toSet());
        return left.scope().star(null).stream()
                .map(Scope.Entry::name)
                .filter(onRight::contains)
                .distinct()
                .map(name -> new Name(join.position(), name))
                .toList();
    }

    /** Each name becomes one column, ahead of the others, with the value of whichever side a row has. */
    private Bound using(List<Name> names) {
        List<Expression> conditions = new ArrayList<>();
        Map<String, Expression> merged = new LinkedHashMap<>();
        for (Name name : names) {
            Column first = new Scope(left.scope().entries(), null).column(name);
            Column second = new Scope(right.scope().entries(), null).column(name);
            conditions.add(terms.call(name.position(), Call.EQUAL, first, second));
            merged.put(
                    name.text(),
                    switch (join.type()) {
                        case INNER, LEFT, SEMI, ANTI -> first;
                        case RIGHT -> second;
                        case FULL -> terms.call(name.position(), "coalesce", first, second);
                    });
        }
        Relation relation = joined(Expressions.and(conditions));
        if (!join.type().emitsPairs()) {
            return new Bound(relation, left.scope());
        }
        Map<Column, Expression> projection = new LinkedHashMap<>();
        relation.columns().forEach(column -> projection.put(column, column));
        List<Scope.Entry> entries = new ArrayList<>();
        merged.forEach((name, value) -> {
            Column column = terms.columnFor(value, name, join.position());
            projection.put(column, value);
            entries.add(new Scope.Entry(null, name, column, false));
        });
        bothSides()
                .forEach(entry -> entries.add(
                        merged.containsKey(entry.name())
                                ? new Scope.Entry(entry.table(), entry.name(), entry.column(), true)
                                : entry));
        return new Bound(join.type() == JoinType.FULL ? Project.of(relation, projection) : relation, scope(entries));
    }

    private Stream<Scope.Entry> bothSides() {
        return Stream.concat(left.scope().entries().stream(), right.scope().entries().stream());
    }

    private Scope scope(List<Scope.Entry> entries) {
        return new Scope(entries, left.scope().outer());
    }

    private Join joined(Expression condition) {
        return new Join(join.type(), left.relation(), right.relation(), condition);
    }
}
