package dev.tenon.expression;

import dev.tenon.common.TenonException;
import dev.tenon.vector.Type;
import java.util.List;

/**
 * An early copy of a condition that can fail. It lets rows pass where the condition would stop the query, so it may see rows that
 * the query drops before the condition itself has its turn.
 */
public final class MayHold {
    public static final String NAME = "may_hold";

    public static final Routine ROUTINE = new Routine(NAME, Traits.LENIENT, (call, arguments) -> input -> {
        try {
            return arguments.get(0).evaluate(input);
        } catch (TenonException failure) {
            return new Kernel.Constant(Literal.TRUE).evaluate(input);
        }
    });

    private MayHold() {}

    /** A condition that never fails, and is TRUE wherever the given one is TRUE or fails. */
    public static Expression of(Expression condition) {
        if (!(condition instanceof Call call) || !call.canFail()) {
            return condition;
        }
        return call.function().equals(Call.AND) || call.function().equals(Call.OR)
                ? call.with(call.arguments().stream().map(MayHold::of).toList())
                : new Call(ROUTINE, Type.BOOLEAN, List.of(call));
    }
}
