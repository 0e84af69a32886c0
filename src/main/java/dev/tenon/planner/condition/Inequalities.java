package dev.tenon.planner.condition;

import dev.tenon.expression.Call;
import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.function.Functions;
import dev.tenon.plan.Side;
import dev.tenon.plan.stage.Inequality;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds in a join's residual the comparisons between its sides that rows can be searched by. */
public final class Inequalities {
    private static final Map<String, String> OPPOSITES = Map.of("<", ">=", "<=", ">", ">", "<=", ">=", "<");

    /** Every pair of the comparisons that come of them is tried. */
    private static final int MOST_ARGUMENTS = 4;

    /** As {@link Inequality}, before its operands are columns. */
    public record Found(
            Expression left,
            Expression right,
            Side lesser,
            boolean strict,
            @Nullable Side open) {
        Expression of(Side side) {
            return side.of(left, right);
        }

        public Inequality over(Column leftColumn, Column rightColumn) {
            return new Inequality(leftColumn, rightColumn, lesser, strict, open);
        }
    }

    private Inequalities() {}

    /** The best two, or as many as there are. Best are the two ends of one range, and of those, ends around one value. */
    public static List<Found> of(TermSides sides, Expression residual) {
        List<Expression> terms = Expressions.conjuncts(residual).stream()
                .filter(term -> term.isDeterministic() && !term.canFail())
                .flatMap(Inequalities::implied)
                .toList();
        List<Found> all = Stream.concat(terms.stream(), Bands.impliedBy(sides, terms).stream())
                .flatMap(term -> read(sides, term).stream())
                .distinct()
                .toList();
        return IntStream.range(0, all.size())
                .boxed()
                .flatMap(first -> all.stream().skip(first + 1L).map(second -> List.of(all.get(first), second)))
                .max(Comparator.comparingInt(pair -> fit(pair.get(0), pair.get(1))))
                .orElse(all);
    }

    /** Plainer terms that hold wherever this one does. */
    private static Stream<Expression> implied(Expression term) {
        if (!(term instanceof Call call)) {
            return Stream.of(term);
        }
        if (call.function().equals(Call.NOT)) {
            return opposites(call.argument(0)).flatMap(Inequalities::implied);
        }
        if (!OPPOSITES.containsKey(call.function()) || call.argument(0).type().isFloatingPoint()) {
            return Stream.of(term);
        }
        boolean less = call.function().startsWith("<");
        List<Expression> firsts = argumentsOf(less ? "greatest" : "least", call.argument(0));
        List<Expression> seconds = argumentsOf(less ? "least" : "greatest", call.argument(1));
        return firsts.size() * seconds.size() == 1
                ? Stream.of(term)
                : firsts.stream()
                        .flatMap(first -> seconds.stream()
                                .map(second -> Functions.test(call.function(), List.of(first, second))));
    }

    /** Terms that hold wherever this one is false. */
    private static Stream<Expression> opposites(Expression term) {
        if (!(term instanceof Call call)) {
            return Stream.empty();
        }
        return call.function().equals(Call.OR)
                ? call.arguments().stream().flatMap(Inequalities::opposites)
                : Stream.ofNullable(OPPOSITES.get(call.function()))
                        .map(opposite -> Functions.test(opposite, call.arguments()));
    }

    private static List<Expression> argumentsOf(String function, Expression value) {
        return value instanceof Call call
                        && call.function().equals(function)
                        && call.arguments().size() <= MOST_ARGUMENTS
                ? call.arguments()
                : List.of(value);
    }

    private static int fit(Found one, Found other) {
        return (one.lesser != other.lesser ? 4 : 0)
                + (one.left.equals(other.left) || one.right.equals(other.right) ? 2 : 0)
                + (one.left.type().equals(other.left.type()) ? 1 : 0);
    }

    private static Optional<Found> read(TermSides sides, Expression term) {
        if (!(term instanceof Call call) || call.arguments().size() != 2) {
            return Optional.empty();
        }
        if (call.function().equals(Call.OR)) {
            return openEnded(sides, call.argument(0), call.argument(1))
                    .or(() -> openEnded(sides, call.argument(1), call.argument(0)));
        }
        if (!OPPOSITES.containsKey(call.function()) || call.argument(0).type().isNested()) {
            return Optional.empty();
        }
        return sides.across(call.function(), call).map(operands -> {
            boolean leftIsLesser =
                    call.function().startsWith("<") == operands.left().equals(call.argument(0));
            return new Found(
                    operands.left(),
                    operands.right(),
                    leftIsLesser ? Side.LEFT : Side.RIGHT,
                    !call.function().endsWith("="),
                    null);
        });
    }

    /** As in {@code b.to IS NULL OR a.t < b.to}. */
    private static Optional<Found> openEnded(TermSides sides, Expression test, Expression comparison) {
        if (!(test instanceof Call call && call.function().equals(Call.IS_NULL))) {
            return Optional.empty();
        }
        return read(sides, comparison)
                .filter(found -> found.open == null)
                .flatMap(found -> Stream.of(Side.values())
                        .filter(side -> isOrCasts(found.of(side), call.argument(0)))
                        .findFirst()
                        .map(side -> new Found(found.left, found.right, found.lesser, found.strict, side)));
    }

    private static boolean isOrCasts(Expression operand, Expression value) {
        return operand.equals(value)
                || (operand instanceof Call cast
                        && cast.function().equals(Call.CAST)
                        && cast.argument(0).equals(value));
    }
}
