package dev.tenon.value;

import dev.tenon.vector.BytesVector;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Type;
import dev.tenon.vector.Vector;
import java.math.BigDecimal;

/**
 * Reads numbers and booleans from text, ignoring white space around them. The usual spellings are read straight from the
 * bytes; exponents and very long numbers are left to the JDK.
 */
public final class TextParser extends TextCursor {
    /** Hive has this limit too. It keeps a hostile run of digits from costing its square. */
    private static final int MAX_DECIMAL_LENGTH = 1000;

    private final BytesVector text;

    /** Of the unscaled number that was last read. */
    private int scale;

    private TextParser(BytesVector text) {
        super(text);
        this.text = text;
    }

    public static Vector parse(BytesVector text, Type to) {
        TextParser parser = new TextParser(text);
        return to.kind() == Type.Kind.DECIMAL ? parser.decimals(to) : parser.values(to);
    }

    private Vector values(Type to) {
        long[] words = new long[text.size()];

        NullFlags nulls = new NullFlags(text);
        for (int row = 0; row < words.length; row++) {
            if (nulls.isSet(row)) {
                continue;
            }
            moveTo(row);
            if (read(to)) {
                words[row] = value;

            } else {
                nulls.set(row);
            }
        }
        return new LongVector(words, nulls.toArray());
    }

    private boolean read(Type to) {
        return switch (to.kind()) {
            case BOOLEAN -> readBoolean();
            case FLOAT, DOUBLE -> readFloatingPoint(to.kind() == Type.Kind.FLOAT);
            default -> readInteger() && Words.wrap(value, Words.spareBits(to)) == value;
        };
    }

    private Vector decimals(Type to) {
        DecimalBuilder result = new DecimalBuilder(to, text.size(), text.nulls());
        for (int row = 0; row < text.size(); row++) {
            if (result.isNull(row)) {
                continue;
            }
            moveTo(row);
            if (readShortNumber()) {
                result.set(row, value, scale);
            } else if (mayBeNumber() && end - start <= MAX_DECIMAL_LENGTH) {
                try {
                    result.set(row, new BigDecimal(from(start)));
                } catch (NumberFormatException notNumber) {
                    result.setNull(row);
                }
            } else {
                result.setNull(row);
            }
        }
        return result.build();
    }

    private boolean readBoolean() {
        value = Words.of(spells("true"));
        return value == 1 || spells("false");
    }

    private boolean spells(String word) {
        boolean same = end - start == word.length();
        for (int index = 0; same && index < word.length(); index++) {
            same = (data[start + index] | ('a' - 'A')) == word.charAt(index);
        }
        return same;
    }

    /** A fraction is allowed, and dropped. */
    private boolean readInteger() {
        boolean negative = readSign();
        int first = position;
        // Negative numbers reach one further than positive ones.
        long negated = 0;
        while (atDigit()) {
            int digit = data[position++] - '0';
            if (negated < Long.MIN_VALUE / 10 || negated * 10 < Long.MIN_VALUE + digit) {
                return false;
            }
            negated = negated * 10 - digit;
        }
        boolean anyDigit = position > first;
        if (accept('.')) {
            for (; atDigit(); position++) {
                anyDigit = true;
            }
        }
        value = negative ? negated : -negated;
        return anyDigit && position == end && (negative || negated != Long.MIN_VALUE);
    }

    /** Up to 18 digits, with an optional sign and point. */
    private boolean readShortNumber() {
        boolean negative = readSign();
        value = 0;
        int whole = appendDigits(Type.MAX_SHORT_PRECISION);
        scale = accept('.') ? appendDigits(Type.MAX_SHORT_PRECISION - whole) : 0;
        value = negative ? -value : value;
        return whole + scale > 0 && position == end;
    }

    private boolean readFloatingPoint(boolean single) {
        if (!single && readShortNumber() && Decimals.dividesExactly(value, scale)) {
            double quotient = (double) value / (double) Decimals.powerOfTen(scale);
            value = Words.of(data[start] == '-' ? -Math.abs(quotient) : quotient);
            return true;
        }
        if (!mayBeNumber() && !spells("nan") && !spells("infinity")) {
            return false;
        }
        try {
            value = Words.of(single ? Float.parseFloat(from(start)) : Double.parseDouble(from(start)));
            return true;
        } catch (NumberFormatException notNumber) {
            return false;
        }
    }

    /** Spares most words the cost of an exception. */
    private boolean mayBeNumber() {
        return start < end && "0123456789+-.".indexOf(data[start]) >= 0;
    }

    /** Whether the number is negative. */
    private boolean readSign() {
        return !accept('+') && accept('-');
    }
}
