package dev.tenon.function.define;

import dev.tenon.expression.Casts;
import dev.tenon.expression.Coercions;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Literal;
import dev.tenon.vector.Type;
import java.util.ArrayList;
import java.util.List;

/** What a function wants in one position, and the implicit cast that gets it. */
public enum Parameter {
    TEXT,
    /** A text or a binary. */
    BYTES,
    INTEGER,
    /** Any number, as a DOUBLE. */
    NUMBER,
    DATE,
    TIMESTAMP;

    public Expression convert(Invocation given, int index) {
        return switch (this) {
            case TEXT -> given.text(index);
            case BYTES -> given.textOrBinary(index);
            case INTEGER -> given.integer(index);
            case NUMBER -> Coercions.cast(given.number(index), Type.DOUBLE);
            case DATE -> time(given, index, Type.DATE);
            case TIMESTAMP -> time(given, index, Type.TIMESTAMP);
        };
    }

    private static Expression time(Invocation given, int index, Type to) {
        return given.as(index, to, type -> type.isText() || Casts.isTime(type), "a date or a timestamp");
    }

    /** Resolves a function that has one signature. */
    public static Definition.Resolver signature(Type result, Parameter... parameters) {
        return given -> given.expect(parameters.length)
                .returning(result, given.each(index -> parameters[index].convert(given, index)));
    }

    /** Resolves a function whose last argument may be left out. */
    public static Definition.Resolver withDefault(Literal last, Type result, Parameter... parameters) {
        return given -> {
            List<Expression> arguments = new ArrayList<>(
                    given.expect(parameters.length - 1, parameters.length).arguments());
            if (arguments.size() < parameters.length) {
                arguments.add(last);
            }
            return signature(result, parameters).resolve(given.with(arguments));
        };
    }
}
