package dev.tenon.yarn.launch;

import static java.util.stream.Collectors.joining;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Finds the cause in what YARN says about a container or an application, which can run to pages. */
public final class Diagnostics {
    private static final String STANDARD_ERROR = "bytes of stderr :";
    private static final int MOST_LINES = 3;

    private Diagnostics() {}

    /** The last words of the process if YARN quotes any, and otherwise YARN's own first ones. */
    public static String summary(@Nullable String diagnostics) {
        String text = Objects.requireNonNullElse(diagnostics, "");
        int quoted = text.indexOf(STANDARD_ERROR);
        String lastWords = quoted < 0 ? "" : firstLines(text.substring(quoted + STANDARD_ERROR.length()));
        String summary = lastWords.isEmpty() ? firstLines(text.strip()) : lastWords;
        return summary.isEmpty() ? "YARN gives no reason" : summary;
    }

    /** Up to the first gap, less time stamps, stack frames, Java's warnings and the final full stop. */
    private static String firstLines(String text) {
        return text.replaceFirst("^\\R", "")
                .lines()
                .takeWhile(line -> !line.isBlank() && !line.startsWith("Dump of the process-tree"))
                .filter(line -> !line.startsWith("\t") && !line.startsWith("WARNING: "))
                .limit(MOST_LINES)
                .map(line -> line.replaceAll("\\[\\d{4}-[^]]*]", "").strip())
                .collect(joining(" "))
                .replaceFirst("\\.$", "");
    }
}
