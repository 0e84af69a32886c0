package dev.tenon.storage.table;

import dev.tenon.expression.Column;
import dev.tenon.expression.Evaluator;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Values;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** Tells from a partition's values, or from the first few of them, whether any of its rows can meet a filter. */
public final class PartitionFilter {
    private final List<Column> columns;
    private final Expression filter;
    private final Map<Integer, Evaluator> byDepth = new HashMap<>();
    private final Map<List<Literal>, Boolean> answers = new HashMap<>();

    public PartitionFilter(Table table, Expression filter) {
        columns = IntStream.range(table.columns().size(), table.allColumns().size())
                .mapToObj(table::filterColumn)
                .toList();
        this.filter = filter;
    }

    public synchronized boolean admits(List<Literal> leadingValues) {
        return answers.computeIfAbsent(leadingValues, values -> {
            List<Column> known = columns.subList(0, values.size());
            Evaluator condition = byDepth.computeIfAbsent(
                    values.size(),
                    unused -> Evaluator.compile(Expressions.impliedFor(filter, Set.copyOf(known)), known));
            return condition.matching(new Batch(
                                    1,
                                    values.stream()
                                            .map(value -> Values.toRow(value.type(), value.value()))
                                            .toList()))
                            .length
                    > 0;
        });
    }
}
