package dev.tenon.session;

import static java.util.Objects.requireNonNull;

import dev.tenon.common.Settings;
import dev.tenon.fs.FileSystems;
import dev.tenon.plan.logical.Query;
import dev.tenon.session.state.SessionSettings;
import dev.tenon.session.state.TemporarySpace;
import dev.tenon.session.write.TableWrite;
import dev.tenon.sql.bind.Binder;
import dev.tenon.sql.bind.Insertion;
import dev.tenon.sql.bind.Namespace;
import dev.tenon.sql.script.Position;
import dev.tenon.sql.syntax.Select;
import dev.tenon.sql.syntax.Statement;
import dev.tenon.storage.format.OutputFormat;
import dev.tenon.storage.publish.Target;
import dev.tenon.storage.scan.TableLayouts;
import dev.tenon.storage.scan.Tables;
import dev.tenon.storage.table.Table;
import dev.tenon.vector.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;

/** Turns statements that run a query into what the {@link QueryRunner} takes. */
record Requests(
        Namespace namespace,
        Tables tables,
        TemporarySpace temporary,
        SessionSettings session,
        Settings settings,
        Configuration configuration) {
    Requests(Namespace namespace, Tables tables, TemporarySpace temporary, SessionSettings session) {
        this(namespace, tables, temporary, session, session.current(), session.configuration());
    }

    Query bind(Statement.Execution statement) {
        Select query = statement instanceof Statement.InsertTable insert
                ? Insertion.withTypedValues(
                        insert, namespace.table(insert.name()).under(settings))
                : statement.query();
        return Binder.bind(statement instanceof Statement.Fetch ? query.withSkippedRows() : query, namespace, settings);
    }

    /** Nothing if the statement says IF NOT EXISTS of a partition that does. */
    Optional<Request> of(Statement.Execution statement, Query query) {
        if (statement instanceof Statement.InsertTable insert) {
            TableWrite write = TableWrite.of(insert.name(), namespace, session);
            Insertion insertion = write.bind(insert, query, namespace);
            return insert.ifNotExists()
                            && !write.foldersOf(insertion.staticValues()).isEmpty()
                    ? Optional.empty()
                    : Optional.of(insert.name()
                            .position()
                            .blame(() -> into(
                                    write,
                                    insertion,
                                    write.existing(insert.append(), insertion.staticValues(), temporary))));
        }
        if (statement instanceof Statement.InsertDirectory insert) {
            return Optional.of(new Request(
                    query, insert.position().blame(() -> directory(insert, query)), settings, configuration));
        }
        return Optional.of(
                new Request(query, null, null, statement.query().arrangement().offset(), settings, configuration));
    }

    Request into(TableWrite write, Insertion insertion, Target.Existing existing) {

        Target target = write.target(
                insertion.staticValues(),
                existing,
                TableLayouts.forWriting(write.table(), tables, configuration),
                true);
        return new Request(insertion.query(), target, write, 0, settings, configuration);
    }

    /** For rows that no catalog is to hear of. */
    Request storing(Table table, Query query) {
        Target target = new Target(
                table.location(),
                List.of(),
                List.of(),
                List.of(),
                format(table.columns(), table.format(), table.properties()),
                null,
                Target.Existing.PURGED);
        return new Request(Insertion.byName(table, query).query(), target, settings, configuration);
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

    Target directory(Statement.InsertDirectory insert, Query query) {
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
