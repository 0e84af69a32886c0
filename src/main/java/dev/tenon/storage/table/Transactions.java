package dev.tenon.storage.table;

import dev.tenon.common.TenonException;

/** Refuses what belongs to Hive's transactions. */
public final class Transactions {
    private Transactions() {}

    public static void requireNone(Table table) {
        if (Boolean.parseBoolean(table.properties().get("transactional"))) {
            throw refusal("Table " + table.name());
        }
    }

    /** Of a table, a folder or a file. */
    public static TenonException refusal(String subject) {
        return TenonException.usage(subject + " is transactional (ACID), which is not supported: only Hive's metastore"
                + " knows which of its rows are committed. Copy it in Hive with CREATE EXTERNAL TABLE ... AS SELECT.");
    }
}
