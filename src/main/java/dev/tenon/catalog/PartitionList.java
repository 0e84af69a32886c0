package dev.tenon.catalog;

import dev.tenon.expression.Literal;
import dev.tenon.storage.table.Partition;
import dev.tenon.storage.table.Table;
import dev.tenon.vector.Type;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** The partitions of one table, for statements that name them. A name is as in {@link PartitionNames}. */
public interface PartitionList {
    record Listed(String name, Partition partition) {}

    /** In alphabetical order. */
    List<String> names();

    /** Leaves out the names that no partition has. */
    List<Listed> get(List<String> names);

    Details details(String name);

    /** Each gets the table's format and columns, and its folder is made. The locations are qualified, and by name. */
    void add(Map<String, String> locations);

    /** With {@code files}, theirs go too if the table owns them. */
    void drop(List<String> names, boolean files, boolean purge);

    /** The folder moves too, if the table owns it. */
    void rename(String from, String to);

    void alter(List<String> names, Alteration alteration);

    /** The name under which each of these partitions is listed, if it is. Another program may have spelt 1 as 01. */
    default Map<List<Literal>, Listed> find(Table table, Collection<List<Literal>> wanted) {
        Map<String, List<Literal>> byName = new HashMap<>();
        wanted.forEach(values -> byName.put(PartitionNames.of(table, values), values));
        Map<List<Literal>, Listed> found = new HashMap<>();
        for (Listed entry : get(List.copyOf(byName.keySet()))) {
            Optional.ofNullable(byName.remove(entry.name())).ifPresent(values -> found.put(values, entry));
        }
        if (!byName.isEmpty()
                && !table.partitionColumns().stream()
                        .allMatch(column -> column.type().equals(Type.STRING))) {
            Set<List<Literal>> missing = new HashSet<>(byName.values());
            List<String> all = names();
            List<List<Literal>> values = PartitionNames.values(table, all);
            get(IntStream.range(0, all.size())
                            .filter(index -> missing.contains(values.get(index)))
                            .mapToObj(all::get)
                            .toList())
                    .forEach(entry -> found.putIfAbsent(entry.partition().values(), entry));
        }
        return found;
    }
}
