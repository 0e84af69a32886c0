package dev.tenon.function;

import static java.util.Objects.requireNonNull;

import dev.tenon.common.Settings;
import dev.tenon.common.Spelling;
import dev.tenon.common.TenonException;
import dev.tenon.expression.Call;
import dev.tenon.expression.Casts;
import dev.tenon.expression.Coercions;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Kernel;
import dev.tenon.expression.Literal;
import dev.tenon.function.scalar.Arithmetic;
import dev.tenon.function.scalar.CollectionFunctions;
import dev.tenon.function.scalar.Comparisons;
import dev.tenon.function.scalar.ComposingFunctions;
import dev.tenon.function.scalar.Conditionals;
import dev.tenon.function.scalar.DateArithmetic;
import dev.tenon.function.scalar.DateFunctions;
import dev.tenon.function.scalar.EncodingFunctions;
import dev.tenon.function.scalar.HiveHash;
import dev.tenon.function.scalar.JsonFunctions;
import dev.tenon.function.scalar.Logic;
import dev.tenon.function.scalar.MathFunctions;
import dev.tenon.function.scalar.NestedFunctions;
import dev.tenon.function.scalar.PatternFunctions;
import dev.tenon.function.scalar.RealFunctions;
import dev.tenon.function.scalar.RegularExpressions;
import dev.tenon.function.scalar.SearchFunctions;
import dev.tenon.function.scalar.TextFunctions;
import dev.tenon.function.scalar.TimeConversions;
import dev.tenon.function.scalar.TimeNumbers;
import dev.tenon.function.scalar.WideDecimals;
import dev.tenon.vector.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The registry of functions and operators. To add one, add its {@link Definition} to the list of its family. */
public final class Functions {
    /** Searched in order, and each loaded only when it is reached, which shortens the start of a plain join. */
    private enum Family {
        COMPARISON,
        LOGIC,
        CONDITIONAL,
        ARITHMETIC,
        TEXT,
        PATTERN,
        MATHEMATICAL,
        DATE,
        NESTED,
        HASH,
        SEARCH,
        COMPOSING,
        REGULAR_EXPRESSION,
        DATE_ARITHMETIC,
        TIME_CONVERSION,
        REAL,
        COLLECTION,
        ENCODING,
        JSON,
        QUERY;

        List<Definition> definitions() {
            return switch (this) {
                case COMPARISON -> Comparisons.DEFINITIONS;
                case LOGIC -> Logic.DEFINITIONS;
                case CONDITIONAL -> Conditionals.DEFINITIONS;
                case ARITHMETIC -> Arithmetic.DEFINITIONS;
                case TEXT -> TextFunctions.DEFINITIONS;
                case PATTERN -> PatternFunctions.DEFINITIONS;
                case MATHEMATICAL -> MathFunctions.DEFINITIONS;
                case DATE -> DateFunctions.DEFINITIONS;
                case NESTED -> NestedFunctions.DEFINITIONS;
                case HASH -> HiveHash.DEFINITIONS;
                case SEARCH -> SearchFunctions.DEFINITIONS;
                case COMPOSING -> ComposingFunctions.DEFINITIONS;
                case REGULAR_EXPRESSION -> RegularExpressions.DEFINITIONS;
                case DATE_ARITHMETIC -> DateArithmetic.DEFINITIONS;
                case TIME_CONVERSION -> TimeConversions.DEFINITIONS;
                case REAL -> RealFunctions.DEFINITIONS;
                case COLLECTION -> CollectionFunctions.DEFINITIONS;
                case ENCODING -> EncodingFunctions.DEFINITIONS;
                case JSON -> JsonFunctions.DEFINITIONS;
                case QUERY -> QueryFunctions.DEFINITIONS;
            };
        }
    }

    private Functions() {}

    /**
     * Applies a function, named in lower case, with the casts that it implies.
     *
     * @throws TenonException if it is unknown or cannot take these arguments; the caller knows the place
     */
    public static Expression call(String name, List<Expression> arguments, Settings settings) {
        Definition definition = find(name);
        return definition.resolver().resolve(new Invocation(definition.names().get(0), arguments, settings));
    }

    /** SQL's CAST. It differs from {@link Casts} in that any text is TRUE, but for a few ways to say no. */
    public static Expression cast(Expression value, Type to) {
        if (!value.type().isText() || !to.equals(Type.BOOLEAN)) {
            return Coercions.cast(value, to);
        }
        List<Expression> arguments = new ArrayList<>(List.of(call("lower", List.of(value), Settings.DEFAULTS)));
        Stream.of("false", "off", "no", "0", "").forEach(word -> arguments.add(new Literal(Type.STRING, word)));
        return new Call(Call.NOT, to, List.of(new Call(Call.IN, to, arguments)));
    }

    /** What each function and operator does, in a line, by name. */
    public static Map<String, String> descriptions() {
        Map<String, String> descriptions = new TreeMap<>();
        for (Family family : Family.values()) {
            for (Definition definition : family.definitions()) {
                definition.names().forEach(name -> descriptions.put(name, definition.description()));
            }
        }
        return descriptions;
    }

    public static String describe(String name) {
        return find(name).description();
    }

    public static Kernel compile(Call call, List<Kernel> arguments) {
        // The conversions have no name that SQL could call.
        return switch (call.function()) {
            case Call.CAST ->
                input -> Casts.castOperand(
                        arguments.get(0).evaluate(input), call.argument(0).type(), call.type());
            case WideDecimals.RESCALE -> WideDecimals.compile(call, arguments.get(0));
            case TimeNumbers.CONVERT -> TimeNumbers.compile(call, arguments);
            default ->
                requireNonNull(find(call.function()).implementation(), call.function())
                        .compile(call, arguments);
        };
    }

    private static Definition find(String name) {
        for (Family family : Family.values()) {
            for (Definition definition : family.definitions()) {
                if (definition.names().contains(name)) {
                    return definition;
                }
            }
        }
        List<String> words = descriptions().keySet().stream()
                .filter(known -> known.matches("\\w+"))
                .toList();
        throw TenonException.usage("There is no function " + name + "."
                + Spelling.suggestionOr(
                        "SHOW FUNCTIONS lists those that Tenon has, and no others can be added.", name, words));
    }
}
