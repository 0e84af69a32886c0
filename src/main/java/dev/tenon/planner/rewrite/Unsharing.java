package dev.tenon.planner.rewrite;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.plan.logical.Aggregation;
import dev.tenon.plan.logical.Relation;
import dev.tenon.plan.logical.SharedPlan;
import dev.tenon.plan.logical.SortKey;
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
                leaf -> leaf instanceof Relation.Shared reader && reader.plan().equals(plan)
                        ? new Copy(reader).of(plan.relation())
                        : leaf);
        return Sharing.inEachPlan(root, inline);
    }

    /** One reader's, with columns of its own throughout. */
    private final class Copy implements Relation.Visitor<Relation> {
        private final Map<Integer, Column> renamed = new HashMap<>();
        private final boolean keepsColumns;

        Copy(Relation.Shared reader) {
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
            return new Relation.Shared(plan, columns(plan.columns()));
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
        public Relation scan(Relation.Scan scan) {
            return new Relation.Scan(scan.table(), columns(scan.columns()), scan.positions());
        }

        @Override
        public Relation singleRow(Relation.SingleRow row) {
            return new Relation.SingleRow();
        }

        @Override
        public Relation shared(Relation.Shared shared) {
            return new Relation.Shared(shared.plan(), columns(shared.columns()));
        }

        @Override
        public Relation filter(Relation.Filter filter) {
            return new Relation.Filter(of(filter.input()), expression(filter.condition()));
        }

        @Override
        public Relation forbid(Relation.Forbid forbid) {
            return new Relation.Forbid(of(forbid.input()), expression(forbid.condition()), forbid.message());
        }

        @Override
        public Relation project(Relation.Project project) {
            return new Relation.Project(
                    of(project.input()), columns(project.columns()), expressions(project.expressions()));
        }

        @Override
        public Relation expand(Relation.Expand expand) {
            return new Relation.Expand(
                    of(expand.input()),
                    columns(expand.columns()),
                    expand.projections().stream().map(this::expressions).toList());
        }

        @Override
        public Relation draw(Relation.Draw draw) {
            throw new IllegalStateException("Random numbers stay shared");
        }

        @Override
        public Relation aggregate(Relation.Aggregate aggregate) {
            return new Relation.Aggregate(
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
        public Relation sort(Relation.Sort sort) {
            return new Relation.Sort(
                    of(sort.input()),
                    columns(sort.distribution()),
                    sort.keys().stream()
                            .map(key -> new SortKey(column(key.column()), key.ascending(), key.nullsFirst()))
                            .toList());
        }

        @Override
        public Relation limit(Relation.Limit limit) {
            throw new IllegalStateException("The rows of a LIMIT stay shared");
        }

        @Override
        public Relation union(Relation.Union union) {
            return new Relation.Union(union.inputs().stream().map(this::of).toList(), columns(union.columns()));
        }

        @Override
        public Relation join(Relation.Join join) {
            return new Relation.Join(join.type(), of(join.left()), of(join.right()), expression(join.condition()));
        }
    }
}
