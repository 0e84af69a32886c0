package dev.tenon.catalog;

import java.util.List;
import java.util.Map;

/**
 * What Hive enforces on the rows that are inserted into a table. Its queries count on that. All of it is SQL.
 *
 * @param defaults by column, the value that it gets if an insert does not list it
 * @param required the columns that are NOT NULL
 * @param checks conditions on the table's columns, none of which may be false
 */
public record Constraints(Map<String, String> defaults, List<String> required, List<String> checks) {
    public static final Constraints NONE = new Constraints(Map.of(), List.of(), List.of());

    public boolean isEmpty() {
        return defaults.isEmpty() && required.isEmpty() && checks.isEmpty();
    }
}
