package dev.tenon.plan.job;

import dev.tenon.common.Settings;
import dev.tenon.plan.Destination;
import dev.tenon.plan.Resources;
import dev.tenon.plan.logical.Query;
import dev.tenon.storage.format.BridgedFormat;
import dev.tenon.storage.format.Formats;
import dev.tenon.storage.table.Table;
import dev.tenon.storage.table.TableFiles;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One statement, as the client hands it to a coordinator.
 *
 * @param id unique within a run, and safe in a file name
 * @param sql the statement, to be shown
 * @param explained whether the result is to hold the final plan in words
 * @param files the listing of each table that the query reads
 * @param scratch the qualified directory for this job's broadcasts, spills and results
 * @param destination where the rows go; without one they are left in {@code scratch} as blocks
 */
public record Job(
        String id,
        String sql,
        boolean explained,
        Query query,
        Map<Table, TableFiles> files,
        Settings settings,
        Resources resources,
        String scratch,
        @Nullable Destination destination) {
    /** Whether its processes need Hive's jars, and those that the script has added. */
    public boolean needsBridge() {
        Stream<String> formats = Stream.concat(
                files.values().stream()
                        .flatMap(table -> table.chunks().stream())
                        .map(chunk -> chunk.storage().format()),
                Stream.ofNullable(destination)
                        .map(place -> place.target().format().format()));
        return formats.distinct().anyMatch(format -> Formats.named(format) instanceof BridgedFormat)
                || Wire.holdsUserCall(query);
    }
}
