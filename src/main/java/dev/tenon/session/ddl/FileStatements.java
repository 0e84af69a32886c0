package dev.tenon.session.ddl;

import dev.tenon.catalog.PartitionList;
import dev.tenon.catalog.Transaction;
import dev.tenon.common.TenonException;
import dev.tenon.expression.Literal;
import dev.tenon.fs.Directories;
import dev.tenon.fs.FileSystems;
import dev.tenon.fs.Parallel;
import dev.tenon.fs.Scratch;
import dev.tenon.session.state.Leftovers;
import dev.tenon.session.state.OpenResources;
import dev.tenon.session.state.SessionSettings;
import dev.tenon.session.state.TemporarySpace;
import dev.tenon.session.state.Warnings;
import dev.tenon.session.write.Committing;
import dev.tenon.session.write.Delivery;
import dev.tenon.session.write.Publishing;
import dev.tenon.session.write.TableWrite;
import dev.tenon.sql.bind.Namespace;
import dev.tenon.sql.syntax.Statement;
import dev.tenon.sql.syntax.TableName;
import dev.tenon.storage.format.Formats;
import dev.tenon.storage.publish.Output;
import dev.tenon.storage.publish.Publication;
import dev.tenon.storage.publish.Target;
import dev.tenon.storage.table.DataFile;
import dev.tenon.storage.table.Names;
import dev.tenon.storage.table.Table;
import dev.tenon.storage.table.Transactions;
import dev.tenon.storage.table.WrittenFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IOUtils;

/** TRUNCATE and LOAD DATA, which publish like an insert but run no query. */
record FileStatements(
        Namespace namespace,
        SessionSettings settings,
        TemporarySpace temporary,
        Leftovers leftovers,
        OpenResources resources,
        Warnings warnings) {
    /** As in Hive, the partitions stay. */
    void truncate(Statement.Truncate statement) {
        TableName name = statement.name();
        TableWrite write = TableWrite.of(name, namespace, settings);
        Table table = write.table();
        check(statement, write);
        if (write.isTransactional()) {
            // First, since a write that it waits for may add partitions.
            write.transaction()
                    .begin(Set.of(), List.of(new Transaction.Claim(write.name(), Optional.empty(), true, false)));
        }
        PartitionSpecs specs = new PartitionSpecs(name, table, settings.current());
        List<PartitionList.Listed> partitions = List.of();
        if (!table.partitionColumns().isEmpty() || !statement.partition().isEmpty()) {
            specs.requirePartitions();
            PartitionList list = write.catalog().partitionList(namespace.qualified(name), table);
            partitions = list.get(specs.existing(list, statement.partition()));
            if (partitions.isEmpty()) {
                return;
            }
        }
        Target target = name.position()
                .blame(() -> write.target(List.of(), write.existing(false, List.of(), temporary), null, false));
        List<PartitionList.Listed> emptied = partitions;
        if (write.isTransactional()) {
            Committing.commit(
                    List.of(new Delivery(new Output(target, List.of(), Optional.empty()), write, emptied)),
                    settings.configuration(),
                    warnings);
            return;
        }
        publish(target, staging -> new Delivery(new Output(target, List.of(), Optional.empty()), write, emptied));
    }

    static void check(Statement.Truncate statement, TableWrite write) {
        TableName name = statement.name();
        Table table = write.table();
        if (!table.ownsFiles() && !statement.force()) {
            throw name.position()
                    .error("The table " + name
                            + " is EXTERNAL, so its files are not its own. Say FORCE to remove them all the same.");
        }
    }

    /** Returns the values of the partition. */
    static List<Literal> check(Statement.Load statement, TableWrite write) {
        TableName name = statement.name();
        Table table = write.table();
        Transactions.requireNone(table, "LOAD DATA");
        if (table.bucketing() != null) {
            throw name.position()
                    .error(
                            "The table " + name
                                    + " has buckets, which loaded files need not fit. Load them into a table without, and INSERT from that.");
        }
        return new PartitionSpecs(name, table, write.settings()).values(statement.partition());
    }

    /** The files are copied, and removed from where they were only once they are published, so that no failure loses any. */
    void load(Statement.Load statement, Optional<String> receipt) throws IOException {
        TableName name = statement.name();
        Configuration configuration = settings.configuration();
        TableWrite write = TableWrite.of(name, namespace, settings);
        Table table = write.table();
        List<Literal> values = check(statement, write);
        Target target = name.position()
                .blame(() ->
                        write.target(values, write.existing(!statement.overwrite(), values, temporary), null, false));
        leftovers.check(target, List.of(), configuration);
        Path pattern = FileSystems.path(
                statement.local()
                        ? FileSystems.qualifyLocal(statement.path(), configuration)
                        : FileSystems.qualify(statement.path(), configuration));
        FileSystem origin = FileSystems.of(pattern, configuration);
        List<FileStatus> sources = sources(statement, origin, pattern, target);
        List<DataFile> files = new ArrayList<>();
        for (FileStatus source : sources) {
            if (source.getLen() > 0) {
                files.add(DataFile.of(source, List.of()));
            }
        }
        if (files.stream()
                        .map(file -> FileSystems.path(file.path()).getName())
                        .distinct()
                        .count()
                < files.size()) {
            throw statement.position().error("Two of these files have one name. Load each folder by itself.");
        }
        // This refuses files of another format.
        Formats.named(table.format()).inspect(table, files, configuration);
        if (sources.stream().anyMatch(FileStatus::isEncrypted) && temporary.holds(table.location())) {
            temporary.requireEncrypted(
                    List.of(target),
                    sources.stream()
                            .map(source -> source.getPath().getParent().toString())
                            .distinct()
                            .toList());
        }
        publish(
                target,
                staging -> new Delivery(
                        new Output(target, Parallel.map(files, file -> stage(file, origin, staging)), receipt, true),
                        write));
        for (FileStatus source : statement.local() ? List.<FileStatus>of() : sources) {
            try {
                Directories.delete(origin, source.getPath());
            } catch (IOException failure) {
                warnings.accept("The files are loaded, but " + source.getPath() + " could not be removed: "
                        + TenonException.firstLine(failure) + ".");
                return;
            }
        }
    }

    private static List<FileStatus> sources(Statement.Load statement, FileSystem origin, Path pattern, Target target)
            throws IOException {
        List<FileStatus> sources = new ArrayList<>();
        for (FileStatus match : Objects.requireNonNullElse(origin.globStatus(pattern), new FileStatus[0])) {
            Stream.of(origin.listStatus(match.getPath()))
                    .filter(entry -> !Names.isHidden(entry))
                    .forEach(sources::add);
        }
        if (sources.isEmpty()) {
            throw statement.position().error("There are no files at " + pattern + ".");
        }
        Path destination = FileSystems.path(target.directory());
        for (FileStatus source : sources) {
            if (source.isDirectory()) {
                throw statement
                        .position()
                        .error(source.getPath()
                                + " is a folder, and only files can be loaded. Name the files with a pattern.");
            }
            if (Directories.contains(
                    Directories.followLinks(FileSystems.of(destination, origin.getConf()), destination),
                    Directories.followLinks(origin, source.getPath()))) {
                throw statement
                        .position()
                        .error(
                                source.getPath()
                                        + " lies where it would be loaded to. Use ALTER TABLE ... ADD PARTITION, or leave this out.");
            }
        }
        return sources;
    }

    private WrittenFile stage(DataFile file, FileSystem origin, Path staging) throws IOException {
        Path source = FileSystems.path(file.path());
        Path copy = FileSystems.child(staging, source.getName());
        Configuration configuration = origin.getConf();
        IOUtils.copyBytes(
                origin.open(source),
                FileSystems.of(copy, settings.configuration()).create(copy, false),
                configuration,
                true);
        return new WrittenFile(copy.toString(), List.of(), 0, -1, file.length());
    }

    private void publish(Target target, Parallel.Request<Path, Delivery> stage) {
        Configuration configuration = settings.configuration();
        try {
            Publication publication = resources.openForStatement(
                    () -> Publication.begin(
                            List.of(target),
                            List.of(),
                            Scratch.parent(settings.current(), false, configuration),
                            configuration,
                            warnings),
                    Publication::close);
            Publishing.publish(
                    publication,
                    List.of(stage.apply(FileSystems.path(publication.directoryFor(target)))),
                    (folder, entries) -> {},
                    configuration);
            leftovers.overwritten(target);
        } catch (IOException failure) {
            throw TenonException.environment(
                    "Cannot copy the files to " + target.directory() + ": " + TenonException.firstLine(failure)
                            + ". Nothing was changed.",
                    failure);
        } finally {
            resources.endStatement();
        }
    }
}
