package dev.tenon.storage.format.orc;

import dev.tenon.common.TenonException;
import dev.tenon.storage.table.Table;
import dev.tenon.vector.Field;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.orc.OrcConf;

/** Says which of a file's columns holds each of a table's. One table's files may differ in this. */
public final class ColumnMapping {
    public static final int MISSING = -1;

    private static final Pattern PLACEHOLDER = Pattern.compile("_col\\d+");

    private ColumnMapping() {}

    /** For each of {@link Table#columns}, an index into the footer's fields, or {@link #MISSING}. */
    public static int[] of(Table table, OrcFooter footer, Configuration configuration) {
        ReadSettings settings = new ReadSettings(table, configuration);
        Matching matching = Matching.of(settings);
        if (matching.rule() != Matching.Rule.POSITION
                && isNameless(footer.fields())
                && !settings.flagOrDefault(OrcConf.TOLERATE_MISSING_SCHEMA)) {
            throw TenonException.data(
                    footer.path() + " does not name its columns. To match them by position, set "
                            + OrcConf.TOLERATE_MISSING_SCHEMA.getAttribute() + " to true.",
                    null);
        }
        int[] sources = matching.sources(table.columns(), footer.fields());
        if (matching.rule() == Matching.Rule.UNDECIDED
                && sources.length > 0
                && Arrays.stream(sources).allMatch(source -> source == MISSING)) {
            throw TenonException.data(
                    footer.path() + " has none of the columns of table " + table.name() + ", but "
                            + footer.fields().stream().map(Field::name).limit(8).toList()
                            + ". Use the file's names, or match by position with TBLPROPERTIES ('" + Matching.SETTING
                            + "'='true').",
                    null);
        }
        return sources;
    }

    static int[] of(List<Field> wanted, List<Field> stored) {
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
    static boolean isNameless(List<Field> stored) {
        return stored.stream()
                .allMatch(field -> PLACEHOLDER.matcher(field.name()).matches());
    }

    static int[] byPosition(List<Field> wanted, List<Field> stored) {
        return IntStream.range(0, wanted.size())
                .map(index -> index < stored.size() ? index : MISSING)
                .toArray();
    }
}
