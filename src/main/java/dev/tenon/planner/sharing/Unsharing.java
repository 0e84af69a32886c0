package dev.tenon.planner.sharing;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.plan.logical.Relation;
import dev.tenon.plan.logical.Restatement;
import dev.tenon.plan.logical.Shared;
import dev.tenon.plan.logical.SharedPlan;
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
    private final class Copy {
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
                return relation.mapInputs(this::of).accept(new Restatement(this::column, this::expression));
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
    }
}
