package dev.tenon.session;

import dev.tenon.catalog.Catalog;
import dev.tenon.catalog.Database;
import dev.tenon.common.Spelling;
import dev.tenon.common.TenonException;
import dev.tenon.session.ddl.Warehouse;
import dev.tenon.session.function.UserFunctions;
import dev.tenon.session.state.SessionSettings;
import dev.tenon.sql.bind.Namespace;
import dev.tenon.sql.script.Limits;
import dev.tenon.sql.script.RawStatement;
import dev.tenon.sql.script.ScriptFiles;
import dev.tenon.sql.syntax.Statement;
import java.io.IOException;
import java.util.List;
import java.util.TreeSet;
import java.util.function.Consumer;

/** Carries out the statements that touch no table's files. They are the same for a run and for a {@link Check}. */
final class Declarations {
    private static final int MOST_NESTED_SOURCES = 32;

    private final Namespace namespace;
    private final UserFunctions functions;
    private final Warehouse warehouse;
    private final SessionSettings settings;
    private int openSources;

    Declarations(Namespace namespace, UserFunctions functions, Warehouse warehouse, SessionSettings settings) {
        this.namespace = namespace;
        this.functions = functions;
        this.warehouse = warehouse;
        this.settings = settings;
    }

    /** Confirms the database to start in. Without a metastore, this creates it. */
    void enterDatabase() {
        String database = namespace.currentDatabase();
        Catalog main = namespace.catalogs().main();
        if (main.database(database).isEmpty()) {
            if (main.isShared()) {
                throw TenonException.usage("The metastore has no database " + database + "."
                        + Spelling.suggestion(database, new TreeSet<>(main.databaseNames())));
            }
            main.define(new Database(database));
        }
    }

    /** Hands the text of a file to what runs it. */
    void source(RawStatement raw, String path, Consumer<String> runner) {
        if (openSources == MOST_NESTED_SOURCES) {
            throw raw.position()
                    .error(Limits.passed(
                            "The nesting of source",
                            MOST_NESTED_SOURCES,
                            "level",
                            "Look for a file that runs itself."));
        }
        String script =
                raw.position().blame(() -> ScriptFiles.decode(path, ScriptFiles.read(path, settings.configuration())));
        openSources++;
        try {
            runner.accept(script);
        } finally {
            openSources--;
        }
    }

    void run(RawStatement raw, Statement statement, Observer observer) throws IOException {
        if (statement instanceof Statement.CreateView create) {
            namespace.create(create, settings.current());
        } else if (statement instanceof Statement.DropView drop) {
            namespace.drop(drop);
        } else if (statement instanceof Statement.CreateMacro create) {
            namespace.create(create, settings.current());
        } else if (statement instanceof Statement.DropMacro drop) {
            namespace.drop(drop);
        } else if (statement instanceof Statement.OfFunctions ofFunctions) {
            List<String> lines = raw.position().blame(() -> functions.run(ofFunctions, namespace));
            if (!lines.isEmpty()) {
                observer.lines("resource", lines);
            }
        } else if (statement instanceof Statement.SetSetting set) {
            raw.position()
                    .blame(() -> SessionSettings.checked(settings.current().with(set.name(), set.value())));
            settings.set(set.name(), set.value());
        } else if (statement instanceof Statement.SetVariable set) {
            settings.setVariable(set.name(), set.value());
        } else if (statement instanceof Statement.Reset reset) {
            settings.reset(reset.names());
        } else if (statement instanceof Statement.Use use) {
            namespace.use(use);
        } else if (statement instanceof Statement.CreateDatabase create) {
            warehouse.create(create);
        } else {
            new Questions(namespace, functions, settings, observer).answer(statement);
        }
    }
}
