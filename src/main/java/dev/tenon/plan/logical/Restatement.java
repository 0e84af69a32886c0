package dev.tenon.plan.logical;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import java.util.List;
import java.util.function.UnaryOperator;

/** Makes one node again, over the same inputs, with other columns and expressions of the same types. */
public final class Restatement implements Relation.Visitor<Relation> {
    private final UnaryOperator<Column> renaming;
    private final UnaryOperator<Expression> rewriting;

    /** {@code renaming} is for the columns that a node names outside its expressions. */
    public Restatement(UnaryOperator<Column> renaming, UnaryOperator<Expression> rewriting) {
        this.renaming = renaming;
        this.rewriting = rewriting;
    }

    private Column column(Column column) {
        return renaming.apply(column);
    }

    private List<Column> columns(List<Column> columns) {
        return columns.stream().map(renaming).toList();
    }

    private Expression expression(Expression expression) {
        return rewriting.apply(expression);
    }

    private List<Expression> expressions(List<Expression> expressions) {
        return expressions.stream().map(rewriting).toList();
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
        return new Filter(filter.input(), expression(filter.condition()));
    }

    @Override
    public Relation forbid(Forbid forbid) {
        return new Forbid(forbid.input(), expression(forbid.condition()), forbid.message());
    }

    @Override
    public Relation project(Project project) {
        return new Project(project.input(), columns(project.columns()), expressions(project.expressions()));
    }

    @Override
    public Relation expand(Expand expand) {
        return new Expand(
                expand.input(),
                columns(expand.columns()),
                expand.projections().stream().map(this::expressions).toList());
    }

    @Override
    public Relation generate(Generate generate) {
        return new Generate(
                generate.input(),
                generate.call().with(expressions(generate.expressions())),
                columns(generate.made()),
                generate.outer());
    }

    @Override
    public Relation draw(Draw draw) {
        return new Draw(draw.input(), column(draw.column()), draw.seed());
    }

    @Override
    public Relation aggregate(Aggregate aggregate) {
        return new Aggregate(
                aggregate.input(),
                columns(aggregate.keys()),
                expressions(aggregate.keyExpressions()),
                aggregate.aggregations().stream()
                        .map(each -> each.into(column(each.output())).withArguments(rewriting))
                        .toList(),
                aggregate.grandTotal(),
                aggregate.partial());
    }

    @Override
    public Relation sort(Sort sort) {
        return new Sort(sort.input(), columns(sort.distribution()), sortKeys(sort.keys()));
    }

    @Override
    public Relation window(Window window) {
        return new Window(
                window.input(),
                columns(window.partition()),
                sortKeys(window.order()),
                window.calls().stream()
                        .map(call -> call.with(column(call.output()), expressions(call.arguments())))
                        .toList());
    }

    private List<SortKey> sortKeys(List<SortKey> keys) {
        return keys.stream()
                .map(key -> new SortKey(column(key.column()), key.ascending(), key.nullsFirst()))
                .toList();
    }

    @Override
    public Relation limit(Limit limit) {
        return limit;
    }

    @Override
    public Relation union(Union union) {
        return new Union(union.inputs(), columns(union.columns()));
    }

    @Override
    public Relation join(Join join) {
        return new Join(join.type(), join.left(), join.right(), expression(join.condition()));
    }
}
