package dev.tenon.function.define;

import dev.tenon.vector.Type;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * The part of an aggregate function that a plan carries. Only its name and its parameters travel between processes.
 *
 * @param deterministic whether the same rows give the same result in any order
 * @param parameters the constants of one call, such as the fractions of a percentile
 */
public record AggregateFunction(
        String name,
        Predicate<AggregateCall> deterministic,
        Function<AggregateCall, Type> stateType,
        Function<AggregateCall, Accumulator> accumulator,
        List<Double> parameters) {
    public AggregateFunction(
            String name,
            Predicate<AggregateCall> deterministic,
            Function<AggregateCall, Type> stateType,
            Function<AggregateCall, Accumulator> accumulator) {
        this(name, deterministic, stateType, accumulator, List.of());
    }

    public AggregateFunction with(List<Double> constants) {
        return new AggregateFunction(name, deterministic, stateType, accumulator, List.copyOf(constants));
    }

    @Override
    public String toString() {
        return name;
    }
}
