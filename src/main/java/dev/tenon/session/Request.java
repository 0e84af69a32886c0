package dev.tenon.session;

import dev.tenon.catalog.Written;
import dev.tenon.common.Settings;
import dev.tenon.expression.Literal;
import dev.tenon.plan.logical.Query;
import dev.tenon.storage.publish.Target;
import dev.tenon.storage.table.Table;
import dev.tenon.storage.table.WrittenFile;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/**
 * A bound query, and where its rows go.
 *
 * @param target null if the rows are for the observer
 * @param table that of the target, unless it is a mere directory
 * @param skippedRows how many of the first rows the observer does not get
 */
record Request(
        Query query,
        @Nullable Target target,
        @Nullable Table table,
        long skippedRows,
        Settings settings,
        Configuration configuration) {
    Request(Query query, @Nullable Target target, Settings settings, Configuration configuration) {
        this(query, target, null, 0, settings, configuration);
    }

    /** What a catalog is to hear once these files are published. */
    Optional<Written> written(List<WrittenFile> files) {
        if (table == null || target == null) {
            return Optional.empty();
        }
        Stream<List<Literal>> dynamic = target.partitionColumns().isEmpty()
                ? Stream.of(List.of())
                : files.stream().map(WrittenFile::partition);
        Set<List<Literal>> partitions = dynamic.map(
                        values -> Stream.concat(target.staticValues().stream(), values.stream())
                                .toList())
                .filter(values -> !values.isEmpty())
                .collect(Collectors.toSet());
        return Optional.of(new Written(table, partitions, target.existing().replaces()));
    }

    static List<Target> targetsOf(List<Request> requests) {
        return requests.stream()
                .flatMap(request -> Stream.ofNullable(request.target()))
                .toList();
    }
}
