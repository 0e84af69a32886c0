package dev.tenon.sql.bind;

import dev.tenon.common.Settings;
import dev.tenon.expression.Call;
import dev.tenon.expression.Coercions;
import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.function.Functions;
import dev.tenon.sql.script.Limits;
import dev.tenon.sql.script.Position;
import dev.tenon.sql.syntax.Name;
import dev.tenon.sql.syntax.Term;
import dev.tenon.vector.Type;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;

/** Resolves the names and types of one query's expressions, and gives out its columns' identifiers. */
final class TermBinder {
    private static final Set<String> UNSUPPORTED_AGGREGATES = Set.of(
            "stddev",
            "stddev_pop",
            "stddev_samp",
            "variance",
            "var_pop",
            "var_samp",
            "corr",
            "percentile",
            "percentile_approx",
            "collect_list",
            "collect_set");

    private static final Set<String> COMPARISONS = Set.of("=", "==", "<=>", "<>", "!=", "<", "<=", ">", ">=", Call.IN);
    private static final Set<String> BARE_FUNCTIONS = Set.of("current_date", "current_timestamp", "grouping__id");

    private final ZonedDateTime now;
    private final DefaultPartitions defaultPartitions;

    private final Settings settings;

    /** For each computed column, the depth that it would add if the planner put its expression in its place. */
    private final Map<Column, Integer> depths = new HashMap<>();

    private int columnCount;
    private int parts;

    TermBinder(Settings settings) {
        this.settings = settings;
        now = ZonedDateTime.now(settings.localZone()).truncatedTo(ChronoUnit.MILLIS);
        defaultPartitions = new DefaultPartitions(settings);
    }

    Settings settings() {
        return settings;
    }

    DefaultPartitions defaultPartitions() {
        return defaultPartitions;
    }

    Column newColumn(String name, Type type) {
        return new Column(columnCount++, name, type);
    }

    /** The column that holds an expression's value: a new one, unless the expression is a column. */
    Column columnFor(Expression expression, String name, Position position) {
        if (expression instanceof Column column) {
            return column;
        }
        Column column = newColumn(name, expression.type());
        depths.put(column, depthWithinLimits(expression, position));
        return column;
    }

    /** Returns the expression, unless its values cannot be compared, and so cannot do what is wanted of them. */
    Expression comparable(Expression expression, Position position, String wanted) {
        if (expression.type().isNested()) {
            throw position.error(Expressions.toSql(expression) + " has the nested type " + expression.type()
                    + ", which cannot " + wanted + ". Use its fields or elements.");
        }
        return expression;
    }

    Expression bind(Term term, Context context) {
        parts = 0;
        Expression expression = bind(term, context, 0);
        depthWithinLimits(expression, term.position());
        return expression;
    }

    Expression condition(Term term, Context context) {
        Expression condition = bind(term, context);
        if (!condition.type().equals(Type.BOOLEAN) && !condition.type().equals(Type.VOID)) {
            throw term.position()
                    .error("A condition must be a boolean, but " + Expressions.toSql(condition) + " has the type "
                            + condition.type() + ". Compare it with something.");
        }
        return Coercions.cast(condition, Type.BOOLEAN);
    }

    Expression call(Position position, String function, Expression... arguments) {
        return call(position, function, List.of(arguments));
    }

    private Expression call(Position position, String function, List<Expression> arguments) {
        return position.blame(() -> Functions.call(function, arguments, settings));
    }

    private Expression bind(Term term, Context context, int depth) {
        count(depth, term.position());
        if (term instanceof Term.Constant constant) {
            return constant.value();
        }
        Optional<Expression> meant = context.shorthands().apply(term);
        if (meant.isPresent()) {
            return meant.get();
        }
        if (term instanceof Term.Identifier identifier) {
            return name(identifier.name(), context, depth);
        }
        if (term instanceof Term.Member member) {
            return member(member, context, depth);
        }
        if (term instanceof Term.Cast cast) {
            Expression value = bind(cast.value(), context, depth + 1);
            return cast.position().blame(() -> Functions.cast(value, cast.type().inZone(now.getZone()), settings));
        }
        if (term instanceof Term.Apply apply) {
            return apply(apply, context, depth);
        }
        if (term instanceof Term.Distinct distinct) {
            return aggregate(distinct.call(), true, context, depth);
        }
        Subqueries subqueries = context.additions().subqueries();
        if (term instanceof Term.Scalar scalar) {
            return context.additions().once(term, () -> subqueries.scalar(scalar, context.scope()));
        }
        if (term instanceof Term.Subquery test) {
            return context.additions()
                    .once(
                            term,
                            () -> subqueries.test(
                                    test,
                                    test.value() == null ? null : bind(test.value(), context, depth + 1),
                                    context.scope()));
        }
        throw term.position()
                .error(
                        term instanceof Term.Interval
                                ? "An interval is not supported here. It can be added to a date or a timestamp, or taken from one."
                                : "A row of several values is not supported. Compare them one by one.");
    }

    private List<Expression> bindAll(List<Term> terms, Context context, int depth) {
        List<Expression> expressions = new ArrayList<>();
        for (Term term : terms) {
            expressions.add(bind(term, context, depth + 1));
        }
        return expressions;
    }

    private Expression apply(Term.Apply apply, Context context, int depth) {
        String function = apply.function();
        Position position = apply.position();
        List<Term> arguments = apply.arguments();
        if (Aggregates.FUNCTIONS.contains(function) || UNSUPPORTED_AGGREGATES.contains(function)) {
            return aggregate(apply, false, context, depth);
        }
        if ((function.equals("+") || function.equals("-"))
                && arguments.size() == 2
                && arguments.get(1) instanceof Term.Interval interval) {
            return moved(arguments.get(0), interval, function.equals("-"), context, depth);
        }
        if (function.equals("+") && arguments.size() == 2 && arguments.get(0) instanceof Term.Interval interval) {
            return moved(arguments.get(1), interval, false, context, depth);
        }
        if (function.equals(arguments.isEmpty() ? "grouping__id" : "grouping")) {
            Aggregates aggregates = aggregatesFor(apply, context);
            return aggregates.grouping(bindAll(arguments, aggregates.rows(), depth), position);
        }
        if (function.equals("rand") && arguments.size() <= 1) {
            return context.additions()
                    .once(
                            apply,
                            () -> context.additions()
                                    .draw(
                                            newColumn("rand()", Type.DOUBLE),
                                            seed(bindAll(arguments, context, depth), position)));
        }
        return switch (arguments.isEmpty() ? function : "") {
            case "current_date" -> new Literal(Type.DATE, now.toLocalDate());
            case "current_timestamp" -> new Literal(Type.TIMESTAMP, now.toLocalDateTime());
            case "unix_timestamp" -> new Literal(Type.BIGINT, now.toEpochSecond());
            default -> {
                List<Expression> operands = besideComputedConstant(apply, bindAll(arguments, context, depth));
                yield position.blame(() -> defaultPartitions.comparison(function, operands))
                        .orElseGet(() -> call(position, function, operands));
            }
        };
    }

    /** A double or a text that is written out takes the type of a FLOAT or a DECIMAL. One that is computed does not. */
    private static List<Expression> besideComputedConstant(Term.Apply apply, List<Expression> operands) {
        if (!COMPARISONS.contains(apply.function())) {
            return operands;
        }
        List<Type> computed = IntStream.range(0, operands.size())
                .filter(index -> operands.get(index) instanceof Literal
                        && !isWrittenOut(apply.arguments().get(index)))
                .mapToObj(index -> operands.get(index).type())
                .toList();
        boolean doubles = computed.contains(Type.DOUBLE);
        boolean texts = computed.stream().anyMatch(Type::isText);
        return operands.stream()
                .map(operand -> (operand.type().equals(Type.FLOAT) && (doubles || texts))
                                || (operand.type().kind() == Type.Kind.DECIMAL && doubles)
                        ? Coercions.cast(operand, Type.DOUBLE)
                        : operand)
                .toList();
    }

    private static boolean isWrittenOut(Term term) {
        return term instanceof Term.Constant
                || (term instanceof Term.Apply apply
                        && apply.function().equals("negative")
                        && isWrittenOut(apply.arguments().get(0)));
    }

    private Expression aggregate(Term.Apply apply, boolean distinct, Context context, int depth) {
        if (UNSUPPORTED_AGGREGATES.contains(apply.function())) {
            throw apply.position().unsupported("The aggregate function " + apply.function());
        }
        if (!Aggregates.FUNCTIONS.contains(apply.function())) {
            throw apply.position().error(apply.function() + " is not an aggregate function, so it takes no DISTINCT.");
        }
        Aggregates aggregates = aggregatesFor(apply, context);
        return aggregates.call(apply, bindAll(apply.arguments(), aggregates.rows(), depth), distinct);
    }

    private static Aggregates aggregatesFor(Term.Apply apply, Context context) {
        if (context.aggregates() == null) {
            throw apply.position()
                    .error(
                            apply.function()
                                    + " cannot be used here. It belongs in the select list, HAVING or ORDER BY, outside other aggregate functions.");
        }
        return context.aggregates();
    }

    private Expression moved(Term time, Term.Interval interval, boolean back, Context context, int depth) {
        Position position = interval.position();
        Expression result = bind(time, context, depth + 1);
        for (Map.Entry<String, Term> part : interval.amounts().entrySet()) {
            Expression amount = bind(part.getValue(), context, depth + 1);
            result = call(
                    position,
                    "add_interval",
                    result,
                    back ? call(position, "negative", amount) : amount,
                    new Literal(Type.STRING, part.getKey()));
        }
        return result;
    }

    private static long seed(List<Expression> arguments, Position position) {
        if (arguments.isEmpty()) {
            return ThreadLocalRandom.current().nextLong();
        }
        if (arguments.get(0) instanceof Literal literal && literal.value() instanceof Long seed) {
            return seed;
        }
        throw position.error(
                "The seed of rand must be a constant integer. For a value that follows from a column, use hash.");
    }

    private Expression name(Name name, Context context, int depth) {
        if (BARE_FUNCTIONS.contains(name.text())
                && context.scope().find(null, name).isEmpty()) {
            return apply(new Term.Apply(name.position(), name.text(), List.of()), context, depth);
        }
        if (name.text().equals("current_user")
                && context.scope().find(null, name).isEmpty()) {
            throw name.position().unsupported("CURRENT_USER");
        }
        return context.scope().column(name);
    }

    /** In {@code a.b}, a table's column comes before a struct's field. */
    private Expression member(Term.Member member, Context context, int depth) {
        Scope scope = context.scope();
        if (member.base() instanceof Term.Identifier base) {
            Optional<Column> qualified = scope.find(base.name().text(), member.name());
            if (qualified.isPresent()) {
                return qualified.get();
            }
            if (scope.find(null, base.name())
                    .filter(column -> column.type().isNested())
                    .isEmpty()) {
                return scope.column(base.name(), member.name());
            }
        }
        Name field = member.name();
        return call(
                field.position(),
                Call.FIELD,
                bind(member.base(), context, depth + 1),
                new Literal(Type.STRING, field.text()));
    }

    /** Casts deepen an expression and BETWEEN repeats a part of it, so it is measured again once it is bound. */
    private int depthWithinLimits(Expression expression, Position position) {
        parts = 0;
        return deepest(expression, 0, position);
    }

    private int deepest(Expression expression, int depth, Position position) {
        int deepest = depth + (expression instanceof Column column ? depths.getOrDefault(column, 0) : 0);
        count(deepest, position);
        for (Expression part : expression.parts()) {
            deepest = Math.max(deepest, deepest(part, depth + 1, position));
        }
        return deepest;
    }

    private void count(int depth, Position position) {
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
