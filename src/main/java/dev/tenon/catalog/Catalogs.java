package dev.tenon.catalog;

import dev.tenon.storage.table.Table;
import java.util.Optional;

/**
 * A session's two catalogs. Its {@code own} has the temporary tables and those of {@code --table}, which hide any of the same name in
 * the {@code main} one. Without a metastore, the two are the same.
 */
public interface Catalogs {
    Catalog own();

    Catalog main();

    /** What to tell a user who names a table or a database that is not there, if another catalog may have it. */
    Optional<String> adviceForUnknown();

    static Catalogs only(Catalog catalog) {
        return new Catalogs() {
            @Override
            public Catalog own() {
                return catalog;
            }

            @Override
            public Catalog main() {
                return catalog;
            }

            @Override
            public Optional<String> adviceForUnknown() {
                return Optional.empty();
            }
        };
    }

    default Catalog of(QualifiedName name) {
        return own().hasTable(name) || own().view(name).isPresent() ? own() : main();
    }

    /** Only the session's own tables have names without a database. */
    default Catalog of(Table table) {
        return QualifiedName.of(table).map(this::of).orElse(own());
    }
}
