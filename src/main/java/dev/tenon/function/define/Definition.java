package dev.tenon.function.define;

import dev.tenon.expression.Expression;
import dev.tenon.expression.Implementation;
import dev.tenon.expression.Routine;
import dev.tenon.expression.Traits;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An entry of a {@link FunctionCatalog}. */
public sealed interface Definition {
    /** In lower case: the one that calls carry, then its synonyms. */
    List<String> names();

    /** The text for DESCRIBE FUNCTION: how a call is written, a colon, and what it gives. */
    String description();

    /** The signature. It checks the arguments, casts them to what the code works on, and decides the result's type. */
    interface Resolver {
        Expression resolve(Invocation invocation);
    }

    /**
     * A function or an operator that makes one value of each row.
     *
     * @param routine absent where the resolver answers in terms of other functions
     */
    record Scalar(
            List<String> names,
            String description,
            Resolver resolver,
            @Nullable Routine routine) implements Definition {
        public Scalar alsoNamed(String... synonyms) {
            return new Scalar(
                    Stream.concat(names.stream(), Stream.of(synonyms)).toList(), description, resolver, routine);
        }
    }

    static Scalar of(String name, String description, Traits traits, Resolver resolver, Implementation implementation) {
        return of(new Routine(name, traits, implementation), description, resolver);
    }

    static Scalar of(Routine routine, String description, Resolver resolver) {
        return new Scalar(List.of(routine.name()), description, resolver, routine);
    }

    static Scalar shorthand(String name, String description, Resolver resolver) {
        return new Scalar(List.of(name), description, resolver, null);
    }
}
