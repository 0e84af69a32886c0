package dev.tenon.plan.logical;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Literal;
import dev.tenon.function.define.Accumulator;
import dev.tenon.function.define.AggregateCall;
import dev.tenon.function.define.WindowFunction;
import dev.tenon.vector.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One value for each row of a window.
 *
 * @param arguments columns and literals
 * @param orderKeys how many of the window's sort keys it goes by. Rows that tie on those are its peers
 */
public record WindowCall(Column output, Code code, List<Expression> arguments, int orderKeys, Frame frame) {
    public sealed interface Code {}

    public record OfFunction(WindowFunction function, boolean ignoresNulls) implements Code {}

    /** With {@code distinct}, that call first makes a set of the frame's arguments, and the aggregate is of its elements. */
    public record OfAggregate(AggregateCall call, @Nullable AggregateCall distinct) implements Code {
        /** The call whose states stand for runs of rows. */
        public AggregateCall folded() {
            return distinct == null ? call : distinct;
        }

        public boolean grows() {
            return folded().newAccumulator() instanceof Accumulator.Growing;
        }
    }

    /** Whether the same rows could give other values, if peers came in another order. */
    public boolean varies() {
        return code instanceof OfAggregate aggregate
                ? frame.inRows() || !aggregate.call().isDeterministic()
                : ((OfFunction) code).function().kind().tellsPeersApart();
    }

    public boolean isRank() {
        return code instanceof OfFunction function && function.function().kind().isRank();
    }

    /** Whether a task could compute it for a part of a partition only by reading all of that. */
    public boolean needsWholePartition() {
        return code instanceof OfAggregate aggregate && !frame.isBounded() && aggregate.grows();
    }

    /** For estimates: an expression that is about as wide as its values. */
    public Expression ofLikeWidth() {
        return output.type().layout() == Type.Layout.LONG ? Literal.TRUE : arguments.get(0);
    }

    public WindowCall with(Column otherOutput, List<Expression> otherArguments) {
        return new WindowCall(otherOutput, code, otherArguments, orderKeys, frame);
    }
}
