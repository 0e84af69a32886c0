package dev.tenon.catalog;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What a catalog keeps of a table or a partition that no query needs.
 *
 * @param comments by column
 * @param serDeProperties the names of those of {@link Table#properties} that are the SerDe's
 * @param facts further lines of DESCRIBE FORMATTED, such as the owner, under Hive's headings
 * @param bookkeeping properties that no user sets, such as {@code numRows}
 */
public record Details(
        Map<String, String> comments,
        Set<String> serDeProperties,
        Map<String, String> facts,
        Map<String, String> bookkeeping) {
    public static final Details NONE = new Details(Map.of(), Set.of());

    public Details(Map<String, String> comments, Set<String> serDeProperties) {
        this(Map.copyOf(comments), Set.copyOf(serDeProperties), Map.of(), Map.of());
    }

    /** With the comments and SerDe properties of both. */
    public Details and(Details later) {
        Map<String, String> both = new HashMap<>(comments);
        both.putAll(later.comments);
        return new Details(
                both,
                Stream.concat(serDeProperties.stream(), later.serDeProperties.stream())
                        .collect(Collectors.toSet()));
    }
}
