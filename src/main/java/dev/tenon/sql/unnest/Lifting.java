package dev.tenon.sql.unnest;

import static java.util.Objects.requireNonNull;

import dev.tenon.common.TenonException;
import dev.tenon.expression.Call;
import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.function.Functions;
import dev.tenon.plan.JoinType;
import dev.tenon.plan.logical.Aggregate;
import dev.tenon.plan.logical.Draw;
import dev.tenon.plan.logical.Expand;
import dev.tenon.plan.logical.Filter;
import dev.tenon.plan.logical.Forbid;
import dev.tenon.plan.logical.Generate;
import dev.tenon.plan.logical.Join;
import dev.tenon.plan.logical.Limit;
import dev.tenon.plan.logical.Project;
import dev.tenon.plan.logical.Relation;
import dev.tenon.plan.logical.Restatement;
import dev.tenon.plan.logical.Scan;
import dev.tenon.plan.logical.Shared;
import dev.tenon.plan.logical.SingleRow;
import dev.tenon.plan.logical.Sort;
import dev.tenon.plan.logical.SortKey;
import dev.tenon.plan.logical.Union;
import dev.tenon.plan.logical.Window;
import dev.tenon.vector.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Takes the outer columns out of one subquery, after Neumann and Kemper's "Unnesting Arbitrary Queries".
 *
 * <p>Conditions on the outer row rise through the subquery, to become those of its join. Equalities rise even through a grouping,
 * as more keys. Where a condition can rise no further, or a node computes with an outer column, the rows are <em>pinned</em>:
 * joined to the {@link Domain}, whose columns stand for the outer ones from there on.
 *
 * <pre>
 * (SELECT max(b.v) FROM b WHERE b.k = a.k)    a LEFT JOIN (b GROUP BY b.k) ON b.k = a.k
 * (SELECT max(b.v) FROM b WHERE b.k &lt; a.k)    a LEFT JOIN (b JOIN domain d ON b.k &lt; d.k GROUP BY d.k) ON d.k &lt;=&gt; a.k
 * </pre>
 */
final class Lifting implements Relation.Visitor<Lifted> {
    /** Rows that are to be divided by more keys, and the conditions on those keys. */
    private record Keyed(Lifted input, Map<Column, Expression> keys, List<Expression> conditions) {
        List<Column> columns() {
            return List.copyOf(keys.keySet());
        }

        Relation rowsWithKeys() {
            Map<Column, Expression> definitions = input.rows().itsColumns();
            definitions.putAll(keys);
            return Project.of(input.rows(), definitions);
        }

        Lifted with(Relation rows) {
            return new Lifted(rows, conditions, input.pins());
        }
    }

    private final Unnester unnester;
    private final Domain domain;

    Lifting(Unnester unnester, Domain domain) {
        this.unnester = unnester;
        this.domain = domain;
    }

    Lifted lift(Relation relation) {
        return unnester.isCorrelated(relation) ? relation.accept(this) : Lifted.of(relation, List.of());
    }

    private boolean readsOuter(Expression expression) {
        return !Collections.disjoint(Expressions.columns(expression), domain.parameters());
    }

    private boolean readsOnlyOuter(Expression expression) {
        return domain.parameters().containsAll(Expressions.columns(expression));
    }

    private Lifted pin(Lifted lifted) {
        return lifted.isPinned() ? lifted : join(JoinType.INNER, wholeDomain(), lifted, List.of());
    }

    private Lifted wholeDomain() {
        Relation values = domain.read();
        return Lifted.pinned(values, domain.parameters(), values.columns());
    }

    /** For a pinned side. Each of its rows meets only the other side's rows for the same outer values. */
    private static Lifted join(JoinType type, Lifted pinned, Lifted other, List<Expression> terms) {
        Expression condition = pinned.inward(Expressions.and(concatenate(other.conditions(), terms)));
        return pinned.with(new Join(type, pinned.rows(), other.rows(), condition));
    }

    /** The node's input, pinned if the node reads an outer column. */
    private Lifted inputOf(Relation.Unary node) {
        Lifted input = lift(node.input());
        return node.expressions().stream().anyMatch(this::readsOuter) ? pin(input) : input;
    }

    /** For a node that treats each row on its own, and passes all columns on. */
    private Lifted rowByRow(Relation.Unary node) {
        Lifted input = inputOf(node);
        return input.with(node.over(input.rows()).accept(new Restatement(UnaryOperator.identity(), input::inward)));
    }

    @Override
    public Lifted scan(Scan scan) {
        return Lifted.of(scan, List.of());
    }

    @Override
    public Lifted singleRow(SingleRow row) {
        return Lifted.of(row, List.of());
    }

    @Override
    public Lifted shared(Shared shared) {
        return Lifted.of(shared, List.of());
    }

    @Override
    public Lifted filter(Filter filter) {
        Lifted input = lift(filter.input());
        if (input.isPinned()) {
            return input.with(new Filter(input.rows(), input.inward(filter.condition())));
        }
        Map<Boolean, List<Expression>> outer = byReadingOuter(filter.condition());
        return Lifted.of(
                Filter.of(input.rows(), requireNonNull(outer.get(false))),
                concatenate(input.conditions(), requireNonNull(outer.get(true))));
    }

    private Map<Boolean, List<Expression>> byReadingOuter(Expression condition) {
        return Expressions.factors(condition).stream().collect(Collectors.partitioningBy(this::readsOuter));
    }

    /** Rows that no outer row asks for must not fail the check of a correlated subquery within this one. */
    @Override
    public Lifted forbid(Forbid forbid) {
        if (forbid.input() instanceof Join join && unnester.isCorrelated(join.right())) {
            Lifted joined = dependent(join, pin(lift(join.left())));
            return joined.with(forbid.over(joined.rows()));
        }
        return rowByRow(forbid);
    }

    @Override
    public Lifted draw(Draw draw) {
        return rowByRow(draw);
    }

    @Override
    public Lifted generate(Generate generate) {
        if (!generate.call().function().independent()) {
            throw TenonException.usage(
                    generate.call().function().name()
                            + " is not supported in a subquery that refers to the query around it. Write the subquery as a join.");
        }
        return rowByRow(generate);
    }

    @Override
    public Lifted project(Project project) {
        Lifted input = inputOf(project);
        Map<Column, Expression> definitions = Expressions.definitions(project.columns(), project.expressions());
        definitions.replaceAll((column, expression) -> input.inward(expression));
        input.matchedColumns().forEach(column -> definitions.put(column, column));
        return input.with(Project.of(input.rows(), definitions));
    }

    @Override
    public Lifted expand(Expand expand) {
        Lifted input = inputOf(expand);
        List<Column> more = input.matchedColumns().stream()
                .filter(column -> !expand.columns().contains(column))
                .toList();
        return input.with(new Expand(
                input.rows(),
                concatenate(expand.columns(), more),
                expand.projections().stream()
                        .map(projection -> concatenate(
                                projection.stream().map(input::inward).toList(), more))
                        .toList()));
    }

    /** The rows of each outer row are partitions of their own. A window's operands are columns of its input, so it reads no outer one. */
    @Override
    public Lifted window(Window window) {
        Keyed keyed = keyed(lift(window.input()));
        List<Column> partition = concatenate(keyed.columns(), window.partition());
        return keyed.with(new Window(keyed.rowsWithKeys(), partition, window.order(), window.calls()));
    }

    /** The order of a subquery counts only for its LIMIT. */
    @Override
    public Lifted sort(Sort sort) {
        return lift(sort.input());
    }

    /** Each outer row has first rows of its own. */
    @Override
    public Lifted limit(Limit limit) {
        Keyed keyed = keyed(lift(limit.input()));
        List<SortKey> order = limit.input() instanceof Sort sort ? sort.keys() : List.of();
        Column number = unnester.identifiers().newColumn("row_number()", Type.INT);
        return keyed.with(Window.numbering(keyed.rowsWithKeys(), keyed.columns(), order, number)
                .whereNumber("<=", limit.count()));
    }

    /** A grand total exists for every outer row, so those that have no groups get one that is padded. */
    @Override
    public Lifted aggregate(Aggregate aggregate) {
        List<Literal> total = aggregate.grandTotal();
        if (total == null) {
            return groups(aggregate);
        }
        List<Column> keys = aggregate.keys().stream().map(unnester::columnLike).toList();
        Lifted groups = groups(new Aggregate(
                aggregate.input(), keys, aggregate.keyExpressions(), aggregate.aggregations(), total, false));
        Lifted padded = join(JoinType.LEFT, wholeDomain(), groups, List.of());
        Map<Column, Expression> definitions = unchanged(padded.rows().columns());
        for (int index = 0; index < keys.size(); index++) {
            definitions.put(aggregate.keys().get(index), coalesce(keys.get(index), total.get(index)));
        }
        return padded.with(Project.of(padded.rows(), definitions));
    }

    /** Without the grand total of an outer row that meets no rows. */
    Lifted groups(Aggregate aggregate) {
        Keyed keyed = keyed(inputOf(aggregate));
        Aggregate own = (Aggregate) aggregate.accept(new Restatement(UnaryOperator.identity(), keyed.input()::inward));
        Map<Column, Expression> keys = Expressions.definitions(own.keys(), own.keyExpressions());
        keys.putAll(keyed.keys());
        return keyed.with(Aggregate.of(keyed.input().rows(), keys, own.aggregations()));
    }

    /** The rows of one outer row are those of one key, if every condition that reads them is an equality. */
    private Keyed keyed(Lifted input) {
        if (input.isPinned()) {
            return new Keyed(input, unchanged(input.matchedColumns()), input.conditions());
        }
        Map<Column, Expression> keys = new LinkedHashMap<>();
        List<Expression> conditions = new ArrayList<>();
        for (Expression condition : input.conditions()) {
            if (readsOnlyOuter(condition)) {
                conditions.add(condition);
                continue;
            }
            if (!(condition instanceof Call call)
                    || !Set.of(Call.EQUAL, Call.NULL_SAFE_EQUAL).contains(call.function())) {
                return keyed(pin(input));
            }
            int inner = readsOnlyOuter(call.argument(0)) ? 1 : 0;
            if (readsOuter(call.argument(inner)) || !readsOnlyOuter(call.argument(1 - inner))) {
                return keyed(pin(input));
            }
            Column key = unnester.columnLike(call.argument(inner));
            keys.put(key, call.argument(inner));
            conditions.add(call.with(List.of(call.argument(1 - inner), key)));
        }
        return new Keyed(input, keys, conditions);
    }

    @Override
    public Lifted union(Union union) {
        List<Relation> branches = new ArrayList<>();
        for (Relation input : union.inputs()) {
            Lifted branch = pin(lift(input));
            List<Expression> values =
                    concatenate(input.columns(), List.copyOf(branch.pins().values()));
            branches.add(new Project(
                    branch.rows(), values.stream().map(unnester::columnLike).toList(), values));
        }
        List<Column> pins =
                domain.parameters().stream().map(unnester::columnLike).toList();
        return Lifted.pinned(new Union(branches, concatenate(union.columns(), pins)), domain.parameters(), pins);
    }

    @Override
    public Lifted join(Join join) {
        Set<Column> readByRight = unnester.outerColumns(join.right());
        if (!domain.parameters().containsAll(readByRight)) {
            Lifted left = lift(join.left());
            boolean readsOuter =
                    readsOuter(join.condition()) || readByRight.stream().anyMatch(this::readsOuter);
            return dependent(join, readsOuter ? pin(left) : left);
        }
        Lifted left = lift(join.left());
        Lifted right = lift(join.right());
        return switch (join.type()) {
            case INNER -> inner(left, right, join.condition());
            case LEFT, SEMI, ANTI -> keepingOneSide(join.type(), left, right, join.condition());
            case RIGHT -> keepingOneSide(JoinType.LEFT, right, left, join.condition());
            case FULL -> full(pin(left), pin(right), join.condition());
        };
    }

    /** The right side is a subquery within this one. Its turn comes now that the left reads no outer column. */
    private Lifted dependent(Join join, Lifted left) {
        return left.with(unnester.join(
                join.type(), left.rows(), unnester.restate(join.right(), left::inward), left.inward(join.condition())));
    }

    private Lifted inner(Lifted left, Lifted right, Expression condition) {
        if (left.isPinned() || right.isPinned()) {
            List<Expression> terms = Expressions.conjuncts(condition);
            return left.isPinned()
                    ? join(JoinType.INNER, left, right, terms)
                    : join(JoinType.INNER, right, left, terms);
        }
        Map<Boolean, List<Expression>> outer = byReadingOuter(condition);
        return Lifted.of(
                new Join(JoinType.INNER, left.rows(), right.rows(), Expressions.and(requireNonNull(outer.get(false)))),
                concatenate(concatenate(left.conditions(), right.conditions()), requireNonNull(outer.get(true))));
    }

    /** Conditions on the kept side rise. Those that decide whether its rows have partners cannot. */
    private Lifted keepingOneSide(JoinType type, Lifted kept, Lifted other, Expression condition) {
        boolean rises = other.conditions().isEmpty() && !readsOuter(condition);
        return join(type, rises ? kept : pin(kept), other, Expressions.conjuncts(condition));
    }

    private Lifted full(Lifted left, Lifted right, Expression condition) {
        Relation joined = join(JoinType.FULL, left, right, Expressions.conjuncts(condition))
                .rows();
        Map<Column, Expression> definitions = unchanged(joined.columns());
        List<Column> pins = new ArrayList<>();
        for (Column parameter : domain.parameters()) {
            Column pin = unnester.columnLike(parameter);
            pins.add(pin);
            definitions.put(pin, coalesce(left.inward(parameter), right.inward(parameter)));
        }
        return Lifted.pinned(Project.of(joined, definitions), domain.parameters(), pins);
    }

    private static Expression coalesce(Expression first, Expression second) {
        return second.equals(new Literal(second.type(), null))
                ? first
                : Functions.CATALOG.exactly("coalesce", first.type(), List.of(first, second));
    }

    private static Map<Column, Expression> unchanged(List<Column> columns) {
        return Expressions.definitions(columns, columns);
    }

    private static <T> List<T> concatenate(List<? extends T> first, List<? extends T> second) {
        return Stream.<T>concat(first.stream(), second.stream()).toList();
    }
}
