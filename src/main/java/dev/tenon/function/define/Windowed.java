package dev.tenon.function.define;

import dev.tenon.expression.Expression;
import dev.tenon.vector.Type;
import java.util.List;

/** The window that one call of a window function is computed over. */
public interface Windowed {
    /** Whether the call says IGNORE NULLS. */
    boolean ignoresNulls();

    /** What stands for the function's result. */
    Expression compute(WindowFunction function, Type result, boolean ignoresNulls, List<Expression> arguments);
}
