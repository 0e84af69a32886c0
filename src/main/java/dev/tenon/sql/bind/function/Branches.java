package dev.tenon.sql.bind.function;

import dev.tenon.expression.Call;
import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.function.Functions;
import dev.tenon.vector.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The calls around the term that is being bound. A call that can vary is computed beforehand as a column, and must still be kept from the
 * rows that a CASE around it would have kept from it.
 */
public final class Branches {
    private record Open(String function, List<Expression> earlier) {}

    private List<Open> around = new ArrayList<>();

    /** Binds a call's arguments into a list, which {@code binding} fills in their order. */
    public List<Expression> within(String function, Consumer<List<Expression>> binding) {
        List<Expression> arguments = new ArrayList<>();
        around.add(new Open(function, arguments));
        binding.accept(arguments);
        around.remove(around.size() - 1);
        return arguments;
    }

    /** For what is computed over other rows, such as the argument of an aggregate. */
    public <T> T apart(Supplier<T> binding) {
        List<Open> outer = around;
        around = new ArrayList<>();
        T bound = binding.get();
        around = outer;
        return bound;
    }

    /** The call where it is reached, and NULL elsewhere. */
    public Expression guard(Expression call) {
        Set<Column> read = Expressions.columns(call);
        List<Expression> conditions =
                around.stream().flatMap(open -> conditionsOf(open, read)).toList();
        return conditions.isEmpty()
                ? call
                : Functions.CATALOG.exactly(
                        Call.IF,
                        call.type(),
                        List.of(Expressions.and(conditions), call, new Literal(call.type(), null)));
    }

    private static Stream<Expression> conditionsOf(Open open, Set<Column> read) {
        List<Expression> earlier = open.earlier;
        // The other terms of an ON may read both sides, and the column belongs to one.
        Stream<Expression> related = earlier.stream()
                .filter(term -> term.type().equals(Type.BOOLEAN) && read.containsAll(Expressions.columns(term)));
        return switch (open.function) {
            case Call.IF, Call.CASE ->
                IntStream.range(0, earlier.size())
                        .filter(index ->
                                index % 2 == 0 && earlier.get(index).type().equals(Type.BOOLEAN))
                        .mapToObj(index ->
                                index == earlier.size() - 1 ? earlier.get(index) : isNotTrue(earlier.get(index)));
            case Call.AND -> related.map(term -> Functions.test(Call.IS_NOT_FALSE, List.of(term)));
            case Call.OR -> related.map(Branches::isNotTrue);
            case "coalesce", "nvl", "ifnull" ->
                earlier.stream().map(value -> Functions.test(Call.IS_NULL, List.of(value)));
            default -> Stream.empty();
        };
    }

    private static Expression isNotTrue(Expression condition) {
        return Functions.test(Call.IS_NOT_FALSE, List.of(Functions.test(Call.NOT, List.of(condition))));
    }
}
