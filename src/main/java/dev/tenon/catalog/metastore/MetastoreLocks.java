package dev.tenon.catalog.metastore;

import dev.tenon.catalog.Locks;
import dev.tenon.catalog.QualifiedName;
import dev.tenon.catalog.metastore.client.Call;
import dev.tenon.catalog.metastore.client.Calls;
import dev.tenon.catalog.metastore.client.Connection;
import dev.tenon.catalog.metastore.client.MetastoreSettings;
import dev.tenon.common.TenonException;
import dev.tenon.common.Units;
import dev.tenon.fs.Repeater;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.hadoop.hive.metastore.api.CheckLockRequest;
import org.apache.hadoop.hive.metastore.api.DataOperationType;
import org.apache.hadoop.hive.metastore.api.HeartbeatRequest;
import org.apache.hadoop.hive.metastore.api.LockComponent;
import org.apache.hadoop.hive.metastore.api.LockLevel;
import org.apache.hadoop.hive.metastore.api.LockRequest;
import org.apache.hadoop.hive.metastore.api.LockResponse;
import org.apache.hadoop.hive.metastore.api.LockState;
import org.apache.hadoop.hive.metastore.api.LockType;
import org.apache.hadoop.hive.metastore.api.ShowLocksRequest;
import org.apache.hadoop.hive.metastore.api.ShowLocksResponseElement;
import org.apache.hadoop.hive.metastore.api.UnlockRequest;
import org.apache.hadoop.net.NetUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * The locks of Hive's DbTxnManager. They have a connection of their own, so that a slow call delays no
 * heartbeat.
 */
final class MetastoreLocks implements Locks {
    static final String AGENT = "Tenon";

    /** A metastore that no Hive takes locks from may never clear away those of the dead, so Tenon clears away its own. */
    private static final Duration LONGEST_SILENCE = Duration.ofSeconds(30);

    private static final int BEATS = 6;
    private static final Duration FIRST_PAUSE = Duration.ofMillis(50);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(2);

    /** Beyond this, the table is locked whole. */
    private static final int MOST_PARTITIONS = 100;

    private record Held(long id, Repeater heartbeats) {}

    private final MetastoreSettings settings;
    private final Connection connection;
    private final Predicate<QualifiedName> isExternal;
    private final AtomicReference<@Nullable Held> held = new AtomicReference<>();
    private @Nullable Boolean offered;

    MetastoreLocks(MetastoreSettings settings, Predicate<QualifiedName> isExternal) {
        this.settings = settings;
        this.isExternal = isExternal;
        connection = new Connection(settings);
    }

    /** As in Hive, a reader of an external table takes none. */
    @Override
    public void share(Set<QualifiedName> tables) {
        boolean all = settings.flag("hive.txn.ext.locking.enabled", false);
        take(tables.stream()
                .filter(table -> all || !isExternal.test(table))
                .map(table -> component(LockType.SHARED_READ, table, null))
                .toList());
    }

    @Override
    public void exclude(Map<QualifiedName, Set<String>> partitions) {
        List<LockComponent> components = new ArrayList<>();
        partitions.forEach((table, names) -> {
            if (names.isEmpty() || names.size() > MOST_PARTITIONS) {
                components.add(component(LockType.EXCLUSIVE, table, null));
            } else {
                names.forEach(name -> components.add(component(LockType.EXCLUSIVE, table, name)));
            }
        });
        take(components);
    }

    private static LockComponent component(LockType type, QualifiedName table, @Nullable String partition) {
        LockComponent component =
                new LockComponent(type, partition == null ? LockLevel.TABLE : LockLevel.PARTITION, table.database());
        component.setTablename(table.name());
        component.setPartitionname(partition);
        component.setOperationType(type == LockType.SHARED_READ ? DataOperationType.SELECT : DataOperationType.NO_TXN);
        return component;
    }

    private void take(List<LockComponent> components) {
        release();
        if (components.isEmpty() || !areOffered(components.get(0))) {
            return;
        }
        LockResponse response = connection.tell(Calls.LOCK, request(components));
        long id = response.getLockid();
        HeartbeatRequest heartbeat = new HeartbeatRequest();
        heartbeat.setLockid(id);
        held.set(new Held(id, repeat(heartbeat)));
        if (response.getState() != LockState.ACQUIRED) {
            await(id, components);
        }
    }

    static String host() {
        return NetUtils.getHostname().replaceFirst("/.*", "");
    }

    private LockRequest request(List<LockComponent> components) {
        LockRequest request = new LockRequest(components, connection.user(), host());
        request.setAgentInfo(AGENT);
        return request;
    }

    Repeater repeat(HeartbeatRequest heartbeat) {
        return new Repeater(silence().dividedBy(BEATS), () -> {
            try {
                connection.ask(Calls.HEARTBEAT, heartbeat);
            } catch (TenonException failure) {
                throw new IOException(failure.getMessage(), failure);
            }
        });
    }

    /** These last as long as the transaction does. */
    void takeIn(long transaction, List<LockComponent> components) {
        LockRequest request = request(components);
        request.setTxnid(transaction);
        LockResponse response = connection.tell(Calls.LOCK, request);
        if (response.getState() != LockState.ACQUIRED) {
            await(response.getLockid(), components);
        }
    }

    /** For whatever else must reach the server while another call is slow. */
    Connection connection() {
        return connection;
    }

    /** Before Hive 3, the tables for locks are optional. */
    private boolean areOffered(LockComponent component) {
        if (offered == null) {
            offered = settings.flag("hive.support.concurrency", true)
                    && (settings.text("hive.txn.manager").orElse("").endsWith(".DbTxnManager")
                            || Connection.unless(Call.Fault.FAILED, () -> locksOn(component))
                                    .isPresent());
        }
        return offered;
    }

    private Duration silence() {
        return Collections.min(List.of(
                LONGEST_SILENCE,
                Collections.max(List.of(Duration.ofSeconds(1), settings.time("hive.txn.timeout", 300)))));
    }

    private void await(long id, List<LockComponent> components) {
        Duration patience = settings.time("hive.lock.sleep.between.retries", 60)
                .multipliedBy(settings.number("hive.lock.numretries", 100));
        long start = System.nanoTime();
        for (Duration pause = FIRST_PAUSE; ; pause = Collections.min(List.of(pause.multipliedBy(2), LONGEST_PAUSE))) {
            Connection.pause(pause);
            if (connection.ask(Calls.CHECK_LOCK, new CheckLockRequest(id)).getState() == LockState.ACQUIRED) {
                return;
            }
            List<ShowLocksResponseElement> all = components.stream()
                    .collect(Collectors.toMap(
                            each -> each.getDbname() + "." + each.getTablename(), each -> each, (one, other) -> one))
                    .values()
                    .stream()
                    .flatMap(component -> locksOn(component).stream())
                    .toList();
            // Both times are the server's.
            long now = all.stream()
                    .mapToLong(ShowLocksResponseElement::getLastheartbeat)
                    .max()
                    .orElse(0);
            all.stream()
                    .filter(lock -> AGENT.equals(lock.getAgentInfo())
                            && lock.getTxnid() == 0
                            && lock.getLockid() < id
                            && now - lock.getLastheartbeat() > silence().toMillis())
                    .forEach(lock -> connection.find(Calls.UNLOCK, new UnlockRequest(lock.getLockid())));
            if (Duration.ofNanos(System.nanoTime() - start).compareTo(patience) > 0) {
                throw TenonException.environment(
                        "Waited " + Units.duration(patience.toMillis()) + " for a lock, and changed nothing."
                                + all.stream()
                                        .filter(lock -> lock.getLockid() < id)
                                        .findFirst()
                                        .map(lock -> " " + lock.getUser() + " on " + lock.getHostname()
                                                + " has the lock " + lock.getLockid() + " on " + lock.getDbname() + "."
                                                + lock.getTablename() + ".")
                                        .orElse("")
                                + " Run the statement again later, or raise hive.lock.numretries.",
                        null);
            }
        }
    }

    private List<ShowLocksResponseElement> locksOn(LockComponent component) {
        ShowLocksRequest request = new ShowLocksRequest();
        request.setDbname(component.getDbname());
        request.setTablename(component.getTablename());
        return Objects.requireNonNullElse(
                connection.ask(Calls.SHOW_LOCKS, request).getLocks(), List.of());
    }

    /** A lock that cannot be given back falls silent, and so ends by itself. */
    void release() {
        Held lock = held.getAndSet(null);
        if (lock != null) {
            lock.heartbeats().close();
            try {
                connection.find(Calls.UNLOCK, new UnlockRequest(lock.id()));
            } catch (TenonException failure) {
                LoggerFactory.getLogger(MetastoreLocks.class).warn("Cannot give back a lock: {}", failure.getMessage());
            }
        }
    }

    void close() {
        release();
        connection.close();
    }
}
