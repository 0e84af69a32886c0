package dev.tenon.function.text;

import static dev.tenon.function.define.Parameter.INTEGER;
import static dev.tenon.function.define.Parameter.TEXT;

import dev.tenon.expression.Expression;
import dev.tenon.expression.Literal;
import dev.tenon.expression.Traits;
import dev.tenon.function.define.Definition;
import dev.tenon.function.define.Invocation;
import dev.tenon.function.define.Operands;
import dev.tenon.function.define.Parameter;
import dev.tenon.function.define.Rowwise;
import dev.tenon.value.BytesBuilder;
import dev.tenon.value.Utf8;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.Slices;
import dev.tenon.vector.Type;
import java.util.List;

/** Finds one text in another. In UTF-8 a match of bytes is a match of characters, so nothing is decoded. */
public final class SearchFunctions {
    private static final Literal FIRST = new Literal(Type.INT, 1L);
    private static final byte[] COMMA = {','};

    public static final List<Definition> DEFINITIONS = List.of(
            Definition.of(
                    "instr",
                    "instr(a, part): where part first is in a, counted from 1; 0 if nowhere",
                    Traits.STRICT,
                    Parameter.signature(Type.INT, TEXT, TEXT),
                    Rowwise.words((operands, row) -> position(operands.bytes(0), operands.bytes(1), row, 1))),
            Definition.of(
                    "locate",
                    "locate(part, a[, start]): where part first is in a, from start on; 0 if nowhere or if start is NULL",
                    Traits.STRICT,
                    SearchFunctions::resolveLocate,
                    Rowwise.words((operands, row) ->
                            position(operands.bytes(1), operands.bytes(0), row, operands.word(2, row)))),
            Definition.of(
                    "replace",
                    "replace(a, old, new): a with new for each old; unchanged if old is empty",
                    Traits.STRICT.failingIf(call -> !Growth.isShort(call.argument(2))),
                    Parameter.signature(Type.STRING, TEXT, TEXT, TEXT),
                    Rowwise.bytes(SearchFunctions::replace)),
            Definition.of(
                    "substring_index",
                    "substring_index(a, delimiter, n): what precedes the nth delimiter or, if n is negative, follows"
                            + " the nth from the end",
                    Traits.STRICT,
                    Parameter.signature(Type.STRING, TEXT, TEXT, INTEGER),
                    Rowwise.slices(SearchFunctions::substringIndex)),
            Definition.of(
                    "find_in_set",
                    "find_in_set(a, list): the place of a in a list with commas, counted from 1; 0 if it is not there",
                    Traits.STRICT,
                    Parameter.signature(Type.INT, TEXT, TEXT),
                    Rowwise.words(SearchFunctions::findInSet)));

    private SearchFunctions() {}

    private static Expression resolveLocate(Invocation given) {
        Expression start = given.expect(2, 3).size() == 2
                ? FIRST
                : given.call("coalesce", given.integer(2), new Literal(Type.INT, 0L));
        return given.returning(Type.INT, given.text(0), given.text(1), start);
    }

    private static int find(byte[] data, int start, int end, BytesVector parts, int row) {
        return Utf8.indexOf(data, start, end, parts.data(), parts.start(row), parts.length(row));
    }

    private static long position(BytesVector text, BytesVector parts, int row, long from) {
        byte[] data = text.data();
        int start = text.start(row);
        int end = Utf8.end(text, row);
        if (from < 1 || (from > 1 && from - 1 > Utf8.codePoints(data, start, end))) {
            return 0;
        }
        int found = find(data, Utf8.skip(data, start, end, from - 1), end, parts, row);
        return found < 0 ? 0 : 1L + Utf8.codePoints(data, start, found);
    }

    private static void replace(Operands operands, int row, BytesBuilder result) {
        BytesVector text = operands.bytes(0);
        BytesVector old = operands.bytes(1);
        int position = text.start(row);
        int end = Utf8.end(text, row);
        long growth = 0;
        int found = old.length(row) == 0 ? -1 : find(text.data(), position, end, old, row);
        while (found >= 0) {
            growth += operands.bytes(2).length(row) - old.length(row);
            Growth.check("replace", (double) growth);
            result.append(text.data(), position, found - position);
            result.append(operands.bytes(2), row);
            position = found + old.length(row);
            found = find(text.data(), position, end, old, row);
        }
        result.append(text.data(), position, end - position);
    }

    /** As in Hive, occurrences of the delimiter may overlap. */
    private static long substringIndex(Operands operands, int row) {
        BytesVector text = operands.bytes(0);
        BytesVector delimiter = operands.bytes(1);
        long count = operands.word(2, row);
        int length = delimiter.length(row);
        if (count == 0 || length == 0) {
            return Slices.EMPTY;
        }
        int start = text.start(row);
        int end = Utf8.end(text, row);
        int step = Long.signum(count);
        for (int at = step > 0 ? start : end - length; at >= start && at <= end - length; at += step) {
            if (Utf8.isAt(text.data(), at, delimiter.data(), delimiter.start(row), length)) {
                count -= step;
                if (count == 0) {
                    return step > 0 ? Slices.of(start, at - start) : Slices.of(at + length, end - at - length);
                }
            }
        }
        return text.slices()[row];
    }

    private static long findInSet(Operands operands, int row) {
        BytesVector wanted = operands.bytes(0);
        BytesVector list = operands.bytes(1);
        int start = list.start(row);
        int end = Utf8.end(list, row);
        for (int place = 1; start <= end; place++) {
            int comma = Utf8.indexOf(list.data(), start, end, COMMA, 0, 1);
            int length = (comma < 0 ? end : comma) - start;
            if (length == wanted.length(row)
                    && Utf8.isAt(list.data(), start, wanted.data(), wanted.start(row), length)) {
                return place;
            }
            start += length + 1;
        }
        return 0;
    }
}
