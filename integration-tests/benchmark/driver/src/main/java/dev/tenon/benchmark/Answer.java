package dev.tenon.benchmark;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * The rows that a query may print, as lines with tabs between their values.
 *
 * @param ties the groups of rows that its ORDER BY does not tell apart, in order. The last is whole even if a LIMIT cuts it
 */
record Answer(int rows, List<List<String>> ties) {
    private static final Pattern NUMBER = Pattern.compile("-?\\d+(\\.\\d+)?([Ee][-+]?\\d+)?");

    /** Hive's averages and quotients are decimals of at least six places, and DuckDB's are doubles. */
    private static final BigDecimal SIXTH_PLACE = new BigDecimal("1e-6");

    private static final int DIGITS_OF_DOUBLES = 12;

    /**
     * Takes the query's rows with ties broken by all columns, one way and the other. A group of ties ends wherever both
     * lists have had the same rows.
     */
    static Answer of(int rows, List<String> rising, List<String> falling) {
        List<List<String>> ties = new ArrayList<>();
        for (int start = 0, end = 1; start < rows; end++) {
            if (end > Math.min(rising.size(), falling.size())) {
                throw new RunFailure("DuckDB gave other rows for the same query, from row " + (start + 1) + " on.");
            }
            // A group is in the one list what it is backwards in the other.
            if (areMirrored(rising.subList(start, end), falling.subList(start, end))) {
                ties.add(List.copyOf(rising.subList(start, end)));
                start = end;
            }
        }
        return new Answer(rows, ties);
    }

    /** How many of these lines, from the first on, are right. */
    int rightRows(List<String> lines) {
        int row = 0;
        for (List<String> group : ties) {
            List<String> unseen = new ArrayList<>(group);
            for (; !unseen.isEmpty() && row < Math.min(rows, lines.size()); row++) {
                String line = lines.get(row);
                if (!unseen.stream()
                        .filter(expected -> agree(line, expected))
                        .findFirst()
                        .map(unseen::remove)
                        .orElse(false)) {
                    return row;
                }
            }
        }
        return row;
    }

    private static boolean areMirrored(List<String> first, List<String> second) {
        return IntStream.range(0, first.size())
                .allMatch(row -> agree(first.get(row), second.get(second.size() - 1 - row)));
    }

    private static boolean agree(String line, String expectedLine) {
        String[] values = line.split("\t", -1);
        String[] expected = expectedLine.split("\t", -1);
        return values.length == expected.length
                && IntStream.range(0, values.length).allMatch(column -> valuesAgree(values[column], expected[column]));
    }

    private static boolean valuesAgree(String value, String expected) {
        if (value.equals(expected) || (value.equals("NULL") && expected.equals("null"))) {
            return true;
        }
        if (!expected.contains(".")
                || !NUMBER.matcher(value).matches()
                || !NUMBER.matcher(expected).matches()) {
            return false;
        }
        BigDecimal number = new BigDecimal(expected);
        BigDecimal tolerance = number.abs().movePointLeft(DIGITS_OF_DOUBLES).max(SIXTH_PLACE);
        return new BigDecimal(value).subtract(number).abs().compareTo(tolerance) <= 0;
    }
}
