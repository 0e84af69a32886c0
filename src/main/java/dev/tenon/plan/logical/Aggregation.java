package dev.tenon.plan.logical;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Literal;
import dev.tenon.function.aggregate.BasicAggregates;
import dev.tenon.function.define.AggregateCall;
import dev.tenon.function.define.AggregateFunction;
import dev.tenon.vector.Type;
import java.util.List;

/** One value for each group. It leaves out the rows with a NULL argument, and is NULL if there are no others. */
public record Aggregation(Column output, AggregateCall call, List<Expression> arguments, Phase phase) {
    /** An aggregate can be computed in two groupings, of which the second has fewer keys. */
    public enum Phase {
        /** From the function's arguments to its result. */
        WHOLE,
        /** From its arguments to its state. */
        TO_STATE,
        /** From one column of states to its result. */
        FROM_STATES
    }

    public static Aggregation of(Column output, AggregateFunction function, Expression argument) {
        return new Aggregation(
                output,
                new AggregateCall(function, List.of(argument.type()), output.type()),
                List.of(argument),
                Phase.WHOLE);
    }

    public static Aggregation ofRows(Column output) {
        return of(output, BasicAggregates.COUNT, Literal.TRUE);
    }

    /** For estimates: an expression that is about as wide as what one row adds to the output. */
    public Expression ofLikeWidth() {
        return output.type().layout() == Type.Layout.LONG ? Literal.TRUE : arguments.get(0);
    }

    public boolean countsRows() {
        return call.function().equals(BasicAggregates.COUNT) && arguments.equals(List.of(Literal.TRUE));
    }
}
