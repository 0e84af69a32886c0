package dev.tenon.function.text;

import dev.tenon.expression.Expression;
import dev.tenon.expression.Literal;
import dev.tenon.expression.Traits;
import dev.tenon.function.define.Definition;
import dev.tenon.function.define.Invocation;
import dev.tenon.function.define.Parameter;
import dev.tenon.function.define.Rowwise;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Type;
import java.text.BreakIterator;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Compares and divides words. */
public final class WordFunctions {
    /** The Soundex code of each letter from A to Z. A vowel parts two equal codes, while H and W do not. */
    private static final String SOUNDS = "0123012-02245501262301-202";

    private static final int SOUNDEX_LENGTH = 4;

    public static final List<Definition> DEFINITIONS = List.of(
            Definition.of(
                    "levenshtein",
                    "levenshtein(a, b): how many characters must be added, dropped or changed to make b of a",
                    Traits.STRICT,
                    Parameter.signature(Type.INT, Parameter.TEXT, Parameter.TEXT),
                    Rowwise.words((operands, row) -> distance(
                            operands.text(0, row).codePoints().toArray(),
                            operands.text(1, row).codePoints().toArray()))),
            Definition.of(
                    "soundex",
                    "soundex(a): the American Soundex code; NULL for letters outside A to Z",
                    Traits.STRICT,
                    Parameter.signature(Type.STRING, Parameter.TEXT),
                    Rowwise.text((operands, row) -> soundex(operands.text(0, row)))),
            Definition.of(
                    "sentences",
                    "sentences(a[, language[, country]]): an array with the words of each sentence as an array",
                    Traits.STRICT,
                    WordFunctions::resolveSentences,
                    Rowwise.values((operands, row) -> sentences(
                            operands.text(0, row), new Locale(operands.text(1, row), operands.text(2, row))))));

    private WordFunctions() {}

    private static int distance(int[] first, int[] second) {
        // The distances from what has been read of the first to each beginning of the second.
        int[] distances = Rows.range(0, second.length + 1);
        for (int character : first) {
            int diagonal = distances[0]++;
            for (int index = 1; index < distances.length; index++) {
                int changed = diagonal + (character == second[index - 1] ? 0 : 1);
                diagonal = distances[index];
                distances[index] = Math.min(changed, 1 + Math.min(diagonal, distances[index - 1]));
            }
        }
        return distances[second.length];
    }

    private static @Nullable String soundex(String text) {
        StringBuilder code = new StringBuilder();
        char previous = '0';
        for (int letter : text.toUpperCase(Locale.ROOT)
                .codePoints()
                .filter(Character::isLetter)
                .toArray()) {
            if (code.length() == SOUNDEX_LENGTH) {
                break;
            }
            if (letter > 'Z') {
                return null;
            }
            char sound = SOUNDS.charAt(letter - 'A');
            if (code.isEmpty()) {
                code.appendCodePoint(letter);
            } else if (sound > '0' && sound != previous) {
                code.append(sound);
            }
            previous = sound == '-' ? previous : sound;
        }
        return code.isEmpty() ? "" : code + "0".repeat(SOUNDEX_LENGTH - code.length());
    }

    private static Expression resolveSentences(Invocation given) {
        Literal none = new Literal(Type.STRING, "");
        IntFunction<Expression> orNone =
                index -> index < given.size() ? given.call("coalesce", given.text(index), none) : none;
        return given.expect(1, 3)
                .returning(Type.array(Type.array(Type.STRING)), given.text(0), orNone.apply(1), orNone.apply(2));
    }

    private static List<List<String>> sentences(String text, Locale locale) {
        BreakIterator words = BreakIterator.getWordInstance(locale);
        return pieces(BreakIterator.getSentenceInstance(locale), text).stream()
                .map(sentence -> pieces(words, sentence).stream()
                        .filter(word -> Character.isLetterOrDigit(word.codePointAt(0)))
                        .toList())
                .toList();
    }

    private static List<String> pieces(BreakIterator breaks, String text) {
        List<String> pieces = new ArrayList<>();
        breaks.setText(text);
        for (int start = 0; breaks.next() != BreakIterator.DONE; start = breaks.current()) {
            pieces.add(text.substring(start, breaks.current()));
        }
        return pieces;
    }
}
