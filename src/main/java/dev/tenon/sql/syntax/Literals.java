package dev.tenon.sql.syntax;

import dev.tenon.common.TenonException;
import dev.tenon.expression.Coercions;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.sql.script.Limits;
import dev.tenon.vector.Type;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The spelling of Hive's literals. */
public final class Literals {
    private static final Pattern ESCAPE = Pattern.compile("(?s)\\\\(u\\p{XDigit}{4}|[01][0-7]{2}|.)");
    private static final int MAX_NUMBER_LENGTH = 400;

    private Literals() {}

    /** The text of a quoted string. The escapes of LIKE keep their backslash. */
    public static String unquote(String quoted) {
        return ESCAPE.matcher(quoted.substring(1, quoted.length() - 1))
                .replaceAll(escape -> Matcher.quoteReplacement(unescape(escape.group(1))));
    }

    private static String unescape(String code) {
        return switch (code) {
            case "0" -> "\0";
            case "b" -> "\b";
            case "n" -> "\n";
            case "r" -> "\r";
            case "t" -> "\t";
            case "Z" -> "\032";
            case "%", "_" -> "\\" + code;
            default ->
                switch (code.length()) {
                    case 3 -> Character.toString(Integer.parseInt(code, 8));
                    case 5 -> Character.toString(Integer.parseInt(code.substring(1), 16));
                    default -> code;
                };
        };
    }

    /** The inverse of {@link #unquote}. */
    public static String quote(String text) {
        StringBuilder quoted = new StringBuilder("'");
        text.chars().forEach(unit -> {
            if (unit < ' ' || unit == '$') {
                quoted.append(String.format(Locale.ROOT, "\\%03o", unit));
            } else {
                quoted.append(unit == '\'' || unit == '\\' ? "\\" : "").append((char) unit);
            }
        });
        return quoted.append('\'').toString();
    }

    /** Without a suffix, digits are the first of INT, BIGINT and DECIMAL that holds them, and an exponent makes a DOUBLE. */
    public static Literal number(String written) {
        if (written.length() > MAX_NUMBER_LENGTH) {
            throw TenonException.usage(Limits.passed("This number", MAX_NUMBER_LENGTH, "digit", "Round it."));
        }
        String text = written.toUpperCase(Locale.ROOT);
        String body = text.substring(0, text.length() - 1);
        if (text.endsWith("BD")) {
            return decimal(text.substring(0, text.length() - 2)).orElseThrow(() -> outOfRange(written, "decimal"));
        }
        return switch (text.charAt(body.length())) {
            case 'Y' -> integer(body, Type.TINYINT, Byte.MAX_VALUE);
            case 'S' -> integer(body, Type.SMALLINT, Short.MAX_VALUE);
            case 'L' -> integer(body, Type.BIGINT, Long.MAX_VALUE);
            case 'F' -> new Literal(Type.FLOAT, (double) Float.parseFloat(body));
            case 'D' -> new Literal(Type.DOUBLE, Double.parseDouble(body));
            default -> {
                Long whole = parseLong(text);
                if (whole != null) {
                    yield new Literal(whole <= Integer.MAX_VALUE ? Type.INT : Type.BIGINT, whole);
                }
                Optional<Literal> exact = text.contains("E") ? Optional.empty() : decimal(text);
                yield exact.orElseGet(() -> new Literal(Type.DOUBLE, Double.parseDouble(text)));
            }
        };
    }

    public static @Nullable Long parseLong(String digits) {
        try {
            return Long.parseLong(digits);
        } catch (NumberFormatException notLong) {
            return null;
        }
    }

    private static Literal integer(String digits, Type type, long most) {
        Long value = parseLong(digits);
        if (value == null || value > most) {
            throw outOfRange(digits, type.toString());
        }
        return new Literal(type, value);
    }

    /** Hive drops trailing zeros, so 1.50 is a decimal(2,1). */
    private static Optional<Literal> decimal(String text) {
        if (text.matches(".*E[+-]?\\d{4,}")) {
            return Optional.empty();
        }
        BigDecimal shortest = new BigDecimal(text).stripTrailingZeros();
        BigDecimal value = shortest.setScale(Math.max(0, shortest.scale()), RoundingMode.UNNECESSARY);
        int precision = Math.max(value.precision(), value.scale());
        return precision > Type.MAX_PRECISION
                ? Optional.empty()
                : Optional.of(new Literal(Type.decimal(precision, value.scale()), value));
    }

    private static TenonException outOfRange(String number, String type) {
        return TenonException.usage(number + " is out of range for a " + type + ". Leave out the suffix.");
    }

    /** {@code DATE '...'} and its like. */
    public static Literal typed(String typeName, Literal text) {
        Type type = switch (typeName.toLowerCase(Locale.ROOT)) {
            case "date" -> Type.DATE;
            case "timestamp" -> Type.TIMESTAMP;
            case "timestamplocaltz" -> Type.INSTANT;
            default ->
                throw TenonException.usage("Syntax error: a string follows " + typeName
                        + ". Look for a missing operator, or put an alias in backticks.");
        };
        Literal value = (Literal) Coercions.cast(text, type);
        if (value.value() == null) {
            throw TenonException.usage(Expressions.toSql(text) + " is not a " + type + ". Write it as "
                    + (type.equals(Type.DATE) ? "'2024-01-31'." : "'2024-01-31 23:59:00'."));
        }
        return value;
    }
}
