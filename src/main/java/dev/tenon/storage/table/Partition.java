package dev.tenon.storage.table;

import dev.tenon.common.Settings;
import dev.tenon.expression.Literal;
import dev.tenon.vector.Field;
import java.util.List;

/**
 * A place where some of a table's rows lie.
 *
 * @param values those of the first partition columns. Folders named {@code column=value} below the location give any others
 * @param location a directory or a single file, which need not lie in the table's
 */
public record Partition(List<Literal> values, String location, Storage storage) {
    public Partition {
        values = List.copyOf(values);
    }

    /** All that lies at a table's own location. */
    public static Partition wholeOf(Table table) {
        return new Partition(List.of(), table.location(), table.storage());
    }

    /** As a statement with these settings reads it. */
    public Partition under(Settings settings) {
        return new Partition(
                values,
                location,
                new Storage(
                        storage.format(), Field.inZone(storage.columns(), settings.localZone()), storage.properties()));
    }
}
