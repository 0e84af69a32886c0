package dev.tenon.planner.rewrite;

import static java.util.Objects.requireNonNull;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.plan.JoinType;
import dev.tenon.plan.Side;
import dev.tenon.plan.Size;
import dev.tenon.plan.logical.Aggregate;
import dev.tenon.plan.logical.Aggregation;
import dev.tenon.plan.logical.Draw;
import dev.tenon.plan.logical.Expand;
import dev.tenon.plan.logical.Filter;
import dev.tenon.plan.logical.Forbid;
import dev.tenon.plan.logical.Generate;
import dev.tenon.plan.logical.Join;
import dev.tenon.plan.logical.Limit;
import dev.tenon.plan.logical.Project;
import dev.tenon.plan.logical.Query;
import dev.tenon.plan.logical.Relation;
import dev.tenon.plan.logical.Scan;
import dev.tenon.plan.logical.Shared;
import dev.tenon.plan.logical.SharedPlan;
import dev.tenon.plan.logical.SingleRow;
import dev.tenon.plan.logical.Sort;
import dev.tenon.plan.logical.SortKey;
import dev.tenon.plan.logical.Union;
import dev.tenon.plan.logical.Window;
import dev.tenon.plan.logical.WindowCall;
import dev.tenon.plan.stage.AggregateSpec;
import dev.tenon.plan.stage.Inequality;
import dev.tenon.plan.stage.JoinSpec;
import dev.tenon.plan.stage.Step;
import dev.tenon.plan.stage.WindowSpec;
import dev.tenon.planner.condition.Inequalities;
import dev.tenon.planner.condition.JoinCondition;
import dev.tenon.planner.condition.TermSides;
import dev.tenon.planner.estimate.Cardinality;
import dev.tenon.storage.table.Table;
import dev.tenon.storage.table.TableFiles;
import dev.tenon.storage.table.TableScan;
import dev.tenon.vector.Type;
import dev.tenon.vector.key.KeyFormat;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns an optimised query into a {@link Node} tree, asking each relation for only the columns that its reader needs. */
public final class Rewriter {
    private static final Node SINGLE_ROW = new Node.SingleRow(List.of(), new Estimate(1, Map.of(), 0, true));

    private final Query query;
    private final Map<Table, TableFiles> files;
    private final Cardinality cardinality;
    /** For each shared relation, the places of the columns that any of its readers needs. */
    private final Map<Integer, Set<Integer>> sharedColumns;

    private final Map<SharedPlan, Node.Stored> stored = new HashMap<>();
    private boolean foundMoreSharedColumns;
    private int joins;
    private int windows;
    private int otherNodes;
    /** The binder's columns count up from zero, and these count down. */
    private int keyColumns;

    private Rewriter(Query query, Map<Table, TableFiles> files, Map<Integer, Set<Integer>> sharedColumns) {
        this.sharedColumns = sharedColumns;
        this.query = query;
        this.files = files;
        cardinality = new Cardinality(files);
    }

    /** The root's columns are the query's output. Joins are numbered from 1, in the order in which they run. */
    public static Node rewrite(Query query, Map<Table, TableFiles> files) {
        Map<Integer, Set<Integer>> sharedColumns = new HashMap<>();
        Rewriter rewriter;
        Node root;
        do {
            rewriter = new Rewriter(query, files, sharedColumns);
            root = rewriter.lower(query.root(), Set.copyOf(query.output()));
        } while (rewriter.foundMoreSharedColumns);
        return project(root, query.output(), List.copyOf(query.output()));
    }

    /** The result has exactly those of the relation's columns that are needed. */
    private Node lower(Relation relation, Set<Column> needed) {
        return keep(needed, relation.accept(new Lowering(needed)));
    }

    /** Gives at least those of a relation's columns that are needed. */
    private final class Lowering implements Relation.Visitor<Node> {
        private final Set<Column> needed;

        Lowering(Set<Column> needed) {
            this.needed = needed;
        }

        @Override
        public Node scan(Scan scan) {
            return lowerScan(scan, needed);
        }

        @Override
        public Node singleRow(SingleRow row) {
            return SINGLE_ROW;
        }

        @Override
        public Node shared(Shared shared) {
            return lowerShared(shared, needed);
        }

        @Override
        public Node filter(Filter filter) {
            Set<Column> read = withColumnsOf(filter.expressions(), needed);
            Node input = filter.input() instanceof Window window
                    ? keep(read, lowerWindow(window, read, filter.condition()))
                    : lower(filter.input(), read);
            input = input instanceof Node.Scan scan ? scan.narrowed(filter.condition()) : input;
            Step step = new Step.Filter(input.columns(), filter.condition());
            return new Node.Transform(
                    input,
                    step,
                    input.columns(),
                    input.estimate().withRows(input.estimate().rows()));
        }

        @Override
        public Node forbid(Forbid forbid) {
            Node input = lower(forbid.input(), withColumnsOf(forbid.expressions(), needed));
            Step step = new Step.Forbid(input.columns(), forbid.condition(), forbid.message());
            return new Node.Transform(input, step, input.columns(), input.estimate());
        }

        @Override
        public Node project(Project project) {
            List<Column> kept = only(needed, project.columns());
            List<Expression> expressions = pick(kept, project.columns(), project.expressions());
            return Rewriter.project(lower(project.input(), withColumnsOf(expressions, Set.of())), kept, expressions);
        }

        @Override
        public Node expand(Expand expand) {
            return lowerExpand(expand, needed);
        }

        @Override
        public Node generate(Generate generate) {
            return lowerGenerate(generate, needed);
        }

        @Override
        public Node draw(Draw draw) {
            Node input = lower(draw.input(), needed);
            List<Column> columns = Stream.concat(input.columns().stream(), Stream.of(draw.column()))
                    .toList();
            return new Node.Transform(
                    input, new Step.Draw(draw.seed()), columns, input.estimate().projected(columns, columns));
        }

        @Override
        public Node aggregate(Aggregate aggregate) {
            return lowerAggregate(aggregate, needed);
        }

        @Override
        public Node window(Window window) {
            return lowerWindow(window, needed, Literal.TRUE);
        }

        @Override
        public Node sort(Sort sort) {
            return lowerSort(sort, needed);
        }

        @Override
        public Node limit(Limit limit) {
            Node input = limit.input() instanceof Sort sort ? lowerSort(sort, needed) : lower(limit.input(), needed);
            return Rewriter.this.limit(input, limit.count());
        }

        @Override
        public Node union(Union union) {
            return lowerUnion(union, needed);
        }

        @Override
        public Node join(Join join) {
            return NullAwareAntiJoin.rewrite(join)
                    .map(plain -> lower(plain, needed))
                    .orElseGet(() -> lowerJoin(join, needed));
        }
    }

    private Node lowerExpand(Expand expand, Set<Column> needed) {
        List<Column> kept = only(needed, expand.columns());
        List<List<Expression>> projections = expand.projections().stream()
                .map(projection -> pick(kept, expand.columns(), projection))
                .toList();
        Node input = lower(
                expand.input(),
                withColumnsOf(projections.stream().flatMap(List::stream).toList(), Set.of()));
        Estimate estimate = input.estimate()
                .projected(kept, projections.get(0))
                .withRows(input.estimate().rows() * projections.size());
        return new Node.Transform(input, new Step.Expand(input.columns(), projections), kept, estimate);
    }

    private Node lowerGenerate(Generate generate, Set<Column> needed) {
        List<Column> carried = only(needed, generate.input().columns());
        List<Expression> operands =
                Stream.concat(carried.stream(), generate.expressions().stream()).toList();
        List<Column> columns = new ArrayList<>(carried);
        generate.expressions()
                .forEach(argument ->
                        columns.add(new Column(--keyColumns, Expressions.toSql(argument), argument.type())));
        Node input = project(lower(generate.input(), withColumnsOf(operands, Set.of())), columns, operands);
        return new Node.Transform(
                input,
                new Step.Generate(carried, generate.call(), generate.outer()),
                Stream.concat(carried.stream(), generate.made().stream()).toList(),
                input.estimate().generated(carried, generate));
    }

    private Node lowerAggregate(Aggregate all, Set<Column> needed) {
        List<Aggregation> aggregations = all.aggregations().stream()
                .filter(aggregation -> needed.contains(aggregation.output()))
                .toList();
        AggregateSpec spec = new AggregateSpec(all.keys(), aggregations, all.grandTotal());
        List<Expression> operands = Stream.concat(
                        all.keyExpressions().stream(),
                        aggregations.stream().flatMap(aggregation -> aggregation.arguments().stream()))
                .toList();
        Node input = lower(all.input(), withColumnsOf(operands, Set.of()));
        if (all.keys().isEmpty()
                && input instanceof Node.Scan scan
                && scan.estimate().measured()
                && aggregations.stream().allMatch(Aggregation::countsRows)) {
            // The footers have the answer. Like any aggregate, that of no rows is NULL.
            long rows = scan.files().rows();
            return project(
                    SINGLE_ROW,
                    spec.columns(),
                    Collections.nCopies(aggregations.size(), new Literal(Type.BIGINT, rows == 0 ? null : rows)));
        }
        List<Column> columns = new ArrayList<>(all.keys());
        operands.stream()
                .skip(columns.size())
                .forEach(argument -> columns.add(new Column(--keyColumns, "argument", argument.type())));
        Node projected = project(input, columns, operands);
        Estimate estimate = input.estimate()
                .projected(
                        spec.columns(),
                        Stream.concat(
                                        all.keyExpressions().stream(),
                                        aggregations.stream().map(Aggregation::ofLikeWidth))
                                .toList())
                .withRows(all.keys().isEmpty() ? 1 : input.estimate().rows());
        if (all.partial()) {
            return new Node.Transform(projected, new Step.Combine(spec), spec.columns(), estimate);
        }
        return new Node.Aggregate(--otherNodes, projected, spec, likelySize(all, estimate), spec.columns(), estimate);
    }

    /** Rows that fail {@code condition} may be left out. */
    private Node lowerWindow(Window all, Set<Column> needed, Expression condition) {
        Window window = all.computingOnly(needed);
        if (window.calls().isEmpty()) {
            return lower(window.input(), needed);
        }
        Node input = lower(window.input(), withColumnsOf(window.expressions(), needed));
        List<SortKey> keys = Stream.concat(
                        window.partition().stream().map(column -> new SortKey(column, true, true)),
                        window.order().stream())
                .toList();
        WindowSpec spec = new WindowSpec(
                ++windows,
                input.columns(),
                SortKey.ordering(keys, input.columns()),
                window.partition().size(),
                window.calls());
        List<Column> columns = Stream.concat(
                        input.columns().stream(), window.calls().stream().map(WindowCall::output))
                .toList();
        List<Expression> likeWidths = Stream.concat(
                        input.columns().stream(), window.calls().stream().map(WindowCall::ofLikeWidth))
                .toList();
        return new Node.Window(
                --otherNodes,
                input,
                spec,
                RankLimits.leaders(spec, condition).orElse(null),
                likelySize(window, input.estimate()),
                columns,
                input.estimate().projected(columns, likeWidths));
    }

    private Node lowerSort(Sort sort, Set<Column> needed) {
        Node input = lower(sort.input(), withColumnsOf(sort.expressions(), needed));
        KeyFormat distribution = new KeyFormat(sort.distribution().stream()
                .map(column -> new KeyFormat.Part(input.columns().indexOf(column), column.type(), true))
                .toList());
        return new Node.Sort(
                --otherNodes,
                input,
                distribution,
                SortKey.ordering(sort.keys(), input.columns()),
                likelySize(sort, input.estimate()),
                input.columns(),
                input.estimate());
    }

    private Node lowerUnion(Union union, Set<Column> needed) {
        List<Column> kept = only(needed, union.columns());
        List<Node> branches = new ArrayList<>();
        for (Relation input : union.inputs()) {
            List<Column> own = pick(kept, union.columns(), input.columns());
            branches.add(project(lower(input, Set.copyOf(own)), kept, List.copyOf(own)));
        }
        List<Estimate> parts = branches.stream().map(Node::estimate).toList();
        Estimate estimate = new Estimate(
                parts.stream().mapToDouble(Estimate::rows).sum(),
                Collections.max(parts, Comparator.comparingDouble(Estimate::rows))
                        .widths(),
                parts.stream().mapToLong(Estimate::fileBytes).sum(),
                false);
        return new Node.Union(List.copyOf(branches), kept, estimate);
    }

    /** A reader that needs more than was stored for those before it spoils this pass, and the next one knows better. */
    private Node lowerShared(Shared reader, Set<Column> needed) {
        SharedPlan plan = reader.plan();
        Set<Integer> places = sharedColumns.computeIfAbsent(plan.id(), unused -> new TreeSet<>());
        if (places.addAll(only(needed, reader.columns()).stream()
                .map(reader.columns()::indexOf)
                .toList())) {
            foundMoreSharedColumns |= stored.remove(plan) != null;
        }
        Node.Stored first = stored.get(plan);
        if (first == null) {
            List<Column> kept = places.stream().map(plan.columns()::get).toList();
            Node rows = project(lower(plan.relation(), Set.copyOf(kept)), kept, List.copyOf(kept));
            first = new Node.Stored(
                    --otherNodes,
                    rows,
                    plan.reason(),
                    kept,
                    rows.estimate().withRows(rows.estimate().rows()));
            stored.put(plan, first);
        }
        List<Column> columns = places.stream().map(reader.columns()::get).toList();
        return new Node.Stored(
                first.id(),
                first.input(),
                first.reason(),
                columns,
                first.estimate().projected(columns, first.columns()));
    }

    private Node lowerScan(Scan scan, Set<Column> needed) {
        List<Column> columns = only(needed, scan.columns());
        List<Integer> positions = pick(columns, scan.columns(), scan.positions());
        return new Node.Scan(
                new TableScan(scan.table(), positions, Literal.TRUE), requireNonNull(files.get(scan.table())), columns);
    }

    private Node lowerJoin(Join join, Set<Column> needed) {
        JoinCondition condition = JoinCondition.of(join);
        Set<Column> carried = withColumnsOf(List.of(condition.residual()), needed);
        List<Inequalities.Found> found = Inequalities.of(new TermSides(join), condition.residual());
        Keyed left = withKeys(
                join.left(),
                condition.keys(Side.LEFT),
                found.stream().map(Inequalities.Found::left).toList(),
                carried);
        Keyed right = withKeys(
                join.right(),
                condition.keys(Side.RIGHT),
                found.stream().map(Inequalities.Found::right).toList(),
                carried);
        List<Inequality> inequalities = IntStream.range(0, found.size())
                .mapToObj(index -> found.get(index)
                        .over(left.ends().get(index), right.ends().get(index)))
                .toList();
        JoinSpec spec = new JoinSpec(
                ++joins,
                join.type(),
                new JoinSpec.Input(left.node().columns(), left.keys()),
                new JoinSpec.Input(right.node().columns(), right.keys()),
                condition.keys().stream().map(JoinCondition.Key::nullSafe).toList(),
                condition.nestedLoop(),
                inequalities,
                condition.residual(),
                only(needed, join.columns()));
        boolean anyRowWillDo =
                spec.asksOnlyExistence() && condition.keys(Side.RIGHT).stream().allMatch(Literal.class::isInstance);
        Node rightNode = anyRowWillDo ? limit(right.node(), 1) : right.node();
        return new Node.Join(
                spec,
                left.node(),
                rightNode,
                condition.plainKeys(Side.LEFT),
                condition.plainKeys(Side.RIGHT),
                NamedHotKeys.hashes(query.hotKeys(), condition),
                likelySize(join.left(), left.node().estimate()),
                likelySize(join.right(), rightNode.estimate()),
                hinted(join),
                estimate(spec, left.node().estimate(), rightNode.estimate()));
    }

    /** The estimate, with the relation's filters as selective as they look. */
    private Size likelySize(Relation relation, Estimate estimate) {
        return estimate.withRows(Math.min(estimate.rows(), cardinality.rows(relation)))
                .size();
    }

    private @Nullable Side hinted(Join join) {
        List<Side> sides = Stream.of(Side.values())
                .filter(side -> !join.input(side).columns().isEmpty()
                        && query.broadcast().containsAll(join.input(side).columns()))
                .toList();
        return sides.isEmpty() ? null : sides.get(sides.size() - 1);
    }

    private record Keyed(Node node, List<Column> keys, List<Column> ends) {}

    /** Computes each key, and each operand of an inequality, that is not a plain column, so that operators deal in columns alone. */
    private Keyed withKeys(Relation relation, List<Expression> keys, List<Expression> ends, Set<Column> carried) {
        Node input = lower(relation, withColumnsOf(keys, carried));
        Map<Expression, Column> columns = new LinkedHashMap<>();
        only(carried, input.columns()).forEach(column -> columns.put(column, column));
        List<Column> keyList = keys.stream()
                .map(key -> columns.computeIfAbsent(key, this::columnFor))
                .toList();
        List<Column> endList = ends.stream()
                .map(end -> columns.computeIfAbsent(end, this::columnFor))
                .toList();
        if (Set.copyOf(columns.values()).equals(Set.copyOf(input.columns()))) {
            return new Keyed(input, keyList, endList);
        }
        return new Keyed(
                project(input, List.copyOf(columns.values()), List.copyOf(columns.keySet())), keyList, endList);
    }

    private Column columnFor(Expression key) {
        return key instanceof Column column ? column : new Column(--keyColumns, Expressions.toSql(key), key.type());
    }

    /** Takes a keyed join to be from a foreign key to a primary one, as most are. */
    private static Estimate estimate(JoinSpec join, Estimate left, Estimate right) {
        double rows = !join.type().emitsPairs()
                ? left.rows()
                : join.nestedLoop() && join.inequalities().size() < 2
                        ? Math.max(left.rows(), 1) * Math.max(right.rows(), 1)
                        : join.type() == JoinType.FULL
                                ? left.rows() + right.rows()
                                : Math.max(left.rows(), right.rows());
        Map<Column, Double> widths = new LinkedHashMap<>();
        for (Column column : join.output()) {
            widths.put(column, (join.left().columns().contains(column) ? left : right).widthOf(column));
        }
        return new Estimate(rows, widths, left.fileBytes() + right.fileBytes(), false);
    }

    private Node limit(Node input, long count) {
        Estimate estimate = input.estimate().withRows(Math.min(input.estimate().rows(), (double) count));
        return new Node.Limit(--otherNodes, input, count, input.columns(), estimate);
    }

    private static Node project(Node input, List<Column> columns, List<Expression> expressions) {
        if (columns.equals(input.columns()) && expressions.equals(input.columns())) {
            return input;
        }
        return new Node.Transform(
                input,
                new Step.Project(input.columns(), expressions),
                columns,
                input.estimate().projected(columns, expressions));
    }

    private static Node keep(Set<Column> needed, Node node) {
        List<Column> kept = only(needed, node.columns());
        return project(node, kept, List.copyOf(kept));
    }

    /** Of {@code values}, one for each of {@code columns}, those that belong to the wanted columns. */
    private static <T> List<T> pick(List<Column> wanted, List<Column> columns, List<T> values) {
        return wanted.stream()
                .map(column -> values.get(columns.indexOf(column)))
                .toList();
    }

    private static List<Column> only(Set<Column> needed, List<Column> columns) {
        return columns.stream().filter(needed::contains).toList();
    }

    private static Set<Column> withColumnsOf(List<? extends Expression> expressions, Set<Column> columns) {
        Set<Column> all = Expressions.columnsOfAll(expressions);
        all.addAll(columns);
        return all;
    }
}
