package dev.tenon.function.text;

import dev.tenon.expression.Call;
import dev.tenon.expression.Casts;
import dev.tenon.expression.Coercions;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Implementation;
import dev.tenon.expression.Input;
import dev.tenon.expression.Kernel;
import dev.tenon.expression.Literal;
import dev.tenon.expression.Traits;
import dev.tenon.function.define.Definition;
import dev.tenon.function.define.Invocation;
import dev.tenon.function.define.Rowwise;
import dev.tenon.value.BytesBuilder;
import dev.tenon.value.Utf8;
import dev.tenon.value.Words;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Bytes;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Nulls;
import dev.tenon.vector.Slices;
import dev.tenon.vector.Type;
import dev.tenon.vector.Vector;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;

/** Functions of text. Those that only cut it share the bytes of their argument. */
public final class TextFunctions {
    private static final HexFormat HEX = HexFormat.of().withUpperCase();

    public static final List<Definition> DEFINITIONS = List.of(
            Definition.of(
                            "concat",
                            "concat(a, b, ...), a || b: the texts end to end; NULL if any is",
                            Traits.STRICT,
                            TextFunctions::resolveConcat,
                            (call, arguments) -> input -> concat(arguments, input))
                    .alsoNamed("||"),
            Definition.of(
                            "substr",
                            "substr(a, start[, length]): characters from start, counted from 1 or, if negative, from"
                                    + " the end",
                            Traits.STRICT,
                            TextFunctions::resolveSubstring,
                            TextFunctions::compileSubstring)
                    .alsoNamed("substring"),
            Definition.of(
                    "length",
                    "length(a): the characters in a text, or the bytes in a binary",
                    Traits.STRICT,
                    given -> given.expect(1).returning(Type.INT, given.textOrBinary(0)),
                    TextFunctions::compileLength),
            Definition.shorthand(
                            "char_length",
                            "char_length(a): the characters in a text, or in a binary read as UTF-8",
                            given -> given.expect(1).call("length", given.text(0)))
                    .alsoNamed("character_length"),
            letterCase("upper", "upper(a): in capitals", true).alsoNamed("ucase"),
            letterCase("lower", "lower(a): in small letters", false).alsoNamed("lcase"),
            trim("trim", "trim(a[, characters]): without blanks, or those characters, at either end", true, true),
            trim("ltrim", "ltrim(a[, characters]): without blanks, or those characters, at its start", true, false),
            trim("rtrim", "rtrim(a[, characters]): without blanks, or those characters, at its end", false, true),
            Definition.of(
                    "hex",
                    "hex(a): an integer, or the bytes of a text or binary, in hexadecimal",
                    Traits.STRICT,
                    given -> given.expect(1)
                            .returning(Type.STRING, given.type(0).isIntegral() ? given.get(0) : given.textOrBinary(0)),
                    (call, arguments) -> input -> hex(arguments.get(0).evaluate(input))));

    private TextFunctions() {}

    /** Arguments that are all BINARY, all CHAR or all VARCHAR give that kind of result. */
    private static Expression resolveConcat(Invocation given) {
        List<Type> types = Expressions.types(given.expect(1, Invocation.ANY).arguments());
        Type.Kind kind = types.get(0).kind();
        boolean alike = types.stream().allMatch(type -> type.kind() == kind);
        if (alike && kind == Type.Kind.BINARY) {
            return given.returning(Type.BINARY, given.arguments());
        }
        long length = types.stream().mapToLong(Type::precision).sum();
        Type type = Type.STRING;
        if (alike && kind == Type.Kind.CHAR && length <= Casts.MAX_CHAR_LENGTH) {
            type = Type.character((int) length);
        } else if (alike && kind == Type.Kind.VARCHAR && length <= Casts.MAX_VARCHAR_LENGTH) {
            type = Type.varchar((int) length);
        }
        return given.returning(type, given.each(given::text));
    }

    private static Vector concat(List<Kernel> arguments, Input input) {
        BytesVector[] parts = new BytesVector[arguments.size()];
        boolean[] nulls = null;
        for (int index = 0; index < parts.length; index++) {
            parts[index] = arguments.get(index).bytes(input);
            nulls = Nulls.either(nulls, parts[index].nulls());
        }
        long bytes = 0;
        for (int index = 0; index < parts.length; index++) {
            parts[index] = withSlack(parts[index]);
            bytes += Slices.totalLength(parts[index].slices());
        }
        BytesBuilder result = new BytesBuilder(input.size(), (int) Math.min(bytes, Batch.TARGET_BYTES));
        for (int row = 0; row < input.size(); row++) {
            if (nulls == null || !nulls[row]) {
                for (BytesVector part : parts) {
                    result.append(part.data(), part.start(row), part.length(row));
                }
                result.endRow(row);
            }
        }
        return result.build(nulls);
    }

    /** A short constant is copied fastest from an array with room after it. */
    private static BytesVector withSlack(BytesVector text) {
        return text.data().length < Bytes.SLACK
                ? new BytesVector(Arrays.copyOf(text.data(), 2 * Bytes.SLACK), text.slices(), text.nulls())
                : text;
    }

    private static Expression resolveSubstring(Invocation given) {
        given.expect(2, 3);
        return given.returning(
                given.type(0).equals(Type.BINARY) ? Type.BINARY : Type.STRING,
                given.each(index -> index == 0 ? given.textOrBinary(0) : given.integer(index)));
    }

    private static Kernel compileSubstring(Call call, List<Kernel> arguments) {
        boolean binary = call.type().equals(Type.BINARY);
        Kernel length = arguments.size() == 3
                ? arguments.get(2)
                : new Kernel.Constant(new Literal(Type.BIGINT, Long.MAX_VALUE));
        return input -> {
            BytesVector text = arguments.get(0).bytes(input);
            LongVector positions = arguments.get(1).words(input);
            LongVector lengths = length.words(input);
            long[] slices = new long[text.size()];
            for (int row = 0; row < slices.length; row++) {
                slices[row] = substring(text, row, positions.values()[row], lengths.values()[row], binary);
            }
            return new BytesVector(
                    text.data(), slices, Nulls.either(text.nulls(), Nulls.either(positions.nulls(), lengths.nulls())));
        };
    }

    private static long substring(BytesVector text, int row, long position, long length, boolean binary) {
        byte[] data = text.data();
        int start = text.start(row);
        int end = start + text.length(row);
        long skipped = position >= 0
                ? Math.max(0, position - 1)
                : position + (binary ? end - start : Utf8.codePoints(data, start, end));
        if (skipped < 0 || length <= 0) {
            return Slices.EMPTY;
        }
        int first = binary ? start + (int) Math.min(skipped, end - start) : Utf8.skip(data, start, end, skipped);
        int last = binary ? first + (int) Math.min(length, end - first) : Utf8.skip(data, first, end, length);
        return Slices.of(first, last - first);
    }

    private static Kernel compileLength(Call call, List<Kernel> arguments) {
        boolean binary = call.argument(0).type().equals(Type.BINARY);
        return input -> {
            BytesVector text = arguments.get(0).bytes(input);
            return Words.compute(
                    text.size(),
                    text.nulls(),
                    row -> binary
                            ? text.length(row)
                            : Utf8.codePoints(text.data(), text.start(row), text.start(row) + text.length(row)));
        };
    }

    private static Definition.Scalar letterCase(String name, String description, boolean upper) {
        return Definition.of(
                name,
                description,
                Traits.STRICT,
                given -> {
                    Expression text = given.expect(1).text(0);
                    return Coercions.cast(given.returning(Type.STRING, text), text.type());
                },
                (call, arguments) -> input -> changeCase(arguments.get(0).bytes(input), upper));
    }

    private static Vector changeCase(BytesVector text, boolean upper) {
        BytesBuilder result = new BytesBuilder(text.size());
        byte[] data = text.data();
        int first = upper ? 'a' : 'A';
        int last = upper ? 'z' : 'Z';
        for (int row = 0; row < text.size(); row++) {
            int start = text.start(row);
            int end = text.isNull(row) ? start : start + text.length(row);
            if (Utf8.isAscii(data, start, end)) {
                for (int position = start; position < end; position++) {
                    int unit = data[position];
                    result.append(unit >= first && unit <= last ? unit ^ ('a' - 'A') : unit);
                }
            } else {
                String decoded = text.textAt(row);
                result.append(upper ? decoded.toUpperCase(Locale.ROOT) : decoded.toLowerCase(Locale.ROOT));
            }
            result.endRow(row);
        }
        return result.build(text.nulls());
    }

    private static Definition.Scalar trim(String name, String description, boolean leading, boolean trailing) {
        return Definition.of(
                name,
                description,
                Traits.STRICT,
                given -> given.expect(1, 2).returning(Type.STRING, given.each(given::text)),
                (call, arguments) -> arguments.size() == 2
                        ? trimCharacters(leading, trailing).compile(call, arguments)
                        : input -> {
                            BytesVector text = arguments.get(0).bytes(input);
                            long[] slices = new long[text.size()];
                            for (int row = 0; row < slices.length; row++) {
                                int start = text.start(row);
                                int end = start + text.length(row);
                                start = leading ? Utf8.afterLeadingBlanks(text.data(), start, end) : start;
                                end = trailing ? Utf8.beforeTrailingBlanks(text.data(), start, end) : end;
                                slices[row] = Slices.of(start, end - start);
                            }
                            return new BytesVector(text.data(), slices, text.nulls());
                        });
    }

    private static Implementation trimCharacters(boolean leading, boolean trailing) {
        return Rowwise.text((operands, row) -> {
            String text = operands.text(0, row);
            String unwanted = operands.text(1, row);
            int start = 0;
            int end = text.length();
            while (leading && start < end && unwanted.indexOf(text.codePointAt(start)) >= 0) {
                start = text.offsetByCodePoints(start, 1);
            }
            while (trailing && start < end && unwanted.indexOf(text.codePointBefore(end)) >= 0) {
                end = text.offsetByCodePoints(end, -1);
            }
            return text.substring(start, end);
        });
    }

    private static Vector hex(Vector values) {
        return BytesBuilder.ofText(
                values,
                row -> values instanceof BytesVector bytes
                        ? HEX.formatHex(bytes.bytesAt(row))
                        : Long.toHexString(((LongVector) values).values()[row]).toUpperCase(Locale.ROOT));
    }
}
