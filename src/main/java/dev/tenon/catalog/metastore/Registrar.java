package dev.tenon.catalog.metastore;

import static java.util.Objects.requireNonNull;

import dev.tenon.catalog.PartitionNames;
import dev.tenon.catalog.QualifiedName;
import dev.tenon.catalog.Recording;
import dev.tenon.catalog.Written;
import dev.tenon.catalog.metastore.client.Connection;
import dev.tenon.catalog.metastore.client.Refusal;
import dev.tenon.catalog.metastore.client.Unanswered;
import dev.tenon.common.TenonException;
import dev.tenon.common.Units;
import dev.tenon.fs.FileSystems;
import dev.tenon.storage.publish.Notes;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;

/**
 * Changes the metastore together with the files. Before they are published, it takes away whatever vouches for the old statistics.
 * Afterwards, it carries out the {@link Registration}s that were published with them, as does any later run that finds one.
 */
record Registrar(Connection connection, Configuration configuration, Consumer<String> warnings) {
    /** Each try starts by looking at what the last one did. */
    private static final int MOST_TRIES = 2;

    private record Pending(Written change, Registration registration, Notes.Note note) {}

    /** Each change comes with the table for which its files were written. */
    Recording record(List<Map.Entry<Written, TableEntry>> changes) {
        List<Pending> all = new ArrayList<>();
        for (Map.Entry<Written, TableEntry> change : changes) {
            Registration registration = prepare(change.getKey(), change.getValue());
            all.add(new Pending(
                    change.getKey(),
                    registration,
                    registration.toNote(qualified(change.getValue().location()))));
        }
        List<Pending> needed = all.stream()
                .filter(pending -> pending.registration().isNeeded())
                .toList();
        return new Recording() {
            @Override
            public List<Notes.Note> notes() {
                return needed.stream().map(Pending::note).toList();
            }

            @Override
            public void complete(Runnable withdrawal) {
                List<String> omissions = new ArrayList<>();
                needed.forEach(pending -> register(pending, withdrawal).ifPresent(omissions::add));
                all.forEach(pending ->
                        updateFigures(pending.change(), pending.registration().table()));
                if (!omissions.isEmpty()) {
                    throw TenonException.data(
                            String.join(" ", omissions) + " All other rows are published, so do not append them again.",
                            null);
                }
            }

            @Override
            public void close() {
                needed.forEach(pending -> Notes.tidy(pending.note(), configuration));
            }
        };
    }

    private String qualified(String location) {
        return FileSystems.qualify(location, configuration);
    }

    private Registration prepare(Written change, TableEntry planned) {
        Optional<TableEntry> present = TableEntry.fetch(connection, planned.name());
        boolean creates = change.creation() != null;
        if (creates ? present.isPresent() : present.filter(planned::storesLike).isEmpty()) {
            throw TenonException.environment(
                    "Another program " + (creates ? "created " : "dropped or altered ") + planned.name()
                            + " while this statement ran. Nothing was published. Run it again.",
                    null);
        }
        Map<String, Written.Need> needs = new TreeMap<>();
        change.parts().stream()
                .filter(part -> !part.name().isEmpty())
                .forEach(part -> needs.put(part.name(), part.need()));
        List<String> added = needs.keySet().stream()
                .filter(name -> needs.get(name) == Written.Need.ADDING)
                .toList();
        added.forEach(needs::remove);
        Set<String> filled = change.parts().stream()
                .filter(part -> part.files() > 0)
                .map(Written.Part::name)
                .collect(Collectors.toSet());
        Map<String, String> restored = new TreeMap<>();
        Map<String, String> widened = new TreeMap<>();
        if (creates) {
            planned.parameters().put(Registration.CREATOR, UUID.randomUUID().toString());
        } else {
            QualifiedName name = planned.name();
            List<String> counted = new ArrayList<>();
            new PartitionEntries(connection, planned).change(List.copyOf(needs.keySet()), (partition, struct) -> {
                if (needs.get(partition) != Written.Need.NOTHING
                        || (filled.contains(partition) && planned.hasOtherColumnsThan(struct.getSd()))) {
                    (needs.get(partition) == Written.Need.STORAGE ? restored : widened)
                            .put(partition, TableEntry.fingerprint(struct.getSd()));
                }
                if (!Statistics.countedColumns(struct.getParameters()).isEmpty()) {
                    counted.add(partition);
                }
                return Statistics.doubt(struct.getParameters());
            });
            PartitionEntries.inBatches(counted, batch -> ColumnFigures.delete(connection, name, batch));
            TableEntry table = present.orElseThrow();
            boolean hasCounts = !Statistics.countedColumns(table.parameters()).isEmpty();
            if (Statistics.doubt(table.parameters())) {
                table.store(connection);
            }
            if (hasCounts) {
                ColumnFigures.delete(connection, name, List.of());
            }
        }
        return new Registration(planned, creates, added, restored, widened);
    }

    /** Returns what is to be said of any partitions that are left out. */
    private Optional<String> register(Pending pending, Runnable withdrawal) {
        Registration registration = pending.registration();
        QualifiedName name = registration.table().name();
        Map<String, Written.Part> figures =
                pending.change().parts().stream().collect(Collectors.toMap(Written.Part::name, part -> part));
        boolean exists = !registration.creates();
        for (int tried = 1; ; tried++) {
            try {
                exists = exists || registration.createTable(connection);
                if (!exists) {
                    break;
                }
                return carryOut(registration, pending.note(), figures);
            } catch (TenonException failure) {
                if (failure instanceof Refusal && !exists && tried == 1 && remove(pending.note())) {
                    withdrawal.run();
                    throw new TenonException(
                            failure.category(), failure.getMessage() + " Nothing was published.", failure);
                }
                if (!(failure instanceof Unanswered) || tried == MOST_TRIES) {
                    throw TenonException.environment(
                            "The files of " + name + " are published, but the metastore may not know of them yet. "
                                    + failure.getMessage()
                                    + " The next run of Tenon that uses the table registers them, so do not append these rows again.",
                            failure);
                }
            }
        }
        if (remove(pending.note())) {
            withdrawal.run();
        }
        throw TenonException.environment(
                "Another program created " + name + " while this statement ran. Nothing was published.", null);
    }

    /** A note that could never be carried out in full would stand in the way of every later change, so that goes too. */
    private Optional<String> carryOut(Registration registration, Notes.Note note, Map<String, Written.Part> figures) {
        SortedMap<String, Refusal> refused = registration.updatePartitions(connection, note.location(), figures);
        remove(note);
        return refused.entrySet().stream()
                .findFirst()
                .map(first -> "The metastore does not take " + Units.count(refused.size(), "new partition") + " of "
                        + registration.table().name() + ", such as '" + first.getKey() + "'. "
                        + first.getValue().getMessage() + " The rows stay in the folder '"
                        + PartitionNames.usualFolder(note.location(), first.getKey())
                        + "', where no query reads them. Write them with a value that the metastore can hold and tell"
                        + " from the others.");
    }

    private boolean remove(Notes.Note note) {
        try {
            Notes.remove(note, configuration);
            return true;
        } catch (IOException failure) {
            warnings.accept("Cannot remove " + Notes.pathOf(note) + ": " + TenonException.firstLine(failure)
                    + ". The next run that may write the table does.");
            return false;
        }
    }

    /** They are only estimates, so the statement has succeeded without them. */
    private void updateFigures(Written change, TableEntry table) {
        Map<String, Written.Part> parts = change.parts().stream()
                .filter(part -> part.need() != Written.Need.ADDING)
                .collect(Collectors.toMap(Written.Part::name, part -> part));
        try {
            Written.Part whole = parts.get("");
            if (whole != null) {
                TableEntry.fetch(connection, table.name()).ifPresent(present -> {
                    Statistics.update(present.parameters(), whole, change.replaced() || change.creation() != null);
                    present.store(connection);
                });
            } else {
                new PartitionEntries(connection, table).change(List.copyOf(parts.keySet()), (name, partition) -> {
                    Statistics.update(partition.getParameters(), requireNonNull(parts.get(name)), change.replaced());
                    return true;
                });
            }
        } catch (TenonException failure) {
            warnings.accept("The rows of " + table.name() + " are published, but its statistics are out of date. "
                    + failure.getMessage());
        }
    }

    /** Carries out what other runs have left in a table. One that only reads goes on without new partitions that it may not add. */
    void settle(TableEntry table, boolean toChange) {
        for (Notes.Note note : Notes.in(qualified(table.location()), configuration)) {
            Registration registration = Registration.of(note);
            if (!registration.table().name().equals(table.name()) || !registration.isFor(table)) {
                continue;
            }
            try {
                carryOut(registration, note, Map.of()).ifPresent(warnings);
            } catch (Refusal refusal) {
                String problem = "Another run has published files in " + table.name()
                        + " that the metastore does not know of yet, as " + Notes.pathOf(note) + " shows. "
                        + refusal.getMessage() + " A run of a user who may alter the table registers them.";
                if (toChange || !registration.keepsStorage()) {
                    throw TenonException.environment(problem, refusal);
                }
                warnings.accept(problem);
            }
        }
    }

    /** Creates the table of this name if a run has published its files there, and returns whether one has. */
    boolean settleCreation(QualifiedName name, String location) {
        for (Notes.Note note : Notes.in(qualified(location), configuration)) {
            Registration registration = Registration.of(note);
            TableEntry table = registration.table();
            if (registration.creates()
                    && table.name().equals(name)
                    && qualified(table.location()).equals(note.location())
                    && registration.createTable(connection)) {
                settle(table, true);
                return true;
            }
        }
        return false;
    }
}
