package dev.tenon.function;

import dev.tenon.function.define.Definition;
import dev.tenon.function.define.Definition.Contextual.Source;
import java.util.List;

/** Functions whose value depends on the statement, or on where in it they stand. */
final class ContextualFunctions {
    static final List<Definition> DEFINITIONS = List.of(
            entry(
                    "grouping",
                    "grouping(key, ...): a bit for each key, set where ROLLUP, CUBE or GROUPING SETS left it out",
                    Source.GROUPING_SET),
            entry(
                    "rand",
                    "rand([seed]): a DOUBLE from 0 up to 1. A task that runs again draws the same numbers",
                    Source.RANDOM),
            entry(
                    "uuid",
                    "uuid(): a random UUID as text. A task that runs again draws the same ones, and they are no secret",
                    Source.UUID),
            new Definition.Contextual(
                    List.of("current_database", "current_schema"),
                    "current_database(): the name of the database in use",
                    Source.DATABASE),
            new Definition.Contextual(
                    List.of("current_user", "logged_in_user"),
                    "current_user(): the short name of the user, as Hadoop knows it",
                    Source.USER),
            entry("current_date", "current_date: the local date when the statement began", Source.TODAY),
            entry("current_timestamp", "current_timestamp: the local time when the statement began", Source.NOW));

    private ContextualFunctions() {}

    private static Definition entry(String name, String description, Source source) {
        return new Definition.Contextual(List.of(name), description, source);
    }
}
