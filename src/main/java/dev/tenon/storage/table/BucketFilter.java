package dev.tenon.storage.table;

import dev.tenon.expression.Call;
import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.storage.layout.Layout;
import dev.tenon.vector.Type;
import dev.tenon.vector.Values;
import dev.tenon.vector.Vector;
import dev.tenon.vector.Vectors;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Finds the buckets in which a filter's rows should lie, where it allows only a few values in each bucket column. */
final class BucketFilter {
    private static final int MAX_KEYS = 10_000;

    private BucketFilter() {}

    static IntPredicate of(Table table, Layout layout, Expression filter) {
        List<Type> types = layout.columns().stream()
                .map(position -> table.columns().get(position).type())
                .toList();
        List<Vector> choices = new ArrayList<>();
        long keys = 1;
        for (int index = 0; index < types.size(); index++) {
            Optional<Vector> allowed = allowedValues(filter, layout.columns().get(index));
            keys *= allowed.map(Vector::size).orElse(MAX_KEYS + 1);
            if (keys > MAX_KEYS || types.get(index).isFloatingPoint()) {
                return bucket -> true;
            }
            choices.add(allowed.orElseThrow());
        }
        return Arrays.stream(layout.bucketsOf(types, combinations(choices, (int) keys), layout.buckets()))
                .boxed()
                .collect(Collectors.toSet())::contains;
    }

    /** A comparison's literals are held as its column is, so they can be hashed as values of that column. */
    private static Optional<Vector> allowedValues(Expression filter, int position) {
        for (Expression term : Expressions.conjuncts(filter)) {
            if (term instanceof Call call
                    && Set.of(Call.EQUAL, Call.NULL_SAFE_EQUAL, Call.IN).contains(call.function())) {
                List<Vector> values = call.arguments().stream()
                        .filter(Literal.class::isInstance)
                        .map(literal -> Values.toRow(literal.type(), ((Literal) literal).value()))
                        .toList();
                if (values.size() == call.arguments().size() - 1
                        && call.arguments().stream()
                                .anyMatch(argument -> argument instanceof Column column && column.id() == position)) {
                    return Optional.of(Vectors.concatenate(values));
                }
            }
        }
        return Optional.empty();
    }

    private static List<Vector> combinations(List<Vector> choices, int count) {
        List<Vector> columns = new ArrayList<>();
        int period = 1;
        for (Vector values : choices) {
            int repeats = period;
            columns.add(values.gather(
                    IntStream.range(0, count)
                            .map(row -> row / repeats % values.size())
                            .toArray(),
                    0,
                    count));
            period *= values.size();
        }
        return columns;
    }
}
