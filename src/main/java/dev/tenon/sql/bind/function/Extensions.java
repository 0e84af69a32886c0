package dev.tenon.sql.bind.function;

import dev.tenon.function.define.Definition;
import dev.tenon.storage.table.Table;
import java.util.Optional;

/** What only code from outside Tenon can tell the binder. */
public interface Extensions {
    Extensions NONE = new Extensions() {
        @Override
        public Optional<Definition> temporary(String name) {
            return Optional.empty();
        }

        @Override
        public Optional<Definition> permanent(String name, String database) {
            return Optional.empty();
        }

        @Override
        public Optional<Definition> ofHive(String name) {
            return Optional.empty();
        }

        @Override
        public Table withColumnsOfSerDe(Table table) {
            return table;
        }
    };

    Optional<Definition> temporary(String name);

    /** The database is for a name without one. */
    Optional<Definition> permanent(String name, String database);

    /** Nothing unless Hive's jars are at hand. */
    Optional<Definition> ofHive(String name);

    /** Most tables list their columns themselves, and stay as they are. */
    Table withColumnsOfSerDe(Table table);
}
