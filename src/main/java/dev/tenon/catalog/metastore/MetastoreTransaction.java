package dev.tenon.catalog.metastore;

import static java.util.Objects.requireNonNull;

import dev.tenon.catalog.QualifiedName;
import dev.tenon.catalog.Transaction;
import dev.tenon.catalog.Written;
import dev.tenon.catalog.metastore.client.Call;
import dev.tenon.catalog.metastore.client.Calls;
import dev.tenon.catalog.metastore.client.Connection;
import dev.tenon.catalog.metastore.client.MetastoreSettings;
import dev.tenon.catalog.metastore.client.Refusal;
import dev.tenon.catalog.metastore.client.Unanswered;
import dev.tenon.common.TenonException;
import dev.tenon.fs.Repeater;
import dev.tenon.storage.acid.Horizon;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.api.AbortTxnRequest;
import org.apache.hadoop.hive.metastore.api.AddDynamicPartitions;
import org.apache.hadoop.hive.metastore.api.AllocateTableWriteIdsRequest;
import org.apache.hadoop.hive.metastore.api.CommitTxnRequest;
import org.apache.hadoop.hive.metastore.api.DataOperationType;
import org.apache.hadoop.hive.metastore.api.HeartbeatRequest;
import org.apache.hadoop.hive.metastore.api.LockComponent;
import org.apache.hadoop.hive.metastore.api.LockLevel;
import org.apache.hadoop.hive.metastore.api.LockType;
import org.apache.hadoop.hive.metastore.api.OpenTxnRequest;
import org.apache.hadoop.hive.metastore.api.TxnType;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** A transaction as Hive's DbTxnManager runs one for each statement. */
final class MetastoreTransaction implements Transaction {
    private static final int MOST_TRIES = 20;
    private static final String LOCKLESS_READS = "hive.acid.lockless.reads.enabled";

    private record Open(long id, boolean writes, Repeater heartbeats) {}

    private final Connection connection;
    private final MetastoreLocks locks;
    private final MetastoreSettings settings;

    /** As the statement has seen them. */
    private final Function<QualifiedName, TableEntry> entries;

    private final Function<Written, TableEntry> targets;
    private final AtomicReference<@Nullable Open> open = new AtomicReference<>();
    private final Map<QualifiedName, Long> writeIds = new HashMap<>();
    private final List<QualifiedName> created = new ArrayList<>();
    private @Nullable Horizons horizons;

    MetastoreTransaction(
            Connection connection,
            MetastoreLocks locks,
            MetastoreSettings settings,
            Function<QualifiedName, TableEntry> entries,
            Function<Written, TableEntry> targets) {
        this.connection = connection;
        this.locks = locks;
        this.settings = settings;
        this.entries = entries;
        this.targets = targets;
    }

    @Override
    public void begin(Set<QualifiedName> read, List<Claim> written) {
        if (open.get() != null) {
            return;
        }
        for (int tried = 1; !tryToBegin(read, written); tried++) {
            end();
            if (tried == MOST_TRIES) {
                throw TenonException.environment(
                        "Other writers came first " + MOST_TRIES
                                + " times, and nothing was changed. Run the statement again.",
                        null);
            }
        }
        Stream.concat(
                        read.stream(),
                        written.stream().filter(claim -> !claim.creates()).map(Claim::table))
                .distinct()
                .forEach(table -> Announcement.present(connection, entries.apply(table)));
        if (!read.isEmpty()) {
            Map<String, Long> undecided = read.stream()
                    .collect(Collectors.toMap(
                            QualifiedName::toString,
                            table -> horizon(table).writes().firstUndecided()));
            Connection.unless(Call.Fault.UNKNOWN_METHOD, () -> connection.tell(Calls.HOLD_WRITE_IDS, id(), undecided));
        }
    }

    /**
     * A server records a write's id with its lock, so the id comes first. But ids must follow the order of the locks: an overwrite
     * hides every write with a lower one.
     */
    private boolean tryToBegin(Set<QualifiedName> read, List<Claim> written) {
        OpenTxnRequest request = new OpenTxnRequest(1, connection.user(), MetastoreLocks.host());
        request.setAgentInfo(MetastoreLocks.AGENT);
        request.setTxn_type(written.isEmpty() ? TxnType.READ_ONLY : TxnType.DEFAULT);
        long id = connection.ask(Calls.OPEN_TXNS, request).getTxn_ids().get(0);
        open.set(new Open(id, !written.isEmpty(), locks.repeat(heartbeat(id))));
        writeIds.clear();
        written.forEach(claim -> writeIds.computeIfAbsent(claim.table(), this::allocate));
        locks.takeIn(
                id,
                Stream.concat(
                                read.stream()
                                        .map(table -> component(table, LockType.SHARED_READ, DataOperationType.SELECT)),
                                written.stream().distinct().map(this::component))
                        .toList());
        horizons = new Horizons(connection);
        return writeIds.entrySet().stream()
                .noneMatch(write -> horizon(write.getKey()).writes().hasAny(write.getValue() + 1, Long.MAX_VALUE));
    }

    private long id() {
        Open current = open.get();
        if (current == null) {
            throw TenonException.environment("The statement was stopped.", null);
        }
        return current.id();
    }

    private static HeartbeatRequest heartbeat(long id) {
        HeartbeatRequest heartbeat = new HeartbeatRequest();
        heartbeat.setTxnid(id);
        return heartbeat;
    }

    private long allocate(QualifiedName table) {
        AllocateTableWriteIdsRequest request = new AllocateTableWriteIdsRequest(table.database(), table.name());
        request.setTxnIds(List.of(id()));
        return connection
                .ask(Calls.ALLOCATE_WRITE_IDS, request)
                .getTxnToWriteIds()
                .get(0)
                .getWriteId();
    }

    private static LockComponent component(QualifiedName table, LockType type, DataOperationType operation) {
        LockComponent component = new LockComponent(type, LockLevel.TABLE, table.database());
        component.setTablename(table.name());
        component.setOperationType(operation);
        component.setIsTransactional(true);
        return component;
    }

    private LockComponent component(Claim claim) {
        // Where Hive's overwrites let readers pass, only this kind keeps an append from them.
        boolean sharedWrite = !settings.flag("hive.txn.xlock.write", true) || settings.flag(LOCKLESS_READS, false);
        LockComponent component = component(
                claim.table(),
                claim.exclusive() ? LockType.EXCLUSIVE : sharedWrite ? LockType.SHARED_WRITE : LockType.SHARED_READ,
                operation(claim.exclusive() && !claim.creates()));
        claim.partition().ifPresent(name -> {
            component.setLevel(LockLevel.PARTITION);
            component.setPartitionname(name);
        });
        component.setIsDynamicPartitionWrite(claim.partition().isEmpty()
                && !claim.creates()
                && !entries.apply(claim.table()).struct().getPartitionKeys().isEmpty());
        return component;
    }

    /** Hive calls an overwrite an update. */
    private static DataOperationType operation(boolean replaces) {
        return replaces ? DataOperationType.UPDATE : DataOperationType.INSERT;
    }

    @Override
    public boolean canExcludeReaders() {
        return !settings.flag(LOCKLESS_READS, false) && !settings.flag("hive.acid.droppartition.usebase", false);
    }

    @Override
    public Horizon horizon(QualifiedName table) {
        if (horizons == null) {
            horizons = new Horizons(connection);
        }
        return horizons.of(table);
    }

    @Override
    public long writeId(QualifiedName table) {
        return requireNonNull(writeIds.get(table));
    }

    @Override
    public void announce(List<Written> changes) {
        requireAlive();
        for (Written change : changes) {
            TableEntry table = targets.apply(change);
            QualifiedName name = table.name();
            if (change.creation() != null) {
                table.create(connection);
                created.add(name);
            }
            List<String> partitions = change.parts().stream()
                    .map(Written.Part::name)
                    .filter(each -> !each.isEmpty())
                    .toList();
            PartitionEntries.inBatches(partitions, batch -> {
                AddDynamicPartitions request =
                        new AddDynamicPartitions(id(), writeId(name), name.database(), name.name(), batch);
                request.setOperationType(operation(change.replaced()));
                connection.ask(Calls.ADD_DYNAMIC_PARTITIONS, request);
            });
            TableEntry present = change.creation() == null
                    ? Announcement.present(connection, table)
                    : TableEntry.fetch(connection, name).orElse(table);
            new Announcement(connection, present, writeId(name), horizon(name).writes()).make(change);
        }
        requireAlive();
    }

    /** A server forgets an aborted write once it has cleared up, and would then take any late files for committed. */
    private void requireAlive() {
        try {
            connection.ask(Calls.HEARTBEAT, heartbeat(id()));
        } catch (Refusal refusal) {
            throw TenonException.environment(
                    "The transaction " + id() + " was aborted, by a user or because its heartbeats did not arrive. "
                            + refusal.getMessage(),
                    refusal);
        }
    }

    @Override
    public void commit() {
        long id = id();
        try {
            connection.tell(Calls.COMMIT_TXN, new CommitTxnRequest(id));
        } catch (Unanswered lost) {
            settle(id, lost);
        } catch (Refusal refusal) {
            if (refusal.fault() == Call.Fault.MISSING) {
                throw refusal;
            }
            settle(id, refusal);
        }
        Optional.ofNullable(open.getAndSet(null))
                .ifPresent(committed -> committed.heartbeats().close());
    }

    /** A server accepts a second commit of what is committed, and an abort of anything else. */
    private void settle(long id, TenonException first) {
        try {
            connection.ask(Calls.COMMIT_TXN, new CommitTxnRequest(id));
        } catch (TenonException second) {
            try {
                connection.ask(Calls.ABORT_TXN, new AbortTxnRequest(id));
            } catch (TenonException third) {
                throw new Undecided(
                        "It is not known whether the transaction " + id + " was committed. " + second.getMessage()
                                + " Queries will see all of its rows or none, so look before you repeat it.",
                        first);
            }
            throw TenonException.environment(
                    "The transaction " + id + " could not be committed, and is aborted.", second);
        }
    }

    @Override
    public void withdraw() {
        created.forEach(table -> connection.tell(
                Calls.DROP_TABLE, table.database(), table.name(), true, MetastoreCatalog.purging(true)));
        created.clear();
    }

    /** Any thread may call it. A transaction that cannot be ended falls silent, and the server then aborts it. */
    void end() {
        Open ending = open.getAndSet(null);
        if (ending != null) {
            ending.heartbeats().close();
            try {
                if (ending.writes()) {
                    locks.connection().find(Calls.ABORT_TXN, new AbortTxnRequest(ending.id()));
                } else {
                    locks.connection().find(Calls.COMMIT_TXN, new CommitTxnRequest(ending.id()));
                }
            } catch (TenonException failure) {
                LoggerFactory.getLogger(MetastoreTransaction.class)
                        .warn("Cannot end a transaction: {}", failure.getMessage());
            }
        }
    }
}
