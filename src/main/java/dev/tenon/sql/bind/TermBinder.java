package dev.tenon.sql.bind;

import dev.tenon.common.Settings;
import dev.tenon.common.TenonException;
import dev.tenon.common.Units;
import dev.tenon.expression.Call;
import dev.tenon.expression.Coercions;
import dev.tenon.expression.Column;
import dev.tenon.expression.Evaluator;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.expression.Routine;
import dev.tenon.expression.Traits;
import dev.tenon.function.Functions;
import dev.tenon.function.Uuids;
import dev.tenon.function.define.Definition;
import dev.tenon.function.define.Invocation;
import dev.tenon.function.time.TimeSpans;
import dev.tenon.sql.bind.function.Branches;
import dev.tenon.sql.bind.function.FunctionScope;
import dev.tenon.sql.bind.term.ComputedConstants;
import dev.tenon.sql.bind.term.ExpressionLimits;
import dev.tenon.sql.script.Position;
import dev.tenon.sql.syntax.Macro;
import dev.tenon.sql.syntax.Name;
import dev.tenon.sql.syntax.Term;
import dev.tenon.vector.Field;
import dev.tenon.vector.Type;
import java.io.IOException;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;
import org.apache.hadoop.security.UserGroupInformation;

/** Resolves the names and types of one query's expressions, and gives out its columns' identifiers. */
final class TermBinder {
    /** In Hive a column that grouping sets add, and so in no catalog of functions. */
    private static final String GROUPING_ID = "grouping__id";

    /** A subquery that stands in the clause {@code around}. Columns that were given out before it began are not its own. */
    private record Nesting(Context around, int firstColumn) {}

    private final FunctionScope functions;
    private final Branches branches = new Branches();
    private final ZonedDateTime now;
    private final DefaultPartitions defaultPartitions;

    private final Settings settings;
    private final String database;

    private final ExpressionLimits limits = new ExpressionLimits();

    /** Within a macro, those that it knows. */
    private Map<String, Macro> macros;

    private int columnCount;

    /** The subqueries that are being bound, the innermost first. */
    private final Deque<Nesting> nestings = new ArrayDeque<>();

    /** For an aggregate that a subquery has asked of a query around it, a column of that query. */
    private final Map<Column, Column> owners = new HashMap<>();

    TermBinder(Settings settings, String database, Map<String, Macro> macros, FunctionScope functions) {
        this.functions = functions;
        this.macros = macros;
        this.database = database;
        this.settings = settings;
        now = ZonedDateTime.now(settings.localZone()).truncatedTo(ChronoUnit.MILLIS);
        defaultPartitions = new DefaultPartitions(settings);
    }

    FunctionScope functions() {
        return functions;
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

    /** For another reader of the same values. */
    Column newColumnLike(Column model) {
        Column column = newColumn(model.name(), model.type());
        limits.copy(model, column);
        defaultPartitions().copy(model, column);
        return column;
    }

    <T> T inSubquery(Context around, Supplier<T> binding) {
        nestings.push(new Nesting(around, columnCount));
        T bound = binding.get();
        nestings.pop();
        return bound;
    }

    /** Whether an expression reads a query around the one that is being bound. */
    boolean readsOuter(Expression expression) {
        return !nestings.isEmpty()
                && Expressions.columns(expression).stream().anyMatch(column -> isOutside(nestings.element(), column));
    }

    private boolean isOutside(Nesting subquery, Column column) {
        return owners.getOrDefault(column, column).id() < subquery.firstColumn();
    }

    /** The column that holds an expression's value: a new one, unless the expression is a column of this query. */
    Column columnFor(Expression expression, String name, Position position) {
        if (expression instanceof Column column && !readsOuter(column)) {
            return column;
        }
        Column column = newColumn(name, expression.type());
        limits.define(column, expression, position);
        return column;
    }

    Expression bind(Term term, Context context) {
        limits.start();
        Expression expression = branches.apart(() -> bind(term, context, 0));
        limits.check(expression, term.position());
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
        limits.count(depth, term.position());
        Optional<Expression> meant = term instanceof Term.Constant
                ? Optional.empty()
                : context.shorthands().apply(term);
        return meant.isPresent() ? meant.get() : term.accept(new Binding(context, depth));
    }

    private final class Binding implements Term.Visitor<Expression> {
        private final Context context;
        private final int depth;

        Binding(Context context, int depth) {
            this.context = context;
            this.depth = depth;
        }

        @Override
        public Expression constant(Term.Constant term) {
            return term.value();
        }

        @Override
        public Expression identifier(Term.Identifier term) {
            return name(term.name(), context, depth);
        }

        @Override
        public Expression member(Term.Member term) {
            return bindMember(term, context, depth);
        }

        @Override
        public Expression apply(Term.Apply term) {
            return bindCall(term, context, depth);
        }

        @Override
        public Expression cast(Term.Cast term) {
            Expression value = bind(term.value(), context, depth + 1);
            return term.position().blame(() -> Functions.cast(value, term.type().inZone(now.getZone()), settings));
        }

        @Override
        public Expression distinct(Term.Distinct term) {
            if (!functions.isAggregate(term.call().function())) {
                throw term.position()
                        .error(term.call().function() + " is not an aggregate function, so it takes no DISTINCT.");
            }
            return bindFunction(term.call(), true, context, depth);
        }

        @Override
        public Expression over(Term.Over term) {
            throw term.position()
                    .error(
                            "A window function cannot be used here. It belongs in the select list, QUALIFY or ORDER BY, outside aggregates and other window functions.");
        }

        @Override
        public Expression interval(Term.Interval term) {
            return intervalValue(term, context, depth);
        }

        @Override
        public Expression several(Term.Several term) {
            throw term.position().error("A row of several values is not supported. Compare them one by one.");
        }

        @Override
        public Expression scalar(Term.Scalar term) {
            return context.additions()
                    .once(term, () -> context.additions().subqueries().scalar(term, context));
        }

        @Override
        public Expression subquery(Term.Subquery term) {
            Term value = term.value();
            return context.additions()
                    .once(
                            term,
                            () -> context.additions()
                                    .subqueries()
                                    .test(term, value == null ? null : bind(value, context, depth + 1), context));
        }
    }

    private List<Expression> bindAll(List<Term> terms, Context context, int depth) {
        List<Expression> expressions = new ArrayList<>();
        for (Term term : terms) {
            expressions.add(bind(term, context, depth + 1));
        }
        return expressions;
    }

    private List<Expression> bindOperands(Term.Apply apply, Context context, int depth) {
        return branches.within(apply.function(), bound -> {
            for (Term term : apply.arguments()) {
                bound.add(bind(term, context, depth + 1));
            }
        });
    }

    private Expression bindCall(Term.Apply apply, Context context, int depth) {
        String function = apply.function();
        List<Term> arguments = apply.arguments();
        Macro macro = macros.get(function);
        if (macro != null) {
            if (arguments.size() != macro.parameters().size()) {
                throw apply.position()
                        .error("The macro " + function + " takes "
                                + Units.count(macro.parameters().size(), "argument") + ", not " + arguments.size()
                                + ".");
            }
            return expand(macro, bindAll(arguments, context, depth), context.additions(), apply.position(), depth);
        }
        if ((function.equals("+") || function.equals("-"))
                && arguments.size() == 2
                && arguments.get(1) instanceof Term.Interval interval) {
            return moved(arguments.get(0), interval, function.equals("-"), context, depth);
        }
        if (function.equals("+") && arguments.size() == 2 && arguments.get(0) instanceof Term.Interval interval) {
            return moved(arguments.get(1), interval, false, context, depth);
        }
        if (function.equals(GROUPING_ID) && arguments.isEmpty()) {
            return aggregatesFor(apply, context).grouping(List.of(), apply.position());
        }
        if (function.equals("unix_timestamp") && arguments.isEmpty()) {
            return new Literal(Type.BIGINT, now.toEpochSecond());
        }
        return bindFunction(apply, false, context, depth);
    }

    /** A macro's body, with each argument cast to the type of its parameter. */
    Expression expand(Macro macro, List<Expression> arguments, Additions additions, Position position, int depth) {
        Map<Column, Expression> values = new HashMap<>();
        List<Scope.Entry> entries = new ArrayList<>();
        for (Field parameter : macro.parameters()) {
            Column column = newColumn(parameter.name(), parameter.type().inZone(now.getZone()));
            Expression argument = arguments.get(entries.size());
            values.put(column, position.blame(() -> Functions.cast(argument, column.type(), settings)));
            entries.add(new Scope.Entry(null, parameter.name(), column, false));
        }
        Map<String, Macro> around = macros;
        macros = macro.earlier();
        Expression body = bind(macro.body(), new Context(new Scope(entries, null), additions), depth + 1);
        macros = around;
        Expression expanded = Expressions.substitute(body, values);
        // Each level of macros can double the expression.
        limits.deepest(expanded, depth, position);
        return Evaluator.fold(expanded);
    }

    private Expression bindFunction(Term.Apply apply, boolean distinct, Context context, int depth) {
        Position position = apply.position();
        return position.blame(() -> functions.get(apply.function()))
                .match(
                        scalar -> scalar.isDeterministic()
                                ? bindScalar(scalar, apply, bindOperands(apply, context, depth))
                                : bindOnce(scalar, apply, context, depth),
                        aggregate -> bindAggregate(aggregate, apply, distinct, context, depth),
                        window -> {
                            throw position.error(apply.function()
                                    + " needs a window. Write OVER (PARTITION BY ... ORDER BY ...) after it.");
                        },
                        contextual -> bindContextual(contextual, apply, context, depth),
                        table -> {
                            throw position.error(apply.function()
                                    + " makes rows, so it must be the whole select list. Beside other columns, use LATERAL VIEW "
                                    + apply.function() + "(...) t AS name.");
                        },
                        unsupported -> {
                            throw position.error(unsupported.description());
                        });
    }

    /** A call that can vary becomes a column, since BETWEEN, NULLIF and CASE repeat their operands. */
    private Expression bindOnce(Definition.Scalar function, Term.Apply apply, Context context, int depth) {
        return context.additions().once(apply, () -> {
            Expression call = bindScalar(function, apply, bindAll(apply.arguments(), context, depth));
            // One that counts its calls sees every row, as in Hive.
            boolean spared = call.canFail() && !call.calls(Traits.Role.REMEMBERS);
            return context.additions()
                    .compute(
                            columnFor(call, Expressions.toSql(call), apply.position()),
                            spared ? branches.guard(call) : call);
        });
    }

    /** An aggregate belongs to the innermost query whose columns it reads. */
    private Expression bindAggregate(
            Definition.Aggregate function, Term.Apply apply, boolean distinct, Context context, int depth) {
        List<Expression> arguments = branches.apart(() -> bindAll(
                apply.arguments(),
                context.aggregates() == null ? context : context.aggregates().rows(),
                depth));
        List<Column> read = arguments.stream()
                .flatMap(argument -> Expressions.columns(argument).stream())
                .toList();
        Nesting left = null;
        for (Nesting nesting : nestings) {
            if (!read.isEmpty() && read.stream().allMatch(column -> isOutside(nesting, column))) {
                left = nesting;
            }
        }
        if (left == null) {
            return aggregatesFor(apply, context).call(function, apply.position(), arguments, distinct);
        }
        if (read.stream().anyMatch(owners::containsKey)) {
            throw misplaced(apply);
        }
        Expression value = aggregatesFor(apply, left.around()).call(function, apply.position(), arguments, distinct);
        Column owner = Collections.max(read, Comparator.comparingInt(Column::id));
        Expressions.columns(value).forEach(measure -> owners.put(measure, owner));
        return value;
    }

    private Expression bindScalar(Definition.Scalar function, Term.Apply apply, List<Expression> arguments) {
        Routine routine = function.routine();
        List<Expression> operands = routine != null && routine.traits().role() == Traits.Role.COMPARES
                ? ComputedConstants.beside(apply, arguments)
                : arguments;
        return apply.position()
                .blame(() -> defaultPartitions.comparison(apply.function(), operands))
                .orElseGet(() -> apply.position()
                        .blame(() -> function.resolver()
                                .resolve(new Invocation(
                                        Functions.CATALOG, function.names().get(0), operands, settings))));
    }

    private Expression bindContextual(Definition.Contextual function, Term.Apply apply, Context context, int depth) {
        List<Term> arguments = apply.arguments();
        boolean fits = switch (function.source()) {
            case RANDOM -> arguments.size() <= 1;
            case GROUPING_SET -> !arguments.isEmpty();
            case TODAY, NOW, UUID, DATABASE, USER -> arguments.isEmpty();
        };
        if (!fits) {
            throw apply.position()
                    .error(apply.function() + " cannot be used like this. Write " + function.description() + ".");
        }
        return switch (function.source()) {
            case RANDOM ->
                context.additions()
                        .once(
                                apply,
                                () -> context.additions()
                                        .draw(
                                                newColumn("rand()", Type.DOUBLE),
                                                seed(bindAll(arguments, context, depth), apply.position())));
            case GROUPING_SET -> {
                Aggregates aggregates = aggregatesFor(apply, context);
                yield aggregates.grouping(bindAll(arguments, aggregates.rows(), depth), apply.position());
            }
            case UUID ->
                context.additions()
                        .once(
                                apply,
                                () -> Uuids.of(
                                        () -> context.additions()
                                                .draw(
                                                        newColumn("uuid()", Type.DOUBLE),
                                                        seed(List.of(), apply.position())),
                                        settings));
            case DATABASE -> new Literal(Type.STRING, database);
            case USER -> new Literal(Type.STRING, user());
            case TODAY -> new Literal(Type.DATE, now.toLocalDate());
            case NOW -> new Literal(Type.TIMESTAMP, now.toLocalDateTime());
        };
    }

    private static Aggregates aggregatesFor(Term.Apply apply, Context context) {
        if (context.aggregates() == null) {
            throw misplaced(apply);
        }
        return context.aggregates();
    }

    private static TenonException misplaced(Term.Apply aggregate) {
        return aggregate
                .position()
                .error(
                        aggregate.function()
                                + " cannot be used here. It belongs in the select list, HAVING or ORDER BY, outside other aggregate functions.");
    }

    private Expression intervalValue(Term.Interval interval, Context context, int depth) {
        Map<String, Expression> amounts = new TreeMap<>();
        interval.amounts().forEach((unit, amount) -> amounts.put(unit, bind(amount, context, depth + 1)));
        return interval.position().blame(() -> TimeSpans.of(amounts, Functions.CATALOG, settings));
    }

    private Expression moved(Term time, Term.Interval interval, boolean back, Context context, int depth) {
        Position position = interval.position();
        Expression result = bind(time, context, depth + 1);
        if (result.type().equals(Type.INTERVAL)) {
            return call(position, back ? "-" : "+", result, intervalValue(interval, context, depth));
        }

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

    private static String user() {
        try {
            return UserGroupInformation.getCurrentUser().getShortUserName();
        } catch (IOException failure) {
            throw TenonException.from(failure);
        }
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
        if (context.scope().find(null, name).isEmpty() && isBareCall(name.text())) {
            return bindCall(new Term.Apply(name.position(), name.text(), List.of()), context, depth);
        }

        return context.scope().column(name);
    }

    private boolean isBareCall(String name) {
        return name.equals(GROUPING_ID)
                || (Functions.CATALOG.find(name).orElse(null) instanceof Definition.Contextual function
                        && function.isBare());
    }

    /** In {@code a.b}, a table's column comes before a struct's field. */
    private Expression bindMember(Term.Member member, Context context, int depth) {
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
}
