package dev.tenon.session;

import static java.util.Objects.requireNonNull;

import dev.tenon.common.Settings;
import dev.tenon.common.TenonException;
import dev.tenon.fs.FileSystems;
import dev.tenon.plan.logical.Query;
import dev.tenon.sql.bind.Binder;
import dev.tenon.sql.bind.Insertion;
import dev.tenon.sql.bind.Namespace;
import dev.tenon.sql.script.Position;
import dev.tenon.sql.syntax.Select;
import dev.tenon.sql.syntax.Statement;
import dev.tenon.storage.format.OutputFormat;
import dev.tenon.storage.publish.Target;
import dev.tenon.storage.scan.TableDirectories;
import dev.tenon.storage.scan.TableLayouts;
import dev.tenon.storage.scan.Tables;
import dev.tenon.storage.table.Table;
import dev.tenon.storage.table.Transactions;
import dev.tenon.vector.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;

/** Turns statements that run a query into what the {@link QueryRunner} takes. */
record Requests(
        Namespace namespace, Tables tables, TemporarySpace temporary, Settings settings, Configuration configuration) {
    Query bind(Statement.Execution statement) {
        Select query = statement instanceof Statement.InsertTable insert
                ? Insertion.withTypedValues(
                        insert, namespace.table(insert.name()).under(settings))
                : statement.query();
        return Binder.bind(query, namespace, settings);
    }

    /** Nothing if the statement says IF NOT EXISTS of a partition that does. */
    Optional<Request> of(Statement.Execution statement, Query query) {
        if (statement instanceof Statement.InsertTable insert) {
            Insertion insertion =
                    Insertion.bind(insert, namespace.table(insert.name()).under(settings), query, settings);
            return insert.ifNotExists() && !foldersOf(insertion).isEmpty()
                    ? Optional.empty()
                    : Optional.of(insert.name().position().blame(() -> into(insertion, existing(insert, insertion))));
        }
        if (statement instanceof Statement.InsertDirectory insert) {
            return Optional.of(new Request(
                    query, insert.position().blame(() -> directory(insert, query)), settings, configuration));
        }
        return Optional.of(
                new Request(query, null, null, statement.query().arrangement().offset(), settings, configuration));
    }

    private List<String> foldersOf(Insertion insertion) {
        return TableDirectories.ofPartition(
                insertion.table().location(), insertion.staticColumns(), insertion.staticValues(), configuration);
    }

    private Target.Existing existing(Statement.InsertTable insert, Insertion insertion) {
        Table table = insertion.table();
        if (!insert.append()) {
            return table.skipsTrash() || temporary.holds(table.location())
                    ? Target.Existing.PURGED
                    : Target.Existing.REPLACED;
        }
        if (!table.isImmutable()) {
            return Target.Existing.KEPT;
        }
        for (String folder : foldersOf(insertion)) {
            if (TableDirectories.holdsFiles(folder, configuration)) {
                throw TenonException.usage(
                        "The table is immutable, and " + folder + " has rows already. Use INSERT OVERWRITE.");
            }
        }
        return Target.Existing.REFUSED;
    }

    Request into(Insertion insertion, Target.Existing existing) {
        Table table = insertion.table();
        Transactions.requireNone(table);
        Target target = new Target(
                FileSystems.qualify(table.location(), configuration),
                insertion.staticColumns(),
                insertion.staticValues(),
                insertion.dynamicColumns(),
                format(table.columns(), table.format(), table.properties()),
                TableLayouts.forWriting(table, tables, configuration),
                existing);
        return new Request(insertion.query(), target, table, 0, settings, configuration);
    }

    /** For the inserts of a multi-insert, one query each. */
    List<Request> of(Statement.MultiInsert statement, List<Query> queries) {
        List<Request> requests = new ArrayList<>();
        WrittenFolders written = new WrittenFolders();
        for (int index = 0; index < queries.size(); index++) {
            Statement.Execution insert = statement.inserts().get(index);
            of(insert, queries.get(index))
                    .ifPresent(request -> requests.add(positionOf(insert).blame(() -> {
                        written.add(requireNonNull(request.target()), List.of());
                        return request;
                    })));
        }
        return requests;
    }

    private static Position positionOf(Statement.Execution insert) {
        return insert instanceof Statement.InsertTable table
                ? table.name().position()
                : ((Statement.InsertDirectory) insert).position();
    }

    private Target directory(Statement.InsertDirectory insert, Query query) {
        return Target.replacing(
                insert.local()
                        ? FileSystems.qualifyLocal(insert.path(), configuration)
                        : FileSystems.qualify(insert.path(), configuration),
                format(query.fields(), insert.format().format(), insert.format().properties()));
    }

    private OutputFormat format(List<Field> fields, String format, Map<String, String> own) {
        return OutputFormat.of(fields, format, own, settings, configuration);
    }
}
