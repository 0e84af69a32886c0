package dev.tenon.sql.bind;

import dev.tenon.common.Settings;
import dev.tenon.common.TenonException;
import dev.tenon.expression.Call;
import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.function.Functions;
import dev.tenon.vector.Type;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The default partition reads as NULL, but scripts written for Hive look for it by its name. Such comparisons still find it. */
final class DefaultPartitions {
    private final Settings settings;
    private final Literal name;

    /** The columns in which NULL means the default partition. */
    private final Set<Column> columns = new HashSet<>();

    /** Those of them in which it may also mean that an outer join found no row. */
    private final Set<Column> padded = new HashSet<>();

    DefaultPartitions(Settings settings) {
        this.settings = settings;
        name = new Literal(Type.STRING, settings.get(Settings.DEFAULT_PARTITION));
    }

    void add(List<Column> partitionColumns) {
        columns.addAll(partitionColumns);
    }

    void copy(Column from, Column to) {
        if (columns.contains(from)) {
            columns.add(to);
        }
        if (padded.contains(from)) {
            padded.add(to);
        }
    }

    void pad(List<Column> side) {
        side.stream().filter(columns::contains).forEach(padded::add);
    }

    /** For the result of a set operation, each of whose columns has the values of several. */
    void merge(Scope result, List<Scope> operands) {
        for (int index = 0; index < result.entries().size(); index++) {
            int place = index;
            List<Column> sources = operands.stream()
                    .map(operand -> operand.entries().get(place).column())
                    .toList();
            Column merged = result.entries().get(place).column();
            if (sources.stream().anyMatch(columns::contains)) {
                columns.add(merged);
                if (!columns.containsAll(sources) || sources.stream().anyMatch(padded::contains)) {
                    padded.add(merged);
                }
            }
        }
    }

    private boolean isPartition(Expression value) {
        return value instanceof Column column && columns.contains(column);
    }

    /** Nothing unless the call compares a partition column with that name. */
    Optional<Expression> comparison(String function, List<Expression> operands) {
        boolean list = function.equals(Call.IN);
        if (!operands.contains(name) || (!list && operands.size() != 2)) {
            return Optional.empty();
        }
        Expression subject = operands.get(!list && operands.get(0).equals(name) ? 1 : 0);
        if (!isPartition(subject)) {
            return Optional.empty();
        }
        return switch (function) {
            case "<>", "!=" -> Optional.of(call(Call.IS_NOT_NULL, List.of(subject)));
            case Call.EQUAL, "==", Call.NULL_SAFE_EQUAL, Call.IN -> {
                List<Expression> rest = operands.stream()
                        .filter(operand -> !operand.equals(name))
                        .toList();
                Expression found = isDefault((Column) subject);
                yield Optional.of(rest.size() == 1 ? found : call(Call.OR, List.of(found, call(Call.IN, rest))));
            }
            default -> Optional.empty();
        };
    }

    private Expression isDefault(Column column) {
        if (padded.contains(column)) {
            throw TenonException.usage("The default partition reads as NULL, and here " + column.name()
                    + " can be NULL for another reason too. Compare it with " + Expressions.toSql(name)
                    + " before the outer join or the set operation, or write IS NULL.");
        }
        return call(Call.IS_NULL, List.of(column));
    }

    private Expression call(String function, List<Expression> arguments) {
        return Functions.call(function, arguments, settings);
    }
}
