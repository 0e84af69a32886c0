package dev.tenon.session.write;

import dev.tenon.catalog.Catalog;
import dev.tenon.catalog.PartitionList;
import dev.tenon.catalog.PartitionNames;
import dev.tenon.catalog.QualifiedName;
import dev.tenon.catalog.Recording;
import dev.tenon.catalog.Written;
import dev.tenon.common.TenonException;
import dev.tenon.expression.Literal;
import dev.tenon.fs.Directories;
import dev.tenon.fs.FileSystems;
import dev.tenon.fs.Parallel;
import dev.tenon.storage.publish.Output;
import dev.tenon.storage.publish.Publication;
import dev.tenon.storage.publish.Target;
import dev.tenon.storage.table.Storage;
import dev.tenon.storage.table.WrittenFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/** Publishes a statement's files and tells the catalogs, as one change. */
public final class Publishing {
    private final Publication publication;
    private final Configuration configuration;
    private final List<Output> outputs = new ArrayList<>();
    private final Map<Catalog, List<Written>> changes = new LinkedHashMap<>();
    private final Map<String, Storage> storageByFolder = new HashMap<>();

    private Publishing(Publication publication, Configuration configuration) {
        this.publication = publication;
        this.configuration = configuration;
    }

    public static void publish(
            Publication publication, List<Delivery> deliveries, Publication.Veto veto, Configuration configuration) {
        lock(deliveries);
        Publishing publishing = new Publishing(publication, configuration);
        deliveries.forEach(publishing::add);
        List<Recording> recordings = new ArrayList<>();
        try {
            publishing.changes.forEach((catalog, written) -> recordings.add(catalog.record(written)));
            for (Recording recording : recordings) {
                recording
                        .notes()
                        .forEach(note -> publishing.outputs.add(publication.include(
                                note, deliveries.get(0).output().target().format())));
            }
            List<Path> placed = publication.publish(publishing.outputs, veto);
            recordings.forEach(recording -> recording.complete(() -> publishing.withdraw(placed)));
        } finally {
            recordings.forEach(Recording::close);
        }
    }

    /** Only now, so that a long query keeps nobody from its target. */
    private static void lock(List<Delivery> deliveries) {
        Map<Catalog, Map<QualifiedName, Set<String>>> wanted = new HashMap<>();
        for (Delivery delivery : deliveries) {
            TableWrite write = delivery.write();
            if (write != null && write.catalog().isShared()) {
                wanted.computeIfAbsent(write.catalog(), unused -> new HashMap<>())
                        .computeIfAbsent(write.name(), unused -> new HashSet<>())
                        .addAll(write.creation() != null ? List.of() : delivery.partitionNames());
            }
        }
        wanted.forEach((catalog, partitions) -> catalog.locks().exclude(partitions));
    }

    private void add(Delivery delivery) {
        TableWrite write = delivery.write();
        Output output = delivery.output();
        Target target = output.target();
        boolean listed = write != null
                && write.isListed()
                && !write.table().partitionColumns().isEmpty();
        // That of a new table makes its directory, and sees that it has no rows yet.
        if (write == null
                || write.creation() != null
                || (!listed && delivery.emptied().isEmpty())) {
            outputs.add(listed ? new Output(target, List.of(), Optional.empty()) : output);
        }
        if (write == null) {
            return;
        }
        Map<List<Literal>, List<WrittenFile>> files = delivery.byPartition();
        Map<List<Literal>, PartitionList.Listed> known = listed ? write.find(files.keySet()) : Map.of();
        Storage storage = new Storage(
                target.format().format(),
                target.format().fields(),
                target.format().properties());
        List<Written.Part> parts = new ArrayList<>();
        List<Output> pieces = new ArrayList<>();
        files.forEach((values, some) -> {
            PartitionList.Listed partition = known.get(values);
            Written.Need need = partition != null
                    ? write.need(partition, storage, target.existing().replaces())
                    : listed ? Written.Need.ADDING : Written.Need.NOTHING;
            parts.add(
                    part(partition != null ? partition.name() : PartitionNames.of(write.table(), values), need, some));
            if (listed) {
                String folder = write.folderOf(values, partition);
                if (!TableWrite.isSpeltLike(storageByFolder.computeIfAbsent(folder, unused -> storage), storage)) {
                    throw TenonException.usage("Two inserts of this statement would write " + folder
                            + " in different formats. Nothing was changed. Run them one by one.");
                }
                pieces.add(piece(output, write, values, folder, some));
            }
        });
        for (PartitionList.Listed partition : delivery.emptied()) {
            List<Literal> values = partition.partition().values();
            parts.add(part(partition.name(), Written.Need.NOTHING, List.of()));
            pieces.add(piece(output, write, values, write.folderOf(values, partition), List.of()));
        }
        outputs.addAll(pieces.isEmpty() ? pieces : publication.include(pieces));
        changes.computeIfAbsent(write.catalog(), unused -> new ArrayList<>())
                .add(new Written(
                        write.table(),
                        write.creation(),
                        parts,
                        target.existing().replaces()));
    }

    static Written.Part part(String name, Written.Need need, List<WrittenFile> files) {
        return new Written.Part(
                name,
                need,
                files.stream().anyMatch(file -> file.rows() < 0)
                        ? -1
                        : files.stream().mapToLong(WrittenFile::rows).sum(),
                files.size(),
                files.stream().mapToLong(WrittenFile::bytes).sum());
    }

    /** An output's share of one partition. */
    private static Output piece(
            Output whole, TableWrite write, List<Literal> values, String folder, List<WrittenFile> files) {
        Target target = whole.target();
        return new Output(
                new Target(
                        target.location(),
                        write.table().partitionColumns(),
                        values,
                        List.of(),
                        target.format(),
                        target.layout(),
                        target.existing(),
                        folder),
                files.stream()
                        .map(file -> new WrittenFile(file.path(), List.of(), file.bucket(), file.rows(), file.bytes()))
                        .toList(),
                whole.receipt(),
                whole.keepsNames());
    }

    /** Only a statement that creates a table comes here, and that has replaced nothing. */
    private void withdraw(List<Path> placed) {
        try {
            Parallel.forEach(placed, file -> Directories.delete(FileSystems.of(file, configuration), file));
        } catch (IOException failure) {
            throw TenonException.environment(
                    "The table could not be created, and its files could not be removed from "
                            + placed.get(0).getParent() + ": " + TenonException.firstLine(failure),
                    failure);
        }
    }
}
