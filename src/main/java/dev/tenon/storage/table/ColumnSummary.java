package dev.tenon.storage.table;

import dev.tenon.expression.Coercions;
import dev.tenon.expression.Literal;
import dev.tenon.vector.Type;
import java.time.LocalDate;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * What is known of a column's values. It guides the planner, and no result depends on it.
 *
 * @param least as {@link #numberOf} gives it, or NaN
 * @param distinct how many values there are, or -1 if nobody has counted
 */
public record ColumnSummary(double least, double greatest, long nulls, long distinct, List<Frequent> frequent) {
    public static final ColumnSummary UNKNOWN = ofRange(Double.NaN, Double.NaN, 0);

    /** A value, and its share of the table's rows. */
    public record Frequent(Literal value, double share) {
        /** Nothing if the text is no value of the type. */
        public static Optional<Frequent> parse(String text, Type type, double share) {
            return Coercions.cast(new Literal(Type.STRING, text), type) instanceof Literal value
                            && value.value() != null
                    ? Optional.of(new Frequent(value, share))
                    : Optional.empty();
        }
    }

    public static ColumnSummary ofRange(double least, double greatest, long nulls) {
        return new ColumnSummary(least, greatest, nulls, -1, List.of());
    }

    /** For a partition column, all of whose values are known. */
    public static ColumnSummary ofValues(Set<Literal> values) {
        DoubleSummaryStatistics range =
                values.stream().mapToDouble(ColumnSummary::numberOf).summaryStatistics();
        return new ColumnSummary(range.getMin(), range.getMax(), 0, values.size(), List.of());
    }

    /** A number itself, the day of a date, and otherwise NaN. */
    public static double numberOf(Literal literal) {
        if (literal.value() instanceof LocalDate date) {
            return (double) date.toEpochDay();
        }
        return literal.value() instanceof Number number ? number.doubleValue() : Double.NaN;
    }

    public boolean isCounted() {
        return distinct >= 0;
    }

    /** For the rows of two files. One without a range may hold only NULLs, so it leaves the other's as it is. */
    public ColumnSummary plus(ColumnSummary other) {
        ColumnSummary one = Double.isNaN(least) ? other : this;
        ColumnSummary two = Double.isNaN(other.least) ? this : other;
        return ofRange(Math.min(one.least, two.least), Math.max(one.greatest, two.greatest), nulls + other.nulls);
    }

    public ColumnSummary withCounts(ColumnSummary counted) {
        return new ColumnSummary(least, greatest, nulls, counted.distinct, counted.frequent);
    }
}
