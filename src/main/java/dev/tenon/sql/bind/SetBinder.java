package dev.tenon.sql.bind;

import dev.tenon.common.Units;
import dev.tenon.expression.Call;
import dev.tenon.expression.Coercions;
import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.plan.JoinType;
import dev.tenon.plan.logical.Aggregate;
import dev.tenon.plan.logical.Aggregation;
import dev.tenon.plan.logical.Expand;
import dev.tenon.plan.logical.Join;
import dev.tenon.plan.logical.Project;
import dev.tenon.plan.logical.Relation;
import dev.tenon.plan.logical.SingleRow;
import dev.tenon.plan.logical.Union;
import dev.tenon.plan.logical.Window;
import dev.tenon.sql.script.Position;
import dev.tenon.sql.syntax.Select;
import dev.tenon.vector.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Binds what brings rows of several sources under one set of columns: UNION, INTERSECT, EXCEPT and VALUES. */
record SetBinder(TermBinder terms, @Nullable Scope outer) {
    Binder.Bound combine(Binder.Bound left, Select.Link link, Binder.Bound right) {
        Position position = link.position();
        List<Column> columns = commonColumns(
                left.scope().entries().stream().map(Scope.Entry::name).toList(),
                List.of(columnsOf(left), columnsOf(right)),
                List.of(position, position));

        Relation first = converted(left, columns);
        Relation second = converted(right, columns);
        return switch (link.operator()) {
            case UNION_ALL -> bound(union(first, second, columns));
            case UNION -> bound(distinct(union(first, second, columns)));
            case INTERSECT -> bound(distinct(new Join(JoinType.SEMI, first, second, same(first, second, position))));
            case EXCEPT -> bound(distinct(new Join(JoinType.ANTI, first, second, same(first, second, position))));
            case INTERSECT_ALL -> bound(copyForCopy(JoinType.SEMI, first, second, position));
            case EXCEPT_ALL -> bound(copyForCopy(JoinType.ANTI, first, second, position));
        };
    }

    private Expression same(Relation first, Relation second, Position position) {
        return Expressions.and(IntStream.range(0, first.columns().size())
                .mapToObj(index -> terms.call(
                        position,
                        Call.NULL_SAFE_EQUAL,
                        first.columns().get(index),
                        second.columns().get(index)))
                .toList());
    }

    /**
     * The n-th copy of a row has a partner if the second operand has at least n. No row is made anew from a count, so a value with
     * millions of copies is spread over tasks like any hot key.
     */
    private Relation copyForCopy(JoinType type, Relation first, Relation second, Position position) {
        Column number = terms.newColumn("row_number()", Type.INT);
        Aggregation copies = Aggregation.ofRows(terms.newColumn("count(*)", Type.BIGINT));
        Relation joined = new Join(
                type,
                Window.numbering(first, first.columns(), List.of(), number),
                Aggregate.of(second, second.itsColumns(), List.of(copies)),
                Expressions.and(
                        List.of(same(first, second, position), terms.call(position, "<=", number, copies.output()))));
        return Project.of(joined, first.itsColumns());
    }

    /** A chain becomes one union, so that the plan stays shallow. */
    private Relation union(Relation first, Relation second, List<Column> columns) {
        List<Relation> inputs = new ArrayList<>();
        for (Relation operand : List.of(first, second)) {
            Project project = (Project) operand;
            if (project.input() instanceof Union inner && project.expressions().equals(inner.columns())) {
                inputs.addAll(inner.inputs());
            } else {
                inputs.add(operand);
            }
        }
        return new Union(inputs, columns);
    }

    Binder.Bound values(Select.Values values, Context context) {
        List<List<Expression>> rows = values.rows().stream()
                .map(row -> row.terms().stream()
                        .map(term -> terms.bind(term, context))
                        .toList())
                .toList();
        List<String> names = IntStream.rangeClosed(1, rows.get(0).size())
                .mapToObj(number -> "col" + number)
                .toList();
        List<Column> columns = commonColumns(
                names, rows, values.rows().stream().map(Select.Row::position).toList());
        return bound(new Expand(
                context.additions().addTo(new SingleRow()),
                columns,
                rows.stream().map(row -> cast(row, columns)).toList()));
    }

    private List<Column> commonColumns(List<String> names, List<List<Expression>> rows, List<Position> positions) {
        List<Type> types = new ArrayList<>(Expressions.types(rows.get(0)));
        for (int index = 1; index < rows.size(); index++) {
            Position position = positions.get(index);
            if (rows.get(index).size() != types.size()) {
                throw position.error(
                        "There " + (types.size() == 1 ? "is " : "are ") + Units.count(types.size(), "column")
                                + " before this and " + rows.get(index).size() + " after. Make them as many.");
            }
            for (int column = 0; column < types.size(); column++) {
                Type type = rows.get(index).get(column).type();
                Optional<Type> common = Coercions.common(types.get(column), type);
                if (common.isEmpty()) {
                    throw position.error("The column " + names.get(column) + " cannot be both " + types.get(column)
                            + " and " + type + ". CAST one of them.");
                }
                types.set(column, common.get());
            }
        }
        return IntStream.range(0, types.size())
                .mapToObj(column -> terms.newColumn(names.get(column), types.get(column)))
                .toList();
    }

    private Relation converted(Binder.Bound operand, List<Column> columns) {
        return new Project(
                operand.relation(),
                columns.stream()
                        .map(column -> terms.newColumn(column.name(), column.type()))
                        .toList(),
                cast(columnsOf(operand), columns));
    }

    private static List<Expression> cast(List<Expression> row, List<Column> columns) {
        return IntStream.range(0, row.size())
                .mapToObj(index ->
                        Coercions.cast(row.get(index), columns.get(index).type()))
                .toList();
    }

    private static List<Expression> columnsOf(Binder.Bound operand) {
        return operand.scope().entries().stream()
                .<Expression>map(Scope.Entry::column)
                .toList();
    }

    private static Relation distinct(Relation rows) {
        return Aggregate.of(rows, Expressions.definitions(rows.columns(), rows.columns()), List.of());
    }

    private Binder.Bound bound(Relation relation) {
        return new Binder.Bound(
                relation,
                new Scope(
                        relation.columns().stream()
                                .map(column -> new Scope.Entry(null, column.name(), column, false))
                                .toList(),
                        outer));
    }
}
