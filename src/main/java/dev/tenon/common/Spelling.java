package dev.tenon.common;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;

/** Users' words in messages. */
public final class Spelling {
    private static final int MAX_QUOTED_LENGTH = 60;

    private Spelling() {}

    /** A value from the user's data, cut short and unable to drive a terminal. */
    public static String quoted(String value) {
        return "'" + shortened(value, MAX_QUOTED_LENGTH).replaceAll("\\p{Cc}", "?") + "'";
    }

    /** Three dots stand for what is beyond the length. Half a surrogate pair could not be written as UTF-8. */
    public static String shortened(String text, int length) {
        if (text.length() <= length) {
            return text;
        }
        return text.substring(0, Character.isLowSurrogate(text.charAt(length)) ? length - 1 : length) + "...";
    }

    /** A sentence with a leading space that offers the nearest candidate, or nothing if there is none. */
    public static String suggestion(String name, Collection<String> candidates) {
        return nearest(name, candidates).map(Spelling::offer).orElse("");
    }

    /** For a name that may well be right and only unknown here: the {@code remedy}, unless it looks like a slip for a candidate. */
    public static String suggestionOr(String remedy, String name, Collection<String> candidates) {
        return nearest(name, candidates)
                .filter(candidate -> distance(lower(name), lower(candidate)) <= Math.max(2, name.length() / 4))
                .map(Spelling::offer)
                .orElse(" " + remedy);
    }

    private static Optional<String> nearest(String name, Collection<String> candidates) {
        return candidates.stream()
                .sorted()
                .min(Comparator.comparingInt(candidate -> distance(lower(name), lower(candidate))));
    }

    private static String offer(String candidate) {
        return " Did you mean " + candidate + "?";
    }

    private static String lower(String name) {
        return name.toLowerCase(Locale.ROOT);
    }

    private static int distance(String from, String to) {
        int[] costs = IntStream.rangeClosed(0, to.length()).toArray();
        for (int i = 1; i <= from.length(); i++) {
            int diagonal = costs[0];
            costs[0] = i;
            for (int j = 1; j <= to.length(); j++) {
                int replace = diagonal + (from.charAt(i - 1) == to.charAt(j - 1) ? 0 : 1);
                diagonal = costs[j];
                costs[j] = Math.min(replace, Math.min(costs[j], costs[j - 1]) + 1);
            }
        }
        return costs[to.length()];
    }
}
