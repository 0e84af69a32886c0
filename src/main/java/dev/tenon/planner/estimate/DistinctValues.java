package dev.tenon.planner.estimate;

import dev.tenon.expression.Call;
import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.plan.logical.Filter;
import dev.tenon.plan.logical.Join;
import dev.tenon.plan.logical.Relation;
import dev.tenon.plan.logical.Scan;
import dev.tenon.plan.logical.Shared;
import dev.tenon.plan.logical.SingleRow;
import dev.tenon.plan.logical.Union;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** How many combinations of values some columns of a relation probably have. Where nothing is known, every row has its own. */
final class DistinctValues implements Relation.ShapeVisitor<Double> {
    private final Cardinality cardinality;
    private final Set<Column> columns;

    private DistinctValues(Cardinality cardinality, Set<Column> columns) {
        this.cardinality = cardinality;
        this.columns = columns;
    }

    /** Of the columns that the expressions read, those that the relation lacks are ignored. */
    static double of(Cardinality cardinality, Relation relation, Collection<? extends Expression> expressions) {
        Set<Column> read = Expressions.columnsOfAll(expressions);
        read.retainAll(Set.copyOf(relation.columns()));
        double rows = cardinality.rows(relation);
        return read.isEmpty() ? 1 : Math.min(rows, relation.byShape(new DistinctValues(cardinality, read)));
    }

    @Override
    public Double scan(Scan scan) {
        double product = 1;
        for (Column column : columns) {
            product *= cardinality.originOf(column).orElseThrow().distinct();
        }
        return product;
    }

    @Override
    public Double singleRow(SingleRow row) {
        return 1.0;
    }

    /** Plans that read one another are not unfolded, which could take very long. */
    @Override
    public Double shared(Shared shared) {
        double product = 1;
        for (Column column : columns) {
            product *= cardinality
                    .originOf(column)
                    .map(Cardinality.Origin::distinct)
                    .orElse(Double.POSITIVE_INFINITY);
        }
        return product;
    }

    @Override
    public Double unary(Relation.Unary unary) {
        if (unary instanceof Filter filter) {
            return filtered(filter);
        }
        Map<Column, Expression> passed = unary.passesFilterOn().orElse(Map.of());
        return passed.keySet().containsAll(columns)
                ? of(
                        cardinality,
                        unary.input(),
                        columns.stream().map(passed::get).toList())
                : Double.POSITIVE_INFINITY;
    }

    /** A column that is compared with constants has no other values. */
    private double filtered(Filter filter) {
        Map<Column, Integer> listed = new HashMap<>();
        for (Expression term : Expressions.conjuncts(filter.condition())) {
            if (term instanceof Call call
                    && (call.function().equals(Call.EQUAL) || call.function().equals(Call.IN))
                    && call.argument(1) instanceof Literal
                    && call.argument(0) instanceof Column column
                    && columns.contains(column)) {
                listed.merge(column, call.arguments().size() - 1, Math::min);
            }
        }
        double product = of(
                cardinality,
                filter.input(),
                columns.stream().filter(column -> !listed.containsKey(column)).toList());
        for (int values : listed.values()) {
            product *= values;
        }
        return product;
    }

    /** The branches are taken to draw on the same values. */
    @Override
    public Double union(Union union) {
        double most = 1;
        for (Relation branch : union.inputs()) {
            Map<Column, Expression> own = Expressions.definitions(union.columns(), branch.columns());
            most = Math.max(
                    most, of(cardinality, branch, columns.stream().map(own::get).toList()));
        }
        return most;
    }

    @Override
    public Double join(Join join) {
        return of(cardinality, join.left(), columns)
                * (join.type().emitsPairs() ? of(cardinality, join.right(), columns) : 1);
    }
}
