package dev.tenon.sql.bind;

import dev.tenon.expression.Expression;
import dev.tenon.sql.syntax.Name;
import dev.tenon.sql.syntax.Term;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What the terms of one clause can refer to.
 *
 * @param aggregates absent where an aggregate function is a mistake
 * @param shorthands finds the item of the select list or the key of the GROUP BY that a term stands for here, if any
 */
record Context(
        Scope scope,
        Additions additions,
        @Nullable Aggregates aggregates,
        Function<Term, Optional<Expression>> shorthands) {
    Context(Scope scope, Additions additions) {
        this(scope, additions, null, term -> Optional.empty());
    }

    /** These come before the shorthands that there are. */
    Context withShorthands(Function<Term, Optional<Expression>> more) {
        return new Context(
                scope, additions, aggregates, term -> more.apply(term).or(() -> shorthands.apply(term)));
    }

    Context withAliases(Function<Name, Optional<Expression>> aliases) {
        return withShorthands(term ->
                term instanceof Term.Identifier identifier ? aliases.apply(identifier.name()) : Optional.empty());
    }
}
