package dev.tenon.sql.bind;

import dev.tenon.common.Spelling;
import dev.tenon.common.TenonException;
import dev.tenon.expression.Column;
import dev.tenon.sql.syntax.Name;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The columns that names can reach at some point of a query.
 *
 * @param outer that of the query around a subquery, searched for what this one lacks
 */
record Scope(List<Entry> entries, @Nullable Scope outer) {
    /**
     * A column under one of its names.
     *
     * @param qualifiedOnly set where USING has merged it into another, which the bare name and {@code *} then mean
     */
    record Entry(@Nullable String table, String name, Column column, boolean qualifiedOnly) {
        String fullName() {
            return table == null ? name : table + "." + name;
        }
    }

    Column column(Name name) {
        return find(null, name).orElseThrow(() -> unknownColumn(null, name));
    }

    Column column(Name table, Name name) {
        return find(table.text(), name)
                .orElseThrow(() -> hasTable(table.text()) ? unknownColumn(table.text(), name) : unknownTable(table));
    }

    /** The innermost query with such a table decides, even if that table lacks the column. */
    Optional<Column> find(@Nullable String table, Name name) {
        List<Entry> found = entriesOf(table)
                .filter(entry -> entry.name().equals(name.text()))
                .toList();
        if (found.size() > 1) {
            List<String> choices =
                    found.stream().map(Entry::fullName).distinct().toList();
            throw name.position()
                    .error("The column " + name.text() + " is ambiguous. "
                            + (choices.size() > 1
                                    ? "Write " + String.join(" or ", choices) + "."
                                    : "Give the subquery's columns different aliases."));
        }
        if (!found.isEmpty()) {
            return Optional.of(found.get(0).column());
        }
        boolean hidden = table != null && entriesOf(table).findAny().isPresent();
        return outer == null || hidden ? Optional.empty() : outer.find(table, name);
    }

    /** What {@code table.*} or {@code *} stands for. */
    List<Entry> star(@Nullable Name table) {
        List<Entry> found = entriesOf(table == null ? null : table.text()).toList();
        if (table != null && found.isEmpty()) {
            throw unknownTable(table);
        }
        return found;
    }

    Set<String> tables() {
        return entries.stream().map(Entry::table).filter(Objects::nonNull).collect(Collectors.toSet());
    }

    private boolean hasTable(String table) {
        return outwards().anyMatch(scope -> scope.tables().contains(table));
    }

    private Stream<Entry> entriesOf(@Nullable String table) {
        return entries.stream().filter(entry -> table == null ? !entry.qualifiedOnly() : table.equals(entry.table()));
    }

    private Stream<Scope> outwards() {
        return outer == null ? Stream.of(this) : Stream.concat(Stream.of(this), outer.outwards());
    }

    private TenonException unknownColumn(@Nullable String table, Name name) {
        String prefix = table == null ? "" : table + ".";
        List<String> known = outwards()
                .flatMap(scope -> scope.entriesOf(table))
                .map(entry -> prefix + entry.name())
                .toList();
        return name.position()
                .error("There is no column " + prefix + name.text() + "."
                        + Spelling.suggestion(prefix + name.text(), known));
    }

    private TenonException unknownTable(Name table) {
        List<String> known =
                outwards().flatMap(scope -> scope.tables().stream()).toList();
        return table.position()
                .error("No table or alias " + table.text() + " is visible here."
                        + Spelling.suggestion(table.text(), known));
    }
}
