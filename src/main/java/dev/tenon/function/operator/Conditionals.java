package dev.tenon.function.operator;

import dev.tenon.common.TenonException;
import dev.tenon.expression.Call;
import dev.tenon.expression.Coercions;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Input;
import dev.tenon.expression.Kernel;
import dev.tenon.expression.Literal;
import dev.tenon.expression.Traits;
import dev.tenon.function.define.Definition;
import dev.tenon.function.define.Invocation;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Type;
import dev.tenon.vector.Vector;
import dev.tenon.vector.Vectors;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;

/** Functions that choose, for each row, one of several values of any type. */
public final class Conditionals {
    public static final List<Definition> DEFINITIONS = List.of(
            Definition.of(
                    Call.IF,
                    "if(c, a, b): a where c is TRUE, else b",
                    Traits.LENIENT.picking(),
                    given -> resolveCase(given.expect(3)),
                    Conditionals::compileCase),
            Definition.of(
                    Call.CASE,
                    "CASE WHEN c THEN a ... ELSE b END: the value after the first TRUE condition",
                    Traits.LENIENT.picking(),
                    Conditionals::resolveCase,
                    Conditionals::compileCase),
            Definition.of(
                            "coalesce",
                            "coalesce(a, b, ...): the first that is not NULL",
                            Traits.LENIENT.picking(),
                            Conditionals::resolveCoalesce,
                            Conditionals::compileCoalesce)
                    .alsoNamed("nvl", "ifnull"),
            Definition.shorthand(
                    "nvl2",
                    "nvl2(a, b, c): b where a is not NULL, else c",
                    given -> given.expect(3)
                            .call(Call.IF, given.call(Call.IS_NOT_NULL, given.get(0)), given.get(1), given.get(2))),
            extreme("greatest", Comparisons.GREATER),
            extreme("least", Comparisons.LESS),
            Definition.shorthand(
                    "nullif",
                    "nullif(a, b): NULL where a = b, else a",
                    given -> given.expect(2)
                            .call(
                                    Call.IF,
                                    given.call(Call.EQUAL, given.get(0), given.get(1)),
                                    Literal.NULL,
                                    given.get(0))));

    private Conditionals() {}

    /** The arguments are conditions and values in turn, then the value for all other rows. */
    private static Expression resolveCase(Invocation given) {
        if (given.size() < 3 || given.size() % 2 == 0) {
            throw TenonException.usage("CASE needs conditions and values. Write CASE WHEN c THEN a ... ELSE b END.");
        }
        IntPredicate isValue = index -> index % 2 == 1 || index == given.size() - 1;
        Type type = commonType(given, isValue);
        return given.returning(
                type,
                given.each(index ->
                        isValue.test(index) ? Coercions.cast(given.get(index), type) : given.condition(index)));
    }

    private static Expression resolveCoalesce(Invocation given) {
        Type type = commonType(given.expect(1, Invocation.ANY), index -> true);
        return given.returning(type, given.each(index -> Coercions.cast(given.get(index), type)));
    }

    public static Type commonType(Invocation given, IntPredicate isValue) {
        Type type = Type.VOID;
        for (int index = 0; index < given.size(); index++) {
            if (isValue.test(index)) {
                Optional<Type> common = Coercions.common(type, given.type(index));
                if (common.isEmpty()) {
                    throw given.wrong(index, "a value that goes with the " + type + " before it");
                }
                type = common.get();
            }
        }
        return type;
    }

    private static Definition.Scalar extreme(String name, int better) {
        return Definition.of(
                name,
                name + "(a, b, ...): the " + name + " value; NULL if any is",
                Traits.STRICT,
                Conditionals::resolveExtreme,
                (call, arguments) -> input -> {
                    Vector best = arguments.get(0).evaluate(input);
                    for (Kernel argument : arguments.subList(1, arguments.size())) {
                        Vector next = argument.evaluate(input);
                        LongVector wins = Comparisons.compare(
                                next, best, better, call.type().isFloatingPoint());
                        int[] rows = new int[input.size()];
                        Arrays.setAll(rows, row -> row + (int) wins.values()[row] * rows.length);
                        best = Vectors.concatenate(List.of(best.compact(), next.compact()))
                                .gather(rows, 0, rows.length)
                                .withNulls(wins.nulls());
                    }
                    return best;
                });
    }

    private static Expression resolveExtreme(Invocation given) {
        given.expect(2, Invocation.ANY);
        Type common = Type.VOID;
        for (int index = 0; index < given.size(); index++) {
            Optional<Type> wider = Coercions.forComparison(common, given.type(index));
            if (wider.isEmpty() || wider.get().isNested()) {
                throw given.wrong(index, "values that can be compared");
            }
            common = wider.get();
        }
        Type type = common;
        return given.returning(type, given.each(index -> Coercions.cast(given.get(index), type)));
    }

    private static Kernel compileCase(Call call, List<Kernel> arguments) {
        int last = arguments.size() - 1;
        return input -> {
            Choices choices = new Choices(input);
            for (int index = 0; index < last; index += 2) {
                Input open = choices.open();
                int[] rows = arguments.get(index).matching(open);
                if (rows.length > 0) {
                    choices.settle(rows, arguments.get(index + 1).evaluate(open.select(rows)));
                }
            }
            return choices.finish(arguments.get(last));
        };
    }

    private static Kernel compileCoalesce(Call call, List<Kernel> arguments) {
        int last = arguments.size() - 1;
        return input -> {
            Choices choices = new Choices(input);
            for (Kernel argument : arguments.subList(0, last)) {
                Vector values = argument.evaluate(choices.open());
                boolean[] nulls = values.nulls();
                int[] rows = nulls == null ? Rows.range(0, values.size()) : Rows.where(nulls, false);
                if (rows.length > 0) {
                    choices.settle(rows, nulls == null ? values : values.gather(rows, 0, rows.length));
                }
            }
            return choices.finish(arguments.get(last));
        };
    }

    /** Collects a result in parts, each computed only for its own rows, and puts the rows back in order. */
    private static final class Choices {
        private final Input input;
        private final List<Vector> parts = new ArrayList<>();
        private final int[] positionInParts;
        private int[] openRows;

        Choices(Input input) {
            this.input = input;
            positionInParts = new int[input.size()];
            openRows = Rows.range(0, input.size());
        }

        /** The rows that have no value yet. */
        Input open() {
            return input.select(openRows);
        }

        /** Gives values to some rows of {@link #open}. */
        void settle(int[] rows, Vector values) {
            int settledBefore = positionInParts.length - openRows.length;
            boolean[] settled = new boolean[openRows.length];
            for (int index = 0; index < rows.length; index++) {
                settled[rows[index]] = true;
                positionInParts[openRows[rows[index]]] = settledBefore + index;
            }
            openRows = Input.pick(openRows, Rows.where(settled, false));
            parts.add(values);
        }

        Vector finish(Kernel otherwise) {
            if (openRows.length > 0 || parts.isEmpty()) {
                settle(Rows.range(0, openRows.length), otherwise.evaluate(open()));
            }
            if (parts.size() == 1) {
                return parts.get(0);
            }
            // Without compacting, a few strings from a hash table would bring all of its bytes along.
            return Vectors.concatenate(parts.stream().map(Vector::compact).toList())
                    .gather(positionInParts, 0, positionInParts.length);
        }
    }
}
