package dev.tenon.session;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import dev.tenon.storage.table.Chunk;
import dev.tenon.storage.table.Partitions;
import dev.tenon.storage.table.Table;
import dev.tenon.storage.table.TableFiles;
import dev.tenon.vector.Field;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** EXPLAIN DEPENDENCY: the tables and partitions that a statement would read, in Hive's JSON. */
final class Dependencies {
    private Dependencies() {}

    static String describe(List<Map<Table, TableFiles>> listings) {
        Set<JsonObject> tables = new LinkedHashSet<>();
        Set<String> partitionNames = new TreeSet<>();
        listings.stream()
                .flatMap(listing -> listing.entrySet().stream())
                .sorted(Comparator.comparing(input -> input.getKey().name()))
                .forEach(input -> {
                    Table table = input.getKey();
                    tables.add(describe(table));
                    if (!table.partitionColumns().isEmpty()) {
                        input.getValue()
                                .chunks()
                                .forEach(chunk -> partitionNames.add(name(table) + "@" + folders(table, chunk)));
                    }
                });
        JsonArray tableList = new JsonArray();
        tables.forEach(tableList::add);
        JsonArray partitionList = new JsonArray();
        for (String name : partitionNames) {
            JsonObject partition = new JsonObject();
            partition.addProperty("partitionName", name);
            partitionList.add(partition);
        }
        JsonObject inputs = new JsonObject();
        inputs.add("input_tables", tableList);
        inputs.add("input_partitions", partitionList);
        return inputs.toString();
    }

    private static JsonObject describe(Table table) {
        JsonObject description = new JsonObject();
        description.addProperty("tablename", name(table));
        description.addProperty("tabletype", table.isExternal() ? "EXTERNAL_TABLE" : "MANAGED_TABLE");
        description.addProperty("location", table.location());
        return description;
    }

    private static String name(Table table) {
        return table.name().contains(".") ? table.name().replace('.', '@') : "default@" + table.name();
    }

    /** The innermost {@code k=v} folders of a file, one for each partition column, unless they do not spell its values. */
    private static String folders(Table table, Chunk chunk) {
        List<String> folders = Stream.of(
                        chunk.path().substring(0, chunk.path().lastIndexOf('/')).split("/", -1))
                .filter(folder -> folder.contains("="))
                .toList();
        List<Field> columns = table.partitionColumns();
        List<String> innermost = folders.subList(Math.max(0, folders.size() - columns.size()), folders.size());
        return String.join(
                "/",
                Partitions.leadingValues(columns, innermost).equals(chunk.partitionValues())
                        ? innermost
                        : Partitions.folders(columns, chunk.partitionValues()));
    }
}
