package dev.tenon.function.text;

import static dev.tenon.function.define.Parameter.TEXT;

import dev.tenon.expression.Call;
import dev.tenon.expression.Kernel;
import dev.tenon.expression.Literal;
import dev.tenon.expression.Traits;
import dev.tenon.function.define.Definition;
import dev.tenon.function.define.Parameter;
import dev.tenon.value.Utf8;
import dev.tenon.value.Words;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Nulls;
import dev.tenon.vector.Type;
import java.util.List;

/** Matches text against LIKE patterns, which may differ from row to row. */
public final class PatternFunctions {
    public static final List<Definition> DEFINITIONS = List.of(Definition.of(
            "like",
            "a LIKE p: whether all of a matches p, where % is any text and _ any character",
            Traits.STRICT,
            Parameter.signature(Type.BOOLEAN, TEXT, TEXT),
            PatternFunctions::compileLike));

    private PatternFunctions() {}

    private static Kernel compileLike(Call call, List<Kernel> arguments) {
        Kernel text = arguments.get(0);
        if (call.argument(1) instanceof Literal literal && literal.value() instanceof String pattern) {
            LikePieces pieces = LikePieces.of(pattern).orElse(null);
            if (pieces != null) {
                return input -> pieces.match(text.bytes(input));
            }
        }
        return input -> like(text.bytes(input), arguments.get(1).bytes(input));
    }

    public static LongVector like(BytesVector text, BytesVector patterns) {
        return Words.compute(
                text.size(), Nulls.either(text.nulls(), patterns.nulls()), row -> Words.of(like(text, patterns, row)));
    }

    /** On a mismatch only the latest % need take one more character, so no pattern costs more than a product. */
    private static boolean like(BytesVector texts, BytesVector patterns, int row) {
        byte[] text = texts.data();
        int position = texts.start(row);
        int end = position + texts.length(row);
        byte[] pattern = patterns.data();
        int next = patterns.start(row);
        int patternEnd = next + patterns.length(row);
        int afterWildcard = -1;
        int resume = 0;
        while (position < end) {
            if (next < patternEnd) {
                boolean escaped = pattern[next] == '\\'
                        && next + 1 < patternEnd
                        && (pattern[next + 1] == '%' || pattern[next + 1] == '_');
                if (pattern[next] == '%') {
                    afterWildcard = ++next;
                    resume = position;
                    continue;
                }
                if (pattern[next] == '_') {
                    position = Utf8.skip(text, position, end, 1);
                    next++;
                    continue;
                }
                if (pattern[escaped ? next + 1 : next] == text[position]) {
                    position++;
                    next += escaped ? 2 : 1;
                    continue;
                }
            }
            if (afterWildcard < 0 || afterWildcard == patternEnd) {
                return afterWildcard == patternEnd;
            }
            resume = Utf8.skip(text, resume, end, 1);
            position = resume;
            next = afterWildcard;
        }
        while (next < patternEnd && pattern[next] == '%') {
            next++;
        }
        return next == patternEnd;
    }
}
