package dev.tenon.planner.condition;

import dev.tenon.expression.Call;
import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.plan.Side;
import dev.tenon.plan.logical.Join;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Tells which input of a join an expression reads. */
public final class TermSides {
    /** The two arguments of a comparison between the inputs. */
    public record Operands(Expression left, Expression right) {}

    private final Set<Column> left;
    private final Set<Column> right;

    public TermSides(Join join) {
        left = Set.copyOf(join.left().columns());
        right = Set.copyOf(join.right().columns());
    }

    /** A constant reads only either side. */
    public boolean readsOnly(Side side, Expression expression) {
        return side.of(left, right).containsAll(Expressions.columns(expression));
    }

    /** The arguments, if {@code term} is that function of one expression from each side. */
    public Optional<Operands> across(String function, Expression term) {
        if (!(term instanceof Call call) || !call.function().equals(function)) {
            return Optional.empty();
        }
        return Stream.of(
                        new Operands(call.argument(0), call.argument(1)),
                        new Operands(call.argument(1), call.argument(0)))
                .filter(operands -> isOf(Side.LEFT, operands.left()) && isOf(Side.RIGHT, operands.right()))
                .findFirst();
    }

    /** The arguments of either kind of equality between the sides. */
    public Optional<Operands> key(Expression term) {
        return across(Call.EQUAL, term).or(() -> across(Call.NULL_SAFE_EQUAL, term));
    }

    private boolean isOf(Side side, Expression expression) {
        return readsOnly(side, expression) && !readsOnly(side.other(), expression);
    }
}
