package dev.tenon.function.number;

import static java.util.Objects.requireNonNull;

import dev.tenon.expression.Call;
import dev.tenon.expression.Coercions;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Implementation;
import dev.tenon.expression.Literal;
import dev.tenon.expression.Traits;
import dev.tenon.function.define.Definition;
import dev.tenon.function.define.Invocation;
import dev.tenon.function.define.Operands;
import dev.tenon.function.define.Parameter;
import dev.tenon.function.define.Prepared;
import dev.tenon.function.define.Rowwise;
import dev.tenon.vector.Type;
import dev.tenon.vector.Values;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Numbers in other bases, in formats and in buckets. */
public final class NumberFunctions {
    private static final int MAX_FACTORIAL = 20;
    private static final int MAX_PLACES = 340;

    public static final List<Definition> DEFINITIONS = List.of(
            Definition.of(
                    "bin",
                    "bin(n): the bits of a bigint",
                    Traits.STRICT,
                    Parameter.signature(Type.STRING, Parameter.INTEGER),
                    Rowwise.text((operands, row) -> Long.toBinaryString(operands.word(0, row)))),
            Definition.of(
                    "conv",
                    "conv(a, from, to): the digits that a starts with, from one base to another, as 64 bits that are signed only if to is negative",
                    Traits.STRICT,
                    Parameter.signature(Type.STRING, Parameter.TEXT, Parameter.INTEGER, Parameter.INTEGER),
                    Rowwise.text((operands, row) ->
                            convert(operands.text(0, row), operands.word(1, row), operands.word(2, row)))),
            Definition.of(
                    "factorial",
                    "factorial(n): the product of 1 to n; NULL unless n is from 0 to 20",
                    Traits.STRICT,
                    Parameter.signature(Type.BIGINT, Parameter.INTEGER),
                    Rowwise.words((operands, row) -> {
                        long last = operands.word(0, row);
                        return last < 0 || last > MAX_FACTORIAL
                                ? operands.noAnswer(row)
                                : LongStream.rangeClosed(1, last).reduce(1, (product, factor) -> product * factor);
                    })),
            Definition.of(
                    "width_bucket",
                    "width_bucket(a, from, to, n): which of n equal parts of the range a is in, counted from 1; 0 before it, n + 1 after it, and NULL if it is empty",
                    Traits.STRICT,
                    NumberFunctions::resolveBucket,
                    Rowwise.perCall(NumberFunctions::buckets)),
            Definition.of(
                    "format_number",
                    "format_number(a, places), format_number(a, pattern): a as text, like 1,234.50 or by a pattern of Java's DecimalFormat; halves go to the even digit",
                    Traits.STRICT,
                    NumberFunctions::resolveFormat,
                    Rowwise.perCall(NumberFunctions::formatter)),
            Definition.of(
                    "murmur_hash",
                    "murmur_hash(a, ...): the 32-bit hash by which Hive 3 and later put rows in buckets",
                    Traits.LENIENT,
                    given -> given.expect(1, Invocation.ANY).returning(Type.INT, given.arguments()),
                    HiveHash.implementation(MurmurHash::hash)));

    private NumberFunctions() {}

    private static boolean isBase(long base) {
        return base >= Character.MIN_RADIX && base <= Character.MAX_RADIX;
    }

    private static @Nullable String convert(String text, long from, long to) {
        if (!isBase(from) || !isBase(to < 0 ? -to : to)) {
            return null;
        }
        boolean minus = text.startsWith("-");
        long bits = leadingDigits(text, minus ? 1 : 0, (int) from);
        String digits = to > 0
                ? Long.toUnsignedString(!minus ? bits : bits < 0 ? -1 : -bits, (int) to)
                : (minus || bits < 0 ? "-" : "") + Long.toUnsignedString(bits < 0 ? -bits : bits, (int) -to);
        return digits.toUpperCase(Locale.ROOT);
    }

    /** Unsigned, with all bits set if it is too large. */
    private static long leadingDigits(String text, int start, int base) {
        int end = start;
        while (end < text.length() && text.charAt(end) <= 'z' && Character.digit(text.charAt(end), base) >= 0) {
            end++;
        }
        try {
            return end == start ? 0 : Long.parseUnsignedLong(text, start, end, base);
        } catch (NumberFormatException tooLarge) {
            return -1;
        }
    }

    private static Expression resolveBucket(Invocation given) {
        given.expect(4);
        Type common = IntStream.range(0, 3)
                .mapToObj(index -> given.type(index).equals(Type.VOID)
                        ? Type.INT
                        : given.number(index).type())
                .reduce(Coercions::widerNumber)
                .orElseThrow();
        Type type = common.isIntegral() ? Type.decimal(Coercions.integerDigits(common), 0) : common;
        return given.returning(
                Type.INT, given.each(index -> index == 3 ? given.integer(3) : Coercions.cast(given.get(index), type)));
    }

    private static Implementation buckets(Call call) {
        Type type = call.argument(0).type();
        return Rowwise.words((operands, row) -> {
            long count = operands.word(3, row);
            double part = type.isFloatingPoint()
                    ? roughPart(operands, row, count)
                    : exactPart(operands, row, count, type.scale());
            return count < 1 || count >= Integer.MAX_VALUE || Double.isNaN(part)
                    ? operands.noAnswer(row)
                    : (long) Math.max(-1, Math.min(part, (double) count)) + 1;
        });
    }

    /** The whole parts of the range that lie before the value, or NaN. */
    private static double roughPart(Operands operands, int row, long count) {
        double from = operands.number(1, row);
        double width = operands.number(2, row) - from;
        return width == 0 ? Double.NaN : Math.floor(count * (operands.number(0, row) - from) / width);
    }

    private static double exactPart(Operands operands, int row, long count, int scale) {
        BigDecimal from = operands.decimal(1, row, scale);
        BigDecimal width = operands.decimal(2, row, scale).subtract(from);
        return width.signum() == 0
                ? Double.NaN
                : operands.decimal(0, row, scale)
                        .subtract(from)
                        .multiply(BigDecimal.valueOf(count))
                        .divide(width, 0, RoundingMode.FLOOR)
                        .doubleValue();
    }

    private static Expression resolveFormat(Invocation given) {
        Expression how = given.expect(2).type(1).isText() ? given.get(1) : given.integer(1);
        if (how instanceof Literal literal
                && (literal.value() instanceof Long places
                        ? !isPlaces(places)
                        : literal.value() instanceof String pattern && format(pattern) == null)) {
            throw given.wrong(1, "from 0 to " + MAX_PLACES + " places, or a pattern such as '#,##0.00'");
        }
        return given.returning(Type.STRING, given.number(0), how);
    }

    private static boolean isPlaces(long places) {
        return places >= 0 && places <= MAX_PLACES;
    }

    private static @Nullable DecimalFormat format(String pattern) {
        try {
            return new DecimalFormat(pattern, DecimalFormatSymbols.getInstance(Locale.US));
        } catch (IllegalArgumentException invalid) {
            return null;
        }
    }

    private static Implementation formatter(Call call) {
        Type type = call.argument(0).type();
        if (call.argument(1).type().isText()) {
            return Prepared.using(
                    NumberFunctions::format,
                    formats -> Rowwise.text((operands, row) -> {
                        DecimalFormat format = formats.get(operands.bytes(1), row);
                        return format == null ? null : format.format(Values.get(type, operands.vector(0), row));
                    }));
        }
        DecimalFormat format = requireNonNull(format("#,##0"));
        return Rowwise.text((operands, row) -> {
            long places = operands.word(1, row);
            if (!isPlaces(places)) {
                return null;
            }
            format.setMaximumFractionDigits((int) places);
            format.setMinimumFractionDigits((int) places);
            return format.format(Values.get(type, operands.vector(0), row));
        });
    }
}
