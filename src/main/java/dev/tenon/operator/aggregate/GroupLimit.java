package dev.tenon.operator.aggregate;

import static java.util.stream.Collectors.joining;

import dev.tenon.common.Spelling;
import dev.tenon.common.TenonException;
import dev.tenon.common.Units;
import dev.tenon.expression.Column;
import dev.tenon.expression.Expressions;
import dev.tenon.value.ValueText;
import dev.tenon.vector.Vector;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What one group, or one frame of a window, may collect. It cannot be divided, so this does not depend on the memory, and fits any container. */
public final class GroupLimit {
    public static final long BYTES = 16 * Units.MB;

    private GroupLimit() {}

    static TenonException passedByGroup(Column output, List<Column> keys, List<Vector> values) {
        return passed(
                output,
                keys.isEmpty() ? "the query" : "the group of " + describe(keys, values),
                "group. Group by more columns");
    }

    public static TenonException passedByFrame(Column output, List<Column> keys, List<Vector> values) {
        return passed(
                output,
                keys.isEmpty() ? "a frame" : "a frame of " + describe(keys, values),
                "frame. Narrow the frame, partition by more columns");
    }

    private static TenonException passed(Column output, String what, String unitAndRemedy) {
        return TenonException.data(
                "With " + Spelling.shortened(output.name(), 60) + ", " + what + " collects over " + Units.bytes(BYTES)
                        + ", which is the limit for one " + unitAndRemedy + ", or filter out some of its rows.",
                null);
    }

    private static String describe(List<Column> keys, List<Vector> values) {
        List<@Nullable String> texts = ValueText.ofRow(Expressions.types(keys), values);
        return IntStream.range(0, keys.size())
                .mapToObj(index -> keys.get(index).name() + " = "
                        + Optional.ofNullable(texts.get(index))
                                .map(Spelling::quoted)
                                .orElse("NULL"))
                .collect(joining(", "));
    }
}
