package dev.tenon.expression;

import dev.tenon.vector.Type;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A constant of a primitive type, as {@link dev.tenon.vector.Values} represents it, or a NULL of any type. */
public record Literal(Type type, @Nullable Object value) implements Expression {
    public static final Literal NULL = new Literal(Type.VOID, null);
    public static final Literal TRUE = new Literal(Type.BOOLEAN, true);
    public static final Literal FALSE = new Literal(Type.BOOLEAN, false);

    @Override
    public <T> T match(Function<Column, T> ofColumn, Function<Literal, T> ofLiteral, Function<Call, T> ofCall) {
        return ofLiteral.apply(this);
    }
}
