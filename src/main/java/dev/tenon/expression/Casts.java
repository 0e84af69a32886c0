package dev.tenon.expression;

import dev.tenon.value.BytesBuilder;
import dev.tenon.value.DecimalBuilder;
import dev.tenon.value.Decimals;
import dev.tenon.value.NullFlags;
import dev.tenon.value.TextParser;
import dev.tenon.value.TimeParser;
import dev.tenon.value.TimeZones;
import dev.tenon.value.Utf8;
import dev.tenon.value.ValueText;
import dev.tenon.value.Words;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.PairVector;
import dev.tenon.vector.Slices;
import dev.tenon.vector.Type;
import dev.tenon.vector.Vector;
import dev.tenon.vector.Vectors;
import java.math.BigInteger;
import java.time.ZoneId;

/** Converts values between types by Hive's rules. A value that has no counterpart becomes NULL. */
public final class Casts {
    public static final int MAX_CHAR_LENGTH = 255;
    public static final int MAX_VARCHAR_LENGTH = 65_535;

    /** Converts its one argument to the call's type. */
    public static final Routine CAST = new Routine(
            Call.CAST,
            Traits.STRICT,
            (call, arguments) -> input -> castOperand(
                    arguments.get(0).evaluate(input), call.argument(0).type(), call.type()));

    private Casts() {}

    /** Casts between numbers and times depend on settings, and are left to {@link TimeNumbers}. */
    public static boolean isPossible(Type from, Type to) {
        if (from.equals(to) || from.kind() == Type.Kind.VOID) {
            return true;
        }
        if (from.isNested() || to.isNested() || to.kind() == Type.Kind.VOID) {
            return NestedTypes.canCast(from, to);
        }
        return (from.isText() && !to.equals(Type.INTERVAL))
                || to.isText()
                || (isQuantity(from) && isQuantity(to))
                || (isTime(from) && isTime(to));
    }

    public static boolean isQuantity(Type type) {
        return type.isNumeric() || type.kind() == Type.Kind.BOOLEAN;
    }

    public static boolean isTime(Type type) {
        return type.kind() == Type.Kind.DATE || type.kind() == Type.Kind.TIMESTAMP || type.kind() == Type.Kind.INSTANT;
    }

    /** For an expression. Hive reads times more leniently there than in files, and a CHAR keeps its padding as a BINARY. */
    public static Vector castOperand(Vector vector, Type from, Type to) {
        if (from.isText() && isTime(to)) {
            return TimeParser.parse((BytesVector) vector, to, TimeParser.Source.OPERAND);
        }
        return from.kind() == Type.Kind.CHAR && to.kind() == Type.Kind.BINARY
                ? BytesBuilder.ofText(vector, row -> ValueText.format(from, vector, row))
                : cast(vector, from, to);
    }

    /** Text is a BOOLEAN here only if it says true or false, as in a table's files. SQL's CAST is more lenient. */
    public static Vector cast(Vector vector, Type from, Type to) {
        if (!isPossible(from, to)) {
            throw new IllegalArgumentException("No cast from " + from + " to " + to);
        }
        if (from.equals(to)) {
            return vector;
        }
        if (from.kind() == Type.Kind.VOID) {
            return Vectors.allNull(to, vector.size());
        }
        if (from.isNested()) {
            return NestedTypes.cast(vector, from, to);
        }
        if (to.layout() == Type.Layout.BYTES) {
            return fit(toText(vector, from), to);
        }
        if (from.isText()) {
            return isTime(to)
                    ? TimeParser.parse((BytesVector) vector, to, TimeParser.Source.STORED)
                    : TextParser.parse((BytesVector) vector, to);
        }
        if (isTime(from)) {
            return betweenTimes(vector, from, to);
        }
        if (from.isFloatingPoint()) {
            return fromFloatingPoint((LongVector) vector, from, to);
        }
        if (to.kind() == Type.Kind.DECIMAL) {
            return rescale(vector, from, to);
        }
        return from.kind() == Type.Kind.DECIMAL
                ? fromDecimal(vector, from.scale(), to)
                : fromInteger((LongVector) vector, from, to);
    }

    private static BytesVector toText(Vector vector, Type from) {
        if (vector instanceof BytesVector bytes) {
            return bytes;
        }
        if (from.kind() == Type.Kind.BOOLEAN) {
            return BytesBuilder.ofText(vector, row -> ((LongVector) vector).values()[row] != 0 ? "TRUE" : "FALSE");
        }
        return from.isIntegral()
                ? digits((LongVector) vector)
                : BytesBuilder.ofText(vector, row -> ValueText.show(from, vector, row));
    }

    private static BytesVector digits(LongVector integers) {
        BytesBuilder result = new BytesBuilder(integers.size(), Long.BYTES * integers.size());
        for (int row = 0; row < integers.size(); row++) {
            if (!integers.isNull(row)) {
                result.appendDigits(integers.values()[row]);
                result.endRow(row);
            }
        }
        return result.build(integers.nulls());
    }

    private static BytesVector fit(BytesVector text, Type to) {
        if (to.kind() != Type.Kind.CHAR && to.kind() != Type.Kind.VARCHAR) {
            return text;
        }
        long[] slices = new long[text.size()];
        for (int row = 0; row < slices.length; row++) {
            int start = text.start(row);
            int end = start + text.length(row);
            if (end - start > to.precision()) {
                end = Utf8.skip(text.data(), start, end, to.precision());
            }
            if (to.kind() == Type.Kind.CHAR) {
                end = Utf8.beforeTrailingBlanks(text.data(), start, end);
            }
            slices[row] = Slices.of(start, end - start);
        }
        return new BytesVector(text.data(), slices, text.nulls());
    }

    private static Vector betweenTimes(Vector vector, Type from, Type to) {
        if (from.kind() == to.kind()) {
            return vector;
        }
        boolean fromInstant = from.kind() == Type.Kind.INSTANT;
        if (!fromInstant && to.kind() != Type.Kind.INSTANT) {
            return betweenClocks(vector, to);
        }
        ZoneId zone = (fromInstant ? from : to).zoneId();
        PairVector times = (PairVector) betweenClocks(vector, Type.TIMESTAMP);
        long[] seconds = times.high();
        LongVector moved = Words.compute(
                seconds.length,
                times.nulls(),
                row -> fromInstant ? TimeZones.toClock(seconds[row], zone) : TimeZones.toInstant(seconds[row], zone));
        return betweenClocks(new PairVector(moved.values(), times.low(), times.nulls()), to);
    }

    private static Vector betweenClocks(Vector vector, Type to) {
        if (vector instanceof LongVector days) {
            long[] seconds =
                    Words.map(days, day -> day * TimeParser.SECONDS_PER_DAY).values();
            return new PairVector(seconds, new long[seconds.length], days.nulls());
        }
        long[] seconds = ((PairVector) vector).high();
        return to.kind() == Type.Kind.DATE
                ? Words.compute(
                        seconds.length, vector.nulls(), row -> Math.floorDiv(seconds[row], TimeParser.SECONDS_PER_DAY))
                : vector;
    }

    private static Vector fromInteger(LongVector integers, Type from, Type to) {
        int spareBits = Words.spareBits(to);
        return switch (to.kind()) {
            case BOOLEAN -> Words.map(integers, value -> Words.of(value != 0));
            case FLOAT -> Words.map(integers, value -> Words.of((float) value));
            case DOUBLE -> Words.map(integers, value -> Words.of((double) value));
            default ->
                spareBits <= Words.spareBits(from)
                        ? integers
                        : Words.map(integers, value -> Words.wrap(value, spareBits));
        };
    }

    private static Vector fromFloatingPoint(LongVector numbers, Type from, Type to) {
        int spareBits = Words.spareBits(to);
        return switch (to.kind()) {
            case BOOLEAN -> Words.map(numbers, word -> Words.of(Words.toDouble(word) != 0));
            case FLOAT -> Words.map(numbers, word -> Words.of((float) Words.toDouble(word)));
            case DOUBLE -> numbers;
            // By way of the printed digits, so that 0.1 stays 0.1.
            case DECIMAL -> TextParser.parse(toText(numbers, from), to);
            case BIGINT -> Words.map(numbers, word -> (long) Words.toDouble(word));
            default -> Words.map(numbers, word -> Words.wrap((int) Words.toDouble(word), spareBits));
        };
    }

    private static Vector rescale(Vector numbers, Type from, Type to) {
        if (from.kind() == Type.Kind.DECIMAL && Coercions.isHeldAlike(from, to) && from.precision() <= to.precision()) {
            return numbers;
        }
        long[] words = Decimals.lowWords(numbers);
        DecimalBuilder result = new DecimalBuilder(to, words.length, numbers.nulls());
        for (int row = 0; row < words.length; row++) {
            if (result.isNull(row)) {
                continue;
            }
            if (Decimals.fitsWord(numbers, row)) {
                result.set(row, words[row], from.scale());
            } else {
                result.set(row, Decimals.get(numbers, row, from.scale()));
            }
        }
        return result.build();
    }

    private static Vector fromDecimal(Vector decimals, int scale, Type to) {
        long[] words = Decimals.lowWords(decimals);
        if (to.isIntegral()) {
            return truncate(decimals, scale, Words.spareBits(to));
        }
        return Words.compute(words.length, decimals.nulls(), row -> switch (to.kind()) {
            case BOOLEAN -> Words.of(words[row] != 0 || !Decimals.fitsWord(decimals, row));
            case FLOAT -> Words.of(Decimals.get(decimals, row, scale).floatValue());
            default ->
                Words.of(
                        Decimals.fitsWord(decimals, row) && Decimals.dividesExactly(words[row], scale)
                                ? (double) words[row] / (double) Decimals.powerOfTen(scale)
                                : Decimals.get(decimals, row, scale).doubleValue());
        });
    }

    /** Unlike an integer, a decimal that is out of range does not wrap. */
    private static Vector truncate(Vector decimals, int scale, int spareBits) {
        long[] words = Decimals.lowWords(decimals);
        long[] integers = new long[words.length];
        NullFlags nulls = new NullFlags(decimals);
        for (int row = 0; row < words.length; row++) {
            boolean fits = true;
            if (Decimals.fitsWord(decimals, row) && Decimals.hasPowerOfTen(scale)) {
                integers[row] = words[row] / Decimals.powerOfTen(scale);
            } else {
                BigInteger whole = Decimals.get(decimals, row, scale).toBigInteger();
                integers[row] = whole.longValue();
                fits = whole.bitLength() < Long.SIZE;
            }
            if (!fits || Words.wrap(integers[row], spareBits) != integers[row]) {
                nulls.set(row);
            }
        }
        return new LongVector(integers, nulls.toArray());
    }
}
