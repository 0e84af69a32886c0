package dev.tenon.storage.table;

import dev.tenon.common.Spelling;
import dev.tenon.common.Units;
import java.util.ArrayList;
import java.util.List;

/**
 * What the readers of text files made the best of, and the user should hear about.
 *
 * @param unparsed values that are not of their column's type, and so read as NULL
 * @param blank lines that were skipped
 * @param joined CSV records of several lines that may have been meant as several rows
 */
public record Oddities(Tally unparsed, Tally blank, Tally joined) {
    public static final Oddities NONE = new Oddities(Tally.NONE, Tally.NONE, Tally.NONE);

    /** How many there were, and one of them. */
    public record Tally(long count, String file, String example) {
        static final Tally NONE = new Tally(0, "", "");

        /** Keeps the example from the first file, so that it does not depend on which task ends first. */
        Tally plus(Tally other) {
            Tally first = count == 0 || (other.count > 0 && other.file.compareTo(file) < 0) ? other : this;
            return new Tally(count + other.count, first.file, first.example);
        }
    }

    public static Oddities unparsed(String file, long count, String column, String value) {
        return new Oddities(
                new Tally(count, file, Spelling.quoted(value) + " for the column " + column), Tally.NONE, Tally.NONE);
    }

    public static Oddities blankLines(String file, long count) {
        return new Oddities(Tally.NONE, new Tally(count, file, ""), Tally.NONE);
    }

    public static Oddities joinedLines(String file, String firstLine) {
        return new Oddities(Tally.NONE, Tally.NONE, new Tally(1, file, Spelling.quoted(firstLine)));
    }

    public Oddities plus(Oddities other) {
        return new Oddities(unparsed.plus(other.unparsed), blank.plus(other.blank), joined.plus(other.joined));
    }

    public List<String> warnings() {
        List<String> warnings = new ArrayList<>();
        if (unparsed.count > 0) {
            warnings.add(Units.count(unparsed.count, "value") + " did not parse and became NULL, such as "
                    + unparsed.example + " in " + unparsed.file
                    + ". Check the column's type, the delimiter and skip.header.line.count.");
        }
        if (blank.count > 0) {
            warnings.add("Skipped " + Units.count(blank.count, "blank line") + ", first in " + blank.file
                    + ". Hive would read each as a row.");
        }
        if (joined.count > 0) {
            warnings.add(
                    "In " + Units.count(joined.count, "row") + ", quotes join lines that could be rows of their own,"
                            + " such as the one that starts " + joined.example + " in " + joined.file
                            + ". If those quotes are stray, set another quoteChar.");
        }
        return warnings;
    }
}
