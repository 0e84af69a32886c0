package dev.tenon.function.text;

import static java.util.Objects.requireNonNull;

import dev.tenon.common.Spelling;
import dev.tenon.common.TenonException;
import dev.tenon.expression.Call;
import dev.tenon.expression.Kernel;
import dev.tenon.expression.Traits;
import dev.tenon.function.define.Definition;
import dev.tenon.function.define.Invocation;
import dev.tenon.function.define.Parameter;
import dev.tenon.function.define.Prepared;
import dev.tenon.function.define.Rowwise;
import dev.tenon.value.BytesBuilder;
import dev.tenon.value.JavaValues;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.Type;
import dev.tenon.vector.Vector;
import java.util.IllegalFormatException;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes values into text. */
public final class FormatFunctions {
    /** A conversion's width and precision. */
    private static final Pattern SIZES = Pattern.compile("%(?:%|(?:\\d+\\$)?[-#+ 0,(<]*(\\d+)?(?:\\.(\\d+))?)");

    public static final List<Definition> DEFINITIONS = List.of(
            Definition.of(
                    "printf",
                    "printf(format, a, ...): the values in a format of Java's Formatter; fails if they do not fit it",
                    Traits.LENIENT.failingIf(call -> true),
                    given -> given.expect(1, Invocation.ANY)
                            .returning(
                                    Type.STRING,
                                    given.each(index -> index == 0
                                            ? given.text(0)
                                            : given.as(
                                                    index,
                                                    given.type(index),
                                                    type -> !type.isNested(),
                                                    "primitive values"))),
                    FormatFunctions::compile),
            Definition.of(
                    "quote",
                    "quote(a): a in single quotes, with a backslash before each of its own",
                    Traits.STRICT,
                    Parameter.signature(Type.STRING, Parameter.TEXT),
                    Rowwise.text((operands, row) -> "'" + operands.text(0, row).replace("'", "\\'") + "'")));

    private FormatFunctions() {}

    private static Kernel compile(Call call, List<Kernel> arguments) {
        Prepared<String> formats = new Prepared<>(FormatFunctions::withinLimit);
        return input -> {
            List<Vector> columns =
                    arguments.stream().map(argument -> argument.evaluate(input)).toList();
            BytesVector texts = (BytesVector) columns.get(0);
            BytesBuilder result = new BytesBuilder(input.size());
            @Nullable Object[] values = new Object[columns.size() - 1];
            for (int row = 0; row < input.size(); row++) {
                if (!texts.isNull(row)) {
                    for (int index = 0; index < values.length; index++) {
                        values[index] = JavaValues.of(call.argument(index + 1).type(), columns.get(index + 1), row);
                    }
                    result.append(format(requireNonNull(formats.get(texts, row)), values));
                    result.endRow(row);
                    input.allowance().requireRoomFor(result.length());
                }
            }
            return result.build(texts.nulls());
        };
    }

    private static String withinLimit(String format) {
        Growth.check(
                "printf",
                SIZES.matcher(format)
                        .results()
                        .flatMap(match -> Stream.of(match.group(1), match.group(2)))
                        .filter(Objects::nonNull)
                        .mapToDouble(Double::parseDouble)
                        .sum());
        return format;
    }

    private static String format(String format, @Nullable Object[] values) {
        try {
            return String.format(Locale.US, format, values);
        } catch (IllegalFormatException misfit) {
            throw TenonException.data(
                    "printf cannot put its values into " + Spelling.quoted(format) + " (" + misfit.getMessage()
                            + "). Check the format, or CAST them.",
                    null);
        }
    }
}
