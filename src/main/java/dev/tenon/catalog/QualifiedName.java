package dev.tenon.catalog;

import dev.tenon.storage.table.Table;
import java.util.Optional;

/** The name of a table or a view, with its database. Both are in lower case. */
public record QualifiedName(String database, String name) {
    /** Nothing if the table's name leaves out its database. */
    public static Optional<QualifiedName> of(Table table) {
        int dot = table.name().indexOf('.');
        return dot < 0
                ? Optional.empty()
                : Optional.of(new QualifiedName(
                        table.name().substring(0, dot), table.name().substring(dot + 1)));
    }

    @Override
    public String toString() {
        return database + "." + name;
    }
}
