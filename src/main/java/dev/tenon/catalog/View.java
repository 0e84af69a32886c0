package dev.tenon.catalog;

import dev.tenon.vector.Field;
import java.util.List;
import java.util.Map;

/**
 * A query that goes by a name.
 *
 * @param database that of the tables which the query names without one
 * @param columns new names for the query's columns, or none
 * @param query HiveQL, in which nothing is a variable
 */
public record View(String database, List<String> columns, String query) {
    /**
     * A view as Hive keeps it.
     *
     * @param query gives just these columns, whichever database is in use and whatever columns its tables gain
     */
    public record Expansion(String query, List<Field> columns, Map<String, String> properties, Details details) {}

    public View {
        columns = List.copyOf(columns);
    }
}
