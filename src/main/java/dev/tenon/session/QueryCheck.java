package dev.tenon.session;

import dev.tenon.common.Settings;
import dev.tenon.plan.logical.Query;
import dev.tenon.plan.logical.Scan;
import dev.tenon.planner.rewrite.Optimizer;
import dev.tenon.planner.rewrite.Rewriter;
import dev.tenon.planner.rewrite.StrictChecks;
import dev.tenon.session.ddl.Rehearsal;
import dev.tenon.session.write.Committing;
import dev.tenon.session.write.TableWrite;
import dev.tenon.sql.bind.Binder;
import dev.tenon.sql.bind.Namespace;
import dev.tenon.sql.syntax.Statement;
import dev.tenon.storage.format.BridgedFormat;
import dev.tenon.storage.format.FileFormat;
import dev.tenon.storage.format.Formats;
import dev.tenon.storage.format.OutputFormat;
import dev.tenon.storage.table.Table;
import dev.tenon.storage.table.TableFiles;
import dev.tenon.storage.table.Transactions;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Binds and plans a statement's queries as if their tables were empty, and checks their targets. */
record QueryCheck(Requests requests, Rehearsal rehearsal) {
    private Namespace namespace() {
        return requests.namespace();
    }

    private Settings settings() {
        return requests.settings();
    }

    void check(Statement.MultiInsert statement) {
        List<Query> queries = Binder.bind(statement, namespace(), settings()).queries();
        for (int index = 0; index < queries.size(); index++) {
            check(statement.inserts().get(index), queries.get(index), false);
        }
        Committing.requireAllOrNone(statement.inserts().stream()
                .map(insert -> insert instanceof Statement.InsertTable into
                        && Transactions.govern(namespace().table(into.name())))
                .toList());
    }

    /** A table that is only {@code explained} is not defined. */
    void check(Statement.Execution statement, boolean explained) {
        check(statement, requests.bind(statement), explained);
    }

    private void check(Statement.Execution statement, Query query, boolean explained) {
        if (statement instanceof Statement.InsertTable insert) {
            TableWrite write = TableWrite.of(insert.name(), namespace(), requests.session());
            write.bind(insert, query, namespace());
            insert.name().position().blame(() -> writable(write.table()));
        } else if (statement instanceof Statement.InsertDirectory insert) {
            insert.position().blame(() -> requests.directory(insert, query));
        } else if (statement instanceof Statement.CreateTableAs as) {
            Statement.CreateTable create = as.definition().apply(query.fields());
            if (!explained) {
                rehearsal
                        .create(create)
                        .ifPresent(table -> create.name().position().blame(() -> writable(table)));
            }
        }
        plan(query);
    }

    private OutputFormat writable(Table table) {
        requireCatalogFor(table);
        return OutputFormat.of(
                table.columns(), table.format(), table.properties(), settings(), requests.configuration());
    }

    private void requireCatalogFor(Table table) {
        if (Transactions.govern(table)) {
            namespace().catalogs().main().transaction(table);
        }
    }

    private void plan(Query query) {
        Query simplified = Optimizer.simplify(query, settings());
        StrictChecks.requirePartitionFilters(simplified, settings());
        Map<Table, TableFiles> files = new HashMap<>();
        simplified.root().descendants().stream()
                .filter(Scan.class::isInstance)
                .forEach(scan -> files.computeIfAbsent(((Scan) scan).table(), this::asEmpty));
        Query arranged = Optimizer.arrange(simplified, files, settings());
        StrictChecks.refuseCrossProducts(arranged, settings());
        Rewriter.rewrite(arranged, files);
    }

    private TableFiles asEmpty(Table table) {
        requireReadable(table);
        return new TableFiles(List.of(), Collections.nCopies(table.allColumns().size(), 0L));
    }

    /** A format checks a table's properties even if it is given no files. */
    void requireReadable(Table table) {
        requireCatalogFor(table);
        FileFormat format = Formats.named(table.format());
        if (format instanceof BridgedFormat) {
            BridgedFormat.requireClasses(table, requests.configuration());
        }
        try {
            format.inspect(table, List.of(), requests.configuration());
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
