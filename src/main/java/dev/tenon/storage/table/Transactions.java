package dev.tenon.storage.table;

import dev.tenon.common.TenonException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Tells Hive's transactional tables from others, by their properties. */
public final class Transactions {
    public static final String TRANSACTIONAL = "transactional";
    public static final String KIND = "transactional_properties";
    public static final String INSERT_ONLY = "insert_only";

    private Transactions() {}

    public static boolean govern(Table table) {
        return govern(table.properties());
    }

    private static boolean govern(Map<String, String> properties) {
        return Boolean.parseBoolean(properties.get(TRANSACTIONAL));
    }

    /** Whether rows have ids, by which they can be deleted. The files of an insert-only table are ordinary ones. */
    public static boolean areFull(Map<String, String> properties) {
        return govern(properties) && !INSERT_ONLY.equalsIgnoreCase(properties.get(KIND));
    }

    /** Whether Hive can give ids to the rows of a table with this format and these buckets. */
    public static boolean canBeFull(String format, Table.@Nullable Bucketing bucketing) {
        return format.equals("ORC") && (bucketing == null || bucketing.order().isEmpty());
    }

    /** A metastore would refuse the same, but only after the query of a CREATE TABLE ... AS has run. */
    public static void checkDefinition(Table table) {
        if (govern(table) && table.isExternal()) {
            throw TenonException.usage("An EXTERNAL table cannot be transactional. Leave out one of the two.");
        }
        if (areFull(table.properties()) && !canBeFull(table.format(), table.bucketing())) {
            throw TenonException.usage(
                    "A full transactional table is STORED AS ORC, and is not SORTED BY anything. Change that, or add '"
                            + KIND + "'='" + INSERT_ONLY + "'.");
        }
    }

    /** For a statement that only Hive can carry out on such a table. */
    public static void requireNone(Table table, String statement) {
        if (govern(table)) {
            throw TenonException.usage(statement + " is not supported for the transactional table " + table.name()
                    + ". Leave it to Hive.");
        }
    }

    /** Of a table, a folder or a file that was not found through a metastore, as a transactional table. */
    public static TenonException refusal(String subject) {
        return TenonException.usage(subject + " is transactional (ACID), and only Hive's metastore knows which of its"
                + " rows are committed. Give --metastore, and use the table under the name that it has there.");
    }
}
