package dev.tenon.planner.rewrite;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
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
import dev.tenon.plan.logical.Relation;
import dev.tenon.plan.logical.Scan;
import dev.tenon.plan.logical.Shared;
import dev.tenon.plan.logical.SharedPlan;
import dev.tenon.plan.logical.SingleRow;
import dev.tenon.plan.logical.Sort;
import dev.tenon.plan.logical.SortKey;
import dev.tenon.plan.logical.Union;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Gives each reader of a shared plan a copy of its own. Whatever could vary between the copies stays shared beneath them. */
final class Unsharing {
    /** Apart from those of the binder and of an insert. */
    private static final int FIRST_COLUMN_ID = 1 << 29;

    /** Apart from those of the binder and of {@link Sharing}. */
    private static final int FIRST_PLAN_ID = -(1 << 20);

    /** So that plans that read one another cannot unfold without end. */
    private static final int MOST_COPIED_NODES = 500;

    private final IdentityHashMap<Relation, SharedPlan> varying = new IdentityHashMap<>();
    private int columnIds = FIRST_COLUMN_ID;
    private int copiedNodes;

    /** Whether copies would differ from the plan, and there is room for so many. */
    boolean isPossible(SharedPlan plan, int readers) {
        int nodes = copiedPart(plan.relation()).size();
        return plan.named() && nodes > 0 && copiedNodes + nodes * readers <= MOST_COPIED_NODES;
    }

    /** The nodes of which each reader would get a copy. */
    static List<Relation> copiedPart(Relation relation) {
        return staysShared(relation)
                ? List.of()
                : Stream.concat(
                                Stream.of(relation),
                                relation.inputs().stream().flatMap(input -> copiedPart(input).stream()))
                        .toList();
    }

    private static boolean staysShared(Relation relation) {
        return relation.varies() || !relation.isDeterministic();
    }

    Relation apply(Relation root, SharedPlan plan) {
        UnaryOperator<Relation> inline = relation -> Leaves.map(
                relation,
                leaf -> leaf instanceof Shared reader && reader.plan().equals(plan)
                        ? new Copy(reader).of(plan.relation())
                        : leaf);
        return Sharing.inEachPlan(root, inline);
    }

    /** One reader's, with columns of its own throughout. */
    private final class Copy implements Relation.Visitor<Relation> {
        private final Map<Integer, Column> renamed = new HashMap<>();
        private final boolean keepsColumns;

        Copy(Shared reader) {
            List<Column> ofPlan = reader.plan().columns();
            // The first reader has the plan's own columns, to which hints refer.
            keepsColumns = reader.columns().equals(ofPlan);
            IntStream.range(0, ofPlan.size())
                    .forEach(index ->
                            renamed.put(ofPlan.get(index).id(), reader.columns().get(index)));
        }

        Relation of(Relation relation) {
            copiedNodes++;
            if (!staysShared(relation)) {
                return relation.accept(this);
            }
            SharedPlan plan = varying.get(relation);
            if (plan == null) {
                plan = SharedPlan.varying(FIRST_PLAN_ID - varying.size(), relation);
                varying.put(relation, plan);
            }
            return new Shared(plan, columns(plan.columns()));
        }

        private Column column(Column column) {
            return keepsColumns
                    ? column
                    : renamed.computeIfAbsent(column.id(), id -> new Column(columnIds++, column.name(), column.type()));
        }

        private List<Column> columns(List<Column> columns) {
            return columns.stream().map(this::column).toList();
        }

        private Expression expression(Expression expression) {
            List<Column> read = List.copyOf(Expressions.columns(expression));
            return Expressions.substitute(expression, Expressions.definitions(read, columns(read)));
        }

        private List<Expression> expressions(List<Expression> expressions) {
            return expressions.stream().map(this::expression).toList();
        }

        @Override
        public Relation scan(Scan scan) {
            return new Scan(scan.table(), columns(scan.columns()), scan.positions());
        }

        @Override
        public Relation singleRow(SingleRow row) {
            return new SingleRow();
        }

        @Override
        public Relation shared(Shared shared) {
            return new Shared(shared.plan(), columns(shared.columns()));
        }

        @Override
        public Relation filter(Filter filter) {
            return new Filter(of(filter.input()), expression(filter.condition()));
        }

        @Override
        public Relation forbid(Forbid forbid) {
            return new Forbid(of(forbid.input()), expression(forbid.condition()), forbid.message());
        }

        @Override
        public Relation project(Project project) {
            return new Project(of(project.input()), columns(project.columns()), expressions(project.expressions()));
        }

        @Override
        public Relation expand(Expand expand) {
            return new Expand(
                    of(expand.input()),
                    columns(expand.columns()),
                    expand.projections().stream().map(this::expressions).toList());
        }

        @Override
        public Relation generate(Generate generate) {
            return new Generate(
                    of(generate.input()),
                    generate.call().with(expressions(generate.expressions())),
                    columns(generate.made()),
                    generate.outer());
        }

        @Override
        public Relation draw(Draw draw) {
            throw new IllegalStateException("Random numbers stay shared");
        }

        @Override
        public Relation aggregate(Aggregate aggregate) {
            return new Aggregate(
                    of(aggregate.input()),
                    columns(aggregate.keys()),
                    expressions(aggregate.keyExpressions()),
                    aggregate.aggregations().stream()
                            .map(each -> new Aggregation(
                                    column(each.output()), each.call(), expressions(each.arguments()), each.phase()))
                            .toList(),
                    aggregate.grandTotal());
        }

        @Override
        public Relation sort(Sort sort) {
            return new Sort(
                    of(sort.input()),
                    columns(sort.distribution()),
                    sort.keys().stream()
                            .map(key -> new SortKey(column(key.column()), key.ascending(), key.nullsFirst()))
                            .toList());
        }

        @Override
        public Relation limit(Limit limit) {
            throw new IllegalStateException("The rows of a LIMIT stay shared");
        }

        @Override
        public Relation union(Union union) {
            return new Union(union.inputs().stream().map(this::of).toList(), columns(union.columns()));
        }

        @Override
        public Relation join(Join join) {
            return new Join(join.type(), of(join.left()), of(join.right()), expression(join.condition()));
        }
    }
}
