package dev.tenon.catalog;

import dev.tenon.vector.Field;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A change to the definition of a table or a partition. None touches a file, and a table's leaves its partitions as they are. */
public sealed interface Alteration {
    /**
     * ADD COLUMNS, REPLACE COLUMNS or CHANGE COLUMN.
     *
     * @param comments by column, for those that get a new one
     * @param cascade whether the table's partitions get its new columns too
     */
    record Columns(UnaryOperator<List<Field>> change, Map<String, String> comments, boolean cascade)
            implements Alteration {
        /** A column keeps its comment, under a new name too. */
        public Map<String, String> commentsAfter(List<Field> before, Map<String, String> old) {
            List<String> was = before.stream().map(Field::name).toList();
            List<String> now = change.apply(before).stream().map(Field::name).toList();
            List<String> gone = was.stream().filter(name -> !now.contains(name)).toList();
            List<String> come = now.stream().filter(name -> !was.contains(name)).toList();
            Map<String, String> all = new HashMap<>(old);
            if (gone.size() == 1 && come.size() == 1 && old.containsKey(gone.get(0))) {
                all.put(come.get(0), old.get(gone.get(0)));
            }
            all.putAll(comments);
            return all;
        }
    }

    /** The table's properties, which hold for all its partitions, or else the SerDe's. */
    record Properties(boolean ofSerDe, Map<String, String> set, Set<String> unset) implements Alteration {
        public Map<String, String> applyTo(Map<String, String> before) {
            Map<String, String> after = new HashMap<>(before);
            after.keySet().removeAll(unset);
            after.putAll(set);
            return after;
        }
    }

    /** Without a {@code serDe}, the format's usual one. The properties are added to the SerDe's. */
    record Format(String format, @Nullable String serDe, Map<String, String> properties) implements Alteration {}

    record Location(String location) implements Alteration {}
}
