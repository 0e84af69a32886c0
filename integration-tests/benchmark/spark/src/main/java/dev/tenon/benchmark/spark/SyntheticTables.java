package dev.tenon.benchmark.spark;

import static dev.tenon.benchmark.spark.MakeTables.FILES_PER_LARGE_TABLE;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;
import scala.reflect.ClassTag;

/** Users, their events, and tables of other kinds of rows. Every value is a function of the row's number, {@code id}. */
final class SyntheticTables {
    private static final double ZIPF_EXPONENT = 1.2;

    /** Spark cuts a hot partition only between map outputs, so it needs many files to do its best. */
    private static final int MANY_FILES = 32;

    private final SparkSession spark;
    private final double scale;
    private final long users;

    SyntheticTables(SparkSession spark, double scale) {
        this.spark = spark;
        this.scale = scale;
        this.users = scaled(4_000_000);
    }

    Optional<Dataset<Row>> table(String name) {
        return Optional.ofNullable(
                switch (name) {
                    case "users" -> users();
                    case "events_uniform" -> events(anyUser(), FILES_PER_LARGE_TABLE);
                    case "events_hot" -> events(hotOrAnyUser(), FILES_PER_LARGE_TABLE);
                    case "events_hot_tenth" ->
                        new SyntheticTables(spark, scale / 10)
                                .table("events_hot")
                                .orElseThrow();
                    case "points" -> points();
                    case "intervals" -> intervals();
                    case "points_tenth" -> new SyntheticTables(spark, scale / 10).points();
                    case "intervals_tenth" -> new SyntheticTables(spark, scale / 10).intervals();
                    case "events_hot_parts" -> events(hotOrAnyUser(), MANY_FILES);
                    case "events_zipf" -> events(zipfUser(), FILES_PER_LARGE_TABLE);
                    case "wide" -> linkedTexts(scaled(8_000_000), 224);
                    case "documents" -> linkedTexts(scaled(1_000), 1 << 20);
                    case "accounts" -> accounts();
                    case "visits" -> visits();
                    case "devices" -> manyColumns(200_000, "id", "device", 10);
                    case "readings" ->
                        manyColumns(1_500_000, below(scaled(200_000), "device") + " AS device_id", "reading", 30);
                    case "users_sparse" -> sparseUsers();
                    case "events_sparse" -> sparseEvents();
                    case "offers" -> offers();
                    case "searches" -> searches();
                    default -> null;
                });
    }

    private Dataset<Row> users() {
        return spark.range(0, users, 1, FILES_PER_LARGE_TABLE)
                .selectExpr(
                        "id + 1 AS id",
                        "concat('user_', left(md5(string(id)), 10)) AS name",
                        label("country", 200) + " AS country");
    }

    private Dataset<Row> events(String user, int files) {
        return spark.range(0, scaled(20_000_000), 1, files)
                .selectExpr(
                        user + " AS user_id",
                        time() + " AS ts",
                        money("amount") + " AS amount",
                        "concat('https://shop.example/catalog/item/', " + below(1_000, "url") + ") AS url");
    }

    /** Each row names one partner, and is named by one, so a self-join gives a row for a row. */
    private Dataset<Row> linkedTexts(long rows, int textBytes) {
        return spark.range(0, rows, 1, FILES_PER_LARGE_TABLE)
                .selectExpr(
                        "id",
                        permuted("id", rows) + " AS partner_id",
                        "repeat(md5(string(id)), " + textBytes / 32 + ") AS body");
    }

    private Dataset<Row> accounts() {
        return numbers(1_000_000)
                .selectExpr(email("id") + " AS email", label("plan", 12) + " AS plan", money("credit") + " AS credit");
    }

    private Dataset<Row> visits() {
        return numbers(4_000_000)
                .selectExpr(
                        email(below(scaled(1_050_000), "account")) + " AS email",
                        time() + " AS ts",
                        label("page", 5_000) + " AS page");
    }

    /** Of 22 to 37 bytes. */
    private static String email(String number) {
        return "concat(left(md5(string(%1$s)), int(12 + (%1$s) %% 13)), '@', (%1$s) %% 5000, '.example')"
                .formatted(number);
    }

    /** A key, then columns that take five types in turn. */
    private Dataset<Row> manyColumns(long rows, String key, String prefix, int columns) {
        List<String> expressions = new ArrayList<>(List.of(key));
        for (int column = 0; column < columns; column++) {
            String name = prefix + "_" + column;
            List<String> values = List.of(
                    below(1_000_000_000, name),
                    "int(" + below(1_000, name) + ")",
                    money(name),
                    "date_add(DATE '2020-01-01', int(" + below(2_000, name) + "))",
                    label(name, 300));
            expressions.add(values.get(column % values.size()) + " AS " + name);
        }
        return numbers(rows).selectExpr(expressions.toArray(String[]::new));
    }

    private Dataset<Row> sparseUsers() {
        return numbers(1_500_000)
                .selectExpr(
                        "id",
                        mostlyNull("concat('user_', left(md5(string(id)), 10))", "name"),
                        mostlyNull(label("country", 200), "country"));
    }

    private Dataset<Row> sparseEvents() {
        return numbers(9_000_000)
                .selectExpr(
                        mostlyNull(below(scaled(1_500_000), "user"), "user_id"),
                        mostlyNull(time(), "ts"),
                        mostlyNull(money("amount"), "amount"),
                        mostlyNull(label("url", 1_000), "url"));
    }

    private static String mostlyNull(String value, String name) {
        return "if(" + below(10, "null " + name) + " < 6, NULL, " + value + ") AS " + name;
    }

    /** A product has five on average. They are the smaller table, and so the one that an engine builds on. */
    private Dataset<Row> offers() {
        return numbers(1_000_000)
                .selectExpr(
                        below(scaled(200_000), "offered") + " AS product_id",
                        label("seller", 2_000) + " AS seller",
                        money("price") + " AS price");
    }

    private Dataset<Row> searches() {
        return numbers(3_000_000).selectExpr(below(scaled(200_000), "sought") + " AS product_id", time() + " AS ts");
    }

    private Dataset<Row> points() {
        return numbers(10_000_000)
                .selectExpr(
                        "id",
                        below(scaled(100_000_000), "point") + " AS t",
                        below(scaled(1_000_000), "span") + " AS k");
    }

    /** A point lies in one on average. */
    private Dataset<Row> intervals() {
        String start = below(scaled(100_000_000), "start");
        return numbers(1_000_000).selectExpr("id", start + " AS lo", start + " + " + below(200, "length") + " AS hi");
    }

    private Dataset<Long> numbers(long fullCount) {
        return spark.range(0, scaled(fullCount), 1, FILES_PER_LARGE_TABLE);
    }

    private static String time() {
        return "1700000000000 + 100 * id + " + below(100, "ts");
    }

    private static String money(String purpose) {
        return "CAST(" + below(100_000, purpose) + " / 100 AS decimal(12, 2))";
    }

    private static String label(String purpose, int distinct) {
        return "concat('" + purpose + "_', " + below(distinct, purpose) + ")";
    }

    /** One id in twenty has no user, so that inner and outer joins differ. */
    private String anyUser() {
        return "1 + " + below(scaled(4_210_000), "user");
    }

    private String hotOrAnyUser() {
        return "if(" + below(2, "hot") + " = 0, " + scaled(1_234_567) + ", " + anyUser() + ")";
    }

    /** Draws a rank by inverting the cumulative weights, and scatters the ranks over the users. */
    private String zipfUser() {
        double[] weights = new double[Math.toIntExact(users)];
        Arrays.setAll(weights, index -> Math.pow(index + 1, -ZIPF_EXPONENT));
        for (int index = 1; index < weights.length; index++) {
            weights[index] += weights[index - 1];
        }
        Broadcast<double[]> shared = spark.sparkContext().broadcast(weights, ClassTag.apply(double[].class));
        UDF1<Double, Long> rank = fraction -> {
            double[] cumulative = shared.value();
            int found = Arrays.binarySearch(cumulative, fraction * cumulative[cumulative.length - 1]);
            return found < 0 ? -(long) found : found + 1L;
        };
        spark.udf().register("zipf_rank", rank, DataTypes.LongType);
        return "1 + " + permuted("zipf_rank(" + below(1_000_000_000_000L, "zipf") + " / 1e12)", users);
    }

    /** A repeatable, evenly spread whole number from 0 to {@code limit - 1}. Each purpose draws independently. */
    private static String below(long limit, String purpose) {
        return "pmod(xxhash64('" + purpose + "', id), " + limit + ")";
    }

    /** The factor is a prime larger than any count, so no two numbers collide. */
    private static String permuted(String number, long count) {
        return number + " * 2654435761 % " + count;
    }

    private long scaled(long full) {
        return Math.max(1, Math.round(full * scale));
    }
}
