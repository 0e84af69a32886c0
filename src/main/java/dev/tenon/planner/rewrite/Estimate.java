package dev.tenon.planner.rewrite;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.plan.Size;
import dev.tenon.plan.logical.Generate;
import dev.tenon.vector.Type;
import dev.tenon.vector.Values;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/**
 * What is known of a relation's size before it runs. No filter is assumed to remove anything: a side that shrinks is found out
 * by measuring it, which costs less than a wrong guess.
 *
 * @param widths the decoded bytes per row of each column
 * @param fileBytes the size on disk of the tables beneath
 * @param measured whether the rows are those of a table, and so known
 */
public record Estimate(double rows, Map<Column, Double> widths, long fileBytes, boolean measured) {
    /** Keeps the products of cross joins from overflowing. */
    private static final double MAX_ROWS = 1e15;

    public Estimate {
        rows = Math.min(rows, MAX_ROWS);
    }

    public Size size() {
        double width = widths.values().stream().mapToDouble(Double::doubleValue).sum();
        return new Size((long) rows, (long) Math.min(rows * width, 1e18));
    }

    /** For the same rows with other columns. */
    Estimate projected(List<Column> columns, List<? extends Expression> expressions) {
        Map<Column, Double> projected = new LinkedHashMap<>();
        Expressions.definitions(columns, expressions)
                .forEach((column, expression) -> projected.put(column, widthOf(expression)));
        return new Estimate(rows, projected, fileBytes, measured);
    }

    /** For what a table function makes of these rows, whose columns are the carried ones and then its arguments. */
    Estimate generated(List<Column> carried, Generate generate) {
        double argumentBytes = widths.values().stream()
                .skip(carried.size())
                .mapToDouble(Double::doubleValue)
                .sum();
        double fanout = Math.max(1, generate.call().rowsPerRow(argumentBytes));
        Map<Column, Double> generated = new LinkedHashMap<>();
        carried.forEach(column -> generated.put(column, widthOf(column)));
        for (Column column : generate.made()) {
            generated.put(
                    column,
                    widthOf(
                            column.type(),
                            () -> Long.BYTES
                                    + argumentBytes / fanout / generate.made().size()));
        }
        return new Estimate(rows * fanout, generated, fileBytes, false);
    }

    Estimate withRows(double atMost) {
        return new Estimate(atMost, widths, fileBytes, false);
    }

    /** Text and nested values are taken to be as wide as what they are made from. */
    double widthOf(Expression expression) {
        return expression.match(
                column -> widthOf(column.type(), () -> widths.getOrDefault(column, 0.0)),
                literal ->
                        (double) Values.toRow(literal.type(), literal.value()).logicalBytes(),
                call -> widthOf(
                        call.type(),
                        () -> call.arguments().stream()
                                .mapToDouble(this::widthOf)
                                .sum()));
    }

    private static double widthOf(Type type, Supplier<Double> ifVariable) {
        return switch (type.layout()) {
            case LONG -> Long.BYTES;
            case PAIR -> 2 * Long.BYTES;
            case BYTES, LIST, STRUCT -> ifVariable.get();
        };
    }
}
