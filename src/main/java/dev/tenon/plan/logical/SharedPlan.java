package dev.tenon.plan.logical;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Literal;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A relation that is computed once and stored, for all the {@link Shared} nodes that read it.
 *
 * @param id unique within a statement. Plans are compared by it alone, since unfolding them could take very long
 * @param columns those of the relation, in an order that rewriting it does not change
 * @param reason why it is not computed for each reader, to follow "because"
 * @param named whether it is a WITH or a view, whose readers could each have a copy instead
 */
public record SharedPlan(int id, Relation relation, List<Column> columns, String reason, boolean named) {
    private static final String VARIES = "computing it twice could give different rows";

    /** The first reader of a new plan, which takes the relation's own columns. */
    public static Shared share(int id, Relation relation, String reason, boolean named) {
        return new Shared(new SharedPlan(id, relation, relation.columns(), reason, named), relation.columns());
    }

    public static SharedPlan varying(int id, Relation relation) {
        return new SharedPlan(id, relation, relation.columns(), VARIES, false);
    }

    /**
     * Why to store a WITH or a view that is used several times. Without a reason each use is computed on its own, where
     * its rows stream, and can be filtered by a join's keys or joined by buckets.
     */
    public static Optional<String> reasonForNamed(Relation relation) {
        if (relation.canVary()) {
            return Optional.of(VARIES);
        }
        // What can fail must see only the rows that each use asks for.
        return isGroups(relation) && relation.descendants().stream().noneMatch(SharedPlan::canFail)
                ? Optional.of("reading its groups again costs less than making them again")
                : Optional.empty();
    }

    /** Why to store the subquery of an IN or a NOT IN, which is read once for its values and again for its NULLs. */
    public static Optional<String> reasonForSubquery(Relation relation) {
        return reasonForTwoReaders(
                relation, "the subquery joins or groups, and is read for its values and again for its NULLs");
    }

    /** Why to store rows that give a subquery the values that it depends on, and are then joined to it. */
    public static Optional<String> reasonForOuterRows(Relation relation) {
        return reasonForTwoReaders(relation, "these rows are joined or grouped, and a subquery reads them too");
    }

    /** Why to store an input of a join that is made once for each alternative of an OR. */
    public static Optional<String> reasonForAlternatives(Relation relation) {
        return reasonForTwoReaders(
                relation, "these rows are joined or grouped, and each alternative of an OR reads them");
    }

    private static Optional<String> reasonForTwoReaders(Relation relation, String ifCostly) {
        if (relation instanceof Shared) {
            return Optional.empty();
        }
        if (relation.canVary()) {
            return Optional.of(VARIES);
        }
        return relation.parts().stream().anyMatch(part -> part instanceof Join || part instanceof Aggregate)
                ? Optional.of(ifCostly)
                : Optional.empty();
    }

    public static boolean canFail(Relation relation) {
        return relation instanceof Forbid || relation.expressions().stream().anyMatch(Expression::canFail);
    }

    /** Whether all rows come from groupings, so that storing them costs less than the shuffles that they took. */
    public static boolean isGroups(Relation relation) {
        return relation.byShape(new Relation.ShapeVisitor<>() {
            @Override
            public Boolean scan(Scan scan) {
                return false;
            }

            @Override
            public Boolean singleRow(SingleRow row) {
                return false;
            }

            /** That is stored already. */
            @Override
            public Boolean shared(Shared shared) {
                return false;
            }

            @Override
            public Boolean unary(Relation.Unary unary) {
                return unary instanceof Aggregate || (!unary.multipliesRows() && isGroups(unary.input()));
            }

            @Override
            public Boolean union(Union union) {
                return union.inputs().stream().allMatch(SharedPlan::isGroups);
            }

            /** A join without a condition may get its keys from a reader. */
            @Override
            public Boolean join(Join join) {
                return isGroups(join.left())
                        && (!join.type().emitsPairs()
                                || (isGroups(join.right()) && !join.condition().equals(Literal.TRUE)));
            }
        });
    }

    /** The plans that a relation reads, directly or not. Each comes after all those that read it. */
    public static List<SharedPlan> readBy(Relation root) {
        Deque<SharedPlan> ordered = new ArrayDeque<>();
        collect(root, new HashSet<>(), ordered);
        return List.copyOf(ordered);
    }

    private static void collect(Relation relation, Set<SharedPlan> seen, Deque<SharedPlan> ordered) {
        for (Relation part : relation.parts()) {
            if (part instanceof Shared reader && seen.add(reader.plan())) {
                collect(reader.plan().relation(), seen, ordered);
                ordered.push(reader.plan());
            }
        }
    }

    public SharedPlan over(Relation other) {
        return new SharedPlan(id, other, columns, reason, named);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof SharedPlan plan && plan.id == id;
    }

    @Override
    public int hashCode() {
        return id;
    }

    @Override
    public String toString() {
        return "shared plan " + id;
    }
}
