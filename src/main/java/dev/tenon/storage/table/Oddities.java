package dev.tenon.storage.table;

import dev.tenon.common.Spelling;
import dev.tenon.common.Units;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What the readers of text files made the best of, and the user should hear about. There is at most one tally of a kind. */
public record Oddities(List<Oddities.Tally> tallies) {
    public static final Oddities NONE = new Oddities(List.of());

    /** In the order of their warnings. */
    public enum Kind {
        /** Values that are not of their column's type, and so read as NULL. */
        UNPARSED,
        /** Lines that were skipped. */
        BLANK,
        /** CSV records of several lines that may have been meant as several rows. */
        JOINED,
        /** Files in which the separator never occurs. */
        UNDIVIDED,
        /** Lines that a regular expression does not match. */
        UNMATCHED,
        /** Lines that are not JSON, in a table that lets them pass. */
        MALFORMED
    }

    /** How many there were, and one of them. */
    public record Tally(Kind kind, long count, String file, String example) {
        /** Keeps the example from the first file, so that it does not depend on which task ends first. */
        Tally plus(Tally other) {
            Tally first = other.file.compareTo(file) < 0 ? other : this;
            return new Tally(kind, count + other.count, first.file, first.example);
        }

        String warning() {
            return switch (kind) {
                case UNPARSED ->
                    Units.count(count, "value") + " did not parse and became NULL, such as " + example + " in " + file
                            + ". Check the column's type, the delimiter and skip.header.line.count.";
                case BLANK ->
                    "Skipped " + Units.count(count, "blank line") + ", first in " + file
                            + ". Hive would read each as a row.";
                case JOINED ->
                    "In " + Units.count(count, "row") + ", quotes join lines that could be rows of their own,"
                            + " such as the one that starts " + example + " in " + file
                            + ". If those quotes are stray, set another quoteChar.";
                case UNDIVIDED ->
                    "The declared separator never occurs in " + Units.count(count, "file") + ", such as " + file
                            + ", so all columns but the first are NULL there. That is right if they were added later.";
                case UNMATCHED ->
                    Units.count(count, "line") + " did not match input.regex and became NULL in every column, such as "
                            + example + " in " + file + ".";
                case MALFORMED ->
                    Units.count(count, "line") + " did not hold one JSON object, such as " + example + " in " + file
                            + ". What could not be read became NULL.";
            };
        }
    }

    public static Oddities unparsed(String file, long count, String column, String value) {
        return new Oddities(
                List.of(new Tally(Kind.UNPARSED, count, file, Spelling.quoted(value) + " for the column " + column)));
    }

    public static Oddities blankLines(String file, long count) {
        return count == 0 ? NONE : new Oddities(List.of(new Tally(Kind.BLANK, count, file, "")));
    }

    public static Oddities one(Kind kind, String file, String line) {
        return new Oddities(List.of(new Tally(kind, 1, file, Spelling.quoted(line))));
    }

    public Oddities plus(Oddities other) {
        if (other.tallies.isEmpty()) {
            return this;
        }
        Map<Kind, Tally> sums = new EnumMap<>(Kind.class);
        Stream.concat(tallies.stream(), other.tallies.stream())
                .forEach(tally -> sums.merge(tally.kind, tally, Tally::plus));
        return new Oddities(List.copyOf(sums.values()));
    }

    public List<String> warnings() {
        return tallies.stream().map(Tally::warning).toList();
    }
}
