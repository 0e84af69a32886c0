package dev.tenon.catalog.metastore;

import dev.tenon.catalog.PartitionNames;
import dev.tenon.catalog.QualifiedName;
import dev.tenon.catalog.Written;
import dev.tenon.catalog.metastore.client.Call;
import dev.tenon.catalog.metastore.client.Calls;
import dev.tenon.catalog.metastore.client.Connection;
import dev.tenon.common.TenonException;
import dev.tenon.storage.table.Committed;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.apache.hadoop.hive.metastore.api.AlterPartitionsRequest;
import org.apache.hadoop.hive.metastore.api.AlterTableRequest;
import org.apache.hadoop.hive.metastore.api.Partition;

/**
 * Readies a transactional table for a write that is about to be committed: adds its partitions, and takes away whatever vouches
 * for its statistics. Hive 4 is also told the write's id, so that no statement that does not see the write vouches for them again.
 *
 * @param table as it is now
 * @param writes those that the statement sees
 */
record Announcement(Connection connection, TableEntry table, long writeId, Committed writes) {
    /** The table as it is now, if it is still the one that the statement has seen. */
    static TableEntry present(Connection connection, TableEntry seen) {
        return TableEntry.fetch(connection, seen.name())
                .filter(seen::storesLike)
                .orElseThrow(() -> TenonException.environment(
                        "Another program dropped or altered " + seen.name()
                                + " while this statement ran. Run it again.",
                        null));
    }

    void make(Written change) {
        if (table.struct().getPartitionKeys().isEmpty()) {
            alterTable(change);
            return;
        }
        PartitionEntries entries = new PartitionEntries(connection, table);
        entries.add(change.parts().stream()
                .filter(part -> part.need() == Written.Need.ADDING)
                .map(part -> entries.blank(part.name(), PartitionNames.usualFolder(table.location(), part.name())))
                .toList());
        PartitionEntries.inBatches(change.parts(), parts -> alterPartitions(entries, parts, change.replaced()));
    }

    /** With the write itself among them, as Hive sends them. */
    private String visibleWrites() {
        List<Long> open = LongStream.concat(
                        writes.open().stream().mapToLong(Long::longValue),
                        LongStream.range(writes.highest() + 1, writeId))
                .filter(id -> id != writeId)
                .boxed()
                .toList();
        return table.name() + ":"
                + Horizons.text(new Committed(Math.max(writes.highest(), writeId), open, writes.aborted()));
    }

    private void alterTable(Written change) {
        QualifiedName name = table.name();
        boolean hasCounts = !Statistics.countedColumns(table.parameters()).isEmpty();
        Statistics.update(table.parameters(), change.parts().get(0), change.replaced() || change.creation() != null);
        table.struct().setWriteId(writeId);
        AlterTableRequest request = new AlterTableRequest(name.database(), name.name(), table.struct());
        request.setEnvironmentContext(Statistics.leftAlone());
        request.setWriteId(writeId);
        request.setValidWriteIdList(visibleWrites());
        if (Connection.unless(Call.Fault.UNKNOWN_METHOD, () -> connection.ask(Calls.ALTER_TABLE_REQ, request))
                .isEmpty()) {
            connection.ask(Calls.ALTER_TABLE, name.database(), name.name(), table.struct(), Statistics.leftAlone());
        }
        if (hasCounts) {
            ColumnFigures.delete(connection, name, List.of());
        }
    }

    private void alterPartitions(PartitionEntries entries, List<Written.Part> parts, boolean replaced) {
        QualifiedName name = table.name();
        Map<String, Partition> found =
                entries.get(parts.stream().map(Written.Part::name).toList());
        List<String> counted = new ArrayList<>();
        for (Written.Part part : parts) {
            Partition partition = found.get(part.name());
            if (partition == null) {
                throw TenonException.environment(
                        "Another program dropped the partition " + part.name() + " of " + name
                                + " while this statement ran. Run it again.",
                        null);
            }
            if (!Statistics.countedColumns(partition.getParameters()).isEmpty()) {
                counted.add(part.name());
            }
            if (part.need() == Written.Need.COLUMNS
                    || (part.files() > 0 && table.hasOtherColumnsThan(partition.getSd()))) {
                partition.getSd().setCols(table.struct().getSd().getCols());
            }
            Statistics.update(partition.getParameters(), part, replaced || part.need() == Written.Need.ADDING);
            partition.setWriteId(writeId);
        }
        List<Partition> partitions = List.copyOf(found.values());
        AlterPartitionsRequest request = new AlterPartitionsRequest(name.database(), name.name(), partitions);
        request.setEnvironmentContext(Statistics.leftAlone());
        request.setWriteId(writeId);
        request.setValidWriteIdList(visibleWrites());
        if (Connection.unless(Call.Fault.UNKNOWN_METHOD, () -> connection.ask(Calls.ALTER_PARTITIONS_REQ, request))
                .isEmpty()) {
            connection.ask(Calls.ALTER_PARTITIONS, name.database(), name.name(), partitions, Statistics.leftAlone());
        }
        if (!counted.isEmpty()) {
            ColumnFigures.delete(connection, name, counted);
        }
    }
}
