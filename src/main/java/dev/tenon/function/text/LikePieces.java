package dev.tenon.function.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tenon.value.Utf8;
import dev.tenon.value.Words;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.LongVector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** A LIKE pattern without {@code _}: a prefix, pieces to find in order, and a suffix, with {@code %} between them. */
public final class LikePieces {
    private final byte[][] pieces;

    private LikePieces(List<String> pieces) {
        this.pieces = pieces.stream().map(piece -> piece.getBytes(UTF_8)).toArray(byte[][]::new);
    }

    /** Empty if the pattern needs the general matcher. */
    public static Optional<LikePieces> of(String pattern) {
        List<String> pieces = new ArrayList<>();
        StringBuilder piece = new StringBuilder();
        int index = 0;
        while (index < pattern.length()) {
            char next = pattern.charAt(index++);
            if (next == '_') {
                return Optional.empty();
            }
            if (next == '%') {
                pieces.add(piece.toString());
                piece.setLength(0);
            } else {
                boolean escapes = next == '\\' && (pattern.startsWith("%", index) || pattern.startsWith("_", index));
                piece.append(escapes ? pattern.charAt(index++) : next);
            }
        }
        pieces.add(piece.toString());
        return Optional.of(new LikePieces(pieces));
    }

    public LongVector match(BytesVector text) {
        return Words.compute(
                text.size(), text.nulls(), row -> Words.of(matches(text.data(), text.start(row), Utf8.end(text, row))));
    }

    /** The earliest place for each piece leaves the most room for the rest, so nothing is tried twice. */
    private boolean matches(byte[] data, int start, int end) {
        byte[] prefix = pieces[0];
        if (pieces.length == 1) {
            return Arrays.equals(data, start, end, prefix, 0, prefix.length);
        }
        byte[] suffix = pieces[pieces.length - 1];
        int position = start + prefix.length;
        int limit = end - suffix.length;
        if (position > limit
                || !Utf8.isAt(data, start, prefix, 0, prefix.length)
                || !Utf8.isAt(data, limit, suffix, 0, suffix.length)) {
            return false;
        }
        for (int index = 1; index < pieces.length - 1; index++) {
            int found = Utf8.indexOf(data, position, limit, pieces[index], 0, pieces[index].length);
            if (found < 0) {
                return false;
            }
            position = found + pieces[index].length;
        }
        return true;
    }
}
