package dev.tenon.session.state;

import dev.tenon.common.TenonException;
import dev.tenon.fs.FileSystems;
import dev.tenon.storage.publish.Target;
import dev.tenon.storage.table.Table;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/**
 * The rows that Hive's DROP TABLE might have deleted and Tenon's has not, since nothing told it whose they are. A table that is
 * then created over them would be empty in Hive, so it is not used as if they were its own.
 */
public final class Leftovers {
    private final Set<String> droppedNames = new HashSet<>();
    private final Set<String> droppedLocations = new HashSet<>();

    /** By qualified location. */
    private final Map<String, Doubt> doubts = new HashMap<>();

    /** A table with a LOCATION may well be meant to read what lies there. */
    private record Doubt(String table, boolean readable) {}

    /** A table was dropped that the script had not defined. */
    public void droppedUnknown(String fullName) {
        droppedNames.add(fullName);
    }

    /** A table was dropped whose files Hive would have deleted. */
    public void droppedInVain(String location) {
        droppedLocations.add(location);
    }

    /** Whether any files in a new table's location may be those of a dropped one. */
    public boolean mayBeIn(String fullName, Table table, String location) {
        return droppedLocations.contains(location) || (table.ownsFiles() && droppedNames.contains(fullName));
    }

    /** Returns the warning. */
    public String adopt(String table, String location, boolean readable) {
        doubts.put(location, new Doubt(table, readable));
        return "The new table " + table + " starts with the files in " + location
                + ", which DROP TABLE did not remove.";
    }

    public void forget(String location) {
        doubts.remove(location);
    }

    public void overwritten(Target target) {
        if (replacesAll(target)) {
            doubts.remove(target.location());
            droppedLocations.remove(target.location());
        }
    }

    private static boolean replacesAll(Target target) {
        return target.existing().replaces()
                && target.staticColumns().isEmpty()
                && target.partitionColumns().isEmpty();
    }

    /** Refuses a statement whose rows, or whose target's, would differ from Hive's. */
    public void check(@Nullable Target target, List<Table> read, Configuration configuration) {
        if (doubts.isEmpty()) {
            return;
        }
        if (target != null && !replacesAll(target)) {
            refuseIf(target.location(), doubt -> true);
        }
        read.forEach(
                table -> refuseIf(FileSystems.qualify(table.location(), configuration), doubt -> !doubt.readable()));
    }

    private void refuseIf(String location, Predicate<Doubt> condition) {
        Doubt doubt = doubts.get(location);
        if (doubt != null && condition.test(doubt)) {
            throw TenonException.usage(
                    "The table " + doubt.table() + " was dropped and created again, but its old files are still in "
                            + location
                            + ", since Tenon did not make that directory. Remove them, or replace them with INSERT OVERWRITE."
                            + " To keep them, leave out the DROP.");
        }
    }
}
