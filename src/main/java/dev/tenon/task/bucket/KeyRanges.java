package dev.tenon.task.bucket;

import dev.tenon.expression.Call;
import dev.tenon.expression.Column;
import dev.tenon.expression.Evaluator;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.function.Functions;
import dev.tenon.plan.stage.BucketTask;
import dev.tenon.storage.layout.Layout;
import dev.tenon.storage.scan.TableReader;
import dev.tenon.storage.table.Chunk;
import dev.tenon.vector.Type;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import org.apache.hadoop.conf.Configuration;

/**
 * Divides a bucket among tasks by its sort column. Each task looks up its own two bounds, at fixed rows of the bucket's largest
 * file, so neighbours agree without talking, and ORC's index then takes each straight to its rows.
 */
final class KeyRanges {
    /** From {@code lower} on and below {@code upper}. The first range also has the NULLs. */
    record Range(Bound lower, Bound upper, boolean withNulls) {
        Expression condition(Column column) {
            if (lower.infinity() < 0 && upper.infinity() > 0 && withNulls) {
                return Literal.TRUE;
            }
            Expression isNull = Functions.test(Call.IS_NULL, List.of(column));
            Expression inRange = Expressions.and(List.of(
                    lower.infinity() == 0
                            ? compare(">=", column, lower.value())
                            : new Literal(Type.BOOLEAN, lower.infinity() < 0),
                    upper.infinity() == 0
                            ? compare("<", column, upper.value())
                            : new Literal(Type.BOOLEAN, upper.infinity() > 0),
                    Functions.test("not", List.of(isNull))));
            return Evaluator.fold(withNulls ? Functions.test(Call.OR, List.of(isNull, inRange)) : inRange);
        }
    }

    /** A value or, where {@code infinity} is -1 or 1, a place below or above all values. */
    record Bound(int infinity, Literal value) {
        static final Bound BELOW_ALL = new Bound(-1, Literal.FALSE);
        static final Bound ABOVE_ALL = new Bound(1, Literal.FALSE);

        boolean isAbove(Bound other) {
            return (infinity != 0 || other.infinity != 0)
                    ? infinity > other.infinity
                    : Evaluator.fold(compare(">", value, other.value)).equals(Literal.TRUE);
        }
    }

    private final BucketTask.Input input;
    private final List<Chunk> file;
    private final Configuration configuration;

    private KeyRanges(BucketTask.Input input, List<Chunk> file, Configuration configuration) {
        this.input = input;
        this.file = file;
        this.configuration = configuration;
    }

    /** {@code inputs} are in the same order in every task of the bucket. */
    static Range of(BucketTask.KeyRange range, List<BucketTask.Input> inputs, Configuration configuration)
            throws IOException {
        if (range.of() == 1) {
            return new Range(Bound.BELOW_ALL, Bound.ABOVE_ALL, true);
        }
        KeyRanges guide = inputs.stream()
                .flatMap(input -> input.files().stream().map(file -> new KeyRanges(input, file, configuration)))
                .max(Comparator.comparingLong(KeyRanges::rows))
                .orElseThrow();
        Bound lower = guide.bound(range.number(), range.of());
        Bound upper = guide.bound(range.number() + 1, range.of());
        // Only bounds that rise put each key in exactly one range.
        if (lower.isAbove(upper)) {
            throw BucketJoinAbandoned.falseLayout(
                    guide.input.scan().table(), guide.file.get(0).path(), "is not sorted");
        }
        return new Range(lower, upper, range.number() == 0);
    }

    private Bound bound(int number, int of) throws IOException {
        if (number == 0 || number == of) {
            return number == 0 ? Bound.BELOW_ALL : Bound.ABOVE_ALL;
        }
        Literal value = ascendingValue(rows() * number / of);
        if (value.value() != null) {
            return new Bound(0, value);
        }
        return ascendingValue(0).value() == null ? Bound.BELOW_ALL : Bound.ABOVE_ALL;
    }

    private Literal ascendingValue(long row) throws IOException {
        Layout.SortKey key = input.layout().order().get(0);
        return TableReader.valueAt(
                input.scan().table(), key.position(), file, key.ascending() ? row : rows() - 1 - row, configuration);
    }

    private long rows() {
        return file.stream().mapToLong(Chunk::rows).sum();
    }

    private static Expression compare(String operator, Expression left, Expression right) {
        return Functions.test(operator, List.of(left, right));
    }
}
