package dev.tenon.storage.format.orc;

import dev.tenon.common.TenonException;
import dev.tenon.vector.Field;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.orc.OrcConf;

/**
 * How declared columns, or members of a struct, find those of a file. Hive 4 goes by position and earlier ones by name, and a
 * table's definition does not say which.
 *
 * @param levels how many levels of nesting, from this one down, the rule holds for. Below them, names decide
 */
record Matching(Matching.Rule rule, long levels) {
    static final String SETTING = OrcConf.FORCE_POSITIONAL_EVOLUTION.getAttribute();

    enum Rule {
        NAME,
        POSITION,
        /** By name, as long as no column looks renamed. */
        UNDECIDED
    }

    Matching {
        rule = levels > 0 ? rule : Rule.NAME;
    }

    static Matching of(ReadSettings settings) {
        return new Matching(
                settings.flag(OrcConf.FORCE_POSITIONAL_EVOLUTION)
                        .map(byPosition -> byPosition ? Rule.POSITION : Rule.NAME)
                        .orElse(Rule.UNDECIDED),
                settings.given(OrcConf.FORCE_POSITIONAL_EVOLUTION_LEVEL)
                        .map(Long::parseLong)
                        .orElse(1L));
    }

    /** For what lies inside a struct, list, map or union. */
    Matching inner() {
        return new Matching(rule, levels - 1);
    }

    int[] sources(List<Field> wanted, List<Field> stored) {
        return rule == Rule.POSITION ? ColumnMapping.byPosition(wanted, stored) : ColumnMapping.of(wanted, stored);
    }

    /**
     * The stored column that a missing one may once have been: the one in its place, if nothing else claims it. Where one name has
     * passed from column to column, it is the unclaimed one at the end of that chain.
     */
    Optional<Field> formerly(int missing, int[] sources, List<Field> stored) {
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

    static TenonException renamed(String file, String column, Field former) {
        return TenonException.data(
                file + " has no column " + column + ", but has " + former.name() + ", which the table lacks. Give "
                        + SETTING + ", with SET or in TBLPROPERTIES: true matches columns by position, as Hive 4 does,"
                        + " and suits a renamed column. False matches by name, and reads " + column + " as NULL.",
                null);
    }
}
