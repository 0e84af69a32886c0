package dev.tenon.planner.rewrite;

import dev.tenon.expression.Evaluator;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.plan.Side;
import dev.tenon.plan.logical.Query;
import dev.tenon.planner.condition.JoinCondition;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Values;
import dev.tenon.vector.Vector;
import dev.tenon.vector.key.KeyFormat;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Turns the values of hints and {@code SKEWED BY} into key hashes, by way of the join's own key expressions. */
final class NamedHotKeys {
    private NamedHotKeys() {}

    static long[] hashes(List<Query.NamedHotKeys> named, JoinCondition condition) {
        // All rows of a nested loop share one key, and as a hot key it is joined in tiles over all workers.
        List<Query.NamedHotKeys> candidates =
                condition.nestedLoop() ? List.of(new Query.NamedHotKeys(List.of(), List.of(List.of()))) : named;
        return candidates.stream()
                .flatMapToLong(
                        values -> Stream.of(Side.values()).flatMapToLong(side -> hashes(values, condition, side)))
                .distinct()
                .toArray();
    }

    /** Values of other columns than the key's, or of only some of them, name no key. */
    private static LongStream hashes(Query.NamedHotKeys named, JoinCondition condition, Side side) {
        List<Expression> keys = condition.plainKeys(side);
        if (!keys.stream().allMatch(key -> named.columns().containsAll(Expressions.columns(key)))) {
            return LongStream.empty();
        }
        Batch values = toBatch(named);
        List<Vector> columns = keys.stream()
                .map(key -> Evaluator.compile(key, named.columns()).evaluate(values))
                .toList();
        KeyFormat format = new KeyFormat(IntStream.range(0, keys.size())
                .mapToObj(index -> new KeyFormat.Part(
                        index,
                        keys.get(index).type(),
                        condition.keys().get(index).nullSafe()))
                .toList());
        return Arrays.stream(format.keysOf(new Batch(values.size(), columns)).hashes());
    }

    private static Batch toBatch(Query.NamedHotKeys named) {
        List<Vector> columns = IntStream.range(0, named.columns().size())
                .mapToObj(index -> Values.toVector(
                        named.columns().get(index).type(),
                        named.values().stream()
                                .map(row -> row.get(index).value())
                                .toList()))
                .toList();
        return new Batch(named.values().size(), columns);
    }
}
