package dev.tenon.function.text;

import dev.tenon.expression.Casts;
import dev.tenon.expression.Coercions;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Implementation;
import dev.tenon.expression.Literal;
import dev.tenon.expression.Traits;
import dev.tenon.function.define.Definition;
import dev.tenon.function.define.Invocation;
import dev.tenon.function.define.Operands;
import dev.tenon.function.define.Rowwise;
import dev.tenon.value.TimeParser;
import dev.tenon.value.Words;
import dev.tenon.vector.Type;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntUnaryOperator;

/** Hides the characters of a text, the digits of an integer and the parts of a date. */
public final class MaskFunctions {
    private static final long KEEP = -1;

    // A call has the value, the count, and then what stands for each kind of character, for a number's digits and for a
    // date's parts.
    private static final int COUNT = 1;
    private static final int UPPER = 2;
    private static final int LOWER = 3;
    private static final int DIGIT = 4;
    private static final int OTHER = 5;
    private static final int NUMBER = 6;
    private static final int DAY = 7;
    private static final int MONTH = 8;
    private static final int YEAR = 9;
    private static final long[] DEFAULTS = {0, 4, 'X', 'x', 'n', KEEP, 1, 1, 0, 0};

    public static final List<Definition> DEFINITIONS = List.of(
            Definition.shorthand(
                    "mask",
                    "mask(a[, upper, lower, digit, other, number, day, month, year]): a text with X, x and n for its letters and digits, an integer with 1 for each digit, or the date 0000-01-01; NULL for other types. The constants choose others, and -1 keeps what is there",
                    given -> {
                        List<Expression> arguments = new ArrayList<>(
                                given.expect(1, DEFAULTS.length - 1).arguments());
                        arguments.add(COUNT, new Literal(Type.INT, 0L));
                        return given.catalog().call("mask_show_first_n", arguments, given.settings());
                    }),
            partial("mask_first_n", "only the first n", (index, length, count) -> index < count),
            partial("mask_last_n", "only the last n", (index, length, count) -> length - index <= count),
            partial("mask_show_first_n", "all but the first n", (index, length, count) -> index >= count),
            partial("mask_show_last_n", "all but the last n", (index, length, count) -> length - index > count),
            Definition.shorthand(
                    "mask_hash",
                    "mask_hash(a): the SHA-256 digest of a text; NULL for other types",
                    given -> given.expect(1).type(0).isText()
                            ? given.call("sha2", given.get(0), new Literal(Type.INT, 256L))
                            : new Literal(given.type(0), null)));

    private interface Part {
        boolean hides(int index, int length, long count);
    }

    private MaskFunctions() {}

    private static Definition partial(String name, String which, Part part) {
        return Definition.of(
                name,
                name + "(a[, n, ...]): the same as mask, for " + which + " characters or digits, by default 4",
                Traits.STRICT,
                MaskFunctions::resolve,
                Rowwise.perCall(call -> implementation(call.type(), part)));
    }

    private static Expression resolve(Invocation given) {
        Type type = given.expect(1, DEFAULTS.length).type(0);
        if (!type.isText() && !type.isIntegral() && !type.equals(Type.DATE)) {
            return new Literal(type, null);
        }
        List<Expression> arguments = new ArrayList<>(List.of(given.get(0)));
        for (int index = COUNT; index < DEFAULTS.length; index++) {
            Object value = index >= given.size() || given.type(index).equals(Type.VOID)
                    ? DEFAULTS[index]
                    : given.constant(index, Object.class, "a constant");
            boolean isCharacter = index >= UPPER && index <= OTHER;
            long choice = value instanceof Long number
                    ? number
                    : isCharacter && !value.toString().isEmpty()
                            ? value.toString().codePointAt(0)
                            : value.toString().matches("-?\\d{1,9}")
                                    ? Long.parseLong(value.toString())
                                    : DEFAULTS[index];
            arguments.add(new Literal(Type.BIGINT, isValid(index, choice) ? choice : DEFAULTS[index]));
        }
        Expression masked = given.returning(type.isText() ? Type.STRING : type, arguments);
        return type.kind() == Type.Kind.VARCHAR
                ? Coercions.cast(masked, Type.varchar(Casts.MAX_VARCHAR_LENGTH))
                : masked;
    }

    private static boolean isValid(int index, long choice) {
        return switch (index) {
            case COUNT, YEAR -> choice == (int) choice;
            case NUMBER -> choice >= 0 && choice <= 9;
            case DAY -> choice == KEEP || (choice >= 1 && choice <= 31);
            case MONTH -> choice >= KEEP && choice <= 11;
            default -> choice >= KEEP && choice <= Character.MAX_CODE_POINT;
        };
    }

    private static Implementation implementation(Type type, Part part) {
        if (type.isText()) {
            return Rowwise.text((operands, row) -> masked(
                    operands.text(0, row),
                    part,
                    operands.word(COUNT, row),
                    character -> chosen(operands, kindOf(character), row, character)));
        }
        if (type.isIntegral()) {
            return Rowwise.words((operands, row) -> {
                long number = operands.word(0, row);
                String digits = masked(
                        Long.toString(number).replace("-", ""),
                        part,
                        operands.word(COUNT, row),
                        digit -> '0' + (int) operands.word(NUMBER, row));
                return Words.wrap(Long.parseUnsignedLong(digits) * (number < 0 ? -1 : 1), Words.spareBits(type));
            });
        }
        return Rowwise.words((operands, row) -> {
            LocalDate date = operands.date(0, row);
            // Hive counts this month from 0.
            long day = LocalDate.of(
                            chosen(operands, YEAR, row, date.getYear()),
                            1 + chosen(operands, MONTH, row, date.getMonthValue() - 1),
                            chosen(operands, DAY, row, date.getDayOfMonth()))
                    .toEpochDay();
            return TimeParser.isInCalendar(day) ? day : operands.noAnswer(row);
        });
    }

    private static int chosen(Operands operands, int index, int row, int original) {
        return operands.word(index, row) == KEEP ? original : (int) operands.word(index, row);
    }

    private static int kindOf(int character) {
        return switch (Character.getType(character)) {
            case Character.UPPERCASE_LETTER -> UPPER;
            case Character.LOWERCASE_LETTER -> LOWER;
            case Character.DECIMAL_DIGIT_NUMBER -> DIGIT;
            default -> OTHER;
        };
    }

    private static String masked(String text, Part part, long count, IntUnaryOperator mask) {
        int[] characters = text.codePoints().toArray();
        Arrays.setAll(
                characters,
                index -> part.hides(index, characters.length, count)
                        ? mask.applyAsInt(characters[index])
                        : characters[index]);
        return new String(characters, 0, characters.length);
    }
}
