package dev.tenon.plan.stage;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Literal;
import dev.tenon.plan.JoinType;
import dev.tenon.plan.Side;
import dev.tenon.vector.key.KeyFormat;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/**
 * What a join computes, whichever strategy runs it. Two rows match when their keys are equal and the residual is true. With
 * no keys, every pair is a candidate.
 *
 * @param nullSafe per key, whether NULL equals NULL
 * @param nestedLoop whether the condition has no equality, so that all rows that can match share one key
 * @param inequalities at most two, by which the rows of one key are searched
 * @param output those columns of both inputs that are still needed
 */
public record JoinSpec(
        int id,
        JoinType type,
        Input left,
        Input right,
        List<Boolean> nullSafe,
        boolean nestedLoop,
        List<Inequality> inequalities,
        Expression residual,
        List<Column> output) {
    /** The columns of one side's batches, and those of them that are its keys. */
    public record Input(List<Column> columns, List<Column> keys) {}

    public Input input(Side side) {
        return side.of(left, right);
    }

    public boolean hasResidual() {
        return !residual.equals(Literal.TRUE);
    }

    /** Whether it is enough to know that a partner exists, so that duplicates cost nothing. */
    public boolean asksOnlyExistence() {
        return !type.emitsPairs() && !hasResidual();
    }

    public String typeName() {
        boolean cross = type == JoinType.INNER && nestedLoop && !hasResidual();
        return cross ? "cross" : type.name().toLowerCase(Locale.ROOT);
    }

    public KeyFormat keyFormat(Side side) {
        Input input = input(side);
        List<KeyFormat.Part> parts = IntStream.range(0, nullSafe.size())
                .mapToObj(index -> {
                    Column key = input.keys().get(index);
                    return new KeyFormat.Part(input.columns().indexOf(key), key.type(), nullSafe.get(index));
                })
                .toList();
        return new KeyFormat(parts);
    }

    public boolean hasRange() {
        return !inequalities.isEmpty();
    }

    /** One side's column of each inequality. */
    public KeyFormat rangeKey(Side side) {
        return new KeyFormat(inequalities.stream()
                .map(inequality -> inequality.of(side))
                .map(column -> new KeyFormat.Part(input(side).columns().indexOf(column), column.type(), true))
                .toList());
    }

    /** A semi or anti join can stop at a row's first partner only if that row probes. With a range, the others may be very many. */
    public boolean mayBuild(Side side) {
        return side == Side.RIGHT || type.emitsPairs() || !hasRange();
    }
}
