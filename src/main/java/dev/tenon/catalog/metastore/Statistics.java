package dev.tenon.catalog.metastore;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import dev.tenon.catalog.Figures;
import dev.tenon.catalog.Written;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.hive.metastore.api.EnvironmentContext;

/**
 * The figures among the parameters of a table or a partition. Hive answers {@code count(*)}, {@code min} and {@code max} from them
 * while they are marked as accurate, and it and Spark choose their joins by them in any case.
 */
final class Statistics {
    static final String ACCURATE = "COLUMN_STATS_ACCURATE";
    static final String ENGINE = "hive";

    private static final String ROWS = "numRows";
    private static final String FILES = "numFiles";
    private static final String BYTES = "totalSize";
    private static final String DDL_TIME = "transient_lastDdlTime";
    private static final Set<String> OTHER_FIGURES = Set.of(
            "rawDataSize",
            "numFilesErasureCoded",
            "numPartitions",
            "STATS_GENERATED",
            "STATS_GENERATED_VIA_STATS_TASK");
    private static final String SPARKS = "spark.sql.statistics.";

    private Statistics() {}

    /** Keeps the server from listing the folders for figures of its own. */
    static EnvironmentContext leftAlone() {
        return new EnvironmentContext(new HashMap<>(Map.of("DO_NOT_UPDATE_STATS", "true")));
    }

    /** Whether a parameter is a figure, or something else that says nothing of how to read the rows. */
    static boolean isBookkeeping(String name) {
        return isFigure(name)
                || name.equals(DDL_TIME)
                || name.startsWith("last_modified_")
                || name.equals(Registration.CREATOR);
    }

    private static boolean isFigure(String name) {
        return Set.of(ACCURATE, ROWS, FILES, BYTES).contains(name)
                || OTHER_FIGURES.contains(name)
                || name.startsWith(SPARKS);
    }

    /** The columns whose statistics are marked as accurate. */
    static Set<String> countedColumns(Map<String, String> parameters) {
        try {
            JsonElement marks = JsonParser.parseString(parameters.getOrDefault(ACCURATE, "{}"));
            return marks instanceof JsonObject object && object.get("COLUMN_STATS") instanceof JsonObject columns
                    ? columns.keySet()
                    : Set.of();
        } catch (JsonParseException damaged) {
            return Set.of();
        }
    }

    /** Takes away whatever vouches for the figures, and returns whether there was any. */
    static boolean doubt(Map<String, String> parameters) {
        return parameters.keySet().removeIf(name -> name.equals(ACCURATE) || name.startsWith(SPARKS));
    }

    /** The server then puts in the present time, by which other programs know that something has changed. */
    static void touch(Map<String, String> parameters) {
        doubt(parameters);
        parameters.remove(DDL_TIME);
    }

    static void forget(Map<String, String> parameters) {
        touch(parameters);
        parameters.keySet().removeIf(Statistics::isFigure);
    }

    /** They are never marked as accurate: not every writer takes locks, so another may have come between. */
    static void update(Map<String, String> parameters, Written.Part part, boolean replaced) {
        Map<String, String> before = new HashMap<>(parameters);
        forget(parameters);
        Map.of(ROWS, part.rows(), FILES, part.files(), BYTES, part.bytes()).forEach((name, added) -> {
            String old = replaced ? "0" : before.getOrDefault(name, "");
            if (added >= 0 && old.matches("\\d{1,18}")) {
                parameters.put(name, String.valueOf(Long.parseLong(old) + added));
            }
        });
    }

    /** What has been counted of the columns stays as it is, and so does the number of rows if they have not been counted. */
    static void set(Map<String, String> parameters, Figures figures) {
        Written.Part part = figures.part();
        parameters.put(FILES, String.valueOf(part.files()));
        parameters.put(BYTES, String.valueOf(part.bytes()));
        if (part.rows() >= 0) {
            parameters.put(ROWS, String.valueOf(part.rows()));
            JsonObject marks = new JsonObject();
            if (figures.rowsAreCertain()) {
                marks.addProperty("BASIC_STATS", "true");
            }
            JsonObject columns = new JsonObject();
            countedColumns(parameters).forEach(column -> columns.addProperty(column, "true"));
            if (!columns.isEmpty()) {
                marks.add("COLUMN_STATS", columns);
            }
            parameters.compute(ACCURATE, (unused, old) -> marks.isEmpty() ? null : marks.toString());
        }
    }
}
