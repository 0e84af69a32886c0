package dev.tenon.planner.estimate;

import dev.tenon.expression.Call;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.expression.MayHold;
import dev.tenon.storage.table.ColumnSummary;
import dev.tenon.vector.Type;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** The share of rows that a condition probably keeps. */
record Selectivity(Function<Expression, Optional<Cardinality.Origin>> origins) {
    private static final double UNKNOWN = 1.0 / 3;
    /** Nothing tells how many rows of an outer join find no partner. */
    private static final double PADDED = 0.5;

    private static final double PATTERN = 0.1;

    /** A column that is compared with a constant is usually a category, unless its statistics say more. */
    private static final double CATEGORIES = 20;

    /** The share of a column's values that lie below or above some bound. */
    private record Bound(Expression column, double share) {}

    double of(Expression condition) {
        double kept = 1;
        Map<Expression, Double> ranges = new LinkedHashMap<>();
        for (Expression term : Expressions.conjuncts(condition)) {
            Optional<Bound> bound = boundOf(term);
            // Two bounds on one column are not independent: each cuts off an end.
            bound.ifPresent(found -> ranges.merge(
                    found.column(), found.share(), (one, other) -> Math.max(one + other - 1, one * other / 100)));
            kept *= bound.isPresent() ? 1 : ofTerm(term);
        }
        return ranges.values().stream().reduce(kept, (one, other) -> one * other);
    }

    private double ofTerm(Expression term) {
        return term.match(column -> 0.5, literal -> 0.0, this::ofCall);
    }

    private double ofCall(Call call) {
        return switch (call.function()) {
            case Call.OR ->
                Math.min(1, call.arguments().stream().mapToDouble(this::of).sum());
            case MayHold.NAME -> of(call.argument(0));
            case Call.NOT -> 1 - of(call.argument(0));
            case Call.EQUAL, Call.NULL_SAFE_EQUAL -> equal(call.argument(0), call.argument(1));
            case "<>" -> 1 - equal(call.argument(0), call.argument(1));
            case Call.IN ->
                Math.min(
                        1,
                        call.arguments().stream()
                                .skip(1)
                                .mapToDouble(value -> equal(call.argument(0), value))
                                .sum());
            case Call.IS_NULL -> nullShare(call.argument(0));
            case Call.IS_NOT_NULL -> 1 - nullShare(call.argument(0));
            case "like", "rlike" -> PATTERN;
            default -> UNKNOWN;
        };
    }

    private double nullShare(Expression value) {
        return origins.apply(value)
                .map(origin -> origin.padded() ? PADDED : origin.statistics().nulls() / Math.max(1, origin.tableRows()))
                .orElse(1 / CATEGORIES);
    }

    private double equal(Expression one, Expression other) {
        if (one instanceof Literal && !(other instanceof Literal)) {
            return equal(other, one);
        }
        Cardinality.Origin origin = origins.apply(one).orElse(null);
        if (origin == null) {
            return 1 / CATEGORIES;
        }
        return origin.statistics().frequent().stream()
                .filter(frequent -> frequent.value().equals(other))
                .mapToDouble(ColumnSummary.Frequent::share)
                .findFirst()
                .orElse(1
                        / (origin.statistics().isCounted()
                                        || origin.type().isIntegral()
                                        || origin.type().equals(Type.DATE)
                                ? origin.distinct()
                                : Math.min(origin.distinct(), CATEGORIES)));
    }

    private Optional<Bound> boundOf(Expression term) {
        if (!(term instanceof Call call) || !Set.of("<", "<=", ">", ">=").contains(call.function())) {
            return Optional.empty();
        }
        int constant = call.argument(0) instanceof Literal ? 0 : 1;
        Expression column = call.argument(1 - constant);
        boolean upper = call.function().startsWith("<") == (constant == 1);
        double value =
                call.argument(constant) instanceof Literal literal ? ColumnSummary.numberOf(literal) : Double.NaN;
        return origins.apply(column)
                .map(origin -> (value - origin.statistics().least())
                        / (origin.statistics().greatest() - origin.statistics().least()))
                .filter(Double::isFinite)
                .map(below -> new Bound(column, Math.max(0, Math.min(1, upper ? below : 1 - below))));
    }
}
