package dev.tenon.function.define;

import dev.tenon.vector.Type;
import java.util.List;

/** An aggregate function for arguments of certain types. */
public record AggregateCall(AggregateFunction function, List<Type> argumentTypes, Type resultType) {
    public Type stateType() {
        return function.stateType().apply(this);
    }

    public Accumulator newAccumulator() {
        return function.accumulator().apply(this);
    }

    public boolean isDeterministic() {
        return function.deterministic().test(this);
    }
}
