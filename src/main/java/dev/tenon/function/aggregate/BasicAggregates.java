package dev.tenon.function.aggregate;

import dev.tenon.common.TenonException;
import dev.tenon.expression.Coercions;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.function.define.AggregateCall;
import dev.tenon.function.define.AggregateFunction;
import dev.tenon.function.define.Definition;
import dev.tenon.function.define.Group;
import dev.tenon.function.define.Invocation;
import dev.tenon.vector.Type;
import java.math.BigDecimal;
import java.util.List;

/** The five aggregates of standard SQL. A mean is the quotient of a sum and a count, which it shares with other calls. */
public final class BasicAggregates {
    /** The rows where no argument is NULL. Like any aggregate, it is NULL if there are none. */
    public static final AggregateFunction COUNT =
            new AggregateFunction("count", call -> true, AggregateCall::resultType, call -> new Sums.OfRows());

    /** A BIGINT, a DOUBLE, or a DECIMAL of 38 digits that may be any number of 128 bits. The last digits of a DOUBLE depend on the order. */
    public static final AggregateFunction SUM = new AggregateFunction(
            "sum", call -> !call.resultType().isFloatingPoint(), Sums::stateType, Sums::accumulator);

    /** As in Hive, a NULL within a nested value loses to any value in its place, here and in {@link #MAX}. */
    public static final AggregateFunction MIN = extreme("min", -1);

    public static final AggregateFunction MAX = extreme("max", 1);

    /** The greatest value by {@code >}, to which a NULL within a nested value is the greatest. The parameter says so. */
    public static final AggregateFunction GREATEST = MAX.with(List.of(1.0));

    public static final List<Definition> DEFINITIONS = List.of(
            Definition.of(
                    COUNT,
                    "count(*), count([DISTINCT] a, ...): the rows of a group, or those where no argument is NULL",
                    BasicAggregates::resolveCount),
            Definition.of(
                    SUM,
                    "sum([DISTINCT] a): a group's total, as a BIGINT, a DOUBLE or a DECIMAL with ten more digits",
                    BasicAggregates::resolveSum),
            new Definition.Aggregate(
                    List.of("avg"),
                    "avg([DISTINCT] a): a group's mean, as a DOUBLE or a DECIMAL with four more places",
                    BasicAggregates::resolveMean,
                    null),
            Definition.of(MIN, "min(a): a group's least value", (given, group) -> resolveExtreme(MIN, given, group)),
            Definition.of(
                    MAX, "max(a): a group's greatest value", (given, group) -> resolveExtreme(MAX, given, group)));

    private BasicAggregates() {}

    private static AggregateFunction extreme(String name, int sign) {
        return new AggregateFunction(
                name,
                call -> true,
                AggregateCall::resultType,
                call -> Extremes.accumulator(
                        call.resultType(),
                        sign,
                        sign > 0 && call.function().parameters().isEmpty()));
    }

    private static Expression resolveExtreme(AggregateFunction function, Invocation given, Group group) {
        Expression value = given.expect(1).get(0);
        return group.withDuplicates().aggregate(function, value.type(), List.of(value));
    }

    private static Expression resolveCount(Invocation given, Group group) {
        if (given.size() > 1 && !group.isDistinct()) {
            throw TenonException.usage("count takes several arguments only with DISTINCT.");
        }
        return count(given, group, given.arguments());
    }

    static Expression count(Invocation given, Group group, List<Expression> arguments) {
        boolean everyRow = !group.isDistinct()
                && arguments.stream()
                        .allMatch(argument -> argument instanceof Literal literal && literal.value() != null);
        return given.call(
                "coalesce",
                group.aggregate(COUNT, Type.BIGINT, everyRow ? List.of(Literal.TRUE) : arguments),
                new Literal(Type.BIGINT, 0L));
    }

    static Type numberType(Invocation given) {
        Type type = given.expect(1).type(0);
        if (!type.isNumeric() && !type.isText() && !type.equals(Type.VOID)) {
            throw TenonException.usage(given.name() + " needs a number, but " + Expressions.toSql(given.get(0))
                    + " has the type " + type + ". CAST it.");
        }
        return type;
    }

    private static Expression resolveSum(Invocation given, Group group) {
        Type type = numberType(given);
        if (type.kind() != Type.Kind.DECIMAL) {
            return type.isIntegral()
                    ? group.aggregate(SUM, Type.BIGINT, given.arguments())
                    : group.aggregate(SUM, Type.DOUBLE, asDouble(given, group));
        }
        Expression total = exactTotal(given, group);
        Type result = Type.decimal(Math.min(Type.MAX_PRECISION, type.precision() + 10), type.scale());
        // Arithmetic and casts make NULL of what is out of range.
        return result.equals(total.type())
                ? given.catalog().exactly("+", result, List.of(total, new Literal(Type.decimal(1, 0), BigDecimal.ZERO)))
                : Coercions.cast(total, result);
    }

    /** Of integers or decimals: NULL if the whole sum needs over 128 bits, whatever its parts needed on the way. */
    private static Expression exactTotal(Invocation given, Group group) {
        return group.aggregate(
                SUM, Type.decimal(Type.MAX_PRECISION, given.type(0).scale()), given.arguments());
    }

    /** Values are made distinct before they become doubles, so each goes along with its double. */
    static List<Expression> asDouble(Invocation given, Group group) {
        Expression number = Coercions.cast(given.get(0), Type.DOUBLE);
        return group.isDistinct() && !given.type(0).isFloatingPoint() ? List.of(number, given.get(0)) : List.of(number);
    }

    static Expression resolveMean(Invocation given, Group group) {
        Type type = numberType(given);
        boolean exact = type.isIntegral() || type.kind() == Type.Kind.DECIMAL;
        Expression count = count(given, group, exact ? given.arguments() : asDouble(given, group));
        if (type.kind() != Type.Kind.DECIMAL) {
            Expression total = exact ? Coercions.cast(exactTotal(given, group), Type.DOUBLE) : resolveSum(given, group);
            return given.call("/", total, Coercions.cast(count, Type.DOUBLE));
        }
        int integerDigits = type.precision() - type.scale();
        int scale = Math.min(type.scale() + 4, Type.MAX_PRECISION - integerDigits);
        return given.catalog()
                .exactly("/", Type.decimal(integerDigits + scale, scale), List.of(resolveSum(given, group), count));
    }
}
