package dev.tenon.storage.table;

import dev.tenon.vector.Field;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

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
     * As a partition of this table is read. Hive writes the table's columns, whichever the partition has on record. So it reads ORC by
     * those, and finds the ones that were added in Parquet. Avro is read by the table's schema, and a SerDe may know columns that no partition lists.
     */
    public Storage in(Table table) {
        return switch (format) {
            case "ORC" -> new Storage(format, table.columns(), properties);
            case "PARQUET" -> {
                List<Field> added =
                        table.columns().stream().skip(columns.size()).toList();
                boolean distinct = added.stream()
                        .noneMatch(column ->
                                columns.stream().anyMatch(old -> old.name().equals(column.name())));
                yield distinct
                        ? new Storage(
                                format,
                                Stream.concat(columns.stream(), added.stream()).toList(),
                                properties)
                        : this;
            }
            case AVRO -> table.format().equals(AVRO) ? table.storage() : this;
            default -> columns.isEmpty() ? new Storage(format, table.columns(), properties) : this;
        };
    }
}
