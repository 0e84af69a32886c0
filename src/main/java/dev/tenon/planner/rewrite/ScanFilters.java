package dev.tenon.planner.rewrite;

import dev.tenon.expression.Call;
import dev.tenon.expression.Column;
import dev.tenon.expression.Evaluator;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.function.Functions;
import dev.tenon.plan.logical.Query;
import dev.tenon.plan.logical.Relation;
import dev.tenon.plan.logical.Scan;
import dev.tenon.plan.logical.SharedPlan;
import dev.tenon.planner.sharing.Leaves;
import dev.tenon.storage.table.Table;
import dev.tenon.storage.table.TableScan;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What a simplified query asks of each table's rows, known before the tables are listed so that whole partitions need not be. */
public final class ScanFilters {
    private ScanFilters() {}

    /** A condition over filter columns, as in {@link TableScan}, that every row meets which any scan of the table needs. */
    public static Map<Table, Expression> of(Query query) {
        Map<Table, List<Expression>> conditions = new LinkedHashMap<>();
        collect(query.root(), conditions);
        SharedPlan.readBy(query.root()).forEach(plan -> collect(plan.relation(), conditions));
        Map<Table, Expression> filters = new LinkedHashMap<>();
        conditions.forEach((table, any) ->
                filters.put(table, any.size() == 1 ? any.get(0) : Evaluator.fold(Functions.test(Call.OR, any))));
        return filters;
    }

    private static void collect(Relation relation, Map<Table, List<Expression>> conditions) {
        Leaves.forEach(relation, (leaf, condition) -> {
            if (leaf instanceof Scan scan) {
                conditions
                        .computeIfAbsent(scan.table(), unused -> new ArrayList<>())
                        .add(overFilterColumns(
                                condition,
                                new TableScan(scan.table(), scan.positions(), Literal.TRUE),
                                scan.columns()));
            }
        });
    }

    static Expression overFilterColumns(Expression condition, TableScan scan, List<Column> columns) {
        Map<Column, Column> renamed = new HashMap<>();
        for (int index = 0; index < columns.size(); index++) {
            renamed.put(columns.get(index), scan.filterColumn(scan.positions().get(index)));
        }
        return Expressions.substitute(condition, renamed);
    }
}
