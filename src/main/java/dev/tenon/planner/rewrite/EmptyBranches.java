package dev.tenon.planner.rewrite;

import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.plan.Side;
import dev.tenon.plan.logical.Filter;
import dev.tenon.plan.logical.Join;
import dev.tenon.plan.logical.Project;
import dev.tenon.plan.logical.Relation;
import dev.tenon.plan.logical.Scan;
import dev.tenon.plan.logical.Shared;
import dev.tenon.plan.logical.SharedPlan;
import dev.tenon.plan.logical.SingleRow;
import dev.tenon.plan.logical.Union;
import java.util.List;

/** Drops the branches of a union that are known to have no rows, as when a filter names the tag of another branch. */
final class EmptyBranches {
    private EmptyBranches() {}

    static Relation drop(Relation original) {
        Relation relation = original.mapInputs(EmptyBranches::drop);
        if (!(relation instanceof Union union)) {
            return relation;
        }
        // Whether a statement fails must not depend on the rules.
        List<Relation> kept = union.inputs().stream()
                .filter(branch ->
                        !isEmpty(branch) || branch.descendants().stream().anyMatch(SharedPlan::canFail))
                .toList();
        if (kept.size() > 1) {
            return new Union(kept, union.columns());
        }
        Relation only = (kept.isEmpty() ? union.inputs() : kept).get(0);
        return new Project(only, union.columns(), List.copyOf(only.columns()));
    }

    private static boolean isEmpty(Relation relation) {
        return relation.byShape(new Relation.ShapeVisitor<>() {
            @Override
            public Boolean scan(Scan scan) {
                return false;
            }

            @Override
            public Boolean singleRow(SingleRow row) {
                return false;
            }

            @Override
            public Boolean shared(Shared shared) {
                return false;
            }

            /** What lets a constant condition pass makes no row out of none. */
            @Override
            public Boolean unary(Relation.Unary unary) {
                return (unary instanceof Filter filter && neverHolds(filter.condition()))
                        || (unary.passesFilterOn().isPresent() && isEmpty(unary.input()));
            }

            @Override
            public Boolean union(Union union) {
                return union.inputs().stream().allMatch(EmptyBranches::isEmpty);
            }

            @Override
            public Boolean join(Join join) {
                boolean left = isEmpty(join.left());
                boolean right = isEmpty(join.right());
                return (left || right)
                        && (left || !join.type().keepsUnmatched(Side.LEFT))
                        && (right || !join.type().keepsUnmatched(Side.RIGHT));
            }
        });
    }

    private static boolean neverHolds(Expression condition) {
        return Expressions.conjuncts(condition).stream().anyMatch(Literal.class::isInstance);
    }
}
