package dev.tenon.function;

import dev.tenon.expression.Call;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Kernel;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A function or an operator.
 *
 * @param names the one that calls carry, then its synonyms
 * @param implementation absent where the resolver answers in terms of other functions
 */
public record Definition(
        List<String> names,
        String description,
        Resolver resolver,
        @Nullable Implementation implementation) {
    /** Checks the arguments, casts them to what the kernel works on, and decides the result's type. */
    public interface Resolver {
        Expression resolve(Invocation invocation);
    }

    public interface Implementation {
        Kernel compile(Call call, List<Kernel> arguments);
    }

    public static Definition of(String name, String description, Resolver resolver, Implementation implementation) {
        return new Definition(List.of(name), description, resolver, implementation);
    }

    public static Definition shorthand(String name, String description, Resolver resolver) {
        return new Definition(List.of(name), description, resolver, null);
    }

    public Definition alsoNamed(String... synonyms) {
        return new Definition(
                Stream.concat(names.stream(), Stream.of(synonyms)).toList(), description, resolver, implementation);
    }
}
