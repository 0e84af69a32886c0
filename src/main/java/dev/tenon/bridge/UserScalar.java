package dev.tenon.bridge;

import dev.tenon.expression.Call;
import dev.tenon.expression.Implementation;
import dev.tenon.expression.Kernel;
import dev.tenon.expression.Routine;
import dev.tenon.expression.Traits;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Vectors;
import java.util.List;
import java.util.function.Predicate;

/** The code of a user's scalar function. That of an aggregate gives its result for no rows. */
public record UserScalar(UserCall call) implements Implementation, UserCall.Code {
    public static Routine routine(UserCall call) {
        Hive.Declaration declared = call.declaration();
        Traits.Role role = declared.stateful() ? Traits.Role.REMEMBERS : Traits.Role.UNKNOWN;
        return new Routine(
                call.name(), new Traits(declared.deterministic(), false, ALWAYS, role), new UserScalar(call));
    }

    /** One instance, so that equal calls have equal traits. */
    @SuppressWarnings("UnnecessaryLambda")
    private static final Predicate<Call> ALWAYS = any -> true;

    @Override
    public Kernel compile(Call bound, List<Kernel> arguments) {
        if (call.declaration().kind() == Hive.Kind.AGGREGATE) {
            Instance<Hive.Aggregate> aggregate = new Instance<>(call, Hive::aggregate);
            return input -> input.size() == 0
                    ? Vectors.allNull(call.result(), 0)
                    : Vectors.repeat(aggregate.use(Hive.Aggregate::resultOfNoRows), input.size());
        }
        Instance<Hive.Scalar> function = new Instance<>(call, Hive::scalar);
        return input -> {
            Batch values = new Batch(
                    input.size(),
                    arguments.stream().map(argument -> argument.evaluate(input)).toList());
            Escape escape = new Escape();
            return escape.around(() -> function.use(scalar -> scalar.evaluate(
                    values, bytes -> escape.run(() -> input.allowance().requireRoomFor(bytes)))));
        };
    }
}
