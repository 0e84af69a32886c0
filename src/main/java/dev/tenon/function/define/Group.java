package dev.tenon.function.define;

import dev.tenon.expression.Expression;
import dev.tenon.vector.Type;
import java.util.List;

/** The rows that one call of an aggregate function ranges over. */
public interface Group {
    /** Whether the call has DISTINCT. */
    boolean isDistinct();

    /** The same rows, whatever the call says of DISTINCT. */
    Group withDuplicates();

    /**
     * What stands for a function's result, which is NULL for a group without rows. The same function of the same arguments is
     * computed once for all calls. Arguments beyond those that the function reads only tell distinct rows apart.
     */
    Expression aggregate(AggregateFunction function, Type result, List<Expression> arguments);
}
