package dev.tenon.sql.bind;

import static java.util.stream.Collectors.joining;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.function.Functions;
import dev.tenon.function.define.AggregateCall;
import dev.tenon.function.define.AggregateFunction;
import dev.tenon.function.define.Definition;
import dev.tenon.function.define.Group;
import dev.tenon.function.define.Invocation;
import dev.tenon.plan.logical.Relation;
import dev.tenon.sql.script.Limits;
import dev.tenon.sql.script.Position;
import dev.tenon.sql.syntax.Select;
import dev.tenon.sql.syntax.Term;
import dev.tenon.vector.Type;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The GROUP BY of one SELECT and the aggregate functions that it calls. A call becomes an expression over measures,
 * and {@link GroupPlan} computes those.
 */
final class Aggregates {
    record Measure(AggregateCall call, boolean distinct, List<Expression> arguments) {}

    private final TermBinder terms;
    private final Context rows;

    /** From each key's expression to its column. */
    private final Map<Expression, Column> keys = new LinkedHashMap<>();

    /** The keys that are computed, as they were written. */
    private final List<Map.Entry<Term, Expression>> written = new ArrayList<>();

    private final Set<Set<Expression>> sets = new LinkedHashSet<>();
    private final Map<Measure, Column> measures = new LinkedHashMap<>();
    private @Nullable Column setNumber;

    /** {@code rows} is for keys and arguments, which are computed before rows are grouped. */
    Aggregates(TermBinder terms, Context rows) {
        this.terms = terms;
        this.rows = rows;
    }

    Context rows() {
        return rows;
    }

    boolean hasCalls() {
        return !measures.isEmpty();
    }

    boolean isKey(Expression expression) {
        return keys.containsKey(expression);
    }

    /** The computed key that is written like a term. */
    Optional<Expression> keyLike(Term term) {
        return written.stream()
                .filter(key -> Terms.alike(key.getKey(), term))
                .map(Map.Entry::getValue)
                .findFirst();
    }

    /** For an item of the select list. A constant is NULL too in a grouping set that lacks it. */
    Expression selected(Expression item) {
        Column key = item instanceof Literal && !sets.isEmpty() ? keys.get(item) : null;
        return key == null ? item : key;
    }

    /** {@code meaning} gives the item of the select list that a key names, or else the key. */
    void groupBy(Select.Grouping grouping, UnaryOperator<Term> meaning) {
        IdentityHashMap<Term, Expression> bound = new IdentityHashMap<>();
        for (Term term : Stream.concat(
                        grouping.keys().stream(), grouping.sets().stream().flatMap(List::stream))
                .toList()) {
            Expression key = bound.computeIfAbsent(term, absent -> bindKey(meaning.apply(term)));
            // A grouping set makes a key NULL in places, so it is another column than the input's.
            keys.computeIfAbsent(
                    key,
                    absent -> grouping.sets().isEmpty()
                            ? terms.columnFor(key, Expressions.toSql(key), term.position())
                            : terms.newColumn(Expressions.toSql(key), key.type()));
            if (!grouping.sets().isEmpty() && keys.size() > Limits.GROUPING_KEYS) {
                throw term.position()
                        .error(Limits.passed(
                                "With grouping sets, this GROUP BY", Limits.GROUPING_KEYS, "key", "Use fewer."));
            }
        }
        grouping.sets().forEach(set -> sets.add(set.stream().map(bound::get).collect(Collectors.toSet())));
        setNumber = sets.isEmpty() ? null : terms.newColumn("grouping__id", Type.BIGINT);
    }

    private Expression bindKey(Term term) {
        return keyLike(term).orElseGet(() -> {
            Expression key = terms.bind(term, rows);
            if (!(term instanceof Term.Identifier || term instanceof Term.Constant)) {
                written.add(Map.entry(term, key));
            }
            return key;
        });
    }

    Expression call(Definition.Aggregate function, Position position, List<Expression> arguments, boolean distinct) {
        String argumentText = "(" + (distinct ? "DISTINCT " : "")
                + (arguments.isEmpty()
                        ? "*"
                        : arguments.stream().map(Expressions::toSql).collect(joining(", "))) + ")";
        Invocation given = new Invocation(Functions.CATALOG, function.names().get(0), arguments, terms.settings());
        return position.blame(() -> function.resolver().resolve(given, new Measuring(argumentText, distinct)));
    }

    /** Gives a column to each measure that one call asks for, and names it after the arguments as they are written. */
    private final class Measuring implements Group {
        private final String argumentText;
        private final boolean distinct;

        Measuring(String argumentText, boolean distinct) {
            this.argumentText = argumentText;
            this.distinct = distinct;
        }

        @Override
        public boolean isDistinct() {
            return distinct;
        }

        @Override
        public Group withDuplicates() {
            return new Measuring(argumentText, false);
        }

        @Override
        public Expression aggregate(AggregateFunction function, Type result, List<Expression> arguments) {
            return measures.computeIfAbsent(
                    new Measure(new AggregateCall(function, Expressions.types(arguments), result), distinct, arguments),
                    absent -> terms.newColumn(function.name() + argumentText, result));
        }
    }

    /** {@code GROUPING__ID} if there are no arguments, and otherwise its bits for those keys. */
    Expression grouping(List<Expression> arguments, Position position) {
        if (setNumber == null) {
            throw position.error("This needs ROLLUP, CUBE or GROUPING SETS in the GROUP BY.");
        }
        List<Expression> order = List.copyOf(keys.keySet());
        Expression bits = arguments.isEmpty() ? setNumber : new Literal(Type.BIGINT, 0L);
        for (Expression argument : arguments) {
            if (!isKey(argument)) {
                throw position.error(Expressions.toSql(argument) + " is not a key of the GROUP BY.");
            }
            Expression shifted = terms.call(
                    position,
                    "shiftright",
                    setNumber,
                    new Literal(Type.INT, order.size() - 1L - order.indexOf(argument)));
            bits = terms.call(
                    position,
                    "+",
                    terms.call(position, "*", bits, new Literal(Type.BIGINT, 2L)),
                    terms.call(position, "&", shifted, new Literal(Type.BIGINT, 1L)));
        }
        return bits;
    }

    Relation build(Relation input) {
        Map<Column, Expression> all = new LinkedHashMap<>();
        keys.forEach((expression, column) -> all.put(column, expression));
        return new GroupPlan(terms, all, List.copyOf(sets), setNumber, measures).over(input);
    }

    /** Restates an expression over the groups of {@code input}. */
    Expression overGroups(Expression expression, Set<Column> input, Position position) {
        Column key = keys.get(expression);
        if (key != null && !(expression instanceof Literal)) {
            return key;
        }
        return expression.match(
                column -> {
                    if (input.contains(column)) {
                        throw position.error(
                                column.name()
                                        + " is neither in the GROUP BY nor within an aggregate function. Group by it, or take its min or max.");
                    }
                    return column;
                },
                literal -> literal,
                call -> call.with(call.arguments().stream()
                        .map(argument -> overGroups(argument, input, position))
                        .toList()));
    }
}
