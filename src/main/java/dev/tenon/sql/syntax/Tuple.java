package dev.tenon.sql.syntax;

import dev.tenon.common.Units;
import dev.tenon.expression.Coercions;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.sql.script.Position;
import dev.tenon.vector.Type;
import java.util.List;
import java.util.stream.IntStream;

/** One frequent key, as a hint or SKEWED BY gives it. */
public record Tuple(Position position, List<Literal> values) {
    /** The values in the types of their columns. */
    public List<Literal> as(List<Type> types) {
        if (values.size() != types.size()) {
            throw position.error("This key has " + Units.count(values.size(), "value") + " for "
                    + Units.count(types.size(), "column") + ". Write a key of several columns as (value, value).");
        }
        return IntStream.range(0, types.size())
                .mapToObj(index -> convert(values.get(index), types.get(index)))
                .toList();
    }

    private Literal convert(Literal value, Type type) {
        if (position.blame(() -> Coercions.cast(value, type)) instanceof Literal converted
                && (converted.value() != null || value.value() == null)) {
            return converted;
        }
        throw position.error(Expressions.toSql(value) + " is not a value of the type " + type + ".");
    }
}
