package dev.tenon.function;

import dev.tenon.common.TenonException;
import dev.tenon.function.define.Definition;
import java.util.List;

/** Functions whose value depends on more than one row's arguments. The binder makes them part of the plan. */
final class QueryFunctions {
    static final List<Definition> DEFINITIONS = List.of(
            planned(
                    "count",
                    "count(*), count([DISTINCT] a, ...): the rows of a group, or those where no argument is NULL"),
            planned(
                    "sum",
                    "sum([DISTINCT] a): a group's total, as a BIGINT, a DOUBLE or a DECIMAL with ten more digits"),
            planned("avg", "avg([DISTINCT] a): a group's mean, as a DOUBLE or a DECIMAL with four more places"),
            planned("min", "min(a): a group's least value"),
            planned("max", "max(a): a group's greatest value"),
            planned(
                    "grouping",
                    "grouping(key, ...): a bit for each key, set where ROLLUP, CUBE or GROUPING SETS left it out"),
            planned("rand", "rand([seed]): a DOUBLE from 0 up to 1. A task that runs again draws the same numbers"),
            planned("current_date", "current_date: the local date when the statement began"),
            planned("current_timestamp", "current_timestamp: the local time when the statement began"));

    private QueryFunctions() {}

    private static Definition planned(String name, String description) {
        return Definition.shorthand(name, description, given -> {
            throw TenonException.usage(name + " cannot be used like this. Write " + description + ".");
        });
    }
}
