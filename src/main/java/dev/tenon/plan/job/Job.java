package dev.tenon.plan.job;

import dev.tenon.common.Settings;
import dev.tenon.plan.Destination;
import dev.tenon.plan.Resources;
import dev.tenon.plan.logical.Query;
import dev.tenon.storage.table.Table;
import dev.tenon.storage.table.TableFiles;
import java.util.Map;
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
        @Nullable Destination destination) {}
