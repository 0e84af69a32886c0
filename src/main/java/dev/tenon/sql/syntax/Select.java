package dev.tenon.sql.syntax;

import dev.tenon.common.Settings;
import dev.tenon.sql.script.Position;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** A query as it is written. */
public record Select(Position position, List<Named> with, Body body, Arrangement arrangement) {
    /** With the rows of its offset, for a client that skips them itself. */
    public Select withSkippedRows() {
        return new Select(
                position,
                with,
                body,
                new Arrangement(arrangement.distribution, arrangement.order, arrangement.total, arrangement.limit, 0));
    }

    /** A definition of a WITH, or a view. It may rename the query's columns. */
    public record Named(Name name, List<Name> columns, Select query) {}

    public sealed interface Body {}

    /** One SELECT, up to its QUALIFY. */
    public record Block(
            Position position,
            Hints hints,
            boolean distinct,
            List<Item> items,
            @Nullable From from,
            @Nullable Term where,
            @Nullable Grouping grouping,
            @Nullable Term having,
            List<WindowClause.Named> windows,
            @Nullable Term qualify)
            implements Body {}

    public record Values(List<Row> rows) implements Body {}

    public record Row(Position position, List<Term> terms) {}

    /** A query in parentheses. */
    public record Enclosed(Select query) implements Body {}

    /** As in Hive, set operations are all taken from left to right. */
    public record Chain(Body first, List<Link> rest) implements Body {}

    public record Link(Position position, SetOperator operator, Body operand) {}

    public enum SetOperator {
        UNION_ALL,
        UNION,
        INTERSECT_ALL,
        INTERSECT,
        EXCEPT_ALL,
        EXCEPT
    }

    /** {@code broadcast} has the aliases that MAPJOIN names. */
    public record Hints(List<SkewHint> skew, List<Name> broadcast) {}

    /** {@code SKEW(alias(columns) (values))}. */
    public record SkewHint(Name alias, List<Name> columns, List<Tuple> values) {}

    public sealed interface Item {}

    /** {@code *} or {@code table.*}. */
    public record Star(Position position, @Nullable Name table) implements Item {}

    public record Single(Term term, @Nullable Name alias) implements Item {}

    /** A table function with names for its columns, as in {@code explode(m) AS (k, v)}. */
    public record Columns(Term term, List<Name> names) implements Item {}

    /** ROLLUP and CUBE are spelled out as {@code sets}. A plain GROUP BY has none. */
    public record Grouping(List<Term> keys, List<List<Term>> sets) {}

    /**
     * What follows the body.
     *
     * @param total whether the order is that of an ORDER BY, and not of a SORT BY
     * @param limit counts the rows of the {@code offset} too
     */
    public record Arrangement(
            List<Term> distribution, List<SortItem> order, boolean total, OptionalLong limit, long offset) {
        public static final Arrangement NONE = new Arrangement(List.of(), List.of(), false, OptionalLong.empty(), 0);

        /** A subquery's order counts only for its LIMIT. */
        public Arrangement ofSubquery() {
            return total && limit.isEmpty() ? NONE : this;
        }
    }

    /** {@code nullsFirst} is absent where the query does not say. */
    public record SortItem(
            Term term, boolean ascending, @Nullable Boolean nullsFirst) {
        public boolean putsNullsFirst(Settings settings) {
            return nullsFirst != null ? nullsFirst : ascending != settings.get(Settings.NULLS_LAST);
        }
    }
}
