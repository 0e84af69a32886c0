package dev.tenon.storage.layout;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What a file that Tenon wrote says of its own rows, in its footer. Unlike a declaration, it cannot be at odds
 * with them. Its positions are those of the file's columns.
 */
public record LayoutStamp(Layout layout, int bucket) {
    public static final String KEY = "tenon.layout";

    private static final Pattern VERSION_1 = Pattern.compile(
            "version=1 hash=(HIVE_1|HIVE_2|SPARK) bucket=(\\d{1,9})/([1-9]\\d{0,8}) columns=(\\d{1,6}(?:,\\d{1,6})*+) order=((?:\\d{1,6}[+-])*+)");
    private static final Pattern SORT_KEY = Pattern.compile("(\\d+)([+-])");

    public String toText() {
        return "version=1 hash=" + layout.hash() + " bucket=" + bucket + "/" + layout.buckets()
                + " columns=" + layout.columns().stream().map(String::valueOf).collect(joining(","))
                + " order="
                + layout.order().stream()
                        .map(key -> key.position() + (key.ascending() ? "+" : "-"))
                        .collect(joining());
    }

    /** A stamp that this release does not understand is as good as none: the rows are the same without it. */
    public static Optional<LayoutStamp> parse(String text, int columnCount) {
        Matcher parts = VERSION_1.matcher(text);
        if (!parts.matches()) {
            return Optional.empty();
        }
        List<Integer> columns =
                Stream.of(parts.group(4).split(",", -1)).map(Integer::valueOf).toList();
        List<Layout.SortKey> order = SORT_KEY.matcher(parts.group(5))
                .results()
                .map(key -> new Layout.SortKey(
                        Integer.parseInt(key.group(1)), key.group(2).equals("+")))
                .toList();
        boolean inRange = Stream.concat(columns.stream(), order.stream().map(Layout.SortKey::position))
                .allMatch(position -> position < columnCount);
        Layout layout =
                new Layout(Layout.Hash.valueOf(parts.group(1)), columns, Integer.parseInt(parts.group(3)), order);
        return inRange ? Optional.of(new LayoutStamp(layout, Integer.parseInt(parts.group(2)))) : Optional.empty();
    }
}
