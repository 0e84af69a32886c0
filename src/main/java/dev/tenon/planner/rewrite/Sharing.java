package dev.tenon.planner.rewrite;

import static java.util.Objects.requireNonNull;

import dev.tenon.expression.Call;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.plan.JoinType;
import dev.tenon.plan.logical.Relation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Decides which relations are computed once for several readers, and which of their rows those readers need. */
final class Sharing {
    private final Map<Integer, Integer> copies = new HashMap<>();
    /** The binder's identifiers count up from zero, and these count down. */
    private int ownIds;

    private Sharing() {}

    /** Leaves a {@link Relation.Shared} just where a relation that can vary is read more than once. */
    static Relation settle(Relation root) {
        Sharing sharing = new Sharing();
        sharing.count(root);
        return sharing.settled(root);
    }

    private void count(Relation relation) {
        // Only one of the copies is computed.
        if (!(relation instanceof Relation.Shared shared) || copies.merge(shared.id(), 1, Integer::sum) == 1) {
            relation.inputs().forEach(this::count);
        }
    }

    private Relation settled(Relation original) {
        Relation relation = original.mapInputs(this::settled);
        if (relation instanceof Relation.Shared shared && copies.getOrDefault(shared.id(), 1) == 1) {
            return shared.input();
        }
        if (relation instanceof Relation.Join join && join.type() == JoinType.ANTI && mayBeNotIn(join.condition())) {
            Relation right = Relation.Shared.ifVarying(--ownIds, join.right());
            return new Relation.Join(join.type(), join.left(), right, join.condition());
        }
        return relation;
    }

    /** Whether {@link NullAwareAntiJoin} could apply, and copy the right side, once the condition has been simplified. */
    private static boolean mayBeNotIn(Expression condition) {
        return (condition instanceof Call call && call.function().equals(Call.IS_NOT_FALSE))
                || condition.parts().stream().anyMatch(Sharing::mayBeNotIn);
    }

    /** Gives each shared relation the condition that some reader wants the row, so that partitions are still pruned. */
    static Relation narrow(Relation root) {
        Relation relation = root;
        // A filter must have reached the outer of two nested ones before it can reach the inner.
        for (int depth = 0; depth < nesting(root); depth++) {
            Map<Integer, List<Reader>> readers = new HashMap<>();
            collect(relation, Literal.TRUE, readers);
            relation = FilterPushDown.apply(narrowed(relation, readers));
        }
        return relation;
    }

    private record Reader(Relation.Shared copy, Expression condition) {
        Expression conditionOn(Relation.Shared other) {
            return Expressions.substitute(condition, Expressions.definitions(copy.columns(), other.columns()));
        }
    }

    private static int nesting(Relation relation) {
        return (relation instanceof Relation.Shared ? 1 : 0)
                + relation.inputs().stream().mapToInt(Sharing::nesting).max().orElse(0);
    }

    private static void collect(Relation relation, Expression directlyAbove, Map<Integer, List<Reader>> readers) {
        if (relation instanceof Relation.Shared shared) {
            readers.computeIfAbsent(shared.id(), unused -> new ArrayList<>()).add(new Reader(shared, directlyAbove));
        }
        Expression own = relation instanceof Relation.Filter filter ? filter.condition() : Literal.TRUE;
        relation.inputs().forEach(input -> collect(input, own, readers));
    }

    private static Relation narrowed(Relation original, Map<Integer, List<Reader>> readers) {
        Relation relation = original.mapInputs(input -> narrowed(input, readers));
        if (!(relation instanceof Relation.Shared shared)) {
            return relation;
        }
        List<Expression> any = requireNonNull(readers.get(shared.id())).stream()
                .map(reader -> reader.conditionOn(shared))
                .distinct()
                .toList();
        return any.contains(Literal.TRUE)
                ? shared
                : shared.over(new Relation.Filter(shared.input(), Expressions.or(any)));
    }
}
