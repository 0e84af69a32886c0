package dev.tenon.expression;

import static java.util.Objects.requireNonNull;

import dev.tenon.vector.Type;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Takes expressions apart and puts them together. */
public final class Expressions {
    private Expressions() {}

    /** The terms that must all hold. TRUE has none. */
    public static List<Expression> conjuncts(Expression condition) {
        if (condition instanceof Call call && call.function().equals(Call.AND)) {
            return call.arguments().stream()
                    .flatMap(term -> conjuncts(term).stream())
                    .toList();
        }
        return condition.equals(Literal.TRUE) ? List.of() : List.of(condition);
    }

    /** Its {@link #conjuncts}, with what all arms of an OR share taken out, since that may well be a join's key. */
    public static List<Expression> factors(Expression condition) {
        return conjuncts(condition).stream().flatMap(Expressions::factored).toList();
    }

    /** {@code (a AND b) OR (a AND c)} is {@code a AND (b OR c)}. */
    private static Stream<Expression> factored(Expression term) {
        if (!(term instanceof Call call) || !call.function().equals(Call.OR)) {
            return Stream.of(term);
        }
        Set<Expression> common = new LinkedHashSet<>(conjuncts(call.argument(0)));
        call.arguments().forEach(alternative -> common.retainAll(Set.copyOf(conjuncts(alternative))));
        if (common.isEmpty()) {
            return Stream.of(term);
        }
        List<Expression> rests = call.arguments().stream()
                .map(alternative -> and(conjuncts(alternative).stream()
                        .filter(part -> !common.contains(part))
                        .toList()))
                .toList();
        return Stream.concat(common.stream(), conjuncts(Evaluator.fold(or(rests))).stream());
    }

    public static Expression and(List<Expression> terms) {
        return switch (terms.size()) {
            case 0 -> Literal.TRUE;
            case 1 -> terms.get(0);
            default -> new Call(Connectives.AND, Type.BOOLEAN, terms);
        };
    }

    public static Expression or(List<Expression> terms) {
        return terms.size() == 1 ? terms.get(0) : new Call(Connectives.OR, Type.BOOLEAN, terms);
    }

    /** For {@link #substitute}: each column with the expression at the same position. */
    public static Map<Column, Expression> definitions(List<Column> columns, List<? extends Expression> expressions) {
        Map<Column, Expression> definitions = new LinkedHashMap<>();
        for (int index = 0; index < columns.size(); index++) {
            definitions.put(columns.get(index), expressions.get(index));
        }
        return definitions;
    }

    /** The columns that an expression reads, in order of appearance. */
    public static Set<Column> columns(Expression expression) {
        Set<Column> found = new LinkedHashSet<>();
        collectColumns(expression, found);
        return found;
    }

    public static Set<Column> columnsOfAll(Collection<? extends Expression> expressions) {
        Set<Column> found = new LinkedHashSet<>();
        expressions.forEach(expression -> collectColumns(expression, found));
        return found;
    }

    /** How many calls, columns and literals it is written with. */
    public static long size(Expression expression) {
        return 1 + expression.parts().stream().mapToLong(Expressions::size).sum();
    }

    private static void collectColumns(Expression expression, Set<Column> found) {
        if (expression instanceof Column column) {
            found.add(column);
        }
        expression.parts().forEach(part -> collectColumns(part, found));
    }

    /** A condition on the given columns alone that is TRUE wherever {@code condition} is. */
    public static Expression impliedFor(Expression condition, Set<Column> columns) {
        if (condition instanceof Call call
                && (call.function().equals(Call.AND) || call.function().equals(Call.OR))) {
            List<Expression> terms = call.arguments().stream()
                    .map(term -> impliedFor(term, columns))
                    .toList();
            return Evaluator.fold(call.with(terms));
        }
        return columns.containsAll(columns(condition)) && condition.isDeterministic() ? condition : Literal.TRUE;
    }

    public static Expression substitute(Expression expression, Map<Column, ? extends Expression> replacements) {
        return expression.match(
                column -> replacements.containsKey(column) ? requireNonNull(replacements.get(column)) : column,
                literal -> literal,
                call -> call.with(call.arguments().stream()
                        .map(argument -> substitute(argument, replacements))
                        .toList()));
    }

    /** Short SQL for plans and messages. */
    public static String toSql(Expression expression) {
        return SqlText.of(expression);
    }

    public static List<Type> types(List<? extends Expression> expressions) {
        return expressions.stream().map(Expression::type).toList();
    }
}
