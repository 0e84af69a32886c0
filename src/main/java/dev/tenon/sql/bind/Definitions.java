package dev.tenon.sql.bind;

import dev.tenon.sql.syntax.Name;
import dev.tenon.sql.syntax.Select;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The WITH definitions in force. As in Hive, those of one clause may use one another in any order.
 *
 * @param hidden the names of this clause whose queries are being bound, the innermost last
 * @param database within a view, that of the tables which are named without one
 */
record Definitions(
        Map<String, Select.Named> own,
        List<String> hidden,
        @Nullable Definitions outer,
        @Nullable String database) {
    static final Definitions NONE = new Definitions(Map.of(), List.of(), null, null);

    /** A definition, and those that its query sees: not itself, so its name there means a table. */
    record Found(Select.Named definition, Definitions visible) {}

    Definitions with(List<Select.Named> definitions) {
        Map<String, Select.Named> added = new HashMap<>();
        for (Select.Named definition : definitions) {
            Name name = definition.name();
            if (added.put(name.text(), definition) != null) {
                throw name.position().error("WITH defines " + name.text() + " twice. Rename one.");
            }
        }
        return added.isEmpty() ? this : new Definitions(added, List.of(), this, database);
    }

    Optional<Found> find(String name) {
        Select.Named definition = own.get(name);
        if (definition == null) {
            return outer == null ? Optional.empty() : outer.find(name);
        }
        Map<String, Select.Named> others = new HashMap<>(own);
        others.remove(name);
        return Optional.of(new Found(
                definition,
                new Definitions(
                        others, Stream.concat(hidden.stream(), Stream.of(name)).toList(), outer, database)));
    }

    /** Whether a name is hidden because of where the present query is used, and not because it is that query's own. */
    boolean hides(String name) {
        int place = hidden.indexOf(name);
        return !own.containsKey(name)
                && ((place >= 0 && place < hidden.size() - 1) || (outer != null && outer.hides(name)));
    }

    List<String> allHidden() {
        return Stream.concat(hidden.stream(), outer == null ? Stream.empty() : outer.allHidden().stream())
                .toList();
    }

    List<String> names() {
        return Stream.concat(own.keySet().stream(), outer == null ? Stream.empty() : outer.names().stream())
                .toList();
    }
}
