package dev.tenon.engine;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Whole queries in what HiveQL and DuckDB's dialect share. Every table and every query has the columns {@code k} and {@code v},
 * small integers, and {@code s}, a string, so that any can stand in the place of another.
 */
final class QueryGenerator {
    static final List<String> TABLES = List.of("t1", "t2", "t3");

    private final Random random;
    private final List<String> sources = new ArrayList<>(TABLES);
    private int aliases;

    QueryGenerator(Random random) {
        this.random = random;
    }

    /** Its rows are in a total order. */
    String orderedQuery() {
        return "SELECT * FROM (" + query(2) + ") result" + order() + maybe(4, () -> " LIMIT " + random.nextInt(8));
    }

    /** As {@link #orderedQuery}, but it reads WITHs more often than tables, and each of them under several conditions. */
    String sharingQuery() {
        List<String> definitions = new ArrayList<>();
        for (int number = 0; number < 2; number++) {
            definitions.add("w" + number + " AS (" + definition() + ")");
            sources.addAll(Collections.nCopies(3, "w" + number));
        }
        String last = oneOf("w0", "w1");
        String union = Stream.of(use(last), use(last), block(0)).collect(joining(" UNION ALL ", "(", ")"));
        String rows = random.nextBoolean()
                ? union
                : "(SELECT u.k AS k, t.v AS v, u.s AS s FROM " + union + " u"
                        + oneOf(" JOIN ", " LEFT JOIN ", " RIGHT JOIN ", " FULL JOIN ") + pick(sources)
                        + " t ON u.k = t.k)";
        return "WITH " + String.join(", ", definitions) + " SELECT * FROM " + rows + " result" + order();
    }

    private String definition() {
        if (random.nextInt(3) == 0) {
            return query(1);
        }
        List<String> visible = new ArrayList<>();
        String from = " FROM " + source(0, visible) + oneOf(" JOIN ", " LEFT JOIN ", " FULL JOIN ") + source(0, visible)
                + " ON " + visible.get(0) + ".k = " + visible.get(1) + oneOf(".k", ".v");
        String rows = from + maybe(2, () -> " WHERE " + subqueryTest(visible, 0));
        return random.nextBoolean()
                ? grouped(visible, rows)
                : "SELECT DISTINCT " + column(visible) + " AS k, " + column(visible) + " AS v, " + pick(visible)
                        + ".s AS s" + rows;
    }

    private String use(String name) {
        List<String> visible = List.of(alias());
        return "SELECT * FROM " + name + " " + visible.get(0) + " WHERE " + condition(visible, 0)
                + maybe(2, () -> " AND " + condition(visible, 0));
    }

    private String order() {
        List<String> columns = new ArrayList<>(List.of("k", "v", "s"));
        Collections.shuffle(columns, random);
        return columns.stream()
                .map(column -> column + oneOf("", " DESC") + oneOf(" NULLS FIRST", " NULLS LAST"))
                .collect(joining(", ", " ORDER BY ", ""));
    }

    private String query(int depth) {
        return switch (depth == 0 ? 9 : random.nextInt(10)) {
            case 0, 1 ->
                "(" + query(depth - 1) + ") " + oneOf("UNION ALL", "UNION ALL", "UNION", "INTERSECT", "EXCEPT") + " ("
                        + query(depth - 1) + ")";
            case 2 ->
                "SELECT * FROM (" + query(depth - 1) + ") " + alias() + order() + " LIMIT " + (1 + random.nextInt(10));
            default -> block(depth);
        };
    }

    private String block(int depth) {
        List<String> visible = new ArrayList<>();
        StringBuilder from = new StringBuilder(" FROM " + source(depth, visible));
        List<String> where = new ArrayList<>();
        for (int joins = random.nextInt(4); joins > 0; joins--) {
            List<String> before = List.copyOf(visible);
            String source = source(depth, visible);
            String key = column(before)
                    + oneOf(" = ", " = ", " = ", " IS NOT DISTINCT FROM ")
                    + column(visible.subList(before.size(), visible.size()));
            if (random.nextInt(5) == 0) {
                from.append(" CROSS JOIN ").append(source);
                where.add(
                        random.nextBoolean()
                                ? key
                                : "((" + key + " AND " + condition(visible, 0) + ") OR (" + key + " AND "
                                        + condition(visible, 0) + "))");
            } else {
                from.append(oneOf(" JOIN ", " JOIN ", " LEFT JOIN ", " RIGHT JOIN ", " FULL JOIN "))
                        .append(source)
                        .append(" ON ")
                        .append(key)
                        .append(maybe(3, () -> " AND " + condition(visible, 1)));
            }
        }
        if (random.nextBoolean()) {
            where.add(condition(visible, 1));
        }
        if (random.nextInt(3) == 0) {
            where.add(
                    random.nextInt(3) == 0
                            ? "(" + condition(visible, 0) + " OR " + subqueryTest(visible, depth) + ")"
                            : subqueryTest(visible, depth));
        }
        String rows = from + (where.isEmpty() ? "" : " WHERE " + String.join(" AND ", where));
        if (random.nextInt(3) == 0) {
            return grouped(visible, rows);
        }
        return "SELECT " + maybe(4, () -> "DISTINCT ") + number(visible, 1) + " AS k, "
                + (random.nextInt(6) == 0 ? scalar(visible, depth) : number(visible, 1)) + " AS v, " + pick(visible)
                + ".s AS s" + rows;
    }

    private String grouped(List<String> visible, String rows) {
        String number = column(visible);
        String text = pick(visible) + ".s";
        String having = maybe(3, () -> " HAVING " + aggregate(visible) + comparison() + random.nextInt(4));
        return switch (random.nextInt(4)) {
            case 0 ->
                "SELECT " + aggregate(visible) + " AS k, " + aggregate(visible) + " AS v, min(" + text + ") AS s" + rows
                        + having;
            case 1 ->
                "SELECT " + number + " AS k, " + aggregate(visible) + " AS v, " + text + " AS s" + rows + " GROUP BY "
                        + oneOf("ROLLUP", "CUBE") + " (" + number + ", " + text + ")" + having;
            default ->
                "SELECT " + number + " AS k, " + aggregate(visible) + " - " + aggregate(visible) + " AS v, max(" + text
                        + ") AS s" + rows + " GROUP BY " + number + having;
        };
    }

    /** Reduced to a small integer, which overflows in neither engine. */
    private String aggregate(List<String> visible) {
        String function = oneOf("count", "sum", "min", "max", "avg");
        String call = random.nextInt(6) == 0
                ? "count(*)"
                : function + "(" + maybe(3, () -> "DISTINCT ") + column(visible) + ")";
        return "CAST(" + (call.startsWith("avg") ? "floor(" + call + " * 3 + 0.0001)" : call) + " % 7 AS INT)";
    }

    private String subqueryTest(List<String> outer, int depth) {
        List<String> inner = new ArrayList<>();
        String from = " FROM " + source(depth, inner);
        String where = " WHERE " + (random.nextBoolean() ? column(inner) + " = " + column(outer) : "TRUE")
                + maybe(2, () -> " AND " + condition(inner, 0));
        return switch (random.nextInt(3)) {
            case 0 -> oneOf("", "NOT ") + "EXISTS (SELECT 1" + from + where + ")";
            case 1 -> column(outer) + oneOf(" IN", " NOT IN") + " (SELECT " + column(inner) + from + where + ")";
            default -> column(outer) + comparison() + scalar(outer, depth);
        };
    }

    private String scalar(List<String> outer, int depth) {
        List<String> inner = new ArrayList<>();
        String from = " FROM " + source(depth, inner);
        return "(SELECT " + aggregate(inner) + from + " WHERE "
                + (random.nextBoolean() ? column(inner) + " = " + column(outer) : condition(inner, 0)) + ")";
    }

    private String source(int depth, List<String> visible) {
        String source = depth > 0 && random.nextInt(4) == 0 ? "(" + query(depth - 1) + ")" : pick(sources);
        visible.add(alias());
        return source + " " + visible.get(visible.size() - 1);
    }

    private String condition(List<String> visible, int depth) {
        return switch (random.nextInt(depth > 0 ? 9 : 6)) {
            case 0 -> column(visible) + oneOf(" IS NULL", " IS NOT NULL");
            case 1 -> column(visible) + oneOf(" IN (1, 2, 4)", " NOT IN (0, 3)", " IN (1, NULL)", " BETWEEN 1 AND 4");
            case 2 -> pick(visible) + ".s" + oneOf(" LIKE 'a%'", " <> 'b'", " >= 'ab'");
            case 3, 4 -> column(visible) + comparison() + random.nextInt(5);
            case 5 -> number(visible, 1) + comparison() + number(visible, 1);
            case 6 -> "NOT (" + condition(visible, depth - 1) + ")";
            default ->
                "(" + condition(visible, depth - 1) + oneOf(" OR ", " OR ", " AND ") + condition(visible, depth - 1)
                        + ")";
        };
    }

    private String number(List<String> visible, int depth) {
        return switch (depth > 0 ? random.nextInt(8) : 9) {
            case 0 -> "(" + column(visible) + oneOf(" + ", " - ") + column(visible) + ")";
            case 1 -> "coalesce(" + column(visible) + ", " + random.nextInt(3) + ")";
            case 2 -> "CASE WHEN " + column(visible) + " > 2 THEN " + column(visible) + oneOf(" END", " ELSE 1 END");
            default -> column(visible);
        };
    }

    private String column(List<String> visible) {
        return pick(visible) + oneOf(".k", ".k", ".v");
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
