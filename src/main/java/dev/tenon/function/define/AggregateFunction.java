package dev.tenon.function.define;

import dev.tenon.vector.Type;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * The part of an aggregate function that a plan carries. Only its name travels between processes.
 *
 * @param deterministic whether the same rows give the same result in any order
 */
public record AggregateFunction(
        String name,
        Predicate<AggregateCall> deterministic,
        Function<AggregateCall, Type> stateType,
        Function<AggregateCall, Accumulator> accumulator) {
    @Override
    public String toString() {
        return name;
    }
}
