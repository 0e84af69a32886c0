package dev.tenon.sql.syntax;

import dev.tenon.plan.JoinType;
import dev.tenon.sql.script.Position;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a FROM clause reads, as it is written. */
public sealed interface From {
    /** A table, a view, or a definition of a WITH. */
    record Reference(TableName name, Name alias) implements From {}

    /** {@code table TABLESAMPLE (...)}. */
    record Sampled(Position position, Reference table, Sample sample) implements From {}

    /** {@code columns} rename those of the query, if there are any. */
    record Subquery(Select query, @Nullable Name alias, List<Name> columns) implements From {}

    /** The rows of {@code input}, each beside what a table function makes of it. {@code columns} rename the function's, if there are any. */
    record Lateral(
            From input,
            Term.Apply call,
            boolean outer,
            @Nullable Name alias,
            List<Name> columns) implements From {}

    /** It has at most one of {@code on}, {@code using} and {@code natural}. */
    record Join(
            Position position,
            JoinType type,
            From left,
            From right,
            @Nullable Term on,
            List<Name> using,
            boolean natural)
            implements From {}
}
