package dev.tenon.vector;

import java.time.ZoneId;
import java.util.List;

/** A named type: a table's column, a struct's member or a column of a result. */
public record Field(String name, Type type) {
    /** See {@link Type#inZone}. */
    public static List<Field> inZone(List<Field> fields, ZoneId local) {
        return fields.stream()
                .map(field -> new Field(field.name, field.type.inZone(local)))
                .toList();
    }
}
