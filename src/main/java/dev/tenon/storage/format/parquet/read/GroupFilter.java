package dev.tenon.storage.format.parquet.read;

import dev.tenon.expression.Call;
import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Literal;
import dev.tenon.storage.format.parquet.file.Node;
import dev.tenon.vector.Type;
import java.util.List;
import java.util.Map;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.RowGroup;

/** Tells by their statistics which row groups cannot have a row that meets a filter. */
final class GroupFilter {
    private static final Map<String, String> MIRRORED =
            Map.of("<", ">", "<=", ">=", ">", "<", ">=", "<=", Call.EQUAL, Call.EQUAL);

    /** A column of the file, for one of the filter's. */
    record Source(Node.Leaf leaf, Bounds bounds) {}

    private final Map<Integer, Source> sources;
    private final RowGroup group;

    private GroupFilter(Map<Integer, Source> sources, RowGroup group) {
        this.sources = sources;
        this.group = group;
    }

    /** The keys of {@code sources} are the ids of the filter's columns. */
    static boolean admits(Expression filter, Map<Integer, Source> sources, RowGroup group) {
        return new GroupFilter(sources, group).mayHold(filter);
    }

    private boolean mayHold(Expression condition) {
        if (!(condition instanceof Call call) || call.arguments().isEmpty()) {
            return !condition.equals(Literal.FALSE);
        }
        List<Expression> arguments = call.arguments();
        return switch (call.function()) {
            case Call.AND -> arguments.stream().allMatch(this::mayHold);
            case Call.OR -> arguments.stream().anyMatch(this::mayHold);
            default ->
                (MIRRORED.containsKey(call.function()) && call.argument(0) instanceof Literal)
                        ? mayHold(MIRRORED.get(call.function()), call.argument(1), List.of(call.argument(0)))
                        : mayHold(call.function(), call.argument(0), arguments.subList(1, arguments.size()));
        };
    }

    private boolean mayHold(String function, Expression subject, List<Expression> operands) {
        Source source = subject instanceof Column column ? sources.get(column.id()) : null;
        if (source == null) {
            return true;
        }
        ColumnMetaData chunk = group.getColumns().get(source.leaf.column()).getMeta_data();
        long nulls = Bounds.nullCount(chunk);
        if (function.equals(Call.IS_NULL)) {
            return nulls != 0;
        }
        boolean compares = MIRRORED.containsKey(function) || function.equals(Call.IN);
        if (nulls == group.getNum_rows() && (compares || function.equals(Call.IS_NOT_NULL))) {
            return false;
        }
        return !compares
                || source.bounds
                        .of(chunk)
                        .map(range -> operands.stream()
                                .anyMatch(operand -> mayCompare(function, subject.type(), range, operand)))
                        .orElse(true);
    }

    private static boolean mayCompare(String function, Type type, Bounds.Range range, Expression operand) {
        Object value = operand instanceof Literal literal ? literal.value() : null;
        // NaN is above all numbers, and statistics leave it out.
        if (value == null
                || !isComparable(type, operand.type())
                || (value instanceof Double number && (number.isNaN() || function.startsWith(">")))) {
            return true;
        }
        return switch (function) {
            case "<" -> Bounds.compare(range.least(), value) < 0;
            case "<=" -> Bounds.compare(range.least(), value) <= 0;
            case ">" -> Bounds.compare(range.greatest(), value) > 0;
            case ">=" -> Bounds.compare(range.greatest(), value) >= 0;
            default -> Bounds.compare(range.least(), value) <= 0 && Bounds.compare(range.greatest(), value) >= 0;
        };
    }

    private static boolean isComparable(Type column, Type literal) {
        return column.kind() == literal.kind()
                || (column.isIntegral() && literal.isIntegral())
                || (column.isText() && literal.equals(Type.STRING));
    }
}
