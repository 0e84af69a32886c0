package dev.tenon.sql.bind.window;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.tenon.common.Settings;
import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.function.Functions;
import dev.tenon.function.define.AggregateCall;
import dev.tenon.function.define.AggregateFunction;
import dev.tenon.function.define.WindowFunction;
import dev.tenon.plan.logical.Frame;
import dev.tenon.plan.logical.Project;
import dev.tenon.plan.logical.Relation;
import dev.tenon.plan.logical.SortKey;
import dev.tenon.plan.logical.Window;
import dev.tenon.plan.logical.WindowCall;
import dev.tenon.vector.Field;
import dev.tenon.vector.Type;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The window calls of one SELECT. Calls with the same partition, of which one's order begins the other's, share a {@link Window},
 * and so a shuffle and a sort. A call may read the results of calls that were added before it.
 *
 * <p>DISTINCT over a frame that reaches an end of the partition needs no set. Another window, partitioned by the argument too,
 * finds each value's row that is nearest to that end, and the aggregate is a plain one over those rows.
 */
public final class WindowPlan {
    /** The rows that a call sees. */
    public record Spec(List<Expression> partition, List<Key> order, Frame frame) {
        Spec with(List<Key> otherOrder) {
            return new Spec(partition, otherOrder, frame);
        }
    }

    public record Key(Expression value, boolean ascending, boolean nullsFirst) {
        Key reversed() {
            return new Key(value, !ascending, !nullsFirst);
        }
    }

    private record Wanted(Spec spec, WindowCall.Code code, List<Expression> arguments) {}

    private final BiFunction<String, Type, Column> newColumn;
    private final Settings settings;
    private final Map<Wanted, Column> calls = new LinkedHashMap<>();
    /** For each result, how many rounds of calls come before its own. */
    private final Map<Column, Integer> rounds = new HashMap<>();

    public WindowPlan(BiFunction<String, Type, Column> newColumn, Settings settings) {
        this.newColumn = newColumn;
        this.settings = settings;
    }

    public boolean isEmpty() {
        return calls.isEmpty();
    }

    public Set<Column> results() {
        return Set.copyOf(calls.values());
    }

    public Column function(
            Spec spec, WindowFunction function, Type result, boolean ignoresNulls, List<Expression> arguments) {
        Spec seen = function.kind() == WindowFunction.Kind.ROW_OF_FRAME
                ? spec
                : new Spec(spec.partition, spec.order, Frame.WHOLE);
        return add(
                new Wanted(seen, new WindowCall.OfFunction(function, ignoresNulls), arguments),
                function.name(),
                result);
    }

    public Column aggregate(
            Spec given, AggregateFunction function, Type result, boolean distinct, List<Expression> arguments) {
        AggregateCall call = new AggregateCall(function, Expressions.types(arguments), result);
        Spec spec = given.frame.equals(Frame.WHOLE) && call.isDeterministic() ? given.with(List.of()) : given;
        if (!distinct) {
            return add(new Wanted(spec, new WindowCall.OfAggregate(call, null), arguments), function.name(), result);
        }
        if (spec.frame.isBounded()) {
            return add(
                    new Wanted(spec, new WindowCall.OfAggregate(call, setOf(call.argumentTypes())), arguments),
                    function.name(),
                    result);
        }
        if (spec.frame.inRows()) {
            // Both windows must take peers in the same order.
            spec = spec.with(List.of(new Key(rowNumber(spec), true, true)));
        }
        List<Key> fromTheEnd = spec.frame.first() == Frame.PARTITION_START
                ? spec.order
                : spec.order.stream().map(Key::reversed).toList();
        Column occurrence = rowNumber(new Spec(
                Stream.concat(spec.partition.stream(), arguments.stream()).toList(), fromTheEnd, Frame.WHOLE));
        Expression isFirst = Functions.test("=", List.of(occurrence, new Literal(Type.INT, 1L)));
        List<Expression> once = new ArrayList<>(arguments);
        once.set(
                0,
                Functions.call(
                        "if",
                        List.of(
                                isFirst,
                                arguments.get(0),
                                new Literal(arguments.get(0).type(), null)),
                        settings));
        return aggregate(spec, function, result, false, List.copyOf(once));
    }

    public Column rowNumber(Spec spec) {
        return function(spec, Functions.CATALOG.window("row_number"), Type.INT, false, List.of());
    }

    private static AggregateCall setOf(List<Type> types) {
        Type element = types.size() == 1
                ? types.get(0)
                : Type.struct(IntStream.range(0, types.size())
                        .mapToObj(index -> new Field("col" + index, types.get(index)))
                        .toList());
        return new AggregateCall(Functions.CATALOG.aggregate("collect_set"), List.of(element), Type.array(element));
    }

    private Column add(Wanted call, String name, Type result) {
        return calls.computeIfAbsent(call, unused -> {
            Column output = newColumn.apply(
                    name + "("
                            + call.arguments.stream()
                                    .filter(argument -> !(argument instanceof Literal))
                                    .map(Expressions::toSql)
                                    .collect(joining(", "))
                            + ")",
                    result);
            rounds.put(
                    output,
                    Stream.of(
                                    call.arguments.stream(),
                                    call.spec.partition.stream(),
                                    call.spec.order.stream().map(Key::value))
                            .flatMap(operands -> operands)
                            .flatMap(operand -> Expressions.columns(operand).stream())
                            .mapToInt(column -> rounds.getOrDefault(column, -1) + 1)
                            .max()
                            .orElse(0));
            return output;
        });
    }

    /** {@code rewrite} restates an expression over the input, which may have been grouped. */
    public Relation over(Relation input, UnaryOperator<Expression> rewrite) {
        List<Wanted> waiting = new ArrayList<>(calls.keySet());
        waiting.sort(Comparator.comparingInt(this::round).thenComparingInt(call -> -call.spec.order.size()));
        Relation rows = input;
        while (!waiting.isEmpty()) {
            Wanted longest = waiting.get(0);
            List<Wanted> together = waiting.stream()
                    .filter(call -> round(call) == round(longest) && isServedBy(call.spec, longest.spec))
                    .toList();
            waiting.removeAll(together);
            rows = window(rows, longest.spec, together, rewrite);
        }
        return rows;
    }

    private int round(Wanted call) {
        return requireNonNull(rounds.get(calls.get(call)));
    }

    private static boolean isServedBy(Spec spec, Spec sorted) {
        return Set.copyOf(spec.partition).equals(Set.copyOf(sorted.partition))
                && spec.order.size() <= sorted.order.size()
                && spec.order.equals(sorted.order.subList(0, spec.order.size()));
    }

    private Relation window(Relation input, Spec spec, List<Wanted> together, UnaryOperator<Expression> rewrite) {
        Map<Expression, Column> columns = new LinkedHashMap<>();
        input.columns().forEach(column -> columns.put(column, column));
        Function<Expression, Column> columnOf = expression -> columns.computeIfAbsent(
                rewrite.apply(expression), computed -> newColumn.apply(Expressions.toSql(computed), computed.type()));
        List<Column> partition = spec.partition.stream()
                .filter(key -> !(key instanceof Literal))
                .map(columnOf)
                .distinct()
                .toList();
        List<SortKey> order = spec.order.stream()
                .map(key -> new SortKey(columnOf.apply(key.value), key.ascending, key.nullsFirst))
                .toList();
        List<WindowCall> bound = together.stream()
                .map(call -> new WindowCall(
                        requireNonNull(calls.get(call)),
                        call.code,
                        call.arguments.stream()
                                .map(argument -> argument instanceof Literal ? argument : columnOf.apply(argument))
                                .toList(),
                        call.spec.order.size(),
                        call.spec.frame))
                .toList();
        Relation operands = columns.size() == input.columns().size()
                ? input
                : new Project(input, List.copyOf(columns.values()), List.copyOf(columns.keySet()));
        return new Window(operands, partition, order, bound);
    }
}
