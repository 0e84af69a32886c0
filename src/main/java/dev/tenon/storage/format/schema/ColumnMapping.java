package dev.tenon.storage.format.schema;

import dev.tenon.vector.Field;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Says which of a file's columns holds each of a table's. One table's files may differ in this. */
public final class ColumnMapping {
    public static final int MISSING = -1;

    private static final Pattern PLACEHOLDER = Pattern.compile("_col\\d+");

    private ColumnMapping() {}

    /** For each wanted column, the index of the stored one of its name, or {@link #MISSING}. Without names, places decide. */
    public static int[] of(List<Field> wanted, List<Field> stored) {
        if (isNameless(stored)) {
            return byPosition(wanted, stored);
        }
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

    static int[] byPosition(List<Field> wanted, List<Field> stored) {
        return IntStream.range(0, wanted.size())
                .map(index -> index < stored.size() ? index : MISSING)
                .toArray();
    }
}
