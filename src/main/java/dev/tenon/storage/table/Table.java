package dev.tenon.storage.table;

import dev.tenon.common.Settings;
import dev.tenon.expression.Column;
import dev.tenon.expression.Literal;
import dev.tenon.vector.Field;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A table's definition. Names of tables and columns are in lower case.
 *
 * @param location a directory or a single file
 * @param format the name of the file format in which new rows are written
 * @param columns those stored in the files, without the partition columns
 * @param properties table and SerDe properties under Hive's names, such as {@code field.delim}
 * @param bucketing what the definition declares, which the files may not honour
 */
public record Table(
        String name,
        String location,
        String format,
        List<Field> columns,
        List<Field> partitionColumns,
        Map<String, String> properties,
        @Nullable Bucketing bucketing,
        @Nullable Skew skew) {
    /** The property under which Hive records the keyword. */
    public static final String EXTERNAL = "EXTERNAL";

    /** The property that names a table's SerDe, if that is not its format's usual one. */
    public static final String SERDE = "serialization.lib";

    /** {@code CLUSTERED BY ... SORTED BY ... INTO n BUCKETS}. */
    public record Bucketing(List<String> columns, List<SortColumn> order, int buckets) {}

    public record SortColumn(String name, boolean ascending) {}

    /** {@code SKEWED BY}: for each frequent value, one literal per column, of that column's type. */
    public record Skew(List<String> columns, List<List<Literal>> values) {}

    public Table {
        columns = List.copyOf(columns);
        partitionColumns = List.copyOf(partitionColumns);
        properties = Map.copyOf(properties);
    }

    /** The columns as {@code SELECT *} gives them. Scans name columns by their position here. */
    public List<Field> allColumns() {
        return Stream.concat(columns.stream(), partitionColumns.stream()).toList();
    }

    /** A column as the filter of a scan names it: by its place in {@link #allColumns}. */
    public Column filterColumn(int position) {
        Field field =
                position < columns.size() ? columns.get(position) : partitionColumns.get(position - columns.size());
        return new Column(position, field.name(), field.type());
    }

    public boolean isExternal() {
        return Boolean.parseBoolean(properties.get(EXTERNAL));
    }

    /** Whether DROP TABLE takes its files too. */
    public boolean ownsFiles() {
        return !isExternal() || Boolean.parseBoolean(properties.get("external.table.purge"));
    }

    /** Whether the files that are replaced or dropped bypass the Trash. */
    public boolean skipsTrash() {
        return Boolean.parseBoolean(properties.get("auto.purge")) || Boolean.parseBoolean(properties.get("skip.trash"));
    }

    /** Whether INSERT INTO is allowed only where there are no rows yet. */
    public boolean isImmutable() {
        return Boolean.parseBoolean(properties.get("immutable"));
    }

    /** The table as a statement with these settings reads and writes it. */
    public Table under(Settings settings) {
        ZoneId zone = settings.localZone();
        return new Table(
                name,
                location,
                format,
                Field.inZone(columns, zone),
                partitionColumns.stream()
                        .map(column -> new Field(
                                column.name(), column.type().inZone(zone), settings.get(Settings.DEFAULT_PARTITION)))
                        .toList(),
                properties,
                bucketing,
                skew);
    }

    public Table with(String property, String value) {
        Map<String, String> changed = new HashMap<>(properties);
        changed.put(property, value);
        return new Table(name, location, format, columns, partitionColumns, changed, bucketing, skew);
    }

    public Storage storage() {
        return new Storage(format, columns, properties);
    }

    /** The table as it was defined when some of its files were written. */
    public Table storedAs(Storage storage) {
        return new Table(
                name,
                location,
                storage.format(),
                storage.columns(),
                partitionColumns,
                storage.properties(),
                bucketing,
                skew);
    }

    public Table named(String otherName) {
        return new Table(otherName, location, format, columns, partitionColumns, properties, bucketing, skew);
    }

    public Table at(String otherLocation) {
        return new Table(name, otherLocation, format, columns, partitionColumns, properties, bucketing, skew);
    }
}
