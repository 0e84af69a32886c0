package dev.tenon.function.time;

import static java.util.stream.Collectors.joining;

import dev.tenon.common.Spelling;
import dev.tenon.common.TenonException;
import dev.tenon.value.Decimals;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.Month;
import java.time.temporal.ChronoField;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalField;
import java.time.temporal.WeekFields;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A format of {@code CAST(... FORMAT ...)}, as SQL:2016 spells it: YYYY-MM-DD HH24:MI:SS. */
final class SqlTimeFormat {
    private static final int NANOSECOND_DIGITS = 9;
    private static final int LONGEST_NAME = 9;
    private static final String SEPARATORS = "-./,';: ";

    /** Longer names come before those that they start with. */
    private static final Pattern TOKEN = Pattern.compile(
            "(?i)(FM)?(Y{1,4}|RRRR|RR|IY{1,3}|IW|ID|I|MONTH|MON|MM|MI|DDD|DD|DAY|DY|D|HH24|HH12|HH|SSSSS|SS|FF[1-9]?|[AP]\\.M\\.|[AP]M|Q|WW|W|T|Z|[-./,';: ]++|\"[^\"]*+\")");

    private record Digits(TemporalField field, int count) {}

    private static final Map<String, Digits> NUMBERS = Map.ofEntries(
            digits("YYYY", ChronoField.YEAR, 4),
            digits("YYY", ChronoField.YEAR, 3),
            digits("YY", ChronoField.YEAR, 2),
            digits("Y", ChronoField.YEAR, 1),
            digits("RRRR", ChronoField.YEAR, 4),
            digits("RR", ChronoField.YEAR, 2),
            digits("IYYY", IsoFields.WEEK_BASED_YEAR, 4),
            digits("IYY", IsoFields.WEEK_BASED_YEAR, 3),
            digits("IY", IsoFields.WEEK_BASED_YEAR, 2),
            digits("I", IsoFields.WEEK_BASED_YEAR, 1),
            digits("IW", IsoFields.WEEK_OF_WEEK_BASED_YEAR, 2),
            digits("ID", ChronoField.DAY_OF_WEEK, 2),
            digits("Q", IsoFields.QUARTER_OF_YEAR, 1),
            digits("MM", ChronoField.MONTH_OF_YEAR, 2),
            digits("WW", ChronoField.ALIGNED_WEEK_OF_YEAR, 2),
            digits("W", ChronoField.ALIGNED_WEEK_OF_MONTH, 1),
            digits("DDD", ChronoField.DAY_OF_YEAR, 3),
            digits("DD", ChronoField.DAY_OF_MONTH, 2),
            digits("D", WeekFields.SUNDAY_START.dayOfWeek(), 1),
            digits("HH24", ChronoField.HOUR_OF_DAY, 2),
            digits("HH12", ChronoField.CLOCK_HOUR_OF_AMPM, 2),
            digits("HH", ChronoField.CLOCK_HOUR_OF_AMPM, 2),
            digits("MI", ChronoField.MINUTE_OF_HOUR, 2),
            digits("SS", ChronoField.SECOND_OF_MINUTE, 2),
            digits("SSSSS", ChronoField.SECOND_OF_DAY, 5));

    /** These say too little of a time to be read. */
    private static final Set<String> ONLY_WRITTEN = Set.of("Q", "WW", "W", "D", "DAY", "DY");

    /** From the largest unit down, so that each is checked within those above it. */
    private static final List<TemporalField> SETTING_ORDER = List.of(
            IsoFields.WEEK_BASED_YEAR,
            IsoFields.WEEK_OF_WEEK_BASED_YEAR,
            ChronoField.DAY_OF_WEEK,
            ChronoField.YEAR,
            ChronoField.MONTH_OF_YEAR,
            ChronoField.DAY_OF_MONTH,
            ChronoField.DAY_OF_YEAR,
            ChronoField.SECOND_OF_DAY,
            ChronoField.AMPM_OF_DAY,
            ChronoField.CLOCK_HOUR_OF_AMPM,
            ChronoField.HOUR_OF_DAY,
            ChronoField.MINUTE_OF_HOUR,
            ChronoField.SECOND_OF_MINUTE,
            ChronoField.NANO_OF_SECOND);

    /** {@code filled} is false after FM. */
    private record Token(String written, boolean filled) {
        String name() {
            return written.toUpperCase(Locale.ROOT);
        }

        boolean isSeparator() {
            return SEPARATORS.indexOf(written.charAt(0)) >= 0;
        }

        boolean isHalfOfDay() {
            return name().matches("[AP]\\.?M\\.?");
        }

        /** What stands in the text for quoted words, for a separator, and for T and Z. */
        String literal() {
            return written.startsWith("\"") ? written.substring(1, written.length() - 1) : name();
        }

        int fractionDigits() {
            return written.length() == 2 ? NANOSECOND_DIGITS : written.charAt(2) - '0';
        }
    }

    /** What one token writes. */
    private interface Writer {
        String write(LocalDateTime time);
    }

    private final String format;
    private final List<Token> tokens = new ArrayList<>();

    SqlTimeFormat(String format) {
        this.format = format;
        Matcher matcher = TOKEN.matcher(format);
        for (int position = 0; position < format.length(); position = matcher.end()) {
            if (!matcher.region(position, format.length()).lookingAt()) {
                throw refusal(
                        "has " + Spelling.quoted(format.substring(position))
                                + ", which is not supported. Write it like 'YYYY-MM-DD HH24:MI:SS', with other text in double quotes.");
            }
            tokens.add(new Token(matcher.group(2), matcher.group(1) == null));
        }
    }

    private static Map.Entry<String, Digits> digits(String name, TemporalField field, int count) {
        return Map.entry(name, new Digits(field, count));
    }

    private TenonException refusal(String rest) {
        return TenonException.usage("The format " + Spelling.quoted(format) + " " + rest);
    }

    Function<LocalDateTime, String> writer() {
        List<Writer> writers = tokens.stream().map(SqlTimeFormat::writer).toList();
        return time -> writers.stream().map(writer -> writer.write(time)).collect(joining());
    }

    private static Writer writer(Token token) {
        String name = token.name();
        Digits digits = NUMBERS.get(name);
        if (digits != null) {
            return time -> {
                long value = Math.floorMod(time.getLong(digits.field), Decimals.powerOfTen(digits.count));
                return token.filled ? padded(value, digits.count) : Long.toString(value);
            };
        }
        if (name.equals("FF")) {
            return time -> BigDecimal.valueOf(time.get(ChronoField.NANO_OF_SECOND), NANOSECOND_DIGITS)
                    .stripTrailingZeros()
                    .toPlainString()
                    .replace("0.", "");
        }
        if (name.startsWith("FF")) {
            return time -> padded(time.get(ChronoField.NANO_OF_SECOND), NANOSECOND_DIGITS)
                    .substring(0, token.fractionDigits());
        }
        if (token.isHalfOfDay()) {
            String halves = Character.isUpperCase(token.written.charAt(0)) ? "AP" : "ap";
            return time -> halves.charAt(time.get(ChronoField.AMPM_OF_DAY)) + token.written.substring(1);
        }
        return switch (name) {
            case "MONTH" -> time -> inStyle(token, time.getMonth().name(), token.filled);
            case "DAY" -> time -> inStyle(token, time.getDayOfWeek().name(), token.filled);
            case "MON" -> time -> inStyle(token, time.getMonth().name().substring(0, 3), false);
            case "DY" -> time -> inStyle(token, time.getDayOfWeek().name().substring(0, 3), false);
            default -> time -> token.literal();
        };
    }

    private static String padded(long value, int count) {
        return Long.toString(Decimals.powerOfTen(count) + value).substring(1);
    }

    /** A name has the capitals of its token's first two letters. */
    private static String inStyle(Token token, String name, boolean filled) {
        int capitals = Character.isLowerCase(token.written.charAt(0))
                ? 0
                : Character.isLowerCase(token.written.charAt(1)) ? 1 : name.length();
        return name.substring(0, capitals)
                + name.substring(capitals).toLowerCase(Locale.ROOT)
                + " ".repeat(filled ? LONGEST_NAME - name.length() : 0);
    }

    /** It gives null for a text that does not fit. Years that lack digits take them from {@code thisYear}. */
    Function<String, @Nullable LocalDateTime> reader(int thisYear) {
        Set<TemporalField> fields = new HashSet<>();
        for (Token token : tokens) {
            if (ONLY_WRITTEN.contains(token.name())) {
                throw refusal("has " + token.name() + ", which can be written but not read.");
            }
            Digits digits = NUMBERS.get(token.name().startsWith("MON") ? "MM" : token.name());
            if (digits != null) {
                fields.add(digits.field);
            }
        }
        if (Stream.<Set<TemporalField>>of(
                        Set.of(ChronoField.YEAR, ChronoField.DAY_OF_YEAR),
                        Set.of(ChronoField.YEAR, ChronoField.MONTH_OF_YEAR, ChronoField.DAY_OF_MONTH),
                        Set.of(IsoFields.WEEK_BASED_YEAR, IsoFields.WEEK_OF_WEEK_BASED_YEAR, ChronoField.DAY_OF_WEEK))
                .noneMatch(fields::containsAll)) {
            throw refusal("does not tell the day. It needs a year, and MM and DD, or DDD.");
        }
        Pattern pattern = Pattern.compile(
                tokens.stream().map(token -> "(" + patternOf(token) + ")").collect(joining()),
                Pattern.CASE_INSENSITIVE);
        return text -> {
            Matcher matcher = pattern.matcher(text);
            return matcher.matches() ? read(matcher, thisYear) : null;
        };
    }

    private static String patternOf(Token token) {
        Digits digits = NUMBERS.get(token.name());
        if (digits != null || token.name().startsWith("FF")) {
            return "\\d{1," + (digits == null ? token.fractionDigits() : digits.count) + "}+";
        }
        if (token.name().startsWith("MON")) {
            return Stream.of(Month.values())
                    .map(month -> token.name().equals("MON") ? month.name().substring(0, 3) : month.name())
                    .collect(joining("|"));
        }
        return token.isHalfOfDay()
                ? "[AP]M|[AP]\\.M\\."
                : token.isSeparator() ? "[" + SEPARATORS + "]++" : Pattern.quote(token.literal());
    }

    private LocalDateTime read(Matcher matcher, int thisYear) {
        Map<TemporalField, Integer> values = new HashMap<>();
        for (int index = 0; index < tokens.size(); index++) {
            String name = tokens.get(index).name();
            String text = matcher.group(index + 1).toUpperCase(Locale.ROOT);
            Digits digits = NUMBERS.get(name);
            if (digits != null) {
                boolean isYear = digits.field == ChronoField.YEAR || digits.field == IsoFields.WEEK_BASED_YEAR;
                values.put(digits.field, isYear ? year(text, name.startsWith("R"), thisYear) : Integer.parseInt(text));
            } else if (name.startsWith("FF")) {
                values.put(
                        ChronoField.NANO_OF_SECOND,
                        Integer.parseInt(text + "0".repeat(NANOSECOND_DIGITS - text.length())));
            } else if (name.startsWith("MON")) {
                values.put(
                        ChronoField.MONTH_OF_YEAR,
                        Stream.of(Month.values())
                                .filter(month -> month.name().startsWith(text))
                                .findFirst()
                                .orElseThrow()
                                .getValue());
            } else if (text.matches("[AP]\\.?M\\.?") && tokens.get(index).isHalfOfDay()) {
                values.put(ChronoField.AMPM_OF_DAY, text.startsWith("A") ? 0 : 1);
            }
        }
        LocalDateTime time = LocalDateTime.of(2000, 1, 4, 0, 0);
        for (TemporalField field : SETTING_ORDER) {
            Integer value = values.get(field);
            time = value == null ? time : time.with(field, value);
        }
        boolean weekExists = time.get(IsoFields.WEEK_BASED_YEAR)
                == values.getOrDefault(IsoFields.WEEK_BASED_YEAR, time.get(IsoFields.WEEK_BASED_YEAR));
        if (!weekExists) {
            throw new DateTimeException("The year has no such week");
        }
        return time;
    }

    /** Two digits that are {@code rounded} mean a year from 1950 to 2049, until this year is past that. */
    private static int year(String digits, boolean rounded, int thisYear) {
        int value = Integer.parseInt(digits);
        if (rounded && digits.length() == 2) {
            return (thisYear + 50) / 100 * 100 + (value < 50 ? value : value - 100);
        }
        return thisYear - thisYear % (int) Decimals.powerOfTen(digits.length()) + value;
    }
}
