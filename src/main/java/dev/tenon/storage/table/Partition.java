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
 * @param listed whether a catalog has it on record. Then it is empty if its folder is missing, as in Hive
 * @param hasTablesBuckets false if it was written when the table declared other buckets, or none
 */
public record Partition(
        List<Literal> values, String location, Storage storage, boolean listed, boolean hasTablesBuckets) {
    public Partition {
        values = List.copyOf(values);
    }

    public Partition(List<Literal> values, String location, Storage storage) {
        this(values, location, storage, false, true);
    }

    /** All that lies at a table's own location. */
    public static Partition wholeOf(Table table) {
        return new Partition(List.of(), table.location(), table.storage());
    }

    public Partition with(String otherLocation, Storage otherStorage) {
        return new Partition(values, otherLocation, otherStorage, listed, hasTablesBuckets);
    }

    /** As a statement with these settings reads it. */
    public Partition under(Settings settings) {
        return with(
                location,
                new Storage(
                        storage.format(), Field.inZone(storage.columns(), settings.localZone()), storage.properties()));
    }
}
