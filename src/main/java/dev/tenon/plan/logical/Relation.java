package dev.tenon.plan.logical;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** A node of the logical plan. Its columns are distinct. */
public sealed interface Relation permits Relation.Leaf, Relation.Unary, Union, Join {
    List<Column> columns();

    List<Relation> inputs();

    /** The same node over other inputs, which have the same columns. */
    Relation mapInputs(UnaryOperator<Relation> change);

    /** What this node computes from its inputs. */
    List<? extends Expression> expressions();

    /** Whether this node could make different rows of the same input rows, if it ran twice, whatever its expressions. */
    boolean varies();

    <R> R accept(Visitor<R> visitor);

    <R> R byShape(ShapeVisitor<R> visitor);

    /** A pass that treats each kind in its own way. */
    interface Visitor<R> {
        R scan(Scan scan);

        R singleRow(SingleRow row);

        R shared(Shared shared);

        R filter(Filter filter);

        R forbid(Forbid forbid);

        R project(Project project);

        R expand(Expand expand);

        R generate(Generate generate);

        R draw(Draw draw);

        R aggregate(Aggregate aggregate);

        R window(Window window);

        R sort(Sort sort);

        R limit(Limit limit);

        R union(Union union);

        R join(Join join);
    }

    /** A pass that needs to know of a node with one input only what {@link Unary} tells. */
    interface ShapeVisitor<R> {
        R scan(Scan scan);

        R singleRow(SingleRow row);

        R shared(Shared shared);

        R unary(Unary unary);

        R union(Union union);

        R join(Join join);
    }

    /** This node and all beneath it, down to where a shared plan is read. */
    default List<Relation> parts() {
        List<Relation> all = new ArrayList<>(List.of(this));
        for (int index = 0; index < all.size(); index++) {
            all.addAll(all.get(index).inputs());
        }
        return all;
    }

    /** Its {@link #parts}, and then those of each shared plan, once however often that is read. */
    default List<Relation> descendants() {
        List<Relation> all = new ArrayList<>(parts());
        SharedPlan.readBy(this).forEach(plan -> all.addAll(plan.relation().parts()));
        return all;
    }

    /** Each of its columns as its own definition. */
    default Map<Column, Expression> itsColumns() {
        return Expressions.definitions(columns(), columns());
    }

    /** Whether each of its own expressions is. */
    default boolean isDeterministic() {
        return expressions().stream().allMatch(Expression::isDeterministic);
    }

    /** Whether two evaluations could give different rows. */
    default boolean canVary() {
        return descendants().stream().anyMatch(relation -> relation.varies() || !relation.isDeterministic());
    }

    /** A node that reads rows and computes nothing. */
    sealed interface Leaf extends Relation permits Scan, SingleRow, Shared {
        @Override
        default List<Relation> inputs() {
            return List.of();
        }

        @Override
        default Relation mapInputs(UnaryOperator<Relation> change) {
            return this;
        }

        @Override
        default List<Expression> expressions() {
            return List.of();
        }
    }

    /** A node with one input. The planner's rules go by what it says of itself here. */
    sealed interface Unary extends Relation
            permits Filter, Forbid, Project, Expand, Generate, Draw, Aggregate, Window, Sort, Limit {
        Relation input();

        Relation over(Relation input);

        /**
         * The columns that a condition may read and still be applied before this node rather than after it, each in
         * terms of the input. Absent if not even a constant condition may.
         */
        Optional<Map<Column, Expression>> passesFilterOn();

        /** Whether one input row can become several. */
        boolean multipliesRows();

        /** Whether a column that it passes on holds only values that the input has in it. */
        boolean keepsValues();

        @Override
        default List<Relation> inputs() {
            return List.of(input());
        }

        @Override
        default Relation mapInputs(UnaryOperator<Relation> change) {
            return over(change.apply(input()));
        }

        @Override
        default <R> R byShape(ShapeVisitor<R> visitor) {
            return visitor.unary(this);
        }
    }
}
