package dev.tenon.engine;

import static java.util.stream.Collectors.joining;

import java.util.Random;
import java.util.stream.Stream;

/**
 * Random queries with windows over a table {@code t}, for Tenon and for DuckDB. Text in {@code «a|b»} is {@code a} for the one and
 * {@code b} for the other. A call that tells peers apart is ordered by the unique {@code id} too, so each query has one answer.
 */
record WindowGenerator(Random random) {
    static String forTenon(String query) {
        return query.replaceAll("«([^|»]*)\\|([^»]*)»", "$1");
    }

    static String forDuckDb(String query) {
        return query.replaceAll("«([^|»]*)\\|([^»]*)»", "$2");
    }

    String query() {
        String partition = pick("", "PARTITION BY p", "PARTITION BY p", "PARTITION BY p, v % 2", "PARTITION BY s");
        String key = pick("o", "o", "price", "wide", "weight", "sold", "seen", "big");
        String order = key + pick(" ASC", " DESC") + pick(" NULLS FIRST", " NULLS LAST");
        if (random.nextInt(5) == 0) {
            String rank = pick(
                    "row_number() OVER (%s ORDER BY %s, id)",
                    "rank() OVER (%s ORDER BY %s)", "dense_rank() OVER (%s ORDER BY %s)");
            return "SELECT id, r, q FROM (SELECT id, %s AS r, rank() OVER (%s ORDER BY %s, v NULLS LAST) AS q FROM t) x WHERE %s"
                    .formatted(
                            rank.formatted(partition, order),
                            partition,
                            order,
                            pick(
                                    "r = 1",
                                    "r <= 3",
                                    "r < 3",
                                    "4 > r AND q > 1",
                                    "r IN (1, 5)",
                                    "r = 2 OR q = 7",
                                    "r BETWEEN 2 AND 4",
                                    "q <= 2"));
        }
        return Stream.generate(() -> call(partition, key, order))
                .limit(1 + random.nextInt(5))
                .collect(joining(", ", "SELECT id, ", " FROM t"));
    }

    private String call(String partition, String key, String order) {
        String tied = " OVER (" + partition + " ORDER BY " + order;
        String total = tied + ", id";
        String nulls = pick("", " IGNORE NULLS");
        return switch (random.nextInt(9)) {
            case 0 ->
                pick(
                        "rank()" + tied + ")",
                        "dense_rank()" + tied + ")",
                        "row_number()" + total + ")",
                        "ntile(" + (1 + distance()) + ")" + total + ")");
            case 1 -> "CAST(floor(1024 * " + pick("percent_rank()", "cume_dist()") + tied + ")) AS INT)";
            case 2 ->
                pick("lag", "lead")
                        + pick("(v, %d%s)", "(s, %d, 'none'%s)", "(v, %d, o%s)").formatted(1 + distance(), nulls)
                        + total + ")";
            case 3 ->
                pick("first_value", "last_value") + "(" + pick("v", "s") + nulls + ")" + total + frame("ROWS", "%d")
                        + ")";
            case 4 ->
                "«concat_ws(',', collect_list(s)|coalesce(string_agg(s, ',')»" + total + frame("ROWS", "%d")
                        + ")«|, ''»)";
            case 5 -> aggregate(" OVER (" + partition + ")");
            case 6 -> aggregate(total + frame("ROWS", "%d") + ")");
            default ->
                aggregate(tied
                        + frame(
                                "RANGE",
                                switch (key) {
                                    case "sold" -> "«%1$d|INTERVAL %1$d DAYS»";
                                    case "seen" -> "«%1$d|INTERVAL %1$d SECONDS»";
                                    default -> "%d";
                                })
                        + ")");
        };
    }

    private String aggregate(String window) {
        return pick(
                        "count(*)%s",
                        "count(v)%s",
                        "sum(v)%s",
                        "min(v)%s",
                        "max(s)%s",
                        "sum(price)%s",
                        "sum(wide)%s",
                        "max(wide)%s",
                        "CAST(4 * sum(weight)%s AS INT)",
                        "CAST(floor(64 * avg(v)%s) AS INT)",
                        "count(DISTINCT v)%s",
                        "sum(DISTINCT v)%s",
                        "count(DISTINCT s)%s",
                        "«size(collect_set(v)|(count(DISTINCT v)»%s)")
                .formatted(window);
    }

    private String frame(String unit, String amount) {
        int one = random.nextInt(4) == 0 ? 0 : distance() * (random.nextBoolean() ? 1 : -1);
        int other = random.nextInt(4) == 0 ? 0 : distance() * (random.nextBoolean() ? 1 : -1);
        return " " + unit + " BETWEEN "
                + (random.nextInt(3) == 0 ? "UNBOUNDED PRECEDING" : bound(Math.min(one, other), amount)) + " AND "
                + (random.nextInt(3) == 0 ? "UNBOUNDED FOLLOWING" : bound(Math.max(one, other), amount));
    }

    private static String bound(int distance, String amount) {
        return distance == 0
                ? "CURRENT ROW"
                : amount.formatted(Math.abs(distance)) + (distance < 0 ? " PRECEDING" : " FOLLOWING");
    }

    /** Within a page, over several, or over several pieces. */
    private int distance() {
        return random.nextInt(pick(3, 3, 12, 90));
    }

    @SafeVarargs
    private <T> T pick(T... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
