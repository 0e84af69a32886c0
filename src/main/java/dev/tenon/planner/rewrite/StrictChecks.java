package dev.tenon.planner.rewrite;

import dev.tenon.common.Settings;
import dev.tenon.common.TenonException;
import dev.tenon.expression.Column;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.plan.logical.Join;
import dev.tenon.plan.logical.Query;
import dev.tenon.plan.logical.Relation;
import dev.tenon.plan.logical.Scan;
import dev.tenon.planner.condition.JoinCondition;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The checks of Hive's strict mode that need the optimised plan. Those of ORDER BY and of comparisons are the binder's. */
public final class StrictChecks {
    private StrictChecks() {}

    /** Comes before listing, which is the first thing that such a scan would be slow at. */
    public static void requirePartitionFilters(Query query, Settings settings) {
        if (settings.enforces(Settings.PARTITION_FILTER)) {
            ScanFilters.of(query).forEach((table, filter) -> {
                Set<Column> partitionColumns = IntStream.range(
                                table.columns().size(), table.allColumns().size())
                        .mapToObj(table::filterColumn)
                        .collect(Collectors.toSet());
                if (!partitionColumns.isEmpty()
                        && Expressions.impliedFor(filter, partitionColumns).equals(Literal.TRUE)) {
                    throw TenonException.usage(
                            "Strict mode refuses to read every partition of " + table.name() + ". Add a condition on "
                                    + table.partitionColumns().get(0).name() + ", or "
                                    + settings.waiverOf(Settings.PARTITION_FILTER) + ".");
                }
            });
        }
    }

    public static void refuseCrossProducts(Query query, Settings settings) {
        if (!settings.enforces(Settings.NO_CROSS_PRODUCTS)) {
            return;
        }
        for (Relation relation : query.root().descendants()) {
            if (relation instanceof Join join
                    && join.type().emitsPairs()
                    && JoinCondition.of(join).nestedLoop()
                    && join.inputs().stream().noneMatch(JoinOrder::isOneRow)) {
                throw TenonException.usage("Strict mode refuses the cross product of " + tables(join.left()) + " and "
                        + tables(join.right()) + ". Join them by an equality, or "
                        + settings.waiverOf(Settings.NO_CROSS_PRODUCTS) + ".");
            }
        }
    }

    private static String tables(Relation relation) {
        return relation.descendants().stream()
                .flatMap(each ->
                        each instanceof Scan scan ? Stream.of(scan.table().name()) : Stream.empty())
                .reduce((one, other) -> one + ", " + other)
                .orElse("constant rows");
    }
}
