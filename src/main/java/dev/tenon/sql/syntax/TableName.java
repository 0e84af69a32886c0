package dev.tenon.sql.syntax;

import dev.tenon.sql.script.Position;
import org.jspecify.annotations.Nullable;

/** A table's name, with its database where one is written. */
public record TableName(Position position, @Nullable String database, String table) {
    @Override
    public String toString() {
        return database == null ? table : database + "." + table;
    }
}
