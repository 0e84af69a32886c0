package dev.tenon.session;

import dev.tenon.common.Settings;
import dev.tenon.plan.logical.Query;
import dev.tenon.storage.publish.Target;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/**
 * A bound query, and where its rows go.
 *
 * @param target null if the rows are for the observer
 * @param skippedRows how many of the first rows the observer does not get
 */
record Request(Query query, @Nullable Target target, long skippedRows, Settings settings, Configuration configuration) {
    Request(Query query, @Nullable Target target, Settings settings, Configuration configuration) {
        this(query, target, 0, settings, configuration);
    }

    static List<Target> targetsOf(List<Request> requests) {
        return requests.stream()
                .flatMap(request -> Stream.ofNullable(request.target()))
                .toList();
    }
}
