package dev.tenon.plan.logical;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Literal;
import dev.tenon.function.aggregate.BasicAggregates;
import dev.tenon.function.define.AggregateCall;
import dev.tenon.function.define.AggregateFunction;
import dev.tenon.vector.Type;
import java.util.List;
import java.util.function.UnaryOperator;

/** One value for each group. It leaves out the rows with a NULL argument, and is NULL if there are no others. */
public record Aggregation(Column output, AggregateCall call, List<Expression> arguments, Phase phase) {
    /** An aggregate can be computed in several groupings, each with fewer keys than the one before. */
    public enum Phase {
        /** From the function's arguments to its result. */
        WHOLE,
        /** From its arguments to its state. */
        TO_STATE,
        /** From one column of states to its result. */
        FROM_STATES,
        /** From one column of states to its state. */
        STATES_TO_STATE;

        public boolean takesStates() {
            return this == FROM_STATES || this == STATES_TO_STATE;
        }

        public boolean givesState() {
            return this == TO_STATE || this == STATES_TO_STATE;
        }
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

    public Aggregation into(Column other) {
        return new Aggregation(other, call, arguments, phase);
    }

    public Aggregation withArguments(UnaryOperator<Expression> change) {
        return new Aggregation(output, call, arguments.stream().map(change).toList(), phase);
    }

    /** Whether its state is a few numbers, and the order of its rows matters at most to rounding. */
    public boolean isLight() {
        Type state = call.stateType();
        return state.layout() == Type.Layout.LONG
                || (call.isDeterministic()
                        && !state.anyPart(
                                part -> part.layout() == Type.Layout.BYTES || part.layout() == Type.Layout.LIST));
    }

    /** For estimates: an expression that is about as wide as what one row adds to the output. */
    public Expression ofLikeWidth() {
        return output.type().layout() == Type.Layout.LONG ? Literal.TRUE : arguments.get(0);
    }

    public boolean countsRows() {
        return call.function().equals(BasicAggregates.COUNT) && arguments.equals(List.of(Literal.TRUE));
    }
}
