package dev.tenon.planner.rewrite;

import dev.tenon.expression.Call;
import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Literal;
import dev.tenon.function.define.WindowFunction;
import dev.tenon.plan.logical.WindowCall;
import dev.tenon.plan.stage.Leaders;
import dev.tenon.plan.stage.WindowSpec;
import dev.tenon.vector.Type;
import dev.tenon.vector.key.Ordering;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Finds in a condition such as {@code row_number() OVER w <= 3} which rows of a window need not even be shuffled. */
final class RankLimits {
    private RankLimits() {}

    /** Dropping a partition's later rows changes no rank, but may change anything else. */
    static Optional<Leaders> leaders(WindowSpec window, Expression condition) {
        if (!window.calls().stream().allMatch(WindowCall::isRank)) {
            return Optional.empty();
        }
        return window.calls().stream()
                .flatMap(call -> greatest(call.output(), condition).stream().map(count -> leaders(window, call, count)))
                .min(Comparator.comparingLong(Leaders::count));
    }

    private static Leaders leaders(WindowSpec window, WindowCall call, long count) {
        WindowFunction.Kind rank =
                ((WindowCall.OfFunction) call.code()).function().kind();
        // Rows are numbered in the order in which they are sorted, which another call may have refined.
        Ordering ordering = rank == WindowFunction.Kind.ROWS_BEFORE
                ? window.ordering()
                : new Ordering(window.ordering().parts().subList(0, window.partitionKeys() + call.orderKeys()));
        return new Leaders(ordering, window.partitionKeys(), rank, Math.max(1, count));
    }

    /** A number that the rank does not exceed wherever the condition is true. */
    private static Optional<Long> greatest(Column rank, Expression condition) {
        if (!(condition instanceof Call call)) {
            return Optional.empty();
        }
        List<Expression> operands = call.arguments();
        return switch (call.function()) {
            case Call.AND ->
                operands.stream().flatMap(term -> greatest(rank, term).stream()).min(Long::compare);
            case Call.OR ->
                ofAll(operands.stream().map(term -> greatest(rank, term)).toList());
            case Call.IN ->
                ofAll(operands.stream()
                        .skip(1)
                        .map(value -> bound(rank, operands.get(0), value))
                        .toList());
            case "=" ->
                bound(rank, operands.get(0), operands.get(1)).or(() -> bound(rank, operands.get(1), operands.get(0)));
            case "<=" -> bound(rank, operands.get(0), operands.get(1));
            case ">=" -> bound(rank, operands.get(1), operands.get(0));
            case "<" -> bound(rank, operands.get(0), operands.get(1)).map(count -> Math.max(1, count) - 1);
            case ">" -> bound(rank, operands.get(1), operands.get(0)).map(count -> Math.max(1, count) - 1);
            default -> Optional.empty();
        };
    }

    private static Optional<Long> ofAll(List<Optional<Long>> bounds) {
        return bounds.stream().allMatch(Optional::isPresent)
                ? bounds.stream().flatMap(Optional::stream).max(Long::compare)
                : Optional.empty();
    }

    private static Optional<Long> bound(Column rank, Expression value, Expression limit) {
        boolean widened = value instanceof Call cast
                && cast.function().equals(Call.CAST)
                && cast.type().equals(Type.BIGINT);
        return (widened ? value.parts().get(0) : value).equals(rank)
                        && limit instanceof Literal literal
                        && literal.value() instanceof Long count
                ? Optional.of(count)
                : Optional.empty();
    }
}
