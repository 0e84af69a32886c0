package dev.tenon.session;

import static java.util.Objects.requireNonNull;

import dev.tenon.common.Settings;
import dev.tenon.plan.Destination;
import dev.tenon.plan.logical.Query;
import dev.tenon.plan.logical.Scan;
import dev.tenon.session.write.TableWrite;
import dev.tenon.storage.publish.Target;
import dev.tenon.storage.table.Table;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/**
 * A bound query, and where its rows go.
 *
 * @param target null if the rows are for the observer
 * @param write of the target's table, if a catalog has it
 * @param skippedRows how many of the first rows the observer does not get
 */
record Request(
        Query query,
        @Nullable Target target,
        @Nullable TableWrite write,
        long skippedRows,
        Settings settings,
        Configuration configuration) {
    Request(Query query, @Nullable Target target, Settings settings, Configuration configuration) {
        this(query, target, null, 0, settings, configuration);
    }

    /** Whether it writes a transactional table. */
    boolean isTransactional() {
        return write != null && write.isTransactional();
    }

    /** For the insert of this number in its statement. */
    Destination destination(String staging, int number) {
        long writeId = write != null && isTransactional() ? write.transaction().writeId(write.name()) : 0;
        return new Destination(staging, requireNonNull(target), writeId, number);
    }

    List<Table> tablesRead() {
        return query.root().descendants().stream()
                .filter(Scan.class::isInstance)
                .map(scan -> ((Scan) scan).table())
                .toList();
    }

    static List<Target> targetsOf(List<Request> requests) {
        return requests.stream()
                .flatMap(request -> Stream.ofNullable(request.target()))
                .toList();
    }
}
