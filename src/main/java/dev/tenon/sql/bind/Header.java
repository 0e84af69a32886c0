package dev.tenon.sql.bind;

import dev.tenon.common.Settings;
import dev.tenon.sql.syntax.Select;
import dev.tenon.sql.syntax.Term;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The line that {@code hive.cli.print.header} asks for. Hive names columns there by how the select list is written. */
final class Header {
    private final boolean qualified;
    private final Set<String> names = new LinkedHashSet<>();

    private Header(Settings settings) {
        qualified = settings.get(Settings.QUALIFIED_HEADER);
    }

    static List<String> of(List<Select.Item> items, Scope from, Settings settings) {
        Header header = new Header(settings);
        for (Select.Item item : items) {
            if (item instanceof Select.Star star) {
                from.star(star.table()).forEach(entry -> header.add(tableOf(entry, from), entry.name()));
            } else if (item instanceof Select.Single single) {
                ColumnPatterns.matches(single, from, settings)
                        .ifPresentOrElse(
                                entries -> entries.forEach(entry -> header.add(tableOf(entry, from), entry.name())),
                                () -> header.add(single));
            }
        }
        return List.copyOf(header.names);
    }

    /** A column of USING goes by the first table that has it. */
    private static @Nullable String tableOf(Scope.Entry entry, Scope from) {
        return entry.table() != null
                ? entry.table()
                : from.entries().stream()
                        .filter(other -> other.qualifiedOnly() && other.name().equals(entry.name()))
                        .findFirst()
                        .map(Scope.Entry::table)
                        .orElse(null);
    }

    private void add(Select.Single item) {
        Term term = item.term();
        if (item.alias() != null) {
            add(null, item.alias().text());
        } else if (term instanceof Term.Member member) {
            add(
                    member.base() instanceof Term.Identifier base ? base.name().text() : null,
                    member.name().text());
        } else if (term instanceof Term.Identifier column) {
            add(null, column.name().text());
        } else if (term instanceof Term.Cast cast
                && cast.value() instanceof Term.Identifier column
                && !names.contains(column.name().text())) {
            add(null, column.name().text());
        } else {
            add(null, "_c" + names.size());
        }
    }

    /** A name that repeats gets a number. */
    private void add(@Nullable String table, String column) {
        String name = qualified && table != null ? table + "." + column : column;
        String unique = name;
        for (int number = 0; !names.add(unique); number++) {
            unique = name + number;
        }
    }
}
