package dev.tenon.vector;

import dev.tenon.common.Settings;
import java.time.ZoneId;
import java.util.List;

/**
 * A named type: a table's column, a struct's member or a column of a result.
 *
 * @param nullName what stands for NULL in a folder's name, if this is a partition column
 */
public record Field(String name, Type type, String nullName) {
    public Field(String name, Type type) {
        this(name, type, Settings.DEFAULT_PARTITION.defaultValue());
    }

    /** See {@link Type#inZone}. */
    public static List<Field> inZone(List<Field> fields, ZoneId local) {
        return fields.stream()
                .map(field -> new Field(field.name, field.type.inZone(local), field.nullName))
                .toList();
    }
}
