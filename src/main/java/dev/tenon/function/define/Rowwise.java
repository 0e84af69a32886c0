package dev.tenon.function.define;

import dev.tenon.expression.Call;
import dev.tenon.expression.Implementation;
import dev.tenon.value.BytesBuilder;
import dev.tenon.value.TimeParser;
import dev.tenon.value.Words;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.PairVector;
import dev.tenon.vector.Values;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Turns the rule for one row into a kernel. A rule never sees a row with a NULL argument, and a time that leaves the
 * calendar gives NULL.
 */
public final class Rowwise {

    public interface WordRule {
        long apply(Operands operands, int row);
    }

    public interface BytesRule {
        void write(Operands operands, int row, BytesBuilder result);
    }

    public interface ValueRule<T> {
        @Nullable
        T apply(Operands operands, int row);
    }

    private Rowwise() {}

    public static Implementation words(WordRule rule) {
        return (call, arguments) -> input -> {
            Operands operands = new Operands(arguments, input);
            long[] words = new long[input.size()];
            for (int row = 0; row < words.length; row++) {
                try {
                    words[row] = operands.isNull(row) ? 0 : rule.apply(operands, row);
                } catch (DateTimeException | ArithmeticException outOfRange) {
                    operands.noAnswer(row);
                }
            }
            return new LongVector(words, operands.nulls());
        };
    }

    /** The rule gives one of the {@link Slices} of the first argument, whose bytes the result shares. */
    public static Implementation slices(WordRule rule) {
        return (call, arguments) -> input -> {
            Operands operands = new Operands(arguments, input);
            LongVector slices = Words.compute(input.size(), operands.nulls(), row -> rule.apply(operands, row));
            return new BytesVector(operands.bytes(0).data(), slices.values(), operands.nulls());
        };
    }

    public static Implementation bytes(BytesRule rule) {
        return (call, arguments) -> input -> {
            Operands operands = new Operands(arguments, input);
            BytesBuilder result = new BytesBuilder(input.size());
            for (int row = 0; row < input.size(); row++) {
                if (!operands.isNull(row)) {
                    rule.write(operands, row, result);
                    result.endRow(row);
                }
                input.allowance().requireRoomFor(result.length());
            }
            return result.build(operands.nulls());
        };
    }

    public static Implementation text(ValueRule<String> rule) {
        return bytes((operands, row, result) -> {
            String text = valueOf(rule, operands, row);
            if (text == null) {
                operands.noAnswer(row);
            } else {
                result.append(text);
            }
        });
    }

    /** For a rule that gives nested values as {@link Values} represents them, and costs more than their boxing does. */
    public static Implementation values(ValueRule<Object> rule) {
        return (call, arguments) -> input -> {
            Operands operands = new Operands(arguments, input);
            List<@Nullable Object> values = new ArrayList<>();
            for (int row = 0; row < input.size(); row++) {
                values.add(operands.isNull(row) ? null : rule.apply(operands, row));
            }
            return Values.toVector(call.type(), values);
        };
    }

    /** Makes an implementation anew for each call, with what follows from its constants or belongs to its thread. */
    public static Implementation perCall(Function<Call, Implementation> implementation) {
        return (call, arguments) -> implementation.apply(call).compile(call, arguments);
    }

    @SuppressWarnings("JavaLocalDateTimeGetNano") // The seconds are taken by toEpochSecond.
    public static Implementation times(ValueRule<LocalDateTime> rule) {
        return (call, arguments) -> input -> {
            Operands operands = new Operands(arguments, input);
            long[] seconds = new long[input.size()];
            long[] nanoseconds = new long[seconds.length];
            for (int row = 0; row < seconds.length; row++) {
                LocalDateTime time = operands.isNull(row) ? null : valueOf(rule, operands, row);
                if (time == null || !TimeParser.isInCalendar(time.toLocalDate().toEpochDay())) {
                    operands.noAnswer(row);
                } else {
                    seconds[row] = time.toEpochSecond(ZoneOffset.UTC);
                    nanoseconds[row] = time.getNano();
                }
            }
            return new PairVector(seconds, nanoseconds, operands.nulls());
        };
    }

    private static <T> @Nullable T valueOf(ValueRule<T> rule, Operands operands, int row) {
        try {
            return rule.apply(operands, row);
        } catch (DateTimeException | ArithmeticException outOfRange) {
            return null;
        }
    }
}
