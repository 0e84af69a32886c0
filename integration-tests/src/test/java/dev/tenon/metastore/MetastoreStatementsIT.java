package dev.tenon.metastore;

import dev.tenon.api.Run;
import dev.tenon.catalog.StatementsContract;
import java.nio.file.Path;

class MetastoreStatementsIT extends StatementsContract {
    @Override
    protected Run.Builder inNewDatabase(Path home) {
        MetastoreServer server = MetastoreServer.shared();
        return Run.withoutTables().set(server.settings()).database(server.newDatabase("file:" + home));
    }
}
