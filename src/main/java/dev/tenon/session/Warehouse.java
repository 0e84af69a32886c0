package dev.tenon.session;

import dev.tenon.common.Settings;
import dev.tenon.common.TenonException;
import dev.tenon.fs.FileSystems;
import dev.tenon.sql.bind.Namespace;
import dev.tenon.sql.syntax.Statement;
import dev.tenon.sql.syntax.TableName;
import dev.tenon.storage.publish.Target;
import dev.tenon.storage.scan.TableDirectories;
import dev.tenon.storage.scan.TableLayouts;
import dev.tenon.storage.table.Table;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.apache.hadoop.conf.Configuration;

/** Creates and drops tables: their definitions and, for those that Tenon manages, their directories. */
final class Warehouse {
    private final Namespace namespace;
    private final SessionSettings settings;
    private final TemporarySpace temporary;
    private final Leftovers leftovers;
    private final Warnings warnings;

    Warehouse(
            Namespace namespace,
            SessionSettings settings,
            TemporarySpace temporary,
            Leftovers leftovers,
            Warnings warnings) {
        this.namespace = namespace;
        this.settings = settings;
        this.temporary = temporary;
        this.leftovers = leftovers;
        this.warnings = warnings;
    }

    /** The table with its location, without defining it. A temporary one's is to be released if it is not defined. */
    private Table place(Statement.CreateTable create) {
        if (hasLocation(create)) {
            return create.table();
        }
        return create.table()
                .at(create.temporary() ? temporary.open() : namespace.defaultLocation(create.name(), root()));
    }

    private static boolean hasLocation(Statement.CreateTable create) {
        return !create.table().location().isEmpty();
    }

    private String qualified(String location) {
        return FileSystems.qualify(location, settings.configuration());
    }

    void create(Statement.CreateTable create) {
        if (namespace.makesNothing(create)) {
            return;
        }
        Configuration configuration = settings.configuration();
        Table table = TableLayouts.asDefined(place(create), configuration);
        String location = qualified(table.location());
        if (followsDrop(create, table) && TableDirectories.holdsFiles(location, configuration)) {
            warnings.accept(leftovers.adopt(create.name().toString(), location, hasLocation(create)));
        }
        // A LOCATION that is mistyped must not become an empty table.
        if (!hasLocation(create)) {
            TableDirectories.create(location, table.ownsFiles(), configuration);
        }
        namespace.define(create.name(), table);
    }

    private boolean followsDrop(Statement.CreateTable create, Table table) {
        return leftovers.mayBeIn(namespace.fullName(create.name()), table, qualified(table.location()));
    }

    /**
     * Defines a table once its rows are written. Definitions last only for a script, so a table counts as there already if an
     * earlier one has left its directory or its rows. If the statement is only {@code rehearsed}, nothing is defined.
     */
    void createWithRows(Statement.CreateTable create, boolean rehearsed, BiConsumer<Table, Target.Existing> fill) {
        if (namespace.makesNothing(create)) {
            return;
        }
        Configuration configuration = settings.configuration();
        Table table = place(create);
        boolean defined = false;
        try {
            boolean holdsFiles = TableDirectories.holdsFiles(table.location(), configuration);
            boolean adopts = create.ifNotExists()
                    && (holdsFiles
                            ? !followsDrop(create, table)
                            : TableDirectories.isManaged(table.location(), configuration));
            if (holdsFiles && !adopts) {
                throw create.name()
                        .position()
                        .error(table.location() + " holds files already. To replace them, "
                                + (TableDirectories.isManaged(table.location(), configuration)
                                        ? "DROP the table first, or "
                                        : "")
                                + "define the table and use INSERT OVERWRITE.");
            }
            if (!adopts) {
                boolean managed = !hasLocation(create)
                        && table.ownsFiles()
                        && !TableDirectories.exists(table.location(), configuration);
                table = TableLayouts.asNew(table);
                fill.accept(table, managed ? Target.Existing.REFUSED_FOR_MANAGED : Target.Existing.REFUSED);
            }
            if (!rehearsed) {
                namespace.define(create.name(), table);
                defined = true;
            }
        } finally {
            if (!defined) {
                temporary.release(table.location());
            }
        }
    }

    /** A table that has no definition may still have the directory that an earlier script made. */
    void drop(Statement.DropTable drop) {
        TableName name = drop.name();
        Optional<Table> defined = namespace.drop(name);
        try {
            if (defined.isPresent()) {
                dropFiles(drop, defined.get());
            } else {
                leftovers.droppedUnknown(namespace.fullName(name));
                if (namespace.hasDefaultLocation(name)) {
                    dropDirectory(name, qualified(namespace.defaultLocation(name, root())), drop.purge());
                }
            }
        } catch (TenonException failure) {
            defined.ifPresent(table -> namespace.define(name, table));
            throw failure;
        }
    }

    private void dropFiles(Statement.DropTable drop, Table table) {
        String location = qualified(table.location());
        if (temporary.holds(location)) {
            temporary.release(location);
        } else if (table.ownsFiles() && !dropDirectory(drop.name(), location, drop.purge() || table.skipsTrash())) {
            leftovers.droppedInVain(location);
        }
        leftovers.forget(location);
    }

    /** Returns false if it stays. */
    private boolean dropDirectory(TableName name, String location, boolean purge) {
        Configuration configuration = settings.configuration();
        if (TableDirectories.isManaged(location, configuration)) {
            if (temporary.liesIn(location)) {
                throw name.position()
                        .error("A temporary table lies in the directory of " + name
                                + ", since it has encrypted rows from there." + " Drop that first, or set "
                                + Settings.SCRATCH_DIRECTORY.name() + " to an encrypted directory.");
            }
            TableDirectories.drop(location, purge, configuration, warnings);
        } else if (TableDirectories.exists(location, configuration)) {
            warnings.accept("DROP TABLE " + name + " leaves the files in " + location
                    + ", since Tenon did not make that directory for a managed table.");
            return false;
        }
        return true;
    }

    private String root() {
        String given = settings.current().get(Settings.WAREHOUSE_DIRECTORY);
        if (!given.isEmpty()) {
            return given;
        }
        return qualified("/").startsWith("file:") ? "warehouse" : "/user/hive/warehouse";
    }
}
