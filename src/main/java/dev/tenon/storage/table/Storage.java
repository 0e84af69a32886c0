package dev.tenon.storage.table;

import dev.tenon.vector.Field;
import java.util.List;
import java.util.Map;

/**
 * How some files spell their rows. One instance serves all the chunks of those files, so a task's spec holds it once.
 *
 * @param format the name of a file format
 * @param columns those that the files were written with. They stand for the table's by position, as in Hive
 * @param properties as in {@link Table#properties}
 */
public record Storage(String format, List<Field> columns, Map<String, String> properties) {
    public static final String AVRO = "AVRO";

    public Storage {
        columns = List.copyOf(columns);
        properties = Map.copyOf(properties);
    }

    /**
     * As a partition of this table is read. Hive writes the table's columns, whichever the partition has on record. So it reads ORC and
     * Parquet by those. Avro is read by the table's schema, and a SerDe may know columns that no partition lists.
     */
    public Storage in(Table table) {
        return switch (format) {
            case "ORC", "PARQUET" -> new Storage(format, table.columns(), properties);
            case AVRO -> table.format().equals(AVRO) ? table.storage() : this;
            default -> columns.isEmpty() ? new Storage(format, table.columns(), properties) : this;
        };
    }
}
