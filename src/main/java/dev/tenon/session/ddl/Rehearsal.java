package dev.tenon.session.ddl;

import dev.tenon.catalog.Catalog;
import dev.tenon.catalog.QualifiedName;
import dev.tenon.session.state.SessionSettings;
import dev.tenon.session.state.Warnings;
import dev.tenon.session.write.TableWrite;
import dev.tenon.sql.bind.Namespace;
import dev.tenon.sql.syntax.Statement;
import dev.tenon.storage.table.Table;
import java.util.List;
import java.util.Optional;

/**
 * Makes the checks of the statements that change what there is, and gives their definitions to catalogs that are only drafts. It touches no
 * file, so it says nothing of what depends on the partitions or the rows that there are.
 */
public record Rehearsal(Namespace namespace, Warehouse warehouse, SessionSettings settings, Warnings warnings) {
    public void run(Statement.Maintenance statement) {
        if (statement instanceof Statement.CreateTable create) {
            create(create);
        } else if (statement instanceof Statement.CreateTableLike like) {
            create(like.definition().apply(namespace.table(like.model())));
        } else if (statement instanceof Statement.DropTable drop) {
            drop(drop);
        } else if (statement instanceof Statement.DropDatabase drop) {
            warehouse.drop(drop, this::drop);
        } else if (statement instanceof Statement.Rename rename) {
            warehouse.check(rename);
            namespace
                    .catalogOf(rename.name())
                    .rename(namespace.qualified(rename.name()), namespace.qualified(rename.to()));
        } else if (statement instanceof Statement.Truncate truncate) {
            FileStatements.check(truncate, TableWrite.of(truncate.name(), namespace, settings));
        } else if (statement instanceof Statement.Load load) {
            FileStatements.check(load, TableWrite.of(load.name(), namespace, settings));
        } else {
            alter(statement);
        }
    }

    /** Nothing if the statement has nothing to do. */
    public Optional<Table> create(Statement.CreateTable given) {
        if (namespace.makesNothing(given)) {
            return Optional.empty();
        }
        Statement.CreateTable create = given.of(namespace.withColumnsOfSerDe(given.table()));
        Catalog catalog = warehouse.catalogFor(create);
        Table table = catalog.isShared() ? warehouse.forOthers(create) : create.table();
        if (table.location().isEmpty()) {
            table = table.at(
                    create.temporary() ? "/temporary" : namespace.defaultLocation(create.name(), "/warehouse"));
        }
        catalog.define(namespace.qualified(create.name()), table, create.details());
        return Optional.of(table);
    }

    private void drop(Statement.DropTable drop) {
        QualifiedName full = namespace.qualified(drop.name());
        Catalog catalog = namespace.catalogOf(drop.name());
        namespace.refuseView(drop.name());
        if (catalog.isShared() && catalog.hasTable(full)) {
            namespace.tableToChange(drop.name());
        }
        catalog.drop(full, false);
    }

    private void alter(Statement.Maintenance statement) {
        if (statement instanceof Statement.Alter alter) {
            Alterations alterations = new Alterations(alter.name(), namespace, settings, warnings);
            if (alter.partition().isEmpty()) {
                alterations.alter(alter);
            } else {
                PartitionSpecs specs = alterations.open();
                specs.filter(alter.partition());
                alterations.check(specs.table(), alter.alteration().apply(specs.table()), false);
            }
        } else if (statement instanceof Statement.AddPartitions add) {
            PartitionSpecs specs = new Alterations(add.name(), namespace, settings, warnings).openToAddOrDrop();
            add.partitions().forEach(added -> specs.values(added.partition()));
        } else if (statement instanceof Statement.DropPartitions drop) {
            PartitionSpecs specs = new Alterations(drop.name(), namespace, settings, warnings).openToAddOrDrop();
            drop.ranges().forEach(specs::within);
        } else if (statement instanceof Statement.RenamePartition rename) {
            PartitionSpecs specs = new Alterations(rename.name(), namespace, settings, warnings).open();
            List.of(rename.from(), rename.to()).forEach(specs::values);
        } else {
            new Alterations(((Statement.Repair) statement).name(), namespace, settings, warnings).open();
        }
    }
}
