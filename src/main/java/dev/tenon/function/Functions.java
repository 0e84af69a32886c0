package dev.tenon.function;

import dev.tenon.common.Settings;
import dev.tenon.expression.Call;
import dev.tenon.expression.Casts;
import dev.tenon.expression.Coercions;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Literal;
import dev.tenon.expression.MayHold;
import dev.tenon.expression.Routine;
import dev.tenon.expression.WideDecimals;
import dev.tenon.function.aggregate.BasicAggregates;
import dev.tenon.function.aggregate.Collecting;
import dev.tenon.function.aggregate.Covariances;
import dev.tenon.function.aggregate.Variances;
import dev.tenon.function.aggregate.distribution.Distributions;
import dev.tenon.function.define.Definition;
import dev.tenon.function.define.FunctionCatalog;
import dev.tenon.function.nested.ArrayFunctions;
import dev.tenon.function.nested.CollectionFunctions;
import dev.tenon.function.nested.NestedFunctions;
import dev.tenon.function.nested.ReadingFunctions;
import dev.tenon.function.nested.UnionFunctions;
import dev.tenon.function.number.HiveHash;
import dev.tenon.function.number.MathFunctions;
import dev.tenon.function.number.NumberFunctions;
import dev.tenon.function.number.RealFunctions;
import dev.tenon.function.operator.Arithmetic;
import dev.tenon.function.operator.Comparisons;
import dev.tenon.function.operator.Conditionals;
import dev.tenon.function.operator.Logic;
import dev.tenon.function.table.TableFunctions;
import dev.tenon.function.text.BinaryFunctions;
import dev.tenon.function.text.ComposingFunctions;
import dev.tenon.function.text.EncodingFunctions;
import dev.tenon.function.text.FormatFunctions;
import dev.tenon.function.text.JsonFunctions;
import dev.tenon.function.text.MaskFunctions;
import dev.tenon.function.text.PatternFunctions;
import dev.tenon.function.text.RegularExpressions;
import dev.tenon.function.text.SearchFunctions;
import dev.tenon.function.text.TextFunctions;
import dev.tenon.function.text.UrlFunctions;
import dev.tenon.function.text.WordFunctions;
import dev.tenon.function.text.XmlFunctions;
import dev.tenon.function.time.CalendarFunctions;
import dev.tenon.function.time.DateArithmetic;
import dev.tenon.function.time.DateFunctions;
import dev.tenon.function.time.TimeConversions;
import dev.tenon.function.time.TimeNumbers;
import dev.tenon.function.window.OtherRows;
import dev.tenon.function.window.Ranks;
import dev.tenon.vector.Type;
import java.net.URL;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The built-in functions and operators. To add one, add its {@link Definition} to the list of its family. */
public final class Functions {
    public static final FunctionCatalog CATALOG = new FunctionCatalog(List.of(Family.values()));

    /** Those that most queries need come first. */
    private enum Family implements Supplier<List<Definition>> {
        CONTEXTUAL,
        COMPARISON,
        LOGIC,
        AGGREGATE,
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
        COVARIANCE,
        COLLECTING,
        VARIANCE,
        DISTRIBUTION,
        TABLE,
        URL,
        SHORTHAND,
        RANK,
        OTHER_ROW,
        ARRAY,
        READING,
        NUMBER,
        FORMAT,
        CALENDAR,
        WORD,
        BINARY,
        MASK,
        CALLING,
        XML,
        UNION,
        UNSUPPORTED;

        @Override
        public List<Definition> get() {
            return switch (this) {
                case CONTEXTUAL -> ContextualFunctions.DEFINITIONS;
                case COMPARISON -> Comparisons.DEFINITIONS;
                case LOGIC -> Logic.DEFINITIONS;
                case AGGREGATE -> BasicAggregates.DEFINITIONS;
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
                case COVARIANCE -> Covariances.DEFINITIONS;
                case COLLECTING -> Collecting.DEFINITIONS;
                case VARIANCE -> Variances.DEFINITIONS;
                case DISTRIBUTION -> Distributions.DEFINITIONS;
                case TABLE -> TableFunctions.DEFINITIONS;
                case URL -> UrlFunctions.DEFINITIONS;
                case SHORTHAND -> Shorthands.DEFINITIONS;
                case RANK -> Ranks.DEFINITIONS;
                case OTHER_ROW -> OtherRows.DEFINITIONS;
                case ARRAY -> ArrayFunctions.DEFINITIONS;
                case READING -> ReadingFunctions.DEFINITIONS;
                case NUMBER -> NumberFunctions.DEFINITIONS;
                case FORMAT -> FormatFunctions.DEFINITIONS;
                case CALENDAR -> CalendarFunctions.DEFINITIONS;
                case WORD -> WordFunctions.DEFINITIONS;
                case BINARY -> BinaryFunctions.DEFINITIONS;
                case MASK -> MaskFunctions.DEFINITIONS;
                case CALLING -> CallingFunctions.DEFINITIONS;
                case XML -> XmlFunctions.DEFINITIONS;
                case UNION -> UnionFunctions.DEFINITIONS;
                case UNSUPPORTED -> UnsupportedFunctions.DEFINITIONS;
            };
        }
    }

    private Functions() {}

    /** Applies a built-in scalar function, named in lower case, with the casts that it implies. */
    public static Expression call(String name, List<Expression> arguments, Settings settings) {
        return CATALOG.call(name, arguments, settings);
    }

    /** A call of a built-in test, such as {@code =}, whose arguments need no casts. */
    public static Call test(String name, List<Expression> arguments) {
        return CATALOG.exactly(name, Type.BOOLEAN, arguments);
    }

    /** SQL's CAST, for any two types. */
    public static Expression cast(Expression value, Type to, Settings settings) {
        return TimeNumbers.isCast(value.type(), to) ? TimeNumbers.cast(value, to, CATALOG, settings) : cast(value, to);
    }

    /** SQL's CAST, but for that between times and numbers. It differs from {@link Casts} in that any text is TRUE, but for a few ways to say no. */
    public static Expression cast(Expression value, Type to) {
        if (!value.type().isText() || !to.equals(Type.BOOLEAN)) {
            return Coercions.cast(value, to);
        }
        List<Expression> arguments = new ArrayList<>(List.of(call("lower", List.of(value), Settings.DEFAULTS)));
        Stream.of("false", "off", "no", "0", "").forEach(word -> arguments.add(new Literal(Type.STRING, word)));
        return test(Call.NOT, List.of(test(Call.IN, arguments)));
    }

    /** The routine that a call from another process names. Those that SQL cannot name are in no catalog. */
    public static Routine routine(String name) {
        return Stream.of(Casts.CAST, WideDecimals.RESCALE, TimeNumbers.CONVERT, MayHold.ROUTINE)
                .filter(conversion -> conversion.name().equals(name))
                .findFirst()
                .orElseGet(() -> CATALOG.routine(name));
    }
}
