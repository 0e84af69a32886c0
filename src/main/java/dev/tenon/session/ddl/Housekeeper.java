package dev.tenon.session.ddl;

import dev.tenon.common.TenonException;
import dev.tenon.session.state.Leftovers;
import dev.tenon.session.state.OpenResources;
import dev.tenon.session.state.SessionSettings;
import dev.tenon.session.state.TemporarySpace;
import dev.tenon.session.state.Warnings;
import dev.tenon.sql.bind.Namespace;
import dev.tenon.sql.syntax.Statement;
import dev.tenon.sql.syntax.TableName;
import dev.tenon.storage.publish.Receipts;
import java.io.IOException;
import java.util.List;

/** Carries out the statements that change what there is, and run no query. */
public record Housekeeper(
        Namespace namespace,
        Warehouse warehouse,
        SessionSettings settings,
        TemporarySpace temporary,
        Leftovers leftovers,
        OpenResources resources,
        Receipts receipts,
        Warnings warnings) {
    /** The {@code sql} is the statement's text. Returns what there is to tell the user. */
    public List<String> run(Statement.Maintenance statement, String sql) {
        if (statement instanceof Statement.CreateTable create) {
            warehouse.create(create);
        } else if (statement instanceof Statement.CreateTableLike create) {
            warehouse.create(create);
        } else if (statement instanceof Statement.DropTable drop) {
            warehouse.drop(drop);
        } else if (statement instanceof Statement.DropDatabase drop) {
            warehouse.drop(drop);
        } else if (statement instanceof Statement.Rename rename) {
            warehouse.rename(rename);
        } else if (statement instanceof Statement.Alter alter) {
            alterations(alter.name()).alter(alter);
        } else if (statement instanceof Statement.AddPartitions add) {
            alterations(add.name()).add(add);
        } else if (statement instanceof Statement.DropPartitions drop) {
            alterations(drop.name()).drop(drop);
        } else if (statement instanceof Statement.RenamePartition rename) {
            alterations(rename.name()).rename(rename);
        } else if (statement instanceof Statement.Repair repair) {
            return alterations(repair.name()).repair(repair);
        } else if (statement instanceof Statement.Truncate truncate) {
            files().truncate(truncate);
        } else {
            try {
                files().load((Statement.Load) statement, receipts.next(sql, settings.current()));
            } catch (IOException failure) {
                throw TenonException.from(failure);
            }
        }
        return List.of();
    }

    private Alterations alterations(TableName name) {
        return new Alterations(name, namespace, settings, warnings);
    }

    private FileStatements files() {
        return new FileStatements(namespace, settings, temporary, leftovers, resources, warnings);
    }
}
