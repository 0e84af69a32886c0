package dev.tenon.api;

import dev.tenon.common.Settings;
import dev.tenon.sql.Catalog;
import dev.tenon.sql.Statement;
import dev.tenon.sql.TableName;
import dev.tenon.storage.FileSystems;
import dev.tenon.storage.Table;
import dev.tenon.storage.TableDirectories;
import dev.tenon.storage.TableLayouts;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;

/** Creates and drops tables: their definitions and, for those that Tenon manages, their directories. */
final class Warehouse implements AutoCloseable {
    private final Catalog catalog;
    private final SessionSettings settings;
    private final List<String> temporaryDirectories = new CopyOnWriteArrayList<>();

    Warehouse(Catalog catalog, SessionSettings settings) {
        this.catalog = catalog;
        this.settings = settings;
    }

    /** The table with its location, without defining it. */
    Table place(Statement.CreateTable create) {
        if (!create.table().location().isEmpty()) {
            return create.table();
        }
        return create.table()
                .at(create.temporary() ? temporaryLocation() : catalog.defaultLocation(create.name(), root()));
    }

    private String temporaryLocation() {
        return root() + "/_temporary-" + UUID.randomUUID();
    }

    /** The directory is gone when the action has ended. */
    void withTemporaryDirectory(Consumer<String> action) {
        String location = FileSystems.qualify(temporaryLocation(), settings.configuration());
        temporaryDirectories.add(location);
        try {
            action.accept(location);
        } finally {
            TableDirectories.delete(location, settings.configuration());
            temporaryDirectories.remove(location);
        }
    }

    void create(Statement.CreateTable create) {
        if (!catalog.makesNothing(create)) {
            Table table = TableLayouts.asDefined(place(create), settings.configuration());
            // A LOCATION that is mistyped must not become an empty table.
            if (create.table().location().isEmpty()) {
                makeDirectory(create, table);
            }
            catalog.define(create.name(), table);
        }
    }

    /** Defines a table once {@code fill} has written its rows. */
    void createWithRows(Statement.CreateTable create, Table table, Runnable fill) {
        Configuration configuration = settings.configuration();
        if (!TableDirectories.isManaged(table.location(), configuration)
                && TableDirectories.holdsFiles(table.location(), configuration)) {
            throw create.name()
                    .position()
                    .error(table.location()
                            + " holds files already. To replace them, define the table and use INSERT OVERWRITE.");
        }
        boolean made = create.table().location().isEmpty() && makeDirectory(create, table);
        try {
            fill.run();
        } catch (RuntimeException failure) {
            if (made) {
                TableDirectories.delete(table.location(), configuration);
            }
            throw failure;
        }
        catalog.define(create.name(), table);
    }

    private boolean makeDirectory(Statement.CreateTable create, Table table) {
        if (create.temporary()) {
            temporaryDirectories.add(FileSystems.qualify(table.location(), settings.configuration()));
        }
        return TableDirectories.create(table.location(), !table.isExternal(), settings.configuration());
    }

    /** Definitions last only for a script, so a table that has none may still have the directory that an earlier script made. */
    void drop(TableName name, Listener listener) {
        Optional<Table> defined = catalog.drop(name).map(Supplier::get);
        if (defined.isPresent() ? defined.get().isExternal() : !catalog.hasDefaultLocation(name)) {
            return;
        }
        String location = defined.map(Table::location).orElseGet(() -> catalog.defaultLocation(name, root()));
        Configuration configuration = settings.configuration();
        if (TableDirectories.isManaged(location, configuration)) {
            TableDirectories.delete(location, configuration);
        } else if (TableDirectories.exists(location, configuration)) {
            listener.warning("DROP TABLE " + name + " leaves the files in " + location
                    + ", since Tenon did not make that directory for a managed table.");
        }
    }

    private String root() {
        String given = settings.current().get(Settings.WAREHOUSE_DIRECTORY);
        if (!given.isEmpty()) {
            return given;
        }
        return FileSystems.qualify("/", settings.configuration()).startsWith("file:")
                ? "warehouse"
                : "/user/hive/warehouse";
    }

    @Override
    public void close() {
        temporaryDirectories.forEach(directory -> TableDirectories.delete(directory, settings.configuration()));
        temporaryDirectories.clear();
    }
}
