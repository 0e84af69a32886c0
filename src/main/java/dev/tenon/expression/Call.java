package dev.tenon.expression;

import dev.tenon.vector.Type;
import java.util.List;
import java.util.function.Function;

/** A function, operator or cast applied to arguments. The constants name those that the planner reasons about. */
public record Call(Routine routine, Type type, List<Expression> arguments) implements Expression {
    /** Takes two or more arguments, so that long chains stay shallow. */
    public static final String AND = "and";
    /** Takes two or more arguments. */
    public static final String OR = "or";
    /** Both arguments have the same layout and scale, so equal values have equal words or bytes, floats apart. */
    public static final String EQUAL = "=";

    public static final String NULL_SAFE_EQUAL = "<=>";

    /** Every argument after the first is a literal. */
    public static final String IN = "in";

    public static final String NOT = "not";
    public static final String IS_NOT_NULL = "isnotnull";
    public static final String IS_NULL = "isnull";
    public static final String IS_NOT_FALSE = "isnotfalse";
    public static final String IF = "if";
    /** Conditions and values in turn, then the value for all other rows. */
    public static final String CASE = "case";

    /** A struct, and the name of a field as a literal. */
    public static final String FIELD = ".";

    /** An array and an index, or a map and a key. */
    public static final String ELEMENT = "[]";

    /** Converts its one argument to the call's type. */
    public static final String CAST = "cast";

    public Call {
        arguments = List.copyOf(arguments);
    }

    /** The function's name. */
    public String function() {
        return routine.name();
    }

    public Traits traits() {
        return routine.traits();
    }

    /** The same function of other arguments, which have the same types. */
    public Call with(List<Expression> others) {
        return new Call(routine, type, others);
    }

    public Expression argument(int index) {
        return arguments.get(index);
    }

    @Override
    public <T> T match(Function<Column, T> ofColumn, Function<Literal, T> ofLiteral, Function<Call, T> ofCall) {
        return ofCall.apply(this);
    }
}
