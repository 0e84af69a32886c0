package dev.tenon.planner.condition;

import dev.tenon.expression.Call;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.function.Functions;
import dev.tenon.plan.Side;
import dev.tenon.plan.logical.Join;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * An ON condition as keys and a residual.
 *
 * <p>A term on one side alone that is still here guards a side whose unmatched rows are kept. It becomes part of that side's
 * key, which is NULL where the term fails. Such rows then meet no partners at all, and a hot key needs no match bitmaps.
 */
public record JoinCondition(List<Key> keys, boolean nestedLoop, Expression residual) {
    public record Key(Expression left, Expression right, boolean nullSafe) {
        Expression of(Side side) {
            return side.of(left, right);
        }
    }

    public static JoinCondition of(Join join) {
        TermSides sides = new TermSides(join);
        List<Key> keys = new ArrayList<>();
        List<Expression> leftGuards = new ArrayList<>();
        List<Expression> rightGuards = new ArrayList<>();
        List<Expression> residual = new ArrayList<>();
        for (Expression term : Expressions.conjuncts(join.condition())) {
            Optional<Key> key = keyOf(sides, term, false).or(() -> keyOf(sides, term, true));
            if (!term.isDeterministic()) {
                residual.add(term);
            } else if (key.isPresent()) {
                keys.add(key.get());
            } else if (sides.readsOnly(Side.LEFT, term)) {
                leftGuards.add(term);
            } else if (sides.readsOnly(Side.RIGHT, term)) {
                rightGuards.add(term);
            } else {
                residual.add(term);
            }
        }
        boolean nestedLoop = keys.isEmpty();
        if (!leftGuards.isEmpty() || !rightGuards.isEmpty()) {
            Key plain = keys.stream()
                    .filter(key -> !key.nullSafe())
                    .findFirst()
                    .orElse(new Key(Literal.TRUE, Literal.TRUE, false));
            keys.remove(plain);
            keys.add(0, new Key(guarded(plain.left(), leftGuards), guarded(plain.right(), rightGuards), false));
        }
        return new JoinCondition(List.copyOf(keys), nestedLoop, Expressions.and(residual));
    }

    private static Optional<Key> keyOf(TermSides sides, Expression term, boolean nullSafe) {
        return sides.across(nullSafe ? Call.NULL_SAFE_EQUAL : Call.EQUAL, term)
                .map(operands -> new Key(operands.left(), operands.right(), nullSafe));
    }

    private static Expression guarded(Expression key, List<Expression> guards) {
        return guards.isEmpty()
                ? key
                : Functions.CATALOG.exactly(
                        Call.IF, key.type(), List.of(Expressions.and(guards), key, new Literal(key.type(), null)));
    }

    public List<Expression> keys(Side side) {
        return keys.stream().map(key -> key.of(side)).toList();
    }

    /** Without their guards. Where a key is not NULL, it is the same. */
    public List<Expression> plainKeys(Side side) {
        return keys(side).stream().map(JoinCondition::unguarded).toList();
    }

    private static Expression unguarded(Expression key) {
        return key instanceof Call call
                        && call.function().equals(Call.IF)
                        && call.argument(2).equals(new Literal(key.type(), null))
                ? call.argument(1)
                : key;
    }
}
