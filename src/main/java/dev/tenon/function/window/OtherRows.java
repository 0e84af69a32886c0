package dev.tenon.function.window;

import dev.tenon.expression.Coercions;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Literal;
import dev.tenon.function.define.Definition;
import dev.tenon.function.define.WindowFunction;
import dev.tenon.function.define.WindowFunction.Kind;
import dev.tenon.function.define.WindowRows;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Type;
import dev.tenon.vector.Vector;
import dev.tenon.vector.Vectors;
import java.io.IOException;
import java.util.List;

/** The functions that take a value from another row of the partition. */
public final class OtherRows {
    public static final List<Definition> DEFINITIONS = List.of(
            neighbour("lag", "before", false),
            neighbour("lead", "after", true),
            ofFrame("first_value", "first", false),
            ofFrame("last_value", "last", true));

    private OtherRows() {}

    private static Definition neighbour(String name, String where, boolean ahead) {
        WindowFunction function = new WindowFunction(name, Kind.NEIGHBOUR, rows -> atDistance(rows, ahead));
        String description = name + "(a[, n[, default]]) OVER w: a, in the row that is 1 or n rows " + where
                + " this one, or else NULL or the default";
        return Definition.of(function, description, (given, window) -> {
            Expression value = given.expect(1, 3).get(0);
            Expression distance = given.size() > 1 ? given.get(1) : new Literal(Type.INT, 1L);
            if (!(distance instanceof Literal literal
                    && literal.value() instanceof Long rows
                    && rows >= 0
                    && rows <= Integer.MAX_VALUE)) {
                throw given.wrong(1, "a constant INT of at least 0");
            }
            Expression otherwise =
                    given.size() > 2 ? Coercions.cast(given.get(2), value.type()) : new Literal(value.type(), null);
            return rows == 0
                    ? value
                    : window.compute(
                            function, value.type(), window.ignoresNulls(), List.of(value, distance, otherwise));
        });
    }

    private static Definition ofFrame(String name, String which, boolean last) {
        WindowFunction function = new WindowFunction(name, Kind.ROW_OF_FRAME, rows -> atEdge(rows, last));
        String description = name + "(a[, skipNulls]) OVER w: a, in the " + which + " row of the frame, or the " + which
                + " where it is not NULL";
        return Definition.of(function, description, (given, window) -> {
            Expression flag = given.expect(1, 2).size() > 1 ? given.get(1) : new Literal(Type.BOOLEAN, false);
            if (!(flag instanceof Literal literal && literal.value() instanceof Boolean skipsNulls)) {
                throw given.wrong(1, "TRUE or FALSE");
            }
            return window.compute(function, given.type(0), skipsNulls || window.ignoresNulls(), List.of(given.get(0)));
        });
    }

    private static Vector atDistance(WindowRows rows, boolean ahead) throws IOException {
        long distance = ((LongVector) rows.argument(1)).values()[0];
        long[] numbers = ahead
                ? Rows.plus(rows.candidatesBefore(Rows.plus(rows.positions(), 1)), distance - 1)
                : Rows.plus(rows.candidatesBefore(rows.positions()), -distance);
        long[] sources = within(rows.candidates(numbers), rows.partitionStarts(), rows.partitionEnds());
        int[] choices = new int[sources.length];
        for (int row = 0; row < choices.length; row++) {
            choices[row] = sources[row] < 0 ? sources.length + row : row;
        }
        return Vectors.concatenate(List.of(rows.valuesAt(sources), rows.argument(2)))
                .gather(choices, 0, choices.length);
    }

    private static Vector atEdge(WindowRows rows, boolean last) throws IOException {
        long[] starts = rows.frameStarts();
        long[] ends = rows.frameEnds();
        long[] numbers = last ? Rows.plus(rows.candidatesBefore(ends), -1) : rows.candidatesBefore(starts);
        return rows.valuesAt(within(rows.candidates(numbers), starts, ends));
    }

    private static long[] within(long[] positions, long[] starts, long[] ends) {
        long[] kept = new long[positions.length];
        for (int row = 0; row < kept.length; row++) {
            kept[row] = positions[row] >= starts[row] && positions[row] < ends[row] ? positions[row] : -1;
        }
        return kept;
    }
}
