package dev.tenon.plan.logical;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.function.Functions;
import dev.tenon.vector.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Adds a column for each call, which sees the rows that agree with a row on {@code partition}, in {@code order}. */
public record Window(Relation input, List<Column> partition, List<SortKey> order, List<WindowCall> calls)
        implements Relation.Unary {
    /** Numbers the rows of each partition from 1, in an INT column. */
    public static Window numbering(Relation input, List<Column> partition, List<SortKey> order, Column number) {
        WindowCall.Code code = new WindowCall.OfFunction(Functions.CATALOG.window("row_number"), false);
        return new Window(
                input, partition, order, List.of(new WindowCall(number, code, List.of(), order.size(), Frame.WHOLE)));
    }

    /** The rows whose number, from {@link #numbering}, compares so with a bound. */
    public Relation whereNumber(String comparison, long bound) {
        return new Filter(
                this, Functions.test(comparison, List.of(calls.get(0).output(), new Literal(Type.BIGINT, bound))));
    }

    /** Without the other calls, and the sort keys that only those go by. */
    public Window computingOnly(Set<Column> needed) {
        List<WindowCall> kept =
                calls.stream().filter(call -> needed.contains(call.output())).toList();
        return new Window(
                input,
                partition,
                order.subList(
                        0, kept.stream().mapToInt(WindowCall::orderKeys).max().orElse(0)),
                kept);
    }

    @Override
    public List<Column> columns() {
        return Stream.concat(input.columns().stream(), calls.stream().map(WindowCall::output))
                .toList();
    }

    @Override
    public Relation over(Relation other) {
        return new Window(other, partition, order, calls);
    }

    @Override
    public List<Expression> expressions() {
        List<Expression> all = new ArrayList<>(partition);
        order.forEach(key -> all.add(key.column()));
        calls.forEach(call -> all.addAll(call.arguments()));
        return all;
    }

    /** Only whole partitions may go. A term could tell 0.0 from -0.0, or two orders of a map, which are one partition. */
    @Override
    public Optional<Map<Column, Expression>> passesFilterOn() {
        List<Column> exact = partition.stream()
                .filter(key -> !key.type().isFloatingPoint() && !key.type().isNested())
                .toList();
        return Optional.of(Expressions.definitions(exact, exact));
    }

    @Override
    public boolean multipliesRows() {
        return false;
    }

    @Override
    public boolean keepsValues() {
        return true;
    }

    /** Peers that agree in every column give the same rows, whichever of them gets which rank. */
    @Override
    public boolean varies() {
        boolean peersAreAlike =
                partition.containsAll(input.columns()) && calls.stream().allMatch(WindowCall::isRank);
        return !peersAreAlike && calls.stream().anyMatch(WindowCall::varies);
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.window(this);
    }
}
