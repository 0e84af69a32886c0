package dev.tenon.catalog.metastore;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import com.google.gson.JsonParseException;
import dev.tenon.catalog.PartitionNames;
import dev.tenon.catalog.Written;
import dev.tenon.catalog.metastore.client.Call;
import dev.tenon.catalog.metastore.client.Calls;
import dev.tenon.catalog.metastore.client.Connection;
import dev.tenon.catalog.metastore.client.Refusal;
import dev.tenon.common.TenonException;
import dev.tenon.storage.publish.Notes;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.thrift.TDeserializer;
import org.apache.thrift.TException;
import org.apache.thrift.TSerializer;
import org.apache.thrift.protocol.TJSONProtocol;

/**
 * What the metastore has yet to hear of a table's new files before they can be read: the note that is published with them. Anybody
 * may carry it out, any number of times.
 *
 * @param table as it was when the files were written
 * @param creates whether it is yet to be created
 * @param added the names of the new partitions
 * @param restored for the partitions that are to get the table's columns, format and buckets, the fingerprint of what they had
 * @param widened likewise, for those that are to get only its columns
 */
record Registration(
        TableEntry table,
        boolean creates,
        List<String> added,
        Map<String, String> restored,
        Map<String, String> widened) {
    /** The property by which a table is known as the one that a note asked for. */
    static final String CREATOR = "tenon.statement";

    /** The number is the version of the format. */
    private static final String PREFIX = "metastore-1-";

    /** The table is in Thrift's JSON. */
    private record Stored(
            String table,
            boolean creates,
            List<String> added,
            Map<String, String> restored,
            Map<String, String> widened) {}

    boolean isNeeded() {
        return creates || !added.isEmpty() || !keepsStorage();
    }

    /** Whether the partitions that the metastore lists are read rightly even before it is carried out. */
    boolean keepsStorage() {
        return restored.isEmpty() && widened.isEmpty();
    }

    Notes.Note toNote(String location) {
        try {
            String struct = new String(new TSerializer(new TJSONProtocol.Factory()).serialize(table.struct()), UTF_8);
            return new Notes.Note(
                    location,
                    PREFIX + UUID.randomUUID() + ".json",
                    new Gson().toJson(new Stored(struct, creates, added, restored, widened)));
        } catch (TException impossible) {
            throw new IllegalStateException(impossible);
        }
    }

    static Registration of(Notes.Note note) {
        if (!note.name().startsWith(PREFIX)) {
            throw TenonException.data(
                    Notes.pathOf(note)
                            + " was left by a later version of Tenon. Read the table once with that version.",
                    null);
        }
        try {
            Stored stored = new Gson().fromJson(note.text(), Stored.class);
            Table struct = new Table();
            new TDeserializer(new TJSONProtocol.Factory())
                    .deserialize(struct, stored.table().getBytes(UTF_8));
            Registration registration = new Registration(
                    new TableEntry(struct),
                    stored.creates(),
                    List.copyOf(stored.added()),
                    Map.copyOf(stored.restored()),
                    Map.copyOf(stored.widened()));
            // It may have been planted, and must not make this user register folders elsewhere.
            if (registration.added.stream().allMatch(name -> name.matches("[^/=]+=[^/]+(/[^/=]+=[^/]+)*"))) {
                return registration;
            }
        } catch (JsonParseException | TException | NullPointerException damaged) {
            // It gets the same advice.
        }
        throw TenonException.data(Notes.pathOf(note) + " is damaged. Remove it, and run MSCK REPAIR TABLE.", null);
    }

    /** Whether it was written for this very table, and not for an earlier or later one of its name. */
    boolean isFor(TableEntry present) {
        return creates
                ? Objects.equals(
                        table.parameters().get(CREATOR), present.parameters().get(CREATOR))
                : table.struct().getCreateTime() == present.struct().getCreateTime()
                        && table.location().equals(present.location());
    }

    /** Returns false if another table has taken its name. */
    boolean createTable(Connection connection) {
        if (TableEntry.fetch(connection, table.name()).isEmpty()
                && Connection.unless(Call.Fault.EXISTS, () -> connection.tell(Calls.CREATE_TABLE, table.struct()))
                        .isPresent()) {
            return true;
        }
        return TableEntry.fetch(connection, table.name()).filter(this::isFor).isPresent();
    }

    /**
     * The {@code figures} are for those of the new partitions that have any. Returns the new partitions that the metastore will never
     * take, with its reason for each.
     */
    SortedMap<String, Refusal> updatePartitions(
            Connection connection, String location, Map<String, Written.Part> figures) {
        PartitionEntries entries = new PartitionEntries(connection, table);
        entries.change(
                Stream.concat(restored.keySet().stream(), widened.keySet().stream())
                        .distinct()
                        .toList(),
                (name, partition) -> {
                    // One that has been changed since has had the last word.
                    String found = TableEntry.fingerprint(partition.getSd());
                    if (found.equals(restored.get(name))) {
                        partition.setSd(entries.blank(name, partition.getSd().getLocation())
                                .getSd());
                    } else if (found.equals(widened.get(name))) {
                        partition.getSd().setCols(table.struct().getSd().getCols());
                    } else {
                        return false;
                    }
                    Statistics.touch(partition.getParameters());
                    return true;
                });
        SortedMap<String, Refusal> refused = new TreeMap<>();
        Function<String, Partition> entry = name -> {
            Partition partition = entries.blank(name, PartitionNames.usualFolder(location, name));
            Optional.ofNullable(figures.get(name))
                    .ifPresent(part -> Statistics.update(partition.getParameters(), part, true));
            return partition;
        };
        PartitionEntries.inBatches(added, batch -> {
            try {
                entries.add(batch.stream().map(entry).toList());
            } catch (Refusal ofAny) {
                requireWilling(connection, ofAny);
                for (String name : batch) {
                    try {
                        entries.add(List.of(entry.apply(name)));
                    } catch (Refusal refusal) {
                        refused.put(name, refusal);
                    }
                }
                requireWilling(connection, ofAny);
            }
        });
        return refused;
    }

    /**
     * A server refuses in the same words if the user lacks rights, if its database is down, and if that cannot hold a value. Only in
     * the last case, which no later run would mend, does it still store the table as it is.
     */
    private void requireWilling(Connection connection, Refusal refusal) {
        try {
            TableEntry.fetch(connection, table.name())
                    .orElseThrow(() -> refusal)
                    .store(connection);
        } catch (Refusal again) {
            throw refusal;
        }
    }
}
