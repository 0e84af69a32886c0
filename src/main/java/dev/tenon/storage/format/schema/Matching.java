package dev.tenon.storage.format.schema;

import dev.tenon.common.TenonException;
import dev.tenon.vector.Field;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * How declared columns, or members of a struct, find those of a file. Hive 4 goes by position and earlier ones by name, and a
 * table's definition does not say which.
 *
 * @param levels how many levels of nesting, from this one down, the rule holds for. Below them, names decide
 * @param setting the one by which a user ends {@link Rule#UNDECIDED}
 */
public record Matching(Matching.Rule rule, long levels, String setting) {
    /** At every level. */
    public static final Matching BY_POSITION = new Matching(Rule.POSITION, Long.MAX_VALUE, "");

    public enum Rule {
        NAME,
        POSITION,
        /** By name, as long as no column looks renamed. */
        UNDECIDED
    }

    public Matching {
        rule = levels > 0 ? rule : Rule.NAME;
    }

    /** For what lies inside a struct, list, map or union. */
    public Matching inner() {
        return new Matching(rule, levels - 1, setting);
    }

    public int[] sources(List<Field> wanted, List<Field> stored) {
        return rule == Rule.POSITION ? ColumnMapping.byPosition(wanted, stored) : ColumnMapping.of(wanted, stored);
    }

    /**
     * The stored column that a missing one may once have been: the one in its place, if nothing else claims it. Where one name has
     * passed from column to column, it is the unclaimed one at the end of that chain.
     */
    public Optional<Field> formerly(int missing, int[] sources, List<Field> stored) {
        int place = missing;
        while (rule == Rule.UNDECIDED && place < stored.size()) {
            int source = place;
            int claimant = IntStream.range(0, sources.length)
                    .filter(column -> sources[column] == source)
                    .findFirst()
                    .orElse(ColumnMapping.MISSING);
            if (claimant == ColumnMapping.MISSING) {
                return Optional.of(stored.get(place));
            }
            place = claimant;
        }
        return Optional.empty();
    }

    public TenonException renamed(String file, String column, Field former) {
        return TenonException.data(
                file + " has no column " + column + ", but has " + former.name() + ", which the table lacks. Give "
                        + setting + ", with SET or in TBLPROPERTIES: true matches columns by position, as Hive 4 does,"
                        + " and suits a renamed column. False matches by name, and reads " + column + " as NULL.",
                null);
    }
}
