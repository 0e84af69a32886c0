package dev.tenon.expression;

import dev.tenon.vector.Type;
import java.util.List;
import java.util.function.Function;

/** A bound expression. Every cast is explicit, so a function's arguments already have the types that it works on. */
public sealed interface Expression permits Column, Literal, Call {
    Type type();

    /** Applies the function for this kind. Every pass goes through here, so none compiles until it has provided for a new kind. */
    <T> T match(Function<Column, T> ofColumn, Function<Literal, T> ofLiteral, Function<Call, T> ofCall);

    /** The expressions directly within this one. */
    default List<Expression> parts() {
        return match(column -> List.of(), literal -> List.of(), Call::arguments);
    }

    /** Whether a row always gives the same value. If not, the expression must be computed just once, where it stands. */
    default boolean isDeterministic() {
        return match(
                column -> true,
                literal -> true,
                call -> call.traits().deterministic()
                        && call.arguments().stream().allMatch(Expression::isDeterministic));
    }

    /** Whether there is a call of such a function anywhere in it. */
    default boolean calls(Traits.Role role) {
        return match(
                column -> false,
                literal -> false,
                call -> call.traits().role() == role
                        || call.arguments().stream().anyMatch(argument -> argument.calls(role)));
    }

    /** Whether a row could stop the query. If so, the expression must not see rows that the query has dropped before it. */
    default boolean canFail() {
        return match(
                column -> false,
                literal -> false,
                call -> !call.function().equals(MayHold.NAME)
                        && (call.traits().canFail().test(call)
                                || call.arguments().stream().anyMatch(Expression::canFail)));
    }
}
