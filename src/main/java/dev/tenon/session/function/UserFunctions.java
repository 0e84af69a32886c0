package dev.tenon.session.function;

import dev.tenon.bridge.Libraries;
import dev.tenon.bridge.UserDefinitions;
import dev.tenon.catalog.Catalog;
import dev.tenon.catalog.Catalogs;
import dev.tenon.catalog.PermanentFunction;
import dev.tenon.catalog.QualifiedName;
import dev.tenon.common.TenonException;
import dev.tenon.fs.FileSystems;
import dev.tenon.function.define.Definition;
import dev.tenon.session.state.SessionSettings;
import dev.tenon.sql.bind.Namespace;
import dev.tenon.sql.bind.function.Extensions;
import dev.tenon.sql.syntax.Name;
import dev.tenon.sql.syntax.Statement;
import dev.tenon.sql.syntax.TableName;
import dev.tenon.storage.format.BridgedFormat;
import dev.tenon.storage.table.Table;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Knows the class of each of a session's functions, and loads it only when a query calls it. */
public final class UserFunctions implements Extensions {
    private final Catalogs catalogs;
    private final SessionSettings settings;
    private final Map<String, String> temporaryClasses = new HashMap<>();

    public UserFunctions(Catalogs catalogs, SessionSettings settings) {
        this.catalogs = catalogs;
        this.settings = settings;
    }

    @Override
    public Optional<Definition> temporary(String name) {
        return Optional.ofNullable(temporaryClasses.get(name)).map(className -> load(name, className));
    }

    /** As in Hive, the session keeps what the function's USING names. */
    @Override
    public Optional<Definition> permanent(String name, String database) {
        int dot = name.indexOf('.');
        QualifiedName full = new QualifiedName(dot < 0 ? database : name.substring(0, dot), name.substring(dot + 1));
        return catalogs.main().function(full).map(function -> {
            add(function);
            return load(full.toString(), function.className());
        });
    }

    @Override
    public Optional<Definition> ofHive(String name) {
        return new Libraries(settings.configuration()).nameHive() && !name.contains(".")
                ? UserDefinitions.inHive(name, settings.configuration()).map(className -> load(name, className))
                : Optional.empty();
    }

    @Override
    public Table withColumnsOfSerDe(Table table) {
        return BridgedFormat.leavesColumnsToSerDe(table)
                ? BridgedFormat.withColumnsOfSerDe(table, settings.configuration())
                : table;
    }

    private Definition load(String name, String className) {
        return UserDefinitions.of(name, className, settings.current(), settings.configuration());
    }

    private void add(PermanentFunction function) {
        function.resources().forEach(resource -> resources().add(resource.kind(), List.of(resource.uri())));
    }

    private AddedResources resources() {
        return new AddedResources(settings);
    }

    /** The temporary ones, and those of a database under their full names. */
    public Stream<String> names(String database) {
        return Stream.concat(
                temporaryClasses.keySet().stream(),
                catalogs.main().functionNames(database).stream().map(name -> database + "." + name));
    }

    /** Returns the lines that it prints. */
    public List<String> run(Statement.OfFunctions statement, Namespace namespace) {
        if (statement instanceof Statement.AddResources add) {
            resources().add(add.kind(), add.paths());
        } else if (statement instanceof Statement.DeleteResources delete) {
            resources().delete(delete.kind(), delete.paths());
        } else if (statement instanceof Statement.ListResources list) {
            return resources().list(list.kind());
        } else if (statement instanceof Statement.CreateFunction create && create.temporary()) {
            add(create.function());
            temporaryClasses.put(create.name().table(), create.function().className());
        } else if (statement instanceof Statement.CreateFunction create) {
            createPermanent(create, namespace);
        } else if (statement instanceof Statement.DropFunction drop && drop.temporary()) {
            temporaryClasses.remove(drop.name().table());
        } else if (statement instanceof Statement.DropFunction drop) {
            QualifiedName full = namespace.qualified(drop.name());
            // As in Hive, it is no mistake if there is none.
            if (catalogs.main().function(full).isPresent()) {
                catalogs.main().dropFunction(full);
            }
        }
        return List.of();
    }

    private void createPermanent(Statement.CreateFunction create, Namespace namespace) {
        TableName name = create.name();
        QualifiedName full = namespace.qualified(name);
        String location =
                namespace.database(new Name(name.position(), full.database())).location();
        Catalog catalog = catalogs.main();
        if (catalog.function(full).isPresent()) {
            throw name.position().error("The function " + full + " exists already. DROP it first.");
        }
        PermanentFunction function = new PermanentFunction(
                create.function().className(),
                create.function().resources().stream()
                        .map(resource -> new PermanentFunction.Resource(
                                resource.kind(), resources().qualify(resource.uri())))
                        .toList());
        if (catalog.isShared()) {
            // Others will depend on it, so a mistake must show now.
            if (location != null && !isLocal(location)) {
                refuseLocalResources(function);
            }
            add(function);
            load(full.toString(), function.className());
        }
        catalog.define(full, function);
    }

    private void refuseLocalResources(PermanentFunction function) {
        for (PermanentFunction.Resource resource : function.resources()) {
            if (isLocal(resource.uri())) {
                throw TenonException.usage(
                        resource.uri()
                                + " is on this machine alone, and the function is to serve the whole warehouse. Put it on HDFS.");
            }
        }
    }

    private static boolean isLocal(String location) {
        return "file".equals(FileSystems.path(location).toUri().getScheme());
    }
}
