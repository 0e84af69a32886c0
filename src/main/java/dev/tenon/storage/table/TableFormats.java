package dev.tenon.storage.table;

import dev.tenon.common.TenonException;
import java.util.Map;
import org.apache.hadoop.fs.FileStatus;

/** Refuses the tables of Iceberg, Hudi and Delta Lake. Their folders also hold files whose rows are dead or not yet committed. */
public final class TableFormats {
    /** The folders at a table's top that give it away. */
    public static final Map<String, String> BY_FOLDER = Map.of("_delta_log", "Delta Lake", ".hoodie", "Hudi");

    private TableFormats() {}

    /** Of anything that is listed in a table. */
    public static void requireNone(String table, FileStatus entry) {
        String name = Names.of(entry);
        String format = entry.isDirectory()
                ? BY_FOLDER.get(name)
                : name.endsWith(".metadata.json")
                                && entry.getPath().getParent().getName().equals("metadata")
                        ? "Iceberg"
                        : null;
        if (format != null) {
            throw refusal(table + ", which holds " + entry.getPath() + ",", format);
        }
    }

    public static TenonException refusal(String table, String format) {
        return TenonException.usage(
                "Table " + table + " is a table of " + format + ", which is not supported: not all the files in its"
                        + " folder belong to it. Copy it to an ORC or Parquet table with an engine that reads it.");
    }
}
