package dev.tenon.engine;

import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Queries full of correlated subqueries, over the tables of {@link QueryGenerator}. Any part may read any enclosing query. The
 * same seed gives the same query with outer joins spelled out, since DuckDB cannot correlate all of them.
 */
final class SubqueryGenerator {
    private final Random random;
    private final boolean spelledOut;
    private int aliases;

    SubqueryGenerator(long seed, boolean spelledOut) {
        random = new Random(seed);
        this.spelledOut = spelledOut;
    }

    /** Its rows are in a total order. */
    String query() {
        List<String> own = List.of(alias());
        String name = own.get(0);
        String from = " FROM " + pick(QueryGenerator.TABLES) + " " + name;
        String rows = switch (random.nextInt(6)) {
            case 0 -> "SELECT " + name + ".k AS k, " + value(own, 2) + " AS v" + from;
            case 1 ->
                "SELECT " + name + ".k AS k, CASE WHEN " + test(own, 2) + " THEN 1 ELSE " + value(own, 1) + " END AS v"
                        + from;
            case 2 ->
                "SELECT " + name + ".k AS k, count(*) AS v" + from + " GROUP BY " + name + ".k, " + name + ".v HAVING "
                        + (random.nextInt(3) == 0 ? onGroup(own) : test(own, 2));
            case 3 -> joined(List.of(), 2);
            case 4 -> "SELECT " + name + ".k AS k, " + test(own, 2) + " AS v" + from;
            default ->
                "SELECT " + name + ".k AS k, " + name + ".v AS v" + from + " WHERE " + condition(own, List.of(), 2);
        };
        return "SELECT * FROM (" + rows + ") result ORDER BY k NULLS LAST, v NULLS LAST";
    }

    /** Its aggregate belongs to the outer query. */
    private String onGroup(List<String> outer) {
        List<String> own = List.of(alias());
        return "EXISTS (SELECT 1 FROM " + source(outer, 1) + " " + own.get(0) + " WHERE " + column(own) + comparison()
                + oneOf("sum", "count") + "(" + column(outer) + "))";
    }

    /** A query with the columns {@code k} and {@code v}. */
    private String rows(List<String> outer, int depth) {
        List<String> own = List.of(alias());
        List<String> visible = both(own, outer);
        String from = " FROM " + source(outer, depth) + " " + own.get(0) + " WHERE " + condition(own, outer, depth);
        String key = column(own);
        return switch (random.nextInt(12)) {
            case 5 ->
                "SELECT " + key + " AS k, " + column(own) + " AS v" + from
                        + " ORDER BY 1 NULLS FIRST, 2 DESC NULLS LAST LIMIT " + random.nextInt(4)
                        + maybe(3, () -> " OFFSET 1");
            case 6 ->
                "SELECT " + key + " AS k, CAST(" + oneOf("rank()", "count(*)", "sum(" + column(visible) + ")")
                        + " OVER (" + maybe(2, () -> "PARTITION BY " + column(visible)) + " ORDER BY " + key
                        + " NULLS LAST) AS INT) AS v" + from;
            case 0 -> "SELECT DISTINCT " + key + " AS k, " + column(visible) + " AS v" + from;
            case 1 ->
                "SELECT " + key + " AS k, " + aggregate(own, outer) + " AS v" + from + " GROUP BY " + key
                        + maybe(2, () -> " HAVING count(*)" + comparison() + column(outer));
            case 2 ->
                "SELECT " + aggregate(own, outer) + " AS k, " + aggregate(own, outer) + " AS v" + from
                        + maybe(3, () -> " HAVING count(*)" + comparison() + oneOf("1", column(outer)));
            case 3 -> {
                String total = aggregate(own, outer);
                yield spelledOut
                        ? "SELECT " + key + " AS k, " + total + " AS v" + from + " GROUP BY " + key
                                + " UNION ALL SELECT NULL, " + total + from
                        : "SELECT " + key + " AS k, " + total + " AS v" + from + " GROUP BY ROLLUP (" + key + ")";
            }
            case 4 ->
                "SELECT " + column(visible) + " + " + key + " AS k, " + (depth > 0 ? value(visible, depth) : key)
                        + " AS v" + from;
            default -> "SELECT " + key + " AS k, " + column(own) + " AS v" + from;
        };
    }

    private String source(List<String> outer, int depth) {
        return switch (depth == 0 ? 9 : random.nextInt(10)) {
            case 0 -> "(" + rows(outer, depth - 1) + ")";
            case 1 ->
                "((" + rows(outer, depth - 1) + ") "
                        + oneOf("UNION ALL", "UNION", "INTERSECT", "EXCEPT", "INTERSECT ALL", "EXCEPT ALL") + " ("
                        + rows(outer, depth - 1) + "))";
            case 2, 3 -> "(" + joined(outer, depth - 1) + ")";
            default -> pick(QueryGenerator.TABLES);
        };
    }

    private String joined(List<String> outer, int depth) {
        String one = alias();
        String other = alias();
        String left = side(outer) + " " + one;
        String right = side(outer) + " " + other;
        List<String> visible = both(List.of(one, other), outer);
        String on = column(List.of(one))
                + oneOf(" = ", " = ", " < ")
                + column(List.of(other))
                + (depth > 0
                        ? oneOf(" AND ", " AND ", " OR ") + test(visible, depth)
                        : maybe(2, () -> " AND " + column(visible) + comparison() + column(visible)));
        // A FULL JOIN on subqueries is refused if their rows could vary.
        boolean limited = depth > 0 && (left + right + on).contains("LIMIT");
        String kind = oneOf("INNER", "LEFT", "RIGHT", limited ? "LEFT" : "FULL");
        String select = "SELECT " + one + ".k AS k, " + other + ".v AS v FROM ";
        if (!spelledOut) {
            return select + left + " " + kind + " JOIN " + right + " ON " + on;
        }
        String lefts = " UNION ALL SELECT " + one + ".k, NULL FROM " + left + " WHERE NOT EXISTS (SELECT 1 FROM "
                + right + " WHERE " + on + ")";
        String rights = " UNION ALL SELECT NULL, " + other + ".v FROM " + right + " WHERE NOT EXISTS (SELECT 1 FROM "
                + left + " WHERE " + on + ")";
        return select + left + ", " + right + " WHERE " + on
                + (kind.equals("LEFT") || kind.equals("FULL") ? lefts : "")
                + (kind.equals("RIGHT") || kind.equals("FULL") ? rights : "");
    }

    private String side(List<String> outer) {
        return !outer.isEmpty() && random.nextInt(3) == 0 ? "(" + rows(outer, 0) + ")" : pick(QueryGenerator.TABLES);
    }

    private String condition(List<String> own, List<String> outer, int depth) {
        List<String> visible = both(own, outer);
        String plain = outer.isEmpty() ? column(own) + comparison() + random.nextInt(5) : correlation(own, outer);
        return depth > 0 && (outer.isEmpty() || random.nextBoolean())
                ? oneOf(plain + " AND ", plain + " AND ", plain + " OR ", "") + test(visible, depth)
                : plain;
    }

    private String correlation(List<String> own, List<String> outer) {
        String equal = column(own) + " = " + column(outer);
        String other = column(own) + comparison() + column(outer);
        return switch (random.nextInt(10)) {
            case 0 -> column(own) + " > 1";
            case 1, 2 -> other;
            case 3 -> equal + oneOf(" AND ", " OR ") + other;
            case 4 -> "(" + equal + " AND " + column(own) + " < 2 OR " + equal + " AND " + other + ")";
            case 5 -> column(own) + " + 1 IS NOT DISTINCT FROM " + column(outer) + " - 1";
            case 6 -> column(outer) + oneOf(" > 2", " IS NULL") + maybe(2, () -> " AND " + equal);
            default -> equal;
        };
    }

    private String test(List<String> outer, int depth) {
        return switch (random.nextInt(5)) {
            case 0 -> "(" + oneOf("", "NOT ") + "EXISTS (" + rows(outer, depth - 1) + "))";
            case 1 -> quantified(column(outer), " = ", false, outer, depth);
            case 2 -> quantified(column(outer), " <> ", true, outer, depth);
            case 3 -> quantified(column(outer), comparison(), random.nextBoolean(), outer, depth);
            default -> "(" + column(outer) + comparison() + value(outer, depth) + ")";
        };
    }

    private String quantified(String value, String comparison, boolean all, List<String> outer, int depth) {
        String name = alias();
        List<String> own = List.of(name);
        String member = random.nextInt(5) == 0 ? column(own) + " - " + column(outer) : column(own);
        String from =
                " FROM " + (random.nextBoolean() ? "(" + rows(outer, depth - 1) + ")" : pick(QueryGenerator.TABLES))
                        + " " + name + " WHERE (" + correlation(own, outer) + ")";
        String quantifier = all ? "ALL" : oneOf("ANY", "SOME");
        String operator = comparison.equals(all ? " <> " : " = ") && random.nextBoolean()
                ? (all ? " NOT IN" : " IN")
                : comparison + quantifier;
        return "(" + value + operator + " (SELECT " + member + from + "))";
    }

    private String value(List<String> outer, int depth) {
        List<String> own = List.of(alias());
        String from = " FROM " + source(outer, depth - 1) + " " + own.get(0) + " WHERE ";
        String where = condition(own, outer, depth - 1);
        if (random.nextInt(4) == 0) {
            String key = column(own);
            return "(SELECT " + aggregate(own, outer) + from + "(" + where + ") AND " + key + " = " + column(outer)
                    + " GROUP BY " + key + ")";
        }
        return "(SELECT " + aggregate(own, outer) + maybe(4, () -> " + " + column(outer)) + from + where + ")";
    }

    private String aggregate(List<String> own, List<String> outer) {
        String argument = maybe(4, () -> "DISTINCT ") + column(own) + maybe(5, () -> " + " + column(outer));
        String call = random.nextInt(3) == 0 ? "count(*)" : oneOf("count", "sum", "min", "max") + "(" + argument + ")";
        return "CAST(" + call + " % 7 AS INT)";
    }

    private static List<String> both(List<String> own, List<String> outer) {
        return Stream.concat(own.stream(), outer.stream()).toList();
    }

    private String column(List<String> visible) {
        return pick(visible) + oneOf(".k", ".v");
    }

    private String comparison() {
        return oneOf(" = ", " <> ", " < ", " <= ", " > ", " >= ");
    }

    private String alias() {
        return "a" + aliases++;
    }

    private String maybe(int oneIn, Supplier<String> text) {
        return random.nextInt(oneIn) == 0 ? text.get() : "";
    }

    private String oneOf(String... choices) {
        return pick(List.of(choices));
    }

    private String pick(List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
