package dev.tenon.function.define;

import dev.tenon.common.Settings;
import dev.tenon.common.TenonException;
import dev.tenon.common.Units;
import dev.tenon.expression.Coercions;
import dev.tenon.expression.Evaluator;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Literal;
import dev.tenon.vector.Type;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** A function and the arguments that it was given, with the checks and implicit casts that resolvers share. */
public record Invocation(FunctionCatalog catalog, String name, List<Expression> arguments, Settings settings) {
    public static final int ANY = Integer.MAX_VALUE;

    public Invocation expect(int count) {
        return expect(count, count);
    }

    public Invocation expect(int least, int most) {
        if (size() < least || size() > most) {
            String range = least == most ? "" : most == ANY ? "at least " : least + " to ";
            throw TenonException.usage(name + " takes " + range + Units.count(most == ANY ? least : most, "argument")
                    + ", not " + size() + ".");
        }
        return this;
    }

    public int size() {
        return arguments.size();
    }

    public Expression get(int index) {
        return arguments.get(index);
    }

    public Type type(int index) {
        return get(index).type();
    }

    /** An argument that passes a test, or a bare NULL, as the given type. */
    public Expression as(int index, Type type, Predicate<Type> accepted, String wanted) {
        if (type(index).kind() != Type.Kind.VOID && !accepted.test(type(index))) {
            throw wrong(index, wanted);
        }
        return Coercions.cast(get(index), type);
    }

    public Expression condition(int index) {
        return as(index, Type.BOOLEAN, Type.BOOLEAN::equals, "a boolean");
    }

    public Expression integer(int index) {
        return as(index, type(index).isIntegral() ? type(index) : Type.INT, Type::isIntegral, "an integer");
    }

    /** Text counts as a DOUBLE. */
    public Expression number(int index) {
        return type(index).isNumeric() ? get(index) : as(index, Type.DOUBLE, Type::isText, "a number");
    }

    /** Any primitive value can stand for its text. */
    public Expression text(int index) {
        return type(index).isText() ? get(index) : as(index, Type.STRING, type -> !type.isNested(), "a string");
    }

    public Expression textOrBinary(int index) {
        return type(index).equals(Type.BINARY) ? get(index) : text(index);
    }

    /** The value of an argument that must be a constant of that class, as {@link Values} represents it. */
    public <T> T constant(int index, Class<T> kind, String wanted) {
        if (get(index) instanceof Literal literal && kind.isInstance(literal.value())) {
            return kind.cast(literal.value());
        }
        throw wrong(index, wanted);
    }

    /** The same function of other arguments. */
    public Invocation with(List<Expression> others) {
        return new Invocation(catalog, name, others, settings);
    }

    public List<Expression> each(IntFunction<Expression> conversion) {
        return IntStream.range(0, size()).mapToObj(conversion).toList();
    }

    public Expression returning(Type type, Expression... converted) {
        return returning(type, List.of(converted));
    }

    /** Constants are computed at once, so that the function around this one sees a literal. */
    public Expression returning(Type type, List<Expression> converted) {
        return Evaluator.computeIfConstant(catalog.exactly(name, type, converted));
    }

    /** Resolves another function. */
    public Expression call(String function, Expression... others) {
        return catalog.call(function, List.of(others), settings);
    }

    public TenonException wrong(int index, String wanted) {
        return TenonException.usage(
                name + " needs " + wanted + ", but is given " + Coercions.describe(get(index)) + ".");
    }
}
