package dev.tenon.benchmark;

import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** The queries. Every engine gets the same text. */
enum Workload {
    W1(Join.BROADCAST, """
            SELECT l_orderkey, l_quantity, l_extendedprice, l_shipdate, p_brand, p_type, s_name, s_nationkey
            FROM lineitem JOIN part ON l_partkey = p_partkey JOIN supplier ON l_suppkey = s_suppkey"""),
    W2(Join.SHUFFLE, """
            SELECT l_orderkey, l_partkey, l_quantity, l_extendedprice,
                   o_custkey, o_orderdate, o_totalprice, o_orderpriority
            FROM lineitem JOIN orders ON l_orderkey = o_orderkey"""),
    W3(Join.SHUFFLE, eventsWithUsers("events_uniform", "JOIN")),
    W4(Join.SHUFFLE, eventsWithUsers("events_hot", "JOIN")),
    W5(Join.SHUFFLE, eventsWithUsers("events_hot", "LEFT JOIN")),
    W6(Join.BROADCAST, """
            SELECT n_name, sum(l_extendedprice * (1 - l_discount)) AS revenue
            FROM lineitem
            JOIN orders ON l_orderkey = o_orderkey
            JOIN customer ON o_custkey = c_custkey
            JOIN supplier ON l_suppkey = s_suppkey AND c_nationkey = s_nationkey
            JOIN nation ON s_nationkey = n_nationkey
            JOIN region ON n_regionkey = r_regionkey
            WHERE r_name = 'ASIA' AND o_orderdate >= DATE '1994-01-01' AND o_orderdate < DATE '1995-01-01'
            GROUP BY n_name"""),
    W7(Join.BROADCAST, "SELECT n_nationkey, n_name, r_name FROM nation JOIN region ON n_regionkey = r_regionkey"),
    W8(Join.SHUFFLE, eventsWithUsers("events_zipf", "JOIN")),

    W9(Join.BUCKETED, W2.query),

    J1(Join.PRINTED, totalsByCountry("e.user_id = u.id")),
    J2(Join.PRINTED, totalsByCountry("e.user_id * 7046029254 = u.id * 7046029254")),
    J3(Join.PRINTED, """
            SELECT count(*), sum(events)
            FROM (SELECT user_id, count(*) AS events, max(ts) AS latest FROM events_uniform GROUP BY user_id) per_user"""),
    J4(Join.PRINTED, "SELECT count(DISTINCT user_id), count(DISTINCT url) FROM events_zipf"),
    J5(Join.PRINTED, "SELECT count(*), max(l_comment), sum(l_extendedprice * (1 - l_discount)) FROM lineitem"),
    J6(Join.PRINTED, """
            SELECT count(*), max(u.name) FROM events_uniform e
            JOIN users u ON concat('user-', CAST(e.user_id AS STRING)) = concat('user-', CAST(u.id AS STRING))"""),

    TPCH(Join.PRINTED, String.join(";\n", Tpc.hStatements())),
    TPCDS(Join.PRINTED, String.join(";\n", Tpc.dsStatements())),

    STRINGS(Join.SHUFFLE, """
            SELECT v.email, v.ts, v.page, a.plan, a.credit FROM visits v JOIN accounts a ON v.email = a.email"""),
    COLUMNS(Join.SHUFFLE, "SELECT r.*, d.* FROM readings r JOIN devices d ON r.device_id = d.id"),
    NULLS(Join.SHUFFLE, """
            SELECT e.user_id, e.ts, e.amount, e.url, u.name, u.country
            FROM events_sparse e LEFT JOIN users_sparse u ON e.user_id = u.id"""),
    DUPLICATES(Join.SHUFFLE, """
            SELECT s.product_id, s.ts, o.seller, o.price FROM searches s JOIN offers o ON s.product_id = o.product_id"""),

    LATEST(Join.SHUFFLE, """
            SELECT user_id, ts, amount, url
            FROM (SELECT *, row_number() OVER (PARTITION BY user_id ORDER BY ts DESC) AS n FROM events_hot) e
            WHERE n = 1"""),
    RUNNING(Join.SHUFFLE, """
            SELECT user_id, ts, sum(amount) OVER (PARTITION BY user_id ORDER BY ts) AS total FROM events_hot"""),
    RUNNING_TENTH(Join.SHUFFLE, RUNNING.query.replace("events_hot", "events_hot_tenth")),
    POINTS(Join.BROADCAST, pointsIn("", "p.t BETWEEN i.lo AND i.hi")),
    POINTS_TENTH(Join.BROADCAST, pointsIn("_tenth", "p.t BETWEEN i.lo AND i.hi")),
    EITHER(Join.BROADCAST, pointsIn("", "p.t = i.lo OR p.k = i.id")),
    EITHER_TENTH(Join.BROADCAST, pointsIn("_tenth", "p.t = i.lo OR p.k = i.id")),
    PERIOD(
            Join.BROADCAST,
            "SELECT l_orderkey, l_shipdate FROM lineitem WHERE datediff(l_shipdate, DATE '1992-01-01') DIV 25 = 50"),
    CUSTOMERS(Join.SHUFFLE, """
            SELECT o_orderkey, o_orderstatus, o_totalprice, o_orderdate, o_shippriority, o_comment, c_name, c_acctbal
            FROM orders JOIN customer ON o_custkey = c_custkey"""),
    WIDE(Join.SHUFFLE, rowsWithPartners("wide")),
    DOCUMENTS(Join.SHUFFLE, rowsWithPartners("documents")),

    INNER(Join.SHUFFLE, eventsWithUsers("events_hot_parts", "JOIN")),
    LEFT(Join.SHUFFLE, eventsWithUsers("events_hot_parts", "LEFT JOIN")),
    RIGHT(Join.SHUFFLE, eventsWithUsers("events_hot_parts", "RIGHT JOIN")),
    FULL(Join.SHUFFLE, eventsWithUsers("events_hot_parts", "FULL JOIN")),
    SEMI(Join.SHUFFLE, "SELECT e.* FROM events_hot_parts e LEFT SEMI JOIN users u ON e.user_id = u.id"),
    ANTI(Join.SHUFFLE, "SELECT e.* FROM events_hot_parts e LEFT ANTI JOIN users u ON e.user_id = u.id");

    /**
     * Whether the engines may broadcast a table, must shuffle both, or have copies in {@link Buckets}. Or else they
     * choose freely and print their rows, and {@link Queries} runs them.
     */
    enum Join {
        BROADCAST,
        SHUFFLE,
        BUCKETED,
        PRINTED
    }

    private static final Pattern TABLE = Pattern.compile("(?:FROM|JOIN) (\\w+)");

    private final Join join;
    private final String query;

    Workload(Join join, String query) {
        this.join = join;
        this.query = query;
    }

    private static String eventsWithUsers(String events, String join) {
        return "SELECT e.user_id, e.ts, e.amount, e.url, u.name, u.country FROM %s e %s users u ON e.user_id = u.id"
                .formatted(events, join);
    }

    private static String totalsByCountry(String condition) {
        return "SELECT u.country, count(*), sum(e.amount) FROM events_uniform e JOIN users u ON %s GROUP BY u.country"
                .formatted(condition);
    }

    private static String pointsIn(String size, String condition) {
        return "SELECT p.id, i.id AS span FROM points%1$s p JOIN intervals%1$s i ON %2$s".formatted(size, condition);
    }

    private static String rowsWithPartners(String table) {
        return "SELECT a.id, a.body, b.body AS partner_body FROM %1$s a JOIN %1$s b ON a.partner_id = b.id"
                .formatted(table);
    }

    String query() {
        return query;
    }

    List<String> statements() {
        return List.of(query.split(";\n", -1));
    }

    /** Whether it is a suite by itself, which is named in its place. */
    boolean isScript() {
        return this == TPCH || this == TPCDS;
    }

    boolean printsRows() {
        return join == Join.PRINTED;
    }

    /** DuckDB would try every pair for an OR. The ids are unique, so a union of two joins has the same rows. */
    String queryForDuckDb() {
        return this == EITHER || this == EITHER_TENTH
                ? query.replaceAll("(.* ON )(.*) OR (.*)", "$1$2 UNION $1$3")
                : query;
    }

    boolean mustShuffle() {
        return join == Join.SHUFFLE;
    }

    boolean mayBroadcast() {
        return join == Join.BROADCAST;
    }

    boolean isBucketed() {
        return join == Join.BUCKETED;
    }

    /** The table behind each input of the join. */
    List<String> inputs() {
        return TABLE.matcher(query).results().map(match -> match.group(1)).toList();
    }

    List<String> tables() {
        return switch (this) {
            case TPCH -> Tpc.H_TABLES;
            case TPCDS -> Tpc.DS_TABLES;
            default -> inputs().stream().distinct().toList();
        };
    }

    /** The statement that writes the result to a directory, with the clause that names the format in its engine. */
    String insertInto(String directory, String format) {
        return "INSERT OVERWRITE DIRECTORY " + literal(directory) + " " + format + " " + query;
    }

    static String literal(String text) {
        return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'";
    }

    @Override
    public String toString() {
        return name().matches("[WJ]\\d") ? name() : name().toLowerCase(Locale.ROOT);
    }
}
