package dev.tenon.catalog.metastore;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import dev.tenon.catalog.QualifiedName;
import dev.tenon.catalog.Written;
import dev.tenon.catalog.metastore.client.Call;
import dev.tenon.catalog.metastore.client.Calls;
import dev.tenon.catalog.metastore.client.Connection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.hive.metastore.api.ColumnStatisticsData;
import org.apache.hadoop.hive.metastore.api.ColumnStatisticsObj;
import org.apache.hadoop.hive.metastore.api.EnvironmentContext;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.PartitionsStatsRequest;
import org.apache.hadoop.hive.metastore.api.TableStatsRequest;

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

    /** By position. The table's own are asked for if no partitions are given. */
    static Map<Integer, Long> distinctValues(
            Connection connection, TableEntry table, Set<String> counted, List<String> partitions) {
        List<String> columns = table.struct().getSd().getCols().stream()
                .map(FieldSchema::getName)
                .toList();
        List<String> wanted = columns.stream().filter(counted::contains).toList();
        if (wanted.isEmpty()) {
            return Map.of();
        }
        QualifiedName name = table.name();
        // They only guide the planner, so a refusal need not stop a query.
        Optional<List<ColumnStatisticsObj>> found = Connection.unless(
                Call.Fault.FAILED,
                () -> partitions.isEmpty()
                        ? connection
                                .ask(
                                        Calls.GET_TABLE_STATISTICS,
                                        new TableStatsRequest(name.database(), name.name(), wanted))
                                .getTableStats()
                        : connection
                                .ask(
                                        Calls.GET_AGGR_STATS_FOR,
                                        new PartitionsStatsRequest(name.database(), name.name(), wanted, partitions))
                                .getColStats());
        Map<Integer, Long> distinct = new HashMap<>();
        for (ColumnStatisticsObj column : found.orElse(List.of())) {
            long values = distinctValues(column.getStatsData());
            if (values > 0 && columns.contains(column.getColName())) {
                distinct.put(columns.indexOf(column.getColName()), values);
            }
        }
        return distinct;
    }

    private static long distinctValues(ColumnStatisticsData data) {
        return switch (data.getSetField()) {
            case LONG_STATS -> data.getLongStats().getNumDVs();
            case DOUBLE_STATS -> data.getDoubleStats().getNumDVs();
            case STRING_STATS -> data.getStringStats().getNumDVs();
            case DECIMAL_STATS -> data.getDecimalStats().getNumDVs();
            case DATE_STATS -> data.getDateStats().getNumDVs();
            case TIMESTAMP_STATS -> data.getTimestampStats().getNumDVs();
            case BOOLEAN_STATS, BINARY_STATS -> -1;
        };
    }
}
