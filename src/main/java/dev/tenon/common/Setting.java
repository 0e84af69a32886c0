package dev.tenon.common;

import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * One setting that Tenon acts on.
 *
 * @param names its name, then any others that Hive or Hadoop has for it; the first one that is set counts
 * @param parser throws {@link IllegalArgumentException} with a description of what it accepts
 * @param meaning as {@code SET -v} and the manual give it
 */
public record Setting<T>(List<String> names, T defaultValue, Function<String, T> parser, String meaning) {
    private static final Pattern SIZE = Pattern.compile("(\\d{1,18})\\s*(?:([kmgt])b?|(b))?");

    private Setting(List<String> names, T defaultValue, Function<String, T> parser) {
        this(names, defaultValue, parser, "");
    }

    public String name() {
        return names.get(0);
    }

    /** Whether Hive lets a script go on that gives one of its names a value which the parser refuses. */
    boolean hiveTakes(String name, String value) {
        if (!name.startsWith("hive.") && !name.startsWith("mapred")) {
            return false;
        }
        return defaultValue instanceof Boolean
                || defaultValue instanceof Settings.Strictness
                || (defaultValue instanceof Long && value.matches("[-+]?\\d{1,19}"));
    }

    Setting<T> alsoNamed(String other) {
        return new Setting<>(Stream.concat(names.stream(), Stream.of(other)).toList(), defaultValue, parser, meaning);
    }

    Setting<T> meaning(String text) {
        return new Setting<>(names, defaultValue, parser, text);
    }

    static Setting<String> text(String name, String defaultValue) {
        return new Setting<>(List.of(name), defaultValue, text -> text);
    }

    static Setting<Boolean> flag(String name, boolean defaultValue) {
        return new Setting<>(List.of(name), defaultValue, text -> switch (text.toLowerCase(Locale.ROOT)) {
            case "true" -> true;
            case "false" -> false;
            default -> throw new IllegalArgumentException("true or false");
        });
    }

    static Setting<Long> number(String name, long defaultValue, long least, long most) {
        return new Setting<>(List.of(name), defaultValue, text -> {
            if (text.matches("-?\\d{1,18}") && Long.parseLong(text) >= least && Long.parseLong(text) <= most) {
                return Long.parseLong(text);
            }
            throw new IllegalArgumentException("a whole number "
                    + (most == Long.MAX_VALUE ? "of at least " + least : "from " + least + " to " + most));
        });
    }

    /** A size, held in multiples of {@code unit}, which is also the unit of a bare number. */
    static Setting<Long> size(String name, long defaultValue, long unit, long least) {
        return new Setting<>(List.of(name), defaultValue, text -> {
            // Hive's own way to say "not set".
            if (text.equals("-1")) {
                return defaultValue;
            }
            Matcher size = SIZE.matcher(text.toLowerCase(Locale.ROOT));
            if (size.matches()) {
                long given = size.group(2) != null
                        ? 1L << (10 * (1 + "kmgt".indexOf(size.group(2))))
                        : size.group(3) != null ? 1 : unit;
                long value = (long) (Double.parseDouble(size.group(1)) * given / unit);
                if (value >= least) {
                    return value;
                }
            }
            throw new IllegalArgumentException("a size of at least " + Units.bytes((double) least * unit)
                    + ", such as 4096MB or 4g (a bare number is in " + (unit == 1 ? "bytes" : "MB") + ")");
        });
    }

    /** YARN's number, or MapReduce's name for one. */
    static Setting<Long> priority(String name, long defaultValue) {
        List<String> ranks = List.of("DEFAULT", "VERY_LOW", "LOW", "NORMAL", "HIGH", "VERY_HIGH");
        return new Setting<>(List.of(name), defaultValue, text -> {
            long rank = ranks.indexOf(text.toUpperCase(Locale.ROOT));
            if (rank >= 0) {
                return rank == 0 ? defaultValue : rank;
            }
            if (text.matches("\\d{1,9}")) {
                return Long.parseLong(text);
            }
            throw new IllegalArgumentException("a whole number, or one of " + String.join(", ", ranks));
        });
    }

    /** The identifier of a time zone, or LOCAL. */
    static Setting<String> zone(String name) {
        String local = "LOCAL";
        return new Setting<>(List.of(name), local, text -> {
            try {
                return text.isEmpty() || text.equalsIgnoreCase(local)
                        ? local
                        : ZoneId.of(text).getId();
            } catch (DateTimeException unknown) {
                throw new IllegalArgumentException(
                        "LOCAL, or a time zone such as Asia/Shanghai, UTC or +08:00", unknown);
            }
        });
    }

    /** A text that is not empty. */
    static Setting<String> word(String name, String defaultValue) {
        return new Setting<>(List.of(name), defaultValue, text -> {
            if (text.isEmpty()) {
                throw new IllegalArgumentException("a name such as " + defaultValue);
            }
            return text;
        });
    }

    /** One of some words in lower case, by default the first. */
    static Setting<String> oneOf(String name, String... words) {
        return new Setting<>(
                List.of(name),
                words[0],
                text -> Stream.of(words)
                        .filter(text::equalsIgnoreCase)
                        .findFirst()
                        .orElseThrow(() -> new IllegalArgumentException("one of " + String.join(", ", words))));
    }

    static String spelling(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** One of an enum's constants, by its {@link #spelling}. */
    static <E extends Enum<E>> Setting<E> choice(String name, E defaultValue) {
        Map<String, E> choices = new LinkedHashMap<>();
        for (E constant : defaultValue.getDeclaringClass().getEnumConstants()) {
            choices.put(spelling(constant), constant);
        }
        return new Setting<>(List.of(name), defaultValue, text -> {
            E chosen = choices.get(text.toLowerCase(Locale.ROOT));
            if (chosen == null) {
                throw new IllegalArgumentException("one of " + String.join(", ", choices.keySet()));
            }
            return chosen;
        });
    }
}
