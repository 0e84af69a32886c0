package dev.tenon.function.text;

import static dev.tenon.function.define.Parameter.INTEGER;
import static dev.tenon.function.define.Parameter.TEXT;

import dev.tenon.common.TenonException;
import dev.tenon.common.Units;
import dev.tenon.expression.Call;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.expression.Traits;
import dev.tenon.function.define.Definition;
import dev.tenon.function.define.Operands;
import dev.tenon.function.define.Parameter;
import dev.tenon.function.define.Prepared;
import dev.tenon.function.define.Rowwise;
import dev.tenon.value.TextsBuilder;
import dev.tenon.value.Words;
import dev.tenon.vector.ListVector;
import dev.tenon.vector.Slices;
import dev.tenon.vector.Type;
import dev.tenon.vector.Vector;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/** Functions whose second argument is a Java regular expression. An invalid one gives NULL unless it is a constant. */
public final class RegularExpressions {
    private static final Pattern REPEATED_GROUP = Pattern.compile("(\\)|\\\\[RX])\\s*[*+{]");

    public static final List<Definition> DEFINITIONS = List.of(
            Definition.of(
                            "rlike",
                            "a RLIKE p: whether some part of a matches the Java regular expression p; FALSE if p is empty",
                            Traits.STRICT.failingIf(call -> canOverflow(call)),
                            checked(Parameter.signature(Type.BOOLEAN, TEXT, TEXT)),
                            Prepared.using(
                                    RegularExpressions::matcher,
                                    patterns -> Rowwise.words((operands, row) -> {
                                        Matcher matcher = patterns.get(operands.bytes(1), row);
                                        return matcher == null
                                                ? operands.noAnswer(row)
                                                : Words.of(operands.bytes(1).length(row) > 0
                                                        && find(matcher.reset(operands.text(0, row))));
                                    })))
                    .alsoNamed("regexp"),
            Definition.of(
                    "regexp_extract",
                    "regexp_extract(a, p[, group]): a group of the first match, by default 1; empty if nothing matches",
                    Traits.STRICT.failingIf(call -> canOverflow(call)),
                    checked(Parameter.withDefault(new Literal(Type.INT, 1L), Type.STRING, TEXT, TEXT, INTEGER)),
                    Prepared.using(
                            RegularExpressions::matcher,
                            patterns -> Rowwise.text((operands, row) -> extract(patterns, operands, row)))),
            Definition.of(
                    "regexp_replace",
                    "regexp_replace(a, p, new): a with new for each match; $1 in new is the first group",
                    Traits.STRICT.failingIf(call -> canOverflow(call) || !Growth.isShort(call.argument(2))),
                    checked(Parameter.signature(Type.STRING, TEXT, TEXT, TEXT)),
                    Prepared.using(
                            RegularExpressions::matcher,
                            patterns -> Rowwise.text((operands, row) -> replace(patterns, operands, row)))),
            Definition.of(
                    "split",
                    "split(a, p): an array of the texts around the matches, empty ones included",
                    Traits.STRICT.failingIf(call -> canOverflow(call)),
                    checked(Parameter.signature(Type.array(Type.STRING), TEXT, TEXT)),
                    Prepared.using(
                            RegularExpressions::matcher,
                            patterns ->
                                    (call, arguments) -> input -> split(patterns, new Operands(arguments, input)))));

    private RegularExpressions() {}

    /** Java recurses for each repetition of a group, of a line break and of a grapheme. */
    private static boolean canOverflow(Call call) {
        return canOverflow(call.argument(1));
    }

    public static boolean canOverflow(Expression expression) {
        return !(expression instanceof Literal literal && literal.value() instanceof String pattern)
                || REPEATED_GROUP.matcher(pattern).find();
    }

    private static Definition.Resolver checked(Definition.Resolver resolver) {
        return given -> {
            Expression call = resolver.resolve(given);
            requireValid(given.get(1));
            return call;
        };
    }

    /** Fails if it is a constant and no regular expression. */
    public static void requireValid(Expression expression) {
        if (expression instanceof Literal literal && literal.value() instanceof String pattern) {
            try {
                Pattern.compile(pattern);
            } catch (PatternSyntaxException invalid) {
                throw TenonException.usage(
                        Expressions.toSql(literal) + " is not a regular expression: " + invalid.getDescription() + ".");
            }
        }
    }

    public static @Nullable Matcher matcher(String pattern) {
        try {
            return Pattern.compile(pattern).matcher("");
        } catch (PatternSyntaxException invalid) {
            return null;
        }
    }

    /** Such a row has an answer that Java cannot reach, so NULL would be a wrong one. */
    private static boolean find(Matcher matcher) {
        try {
            return matcher.find();
        } catch (StackOverflowError tooDeep) {
            throw TenonException.resources(
                    "The regular expression " + matcher.pattern() + " ran out of stack on a text of "
                            + Units.count(matcher.regionEnd(), "character")
                            + ". Repeat a character class, as in [ab]*, rather than a group, as in (a|b)*.",
                    null);
        }
    }

    private static @Nullable String extract(Prepared<Matcher> patterns, Operands operands, int row) {
        Matcher matcher = patterns.get(operands.bytes(1), row);
        if (matcher == null) {
            return null;
        }
        if (!find(matcher.reset(operands.text(0, row)))) {
            return "";
        }
        long group = operands.word(2, row);
        return group < 0 || group > matcher.groupCount() ? null : matcher.group((int) group);
    }

    private static @Nullable String replace(Prepared<Matcher> patterns, Operands operands, int row) {
        Matcher matcher = patterns.get(operands.bytes(1), row);
        if (matcher == null) {
            return null;
        }
        String replacement = operands.text(2, row);
        StringBuilder result = new StringBuilder();
        matcher.reset(operands.text(0, row));
        while (find(matcher)) {
            try {
                matcher.appendReplacement(result, replacement);
            } catch (IllegalArgumentException | IndexOutOfBoundsException noSuchGroup) {
                return null;
            }
            Growth.check("regexp_replace", result.length() - matcher.end());
        }
        return matcher.appendTail(result).toString();
    }

    /** Hands over the texts around the first {@code matches} matches. */
    public static void forEachPiece(Matcher matcher, String text, int matches, Consumer<String> pieces) {
        int position = 0;
        matcher.reset(text);
        for (int found = 0; found < matches && find(matcher); ) {
            // As in String.split, an empty match at the very start divides nothing.
            if (matcher.end() > 0) {
                pieces.accept(text.substring(position, matcher.start()));
                position = matcher.end();
                found++;
            }
        }
        pieces.accept(text.substring(position));
    }

    private static Vector split(Prepared<Matcher> patterns, Operands operands) {
        long[] lists = new long[operands.bytes(0).size()];
        TextsBuilder pieces = new TextsBuilder();
        for (int row = 0; row < lists.length; row++) {
            Matcher matcher = operands.isNull(row) ? null : patterns.get(operands.bytes(1), row);
            if (matcher == null) {
                operands.noAnswer(row);
                continue;
            }
            int first = pieces.size();
            forEachPiece(matcher, operands.text(0, row), Integer.MAX_VALUE, pieces::add);
            lists[row] = Slices.of(first, pieces.size() - first);
        }
        return new ListVector(pieces.build(), lists, operands.nulls());
    }
}
