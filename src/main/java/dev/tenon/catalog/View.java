package dev.tenon.catalog;

import java.util.List;

/**
 * A query that goes by a name.
 *
 * @param database that of the tables which the query names without one
 * @param columns new names for the query's columns, or none
 * @param query HiveQL, in which nothing is a variable
 */
public record View(String database, List<String> columns, String query) {
    public View {
        columns = List.copyOf(columns);
    }
}
