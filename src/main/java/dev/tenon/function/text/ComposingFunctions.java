package dev.tenon.function.text;

import static dev.tenon.function.define.Parameter.INTEGER;
import static dev.tenon.function.define.Parameter.TEXT;

import dev.tenon.expression.Expression;
import dev.tenon.expression.Input;
import dev.tenon.expression.Kernel;
import dev.tenon.expression.Traits;
import dev.tenon.function.define.Definition;
import dev.tenon.function.define.Invocation;
import dev.tenon.function.define.Operands;
import dev.tenon.function.define.Parameter;
import dev.tenon.function.define.Rowwise;
import dev.tenon.value.BytesBuilder;
import dev.tenon.value.Utf8;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.ListVector;
import dev.tenon.vector.Type;
import dev.tenon.vector.Vector;
import java.util.List;
import java.util.Locale;

/** Builds text by joining, padding, repeating or changing characters. */
public final class ComposingFunctions {
    public static final List<Definition> DEFINITIONS = List.of(
            Definition.of(
                    "concat_ws",
                    "concat_ws(separator, a, ...): texts and arrays of texts with the separator between; a NULL"
                            + " argument is skipped, a NULL element is written as null",
                    Traits.LENIENT,
                    ComposingFunctions::resolveJoin,
                    (call, arguments) -> input -> join(arguments, input)),
            pad("lpad", "before", true),
            pad("rpad", "after", false),
            Definition.of(
                    "repeat",
                    "repeat(a, n): a, n times",
                    Traits.STRICT.failingIf(call -> !Growth.isFew(call.argument(1))),
                    Parameter.signature(Type.STRING, TEXT, INTEGER),
                    Rowwise.bytes((operands, row, result) ->
                            repeat("repeat", operands.bytes(0), row, operands.word(1, row), result))),
            Definition.of(
                    "space",
                    "space(n): n blanks",
                    Traits.STRICT.failingIf(call -> !Growth.isFew(call.argument(0))),
                    Parameter.signature(Type.STRING, INTEGER),
                    Rowwise.bytes(ComposingFunctions::space)),
            Definition.of(
                    "reverse",
                    "reverse(a): the characters from last to first",
                    Traits.STRICT,
                    Parameter.signature(Type.STRING, TEXT),
                    Rowwise.bytes(ComposingFunctions::reverse)),
            Definition.of(
                    "translate",
                    "translate(a, from, to): a with each character of from changed to the one at its place in to, or"
                            + " dropped if there is none",
                    Traits.STRICT,
                    Parameter.signature(Type.STRING, TEXT, TEXT, TEXT),
                    Rowwise.bytes(ComposingFunctions::translate)),
            Definition.of(
                    "initcap",
                    "initcap(a): in small letters, but for a capital at the start and after white space",
                    Traits.STRICT,
                    Parameter.signature(Type.STRING, TEXT),
                    Rowwise.bytes(ComposingFunctions::capitalize)));

    private ComposingFunctions() {}

    private static Expression resolveJoin(Invocation given) {
        return given.expect(2, Invocation.ANY).returning(Type.STRING, given.each(index -> {
            Type type = given.type(index);
            if (index == 0 || type.kind() != Type.Kind.ARRAY) {
                return given.text(index);
            }
            if (!type.elementType().isText()) {
                throw given.wrong(index, "a string or an array of strings");
            }
            return given.get(index);
        }));
    }

    private static Vector join(List<Kernel> arguments, Input input) {
        BytesVector separator = arguments.get(0).bytes(input);
        Vector[] parts =
                arguments.stream().skip(1).map(part -> part.evaluate(input)).toArray(Vector[]::new);
        BytesBuilder result = new BytesBuilder(input.size());
        for (int row = 0; row < input.size(); row++) {
            boolean started = false;
            for (Vector part : parts) {
                if (separator.isNull(row) || part.isNull(row)) {
                    continue;
                }
                if (started) {
                    result.append(separator, row);
                }
                started = true;
                if (part instanceof ListVector lists) {
                    joinElements(lists, separator, row, result);
                } else {
                    result.append((BytesVector) part, row);
                }
            }
            result.endRow(row);
            input.allowance().requireRoomFor(result.length());
        }
        return result.build(separator.nulls());
    }

    /** Hive skips a NULL argument, but spells out a NULL element. */
    private static void joinElements(ListVector lists, BytesVector separator, int row, BytesBuilder result) {
        BytesVector elements = (BytesVector) lists.elements();
        for (int index = 0; index < lists.length(row); index++) {
            if (index > 0) {
                result.append(separator, row);
            }
            if (elements.isNull(lists.start(row) + index)) {
                result.append("null");
            } else {
                result.append(elements, lists.start(row) + index);
            }
        }
    }

    private static Definition.Scalar pad(String name, String where, boolean leading) {
        return Definition.of(
                name,
                name + "(a, n, pad): a cut to n characters, or filled to them with pad " + where
                        + " it; NULL if n is negative or pad is empty",
                Traits.STRICT.failingIf(call -> !Growth.isFew(call.argument(1))),
                Parameter.signature(Type.STRING, TEXT, INTEGER, TEXT),
                Rowwise.bytes((operands, row, result) -> {
                    BytesVector text = operands.bytes(0);
                    BytesVector pad = operands.bytes(2);
                    long wanted = operands.word(1, row);
                    int padCharacters = characters(pad, row);
                    if (wanted < 0 || padCharacters == 0) {
                        operands.noAnswer(row);
                        return;
                    }
                    long missing = Math.max(0, wanted - characters(text, row));
                    appendFirst(text, row, leading ? 0 : wanted, result);
                    repeat(name, pad, row, missing / padCharacters, result);
                    appendFirst(pad, row, missing % padCharacters, result);
                    appendFirst(text, row, leading ? wanted : 0, result);
                }));
    }

    private static int characters(BytesVector text, int row) {
        return Utf8.codePoints(text.data(), text.start(row), Utf8.end(text, row));
    }

    private static void appendFirst(BytesVector text, int row, long characters, BytesBuilder result) {
        int start = text.start(row);
        result.append(text.data(), start, Utf8.skip(text.data(), start, Utf8.end(text, row), characters) - start);
    }

    private static void repeat(String function, BytesVector text, int row, long times, BytesBuilder result) {
        Growth.check(function, (double) times * text.length(row));
        for (long done = 0; done < times && text.length(row) > 0; done++) {
            result.append(text, row);
        }
    }

    private static void space(Operands operands, int row, BytesBuilder result) {
        long count = operands.word(0, row);
        Growth.check("space", (double) count);
        for (long done = 0; done < count; done++) {
            result.append(' ');
        }
    }

    private static void reverse(Operands operands, int row, BytesBuilder result) {
        BytesVector text = operands.bytes(0);
        int end = Utf8.end(text, row);
        for (int position = end - 1; position >= text.start(row); position--) {
            if (position == text.start(row) || Utf8.startsCodePoint(text.data()[position])) {
                result.append(text.data(), position, end - position);
                end = position;
            }
        }
    }

    private static void translate(Operands operands, int row, BytesBuilder result) {
        byte[] data = operands.bytes(0).data();
        BytesVector from = operands.bytes(1);
        BytesVector to = operands.bytes(2);
        int end = Utf8.end(operands.bytes(0), row);
        int position = operands.bytes(0).start(row);
        while (position < end) {
            int length = Utf8.skip(data, position, end, 1) - position;
            int found = Utf8.indexOf(from.data(), from.start(row), Utf8.end(from, row), data, position, length);
            if (found < 0) {
                result.append(data, position, length);
            } else {
                int place = Utf8.codePoints(from.data(), from.start(row), found);
                int first = Utf8.skip(to.data(), to.start(row), Utf8.end(to, row), place);
                result.append(to.data(), first, Utf8.skip(to.data(), first, Utf8.end(to, row), 1) - first);
            }
            position += length;
        }
    }

    private static void capitalize(Operands operands, int row, BytesBuilder result) {
        String text = operands.text(0, row).toLowerCase(Locale.ROOT);
        StringBuilder capitalized = new StringBuilder(text.length());
        boolean startsWord = true;
        int index = 0;
        while (index < text.length()) {
            int character = text.codePointAt(index);
            capitalized.appendCodePoint(startsWord ? Character.toTitleCase(character) : character);
            startsWord = Character.isWhitespace(character);
            index += Character.charCount(character);
        }
        result.append(capitalized.toString());
    }
}
