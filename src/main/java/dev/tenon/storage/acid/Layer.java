package dev.tenon.storage.acid;

import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A folder of a transactional table or partition, as its name describes it.
 *
 * @param first the first of its writes. A base has that of the {@code last}
 * @param statement within its write, or -1
 * @param compaction the transaction that made it of other layers, or 0 if the name does not tell
 */
public record Layer(String name, Kind kind, long first, long last, int statement, long compaction) {
    private static final Pattern BASE = Pattern.compile("base_(-?\\d{1,19})(?:_v(\\d{1,18}))?");
    private static final Pattern DELTA =
            Pattern.compile("(delete_)?delta_(\\d{1,18})_(\\d{1,18})(?:_(\\d{1,9}))?(?:_v(\\d{1,18}))?");

    public enum Kind {
        /** All rows up to its write. */
        BASE,
        DELTA,
        DELETES
    }

    /** Nothing for any other folder. */
    public static Optional<Layer> parse(String name) {
        Matcher base = BASE.matcher(name);
        if (base.matches()) {
            // Hive names the base of a table's original files by the least number there is.
            long write = base.group(1).startsWith("-") ? 0 : Long.parseUnsignedLong(base.group(1));
            return Optional.of(new Layer(name, Kind.BASE, write, write, -1, number(base.group(2), 0)));
        }
        Matcher delta = DELTA.matcher(name);
        return !delta.matches()
                ? Optional.empty()
                : Optional.of(new Layer(
                        name,
                        delta.group(1) == null ? Kind.DELTA : Kind.DELETES,
                        Long.parseLong(delta.group(2)),
                        Long.parseLong(delta.group(3)),
                        (int) number(delta.group(4), -1),
                        number(delta.group(5), 0)));
    }

    private static long number(@Nullable String digits, long otherwise) {
        return digits == null ? otherwise : Long.parseLong(digits);
    }

    public static String baseName(long write) {
        return String.format(Locale.ROOT, "base_%07d", write);
    }

    public static String deltaName(long write, int statement) {
        return String.format(Locale.ROOT, "delta_%07d_%07d_%04d", write, write, statement);
    }

    /** Whether both come from one write, by its statements, or from one compaction. */
    boolean belongsWith(Layer other) {
        return first == other.first
                && last == other.last
                && (statement < 0) == (other.statement < 0)
                && compaction == other.compaction;
    }

    /** Whether a streaming client may still be adding to its files. */
    boolean mayGrow() {
        return kind == Kind.DELTA && first != last && compaction == 0;
    }
}
