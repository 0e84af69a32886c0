package dev.tenon.storage.format.schema;

import dev.tenon.vector.Field;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Says which of a file's columns holds each of a table's. One table's files may differ in this. */
public final class ColumnMapping {
    public static final int MISSING = -1;

    private static final Pattern PLACEHOLDER = Pattern.compile("_col\\d+");

    private ColumnMapping() {}

    /** For each wanted column, the index of the stored one of its name, or {@link #MISSING}. Without names, places decide. */
    public static int[] of(List<Field> wanted, List<Field> stored) {
        return isNameless(stored) ? byPosition(wanted, stored) : byName(wanted, stored);
    }

    public static boolean findsNone(int[] sources) {
        return Arrays.stream(sources).allMatch(source -> source == MISSING);
    }

    public static int[] byName(List<Field> wanted, List<Field> stored) {
        Map<String, Integer> indexes = new HashMap<>();
        for (int index = 0; index < stored.size(); index++) {
            indexes.put(stored.get(index).name(), index);
        }
        return wanted.stream()
                .mapToInt(field -> indexes.getOrDefault(field.name().toLowerCase(Locale.ROOT), MISSING))
                .toArray();
    }

    /** Hive once kept names only in its metastore, and wrote {@code _col0}, {@code _col1} and so on. */
    public static boolean isNameless(List<Field> stored) {
        return stored.stream()
                .allMatch(field -> PLACEHOLDER.matcher(field.name()).matches());
    }

    public static int[] byPosition(List<Field> wanted, List<Field> stored) {
        return IntStream.range(0, wanted.size())
                .map(index -> index < stored.size() ? index : MISSING)
                .toArray();
    }

    /**
     * Names by which every column can be found: in lower case, and a second {@code id} as {@code id_1}. ORC's reader
     * cannot parse an empty name or one with a backtick.
     */
    public static List<String> uniqueNames(List<String> names) {
        List<String> lower = names.stream()
                .map(name ->
                        name.isEmpty() ? "_" : name.toLowerCase(Locale.ROOT).replace('`', '_'))
                .toList();
        Set<String> taken = new HashSet<>(lower);
        Set<String> unique = new LinkedHashSet<>();
        for (String name : lower) {
            if (!unique.add(name)) {
                int suffix = 1;
                while (!taken.add(name + "_" + suffix)) {
                    suffix++;
                }
                unique.add(name + "_" + suffix);
            }
        }
        return List.copyOf(unique);
    }
}
