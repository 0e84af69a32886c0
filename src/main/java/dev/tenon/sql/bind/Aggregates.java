package dev.tenon.sql.bind;

import static java.util.stream.Collectors.joining;

import dev.tenon.expression.Call;
import dev.tenon.expression.Coercions;
import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.function.Functions;
import dev.tenon.plan.logical.Aggregation;
import dev.tenon.plan.logical.Relation;
import dev.tenon.sql.script.Limits;
import dev.tenon.sql.script.Position;
import dev.tenon.sql.syntax.Select;
import dev.tenon.sql.syntax.Term;
import dev.tenon.vector.Type;
import java.math.BigDecimal;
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
 * The GROUP BY of one SELECT and the aggregate functions that it calls. A call becomes an expression over sums, minima and
 * maxima, and {@link GroupPlan} computes those.
 */
final class Aggregates {
    static final Set<String> FUNCTIONS = Set.of("count", "sum", "avg", "min", "max");

    /** A count has any number of arguments. The others take the first, and any more only tell distinct values apart. */
    record Measure(Aggregation.Kind kind, boolean counts, boolean distinct, List<Expression> arguments, Type type) {}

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
            Expression key = terms.comparable(
                    bound.computeIfAbsent(term, absent -> bindKey(meaning.apply(term))),
                    term.position(),
                    "be grouped by");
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

    Expression call(Term.Apply call, List<Expression> arguments, boolean distinct) {
        Position position = call.position();
        String name = call.function() + "(" + (distinct ? "DISTINCT " : "")
                + (arguments.isEmpty()
                        ? "*"
                        : arguments.stream().map(Expressions::toSql).collect(joining(", "))) + ")";
        if (distinct) {
            arguments.forEach(argument -> terms.comparable(argument, position, "be made distinct"));
        }
        if (call.function().equals("count")) {
            if (arguments.size() > 1 && !distinct) {
                throw position.error("count takes several arguments only with DISTINCT.");
            }
            return count(arguments, distinct, name, position);
        }
        if (arguments.size() != 1) {
            throw position.error(call.function() + " takes 1 argument, not " + arguments.size() + ".");
        }
        Expression argument = arguments.get(0);
        if (call.function().equals("min") || call.function().equals("max")) {
            terms.comparable(argument, position, "be given to " + call.function());
            return measure(
                    new Measure(
                            call.function().equals("min") ? Aggregation.Kind.MIN : Aggregation.Kind.MAX,
                            false,
                            false,
                            arguments,
                            argument.type()),
                    name);
        }
        Type type = argument.type();
        if (!type.isNumeric() && !type.isText() && !type.equals(Type.VOID)) {
            throw position.error(call.function() + " needs a number, but " + Expressions.toSql(argument)
                    + " has the type " + type + ". CAST it.");
        }
        return call.function().equals("sum")
                ? sum(argument, distinct, name, position)
                : mean(argument, distinct, name, position);
    }

    private Expression count(List<Expression> arguments, boolean distinct, String name, Position position) {
        List<Expression> counted = distinct
                ? arguments
                : arguments.stream()
                        .filter(argument -> !(argument instanceof Literal literal && literal.value() != null))
                        .toList();
        return terms.call(
                position,
                "coalesce",
                measure(new Measure(Aggregation.Kind.SUM, true, distinct, counted, Type.BIGINT), name),
                new Literal(Type.BIGINT, 0L));
    }

    private Expression sum(Expression argument, boolean distinct, String name, Position position) {
        Type type = argument.type();
        if (type.kind() != Type.Kind.DECIMAL) {
            return type.isIntegral()
                    ? total(argument, Type.BIGINT, distinct, name)
                    : measure(
                            new Measure(
                                    Aggregation.Kind.SUM, false, distinct, asDouble(argument, distinct), Type.DOUBLE),
                            name);
        }
        Expression total = exactTotal(argument, distinct, name, position);
        Type result = Type.decimal(Math.min(Type.MAX_PRECISION, type.precision() + 10), type.scale());
        // Arithmetic and casts make NULL of what is out of range.
        return result.equals(total.type())
                ? Functions.CATALOG.exactly(
                        "+", result, List.of(total, new Literal(Type.decimal(1, 0), BigDecimal.ZERO)))
                : position.blame(() -> Coercions.cast(total, result));
    }

    /** Of integers or decimals: NULL if the whole sum needs over 128 bits, whatever its parts needed on the way. */
    private Expression exactTotal(Expression argument, boolean distinct, String name, Position position) {
        Type total = Type.decimal(Type.MAX_PRECISION, argument.type().scale());
        if (argument.type().layout() == Type.Layout.LONG) {
            return total(argument, total, distinct, name);
        }
        Column wide = total(argument, Aggregation.wideSum(total.scale()), distinct, name);
        List<Expression> parts = wide.type().children().stream()
                .map(part -> terms.call(position, Call.FIELD, wide, new Literal(Type.STRING, part.name())))
                .toList();
        Expression fits = terms.call(position, Call.EQUAL, parts.get(1), new Literal(Type.BIGINT, 0L));
        return terms.call(position, Call.IF, fits, parts.get(0), new Literal(total, null));
    }

    private Column total(Expression argument, Type type, boolean distinct, String name) {
        return measure(new Measure(Aggregation.Kind.SUM, false, distinct, List.of(argument), type), name);
    }

    /** Texts are made distinct before they become numbers, so each goes along with its number. */
    private static List<Expression> asDouble(Expression argument, boolean distinct) {
        Expression number = Coercions.cast(argument, Type.DOUBLE);
        return distinct && argument.type().isText() ? List.of(number, argument) : List.of(number);
    }

    private Expression mean(Expression argument, boolean distinct, String name, Position position) {
        Type type = argument.type();
        boolean exact = type.isIntegral() || type.kind() == Type.Kind.DECIMAL;
        Expression count = count(
                exact ? List.of(argument) : asDouble(argument, distinct),
                distinct,
                "count(" + Expressions.toSql(argument) + ")",
                position);
        if (type.kind() != Type.Kind.DECIMAL) {
            Expression total = exact
                    ? Coercions.cast(exactTotal(argument, distinct, name, position), Type.DOUBLE)
                    : sum(argument, distinct, name, position);
            return terms.call(position, "/", total, Coercions.cast(count, Type.DOUBLE));
        }
        int integerDigits = type.precision() - type.scale();
        int scale = Math.min(type.scale() + 4, Type.MAX_PRECISION - integerDigits);
        return Functions.CATALOG.exactly(
                "/",
                Type.decimal(integerDigits + scale, scale),
                List.of(sum(argument, distinct, name, position), count));
    }

    private Column measure(Measure measure, String name) {
        return measures.computeIfAbsent(measure, absent -> terms.newColumn(name, measure.type()));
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

    /** {@code moreKeys} are those by which a correlated subquery is joined. */
    Relation build(Relation input, Map<Column, Expression> moreKeys, Position position) {
        Correlation correlation = new Correlation(input);
        Stream.concat(
                        keys.keySet().stream(),
                        measures.keySet().stream().flatMap(measure -> measure.arguments().stream()))
                .forEach(expression -> correlation.refuse(expression, position));
        if (setNumber != null && !moreKeys.isEmpty()) {
            throw position.unsupported(
                    "ROLLUP, CUBE or GROUPING SETS in a subquery that refers to the query around it");
        }
        Map<Column, Expression> all = new LinkedHashMap<>();
        keys.forEach((expression, column) -> all.put(column, expression));
        all.putAll(moreKeys);
        return new GroupPlan(terms, all, List.copyOf(sets), setNumber, measures).over(input);
    }

    /** Restates an expression over the groups of {@code input}. */
    Expression overGroups(Expression expression, Set<Column> input, Position position) {
        Column key = keys.get(expression);
        if (key != null && !(expression instanceof Literal)) {
            return key;
        }
        if (expression instanceof Call call) {
            return call.with(call.arguments().stream()
                    .map(argument -> overGroups(argument, input, position))
                    .toList());
        }
        if (expression instanceof Column column && input.contains(column)) {
            throw position.error(
                    column.name()
                            + " is neither in the GROUP BY nor within an aggregate function. Group by it, or take its min or max.");
        }
        return expression;
    }
}
