package dev.tenon.storage.format.text;

import dev.tenon.expression.Casts;
import dev.tenon.storage.format.text.line.Failures;
import dev.tenon.storage.format.text.line.MapKeys;
import dev.tenon.storage.format.text.line.ScalarText;
import dev.tenon.value.TimeParser;
import dev.tenon.value.Utf8;
import dev.tenon.vector.Batch;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.ListVector;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Slices;
import dev.tenon.vector.StructVector;
import dev.tenon.vector.Type;
import dev.tenon.vector.Vector;
import dev.tenon.vector.Vectors;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Parses a vector of lines a level at a time: cut every text at the level's separator, then parse each vector of pieces
 * as its type. Pieces are slices of the lines, so nothing is copied on the way down.
 *
 * <p>As in Hive, a missing or malformed value is NULL, and surplus fields are ignored.
 */
final class LineParser {
    private final TextFormat format;

    private final Failures failures;
    private String column = "";

    LineParser(TextFormat format, Failures failures) {
        this.format = format;
        this.failures = failures;
    }

    Batch parse(BytesVector lines, List<Integer> positions) {
        int needed = positions.stream().mapToInt(position -> position + 1).max().orElse(0);
        boolean takesRest = format.lastTakesRest() && needed == format.columns().size();
        int count = Math.max(1, needed);
        return parseFields(
                format.longSeparator() == null ? cut(lines, 0, count, takesRest) : cutAtLongSeparator(lines, count),
                positions);
    }

    Batch parseFields(List<BytesVector> fields, List<Integer> positions) {
        List<Vector> columns = new ArrayList<>();
        for (int position : positions) {
            column = format.columns().get(position).name();
            columns.add(parse(format.columns().get(position).type(), fields.get(position), 1));
        }
        return new Batch(fields.get(0).size(), columns);
    }

    private Vector convert(BytesVector text, Type type) {
        // Hive does not ask the formats about a text that is too short to be a date.
        Vector values = format.times().cast(format.times().applyTo(type) ? withoutShort(text) : text, type);
        values = type.kind() == Type.Kind.BOOLEAN && format.shortBooleans() ? withShortBooleans(text, values) : values;
        return failures.note(text, values, column);
    }

    private static BytesVector withoutShort(BytesVector text) {
        boolean[] nulls = new boolean[text.size()];
        for (int row = 0; row < nulls.length; row++) {
            nulls[row] = text.isNull(row) || text.length(row) < TimeParser.LEAST_STORED_LENGTH;
        }
        return text.withNulls(nulls);
    }

    private static Vector withShortBooleans(BytesVector text, Vector words) {
        long[] values = ((LongVector) words).values().clone();
        boolean[] nulls = new boolean[values.length];
        for (int row = 0; row < values.length; row++) {
            int letter =
                    text.isNull(row) || text.length(row) != 1 ? -1 : "0fF1tT".indexOf(text.data()[text.start(row)]);
            values[row] = letter < 0 ? values[row] : letter / 3;
            nulls[row] = letter < 0 && words.isNull(row);
        }
        return new LongVector(values, nulls);
    }

    private Vector parse(Type type, BytesVector pieces, int level) {
        BytesVector text = pieces.withNulls(findNulls(pieces));
        return switch (type.kind()) {
            case VOID, INTERVAL -> Vectors.allNull(type, text.size());
            case ARRAY -> {
                ListVector items = items(text, level);
                Vector elements = parse(type.elementType(), (BytesVector) items.elements(), level + 1);
                yield new ListVector(elements, items.slices(), text.nulls());
            }
            case MAP -> {
                ListVector items = items(text, level);
                BytesVector entries = (BytesVector) items.elements();
                List<Vector> members = members(type, cut(entries, level + 1, 2, true), level + 2);
                yield MapKeys.distinct(
                        type,
                        new ListVector(new StructVector(entries.size(), members, null), items.slices(), text.nulls()),
                        MapKeys.Winner.FIRST);
            }
            case STRUCT ->
                new StructVector(
                        text.size(),
                        members(type, cut(text, level, type.children().size(), false), level + 1),
                        text.nulls());
            case UNION -> unions(type, text, level);
            case BINARY -> ScalarText.decodeBinaries(unescape(text), bytes -> format.base64());
            // A copy lets go of the other columns' bytes.
            case STRING, VARCHAR, CHAR -> Casts.cast(unescape(text).compact(), Type.STRING, type);
            case BOOLEAN, TINYINT, SMALLINT, INT, BIGINT, FLOAT, DOUBLE, DECIMAL, DATE, TIMESTAMP, INSTANT ->
                convert(unescape(text), type);
        };
    }

    private List<Vector> members(Type type, List<BytesVector> pieces, int level) {
        return IntStream.range(0, pieces.size())
                .mapToObj(index -> parse(type.children().get(index).type(), pieces.get(index), level))
                .toList();
    }

    private Vector unions(Type type, BytesVector text, int level) {
        List<BytesVector> halves = cut(text, level, 2, true);
        LongVector given = (LongVector) parse(Type.INT, halves.get(0), level + 1);
        int choices = type.children().size();
        long[] tags = new long[text.size()];
        boolean[] nulls = new boolean[text.size()];
        for (int row = 0; row < tags.length; row++) {
            nulls[row] = given.isNull(row) || given.values()[row] < 0 || given.values()[row] >= choices;
            tags[row] = nulls[row] ? 0 : given.values()[row];
        }
        List<BytesVector> values = new ArrayList<>();
        for (int tag = 0; tag < choices; tag++) {
            boolean[] absent = new boolean[tags.length];
            for (int row = 0; row < tags.length; row++) {
                absent[row] = nulls[row] || tags[row] != tag || halves.get(1).isNull(row);
            }
            values.add(halves.get(1).withNulls(absent));
        }
        List<Vector> members = new ArrayList<>(members(type, values, level + 1));
        members.add(0, new LongVector(tags, null));
        return new StructVector(text.size(), members, nulls);
    }

    /**
     * The first {@code count} pieces of each text, NULL where it has fewer.
     *
     * @param lastTakesRest whether the last piece runs to the end, over any further separators
     */
    private List<BytesVector> cut(BytesVector text, int level, int count, boolean lastTakesRest) {
        long[][] slices = new long[count][text.size()];
        boolean[][] missing = new boolean[count][text.size()];
        for (int row = 0; row < text.size(); row++) {
            int end = text.start(row) + text.length(row);
            int start = text.isNull(row) ? end + 1 : text.start(row);
            for (int piece = 0; piece < count; piece++) {
                if (start > end) {
                    missing[piece][row] = true;
                } else {
                    int stop = lastTakesRest && piece == count - 1 ? end : separator(text.data(), start, end, level);
                    slices[piece][row] = Slices.of(start, stop - start);
                    start = stop + 1;
                }
            }
        }
        return IntStream.range(0, count)
                .mapToObj(piece -> new BytesVector(text.data(), slices[piece], missing[piece]))
                .toList();
    }

    /** As in Hive, no escape protects such a separator. */
    private List<BytesVector> cutAtLongSeparator(BytesVector lines, int count) {
        byte[] separator = format.fieldSeparator();
        long[][] slices = new long[count][lines.size()];
        boolean[][] missing = new boolean[count][lines.size()];
        for (int row = 0; row < lines.size(); row++) {
            int start = lines.start(row);
            int end = start + lines.length(row);
            for (int piece = 0; piece < count; piece++) {
                missing[piece][row] = start > end;
                if (start <= end) {
                    int found = Utf8.indexOf(lines.data(), start, end, separator, 0, separator.length);
                    slices[piece][row] = Slices.of(start, (found < 0 ? end : found) - start);
                    start = (found < 0 ? end : found) + separator.length;
                }
            }
        }
        return IntStream.range(0, count)
                .mapToObj(piece -> new BytesVector(lines.data(), slices[piece], missing[piece]))
                .toList();
    }

    /** All the pieces of each text. An empty text has none. */
    private ListVector items(BytesVector text, int level) {
        LongStream.Builder items = LongStream.builder();
        long[] lists = new long[text.size()];
        int count = 0;
        for (int row = 0; row < text.size(); row++) {
            if (text.isNull(row) || text.length(row) == 0) {
                continue;
            }
            int first = count;
            int end = text.start(row) + text.length(row);
            for (int start = text.start(row); start <= end; count++) {
                int stop = separator(text.data(), start, end, level);
                items.add(Slices.of(start, stop - start));
                start = stop + 1;
            }
            lists[row] = Slices.of(first, count - first);
        }
        return new ListVector(new BytesVector(text.data(), items.build().toArray(), null), lists, null);
    }

    /** The position of the next separator that is not escaped, or {@code end}. */
    private int separator(byte[] data, int start, int end, int level) {
        byte separator = format.separators()[level];
        int escape = format.escape();
        int position = start;
        while (position < end && data[position] != separator) {
            position += data[position] == escape ? 2 : 1;
        }
        return Math.min(position, end);
    }

    private boolean @Nullable [] findNulls(BytesVector text) {
        byte[] nullText = format.nullText();
        boolean[] nulls = new boolean[text.size()];
        boolean any = false;
        for (int row = 0; row < nulls.length; row++) {
            int start = text.start(row);
            nulls[row] = text.isNull(row)
                    || Arrays.equals(text.data(), start, start + text.length(row), nullText, 0, nullText.length);
            any |= nulls[row];
        }
        return any ? nulls : null;
    }

    private BytesVector unescape(BytesVector text) {
        if (format.escape() == TextFormat.NO_ESCAPE) {
            return text;
        }
        byte[] plain = new byte[(int) Slices.totalLength(text.slices())];
        long[] slices = new long[text.size()];
        int length = 0;
        for (int row = 0; row < slices.length; row++) {
            int first = length;
            int position = text.start(row);
            int end = position + text.length(row);
            while (position < end) {
                byte next = text.data()[position++];
                if (next == format.escape() && position < end) {
                    next = text.data()[position++];
                    next = next == 'n' ? (byte) '\n' : next == 'r' ? (byte) '\r' : next;
                }
                plain[length++] = next;
            }
            slices[row] = Slices.of(first, length - first);
        }
        return new BytesVector(plain, slices, text.nulls());
    }
}
