package dev.tenon.sql.bind;

import static java.util.Objects.requireNonNull;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.plan.logical.Aggregate;
import dev.tenon.plan.logical.Filter;
import dev.tenon.plan.logical.Limit;
import dev.tenon.plan.logical.Project;
import dev.tenon.plan.logical.Query;
import dev.tenon.plan.logical.Relation;
import dev.tenon.plan.logical.Scan;
import dev.tenon.plan.logical.Shared;
import dev.tenon.plan.logical.SharedPlan;
import dev.tenon.plan.logical.SingleRow;
import dev.tenon.plan.logical.Sort;
import dev.tenon.plan.logical.Window;
import dev.tenon.storage.format.Formats;
import dev.tenon.storage.table.Storage;
import dev.tenon.storage.table.Table;
import dev.tenon.vector.Type;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The queries of a multi-insert. If their FROM is more than a scan, it is computed once into a temporary table that they
 * all read: a join then runs once, and all of them see the same random numbers.
 *
 * @param source the very relation that each of the queries holds
 */
@SuppressWarnings("ReferenceEquality")
public record SharedSource(Relation source, List<Query> queries) {
    public boolean isWorthStoring() {
        return !source.descendants().stream()
                .allMatch(relation ->
                        relation instanceof Scan || relation instanceof Project || relation instanceof Filter);
    }

    /** Whether two of the queries, or one and the source, each compute a relation whose rows are left to chance. */
    boolean repeatsAChance() {
        Set<SharedPlan> seen = new HashSet<>();
        Stream<Relation> ownParts = queries.stream().map(query -> replaced(query.root(), new SingleRow()));
        return Stream.concat(Stream.of(source), ownParts)
                .flatMap(relation -> SharedPlan.readBy(relation).stream())
                .anyMatch(plan -> isLeftToChance(plan.relation()) && !seen.add(plan));
    }

    /** The last digits of a sum, and the order of tied rows in a window or an ordered LIMIT, are let pass. */
    private static boolean isLeftToChance(Relation relation) {
        return relation.descendants().stream()
                .anyMatch(part -> !part.isDeterministic()
                        || (part.varies()
                                && !(part instanceof Aggregate)
                                && !(part instanceof Window window
                                        && !window.order().isEmpty())
                                && !(part instanceof Limit limit && limit.input() instanceof Sort)));
    }

    /** The rows and columns that any of the queries needs, under the names that {@link #table} gives them. */
    public Query storing() {
        List<Expression> conditions = queries.stream()
                .map(query -> readers(query.root()).stream()
                        .flatMap(reader -> reader instanceof Filter filter && filter.input() == source
                                ? Stream.of(filter.condition())
                                : Stream.empty())
                        .findFirst()
                        .orElse(Literal.TRUE))
                .toList();
        Map<Column, Expression> projection = new LinkedHashMap<>();
        // A table cannot be without columns.
        projection.put(new Column(Integer.MAX_VALUE, "present", Type.BOOLEAN), Literal.TRUE);
        storedColumns().forEach(column -> projection.put(column, column));
        return queries.get(queries.size() - 1)
                .selecting(
                        Project.of(new Filter(source, Expressions.or(conditions)), projection),
                        List.copyOf(projection.keySet()),
                        IntStream.range(0, projection.size())
                                .mapToObj(index -> "c" + index)
                                .toList());
    }

    public Table table(String location) {
        Storage storage = Formats.inPassing(storing().fields());
        return new Table(
                "the shared source",
                location,
                storage.format(),
                storage.columns(),
                List.of(),
                storage.properties(),
                null,
                null);
    }

    /** The queries, over a table that holds the rows of {@link #storing}. */
    public List<Query> reading(Table stored) {
        List<Column> columns = storedColumns();
        Map<Column, Expression> restored = new LinkedHashMap<>();
        source.columns()
                .forEach(column ->
                        restored.put(column, columns.contains(column) ? column : new Literal(column.type(), null)));
        Relation scan = Project.of(
                new Scan(
                        stored,
                        columns,
                        IntStream.rangeClosed(1, columns.size()).boxed().toList()),
                restored);
        return queries.stream()
                .map(query -> query.withRoot(replaced(query.root(), scan)))
                .toList();
    }

    private Relation replaced(Relation relation, Relation scan) {
        return replaced(relation, scan, new HashMap<>());
    }

    /** A correlated subquery may have put the source into a shared plan. */
    private Relation replaced(Relation relation, Relation scan, Map<SharedPlan, SharedPlan> plans) {
        if (relation == source) {
            return scan;
        }
        if (relation instanceof Shared reader) {
            if (!plans.containsKey(reader.plan())) {
                plans.put(
                        reader.plan(), reader.plan().over(replaced(reader.plan().relation(), scan, plans)));
            }
            return new Shared(requireNonNull(plans.get(reader.plan())), reader.columns());
        }
        return relation.mapInputs(input -> replaced(input, scan, plans));
    }

    private List<Column> storedColumns() {
        Set<Column> read = queries.stream()
                .flatMap(query -> readers(query.root()).stream())
                .flatMap(reader -> reader.expressions().stream())
                .flatMap(expression -> Expressions.columns(expression).stream())
                .collect(Collectors.toSet());
        return source.columns().stream()
                .filter(column -> read.contains(column) && !column.type().equals(Type.VOID))
                .toList();
    }

    /** The relations of a query that are not part of the source. */
    private List<Relation> readers(Relation root) {
        List<Relation> readers = new ArrayList<>();
        Set<SharedPlan> seen = new HashSet<>();
        Deque<Relation> waiting = new ArrayDeque<>(List.of(root));
        while (!waiting.isEmpty()) {
            Relation relation = waiting.pop();
            if (relation != source) {
                readers.add(relation);
                waiting.addAll(relation.inputs());
                if (relation instanceof Shared reader && seen.add(reader.plan())) {
                    waiting.add(reader.plan().relation());
                }
            }
        }
        return readers;
    }
}
