package dev.tenon.planner.rewrite;

import dev.tenon.expression.Call;
import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.function.Functions;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** The classes of columns that a run of inner joins makes equal. From {@code a = b AND b = c}, a can be joined to c directly. */
final class EqualColumns {
    private final List<Set<Column>> classes = new ArrayList<>();

    void learn(Expression term) {
        if (!equatesColumns(term)) {
            return;
        }
        Set<Column> merged = new TreeSet<>(Comparator.comparing(Column::name).thenComparing(Column::id));
        merged.addAll(Expressions.columns(term));
        List<Set<Column>> touched = classes.stream()
                .filter(members -> members.stream().anyMatch(merged::contains))
                .toList();
        touched.forEach(merged::addAll);
        classes.removeAll(touched);
        classes.add(merged);
    }

    private static boolean equatesColumns(Expression term) {
        return term instanceof Call call
                && call.function().equals(Call.EQUAL)
                && call.arguments().stream().allMatch(Column.class::isInstance);
    }

    /** The terms, and an equality for each class that has columns on both sides and no term between them. */
    List<Expression> completed(List<Expression> terms, Set<Column> left, Set<Column> right) {
        List<Expression> all = new ArrayList<>(terms);
        for (Set<Column> members : classes) {
            Optional<Column> one = members.stream().filter(left::contains).findFirst();
            Optional<Column> other = members.stream().filter(right::contains).findFirst();
            if (one.isPresent()
                    && other.isPresent()
                    && terms.stream()
                            .noneMatch(
                                    term -> equatesColumns(term) && members.containsAll(Expressions.columns(term)))) {
                all.add(Functions.test(Call.EQUAL, List.of(one.get(), other.get())));
            }
        }
        return all;
    }
}
