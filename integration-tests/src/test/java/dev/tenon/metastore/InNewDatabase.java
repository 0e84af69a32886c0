package dev.tenon.metastore;

import dev.tenon.api.Run;
import java.nio.file.Path;
import java.util.List;
import org.apache.hadoop.hive.metastore.api.DataOperationType;
import org.apache.hadoop.hive.metastore.api.LockComponent;
import org.apache.hadoop.hive.metastore.api.LockLevel;
import org.apache.hadoop.hive.metastore.api.LockRequest;
import org.apache.hadoop.hive.metastore.api.LockType;
import org.apache.hadoop.hive.metastore.api.ShowLocksResponseElement;
import org.apache.hadoop.hive.metastore.api.UnlockRequest;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a database of its own in the shared metastore. */
abstract class InNewDatabase {
    final MetastoreServer server = MetastoreServer.shared();

    @TempDir
    Path folder;

    String database;

    @BeforeEach
    void createDatabase() {
        database = server.newDatabase(scheme() + folder.resolve("home"));
    }

    String scheme() {
        return "file:";
    }

    Run.Builder tenon() {
        return Run.withoutTables().set(server.settings()).database(database).variable("folder", folder.toString());
    }

    List<String> rows(String script) {
        return tenon().run(script).rows();
    }

    /** As Hive takes one, but without heartbeats. */
    long lock(String table, LockType type, String agent) {
        LockComponent component = new LockComponent(type, LockLevel.TABLE, database);
        component.setTablename(table);
        component.setOperationType(DataOperationType.NO_TXN);
        LockRequest request = new LockRequest(List.of(component), "bob", "elsewhere");
        request.setAgentInfo(agent);
        return server.with(client -> client.lock(request).getLockid());
    }

    void unlockAll() {
        server.locks(database).stream()
                .map(ShowLocksResponseElement::getLockid)
                .distinct()
                .forEach(id -> server.tell(client -> client.unlock(new UnlockRequest(id))));
    }
}
