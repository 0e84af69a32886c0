package dev.tenon.expression;

import dev.tenon.vector.Type;
import java.util.function.Function;

/**
 * A column of some relation. Its identifier is unique within a statement and stays the same wherever the column is passed
 * on unchanged, so plans are rewritten without renumbering.
 *
 * @param name for people only, such as {@code e.user_id}
 */
public record Column(int id, String name, Type type) implements Expression {
    /** Plans look columns up all the time, and hashing a type is slow. */
    @Override
    public int hashCode() {
        return id;
    }

    @Override
    public String toString() {
        return name;
    }

    @Override
    public <T> T match(Function<Column, T> ofColumn, Function<Literal, T> ofLiteral, Function<Call, T> ofCall) {
        return ofColumn.apply(this);
    }
}
