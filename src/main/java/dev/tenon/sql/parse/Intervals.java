package dev.tenon.sql.parse;

import dev.tenon.expression.Literal;
import dev.tenon.sql.script.Position;
import dev.tenon.sql.syntax.Name;
import dev.tenon.sql.syntax.Term;
import dev.tenon.vector.Type;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The spelling of {@code INTERVAL}. */
final class Intervals {
    private static final List<String> UNITS = List.of("year", "month", "day", "hour", "minute", "second");
    private static final Pattern YEAR_TO_MONTH = Pattern.compile("([+-]?)(\\d{1,9})-(\\d{1,2})");
    private static final Pattern DAY_TO_SECOND =
            Pattern.compile("([+-]?)(\\d{1,9}) (\\d{1,2}):(\\d{1,2}):(\\d{1,2})(?:\\.0*)?");

    private Intervals() {}

    /** {@code names} is one unit, or the two around a TO. */
    static Term.Interval of(Position position, Term amount, List<Name> names) {
        List<String> units = names.stream().map(Intervals::unit).toList();
        String text =
                amount instanceof Term.Constant constant && constant.value().value() instanceof String value
                        ? value.strip()
                        : null;
        if (units.size() == 1 && text == null) {
            return new Term.Interval(position, Map.of(units.get(0), amount));
        }
        if (units.size() == 1 && text != null && text.matches("[+-]?\\d{1,9}")) {
            return new Term.Interval(position, Map.of(units.get(0), number(position, Long.parseLong(text))));
        }
        Matcher months = YEAR_TO_MONTH.matcher(String.valueOf(text));
        if (units.equals(List.of("year", "month")) && months.matches()) {
            return new Term.Interval(
                    position, Map.of("month", number(position, 12 * part(months, 2) + part(months, 3))));
        }
        Matcher time = DAY_TO_SECOND.matcher(String.valueOf(text));
        if (units.equals(List.of("day", "second")) && time.matches()) {
            long seconds = (part(time, 3) * 60 + part(time, 4)) * 60 + part(time, 5);
            return new Term.Interval(
                    position,
                    new TreeMap<>(Map.of("day", number(position, part(time, 2)), "second", number(position, seconds))));
        }
        throw position.error(
                "This interval is not supported. Write whole numbers, as in INTERVAL '3' DAY, INTERVAL '1-6' YEAR TO MONTH or INTERVAL '2 12:30:00' DAY TO SECOND.");
    }

    private static String unit(Name name) {
        String unit = name.text().replaceFirst("s$", "");
        if (!UNITS.contains(unit)) {
            throw name.position().error("An interval is in " + String.join(", ", UNITS) + ", not " + name.text() + ".");
        }
        return unit;
    }

    private static long part(Matcher matcher, int group) {
        return Long.parseLong(matcher.group(1) + matcher.group(group));
    }

    private static Term number(Position position, long value) {
        return new Term.Constant(position, new Literal(value == (int) value ? Type.INT : Type.BIGINT, value));
    }
}
