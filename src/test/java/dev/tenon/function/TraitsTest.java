package dev.tenon.function;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.common.Settings;
import dev.tenon.common.TenonException;
import dev.tenon.expression.Call;
import dev.tenon.expression.Column;
import dev.tenon.expression.Evaluator;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.expression.Routine;
import dev.tenon.function.define.Definition;
import dev.tenon.sql.Playground;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Type;
import dev.tenon.vector.Vector;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The planner believes what an entry says of itself, so each claim is tried on the entry's code. */
class TraitsTest {
    /** Among these, every function must find arguments that it accepts. */
    private static final List<? extends Expression> SAMPLES =
            new Playground().bind("""
                    SELECT TRUE, FALSE, 0, 2, 2000000000, 1.5, 0.5D, 'a', 'day', 'UTC', 'yyyy', '2024-01-31 10:20:30', DATE '2024-01-31',
                    TIMESTAMP '2024-01-31 10:20:30', array('a'), named_struct('a', 1), CAST(NULL AS MAP<STRING,INT>),
                array(named_struct('a', 1)), create_union(0, 1)""").root().expressions();

    /** For the functions whose arguments chance would not find. A number is the place of a sample, as a column. */
    private static final Map<String, List<Object>> EXAMPLES = Map.of(
            "and",
            List.of(0, 1),
            "or",
            List.of(0, 1),
            "width_bucket",
            List.of(3, 2, 4, 3),
            "reflect",
            List.of("java.lang.System", "getProperty", 7, 7),
            "cast_format",
            List.of(12, "YYYY", 7));

    private static final Map<Routine, List<Call>> CALLS = new LinkedHashMap<>();

    static {
        for (Definition definition : Functions.CATALOG.definitions()) {
            if (definition instanceof Definition.Scalar scalar && scalar.routine() != null) {
                CALLS.put(scalar.routine(), callsOf(scalar.routine()));
            }
        }
    }

    /** Each sample is tried as a column, and as a constant where it is not the first. */
    private static List<Call> callsOf(Routine routine) {
        List<Expression> operands = new ArrayList<>(SAMPLES);
        IntStream.range(0, SAMPLES.size())
                .forEach(id -> operands.add(new Column(id, "c", SAMPLES.get(id).type())));
        Random random = new Random(1);
        List<Call> calls = new ArrayList<>();
        if (EXAMPLES.containsKey(routine.name())) {
            List<Expression> arguments = EXAMPLES.get(routine.name()).stream()
                    .map(each -> each instanceof Integer id
                            ? operands.get(SAMPLES.size() + id)
                            : new Literal(Type.STRING, each))
                    .toList();
            collect(Functions.call(routine.name(), arguments, Settings.DEFAULTS), routine, calls);
            return calls;
        }
        for (int tried = 0; tried < (calls.isEmpty() ? 20_000 : 400); tried++) {
            List<Expression> arguments =
                    new ArrayList<>(List.of(operands.get(SAMPLES.size() + random.nextInt(SAMPLES.size()))));
            random.ints(random.nextInt(3), 0, operands.size()).forEach(index -> arguments.add(operands.get(index)));
            if (routine.name().equals("named_struct")) {
                Collections.reverse(arguments);
            }
            try {
                collect(Functions.call(routine.name(), arguments, Settings.DEFAULTS), routine, calls);
            } catch (TenonException refused) {
                assertThat(refused.category()).isNotEqualTo(TenonException.Category.INTERNAL);
            }
        }
        return calls;
    }

    private static void collect(Expression expression, Routine routine, List<Call> calls) {
        if (expression instanceof Call call && call.routine().equals(routine)) {
            calls.add(call);
        }
        expression.parts().forEach(part -> collect(part, routine, calls));
    }

    private static Vector evaluate(Expression expression) {
        Map<Column, Expression> values = new HashMap<>();
        Expressions.columns(expression).forEach(column -> values.put(column, SAMPLES.get(column.id())));
        return Evaluator.compile(Expressions.substitute(expression, values), List.of())
                .evaluate(new Batch(1, List.of()));
    }

    private static boolean hasValue(Call call) {
        try {
            return !evaluate(call).isNull(0);
        } catch (TenonException failure) {
            assertThat(call.canFail()).as(Expressions.toSql(call)).isTrue();
            return false;
        }
    }

    /** The calls that differ from one in having a NULL for an argument that need not be constant. */
    private static Stream<Call> withOneNull(Call call) {
        return IntStream.range(0, call.arguments().size())
                .filter(index -> !(call.argument(index) instanceof Literal))
                .mapToObj(index -> {
                    List<Expression> arguments = new ArrayList<>(call.arguments());
                    arguments.set(index, new Literal(call.argument(index).type(), null));
                    return call.with(arguments);
                });
    }

    @Test
    void aFunctionSaysThatItIsStrictExactlyIfItIs() {
        CALLS.forEach((routine, calls) -> {
            assertThat(calls)
                    .as("calls of %s; add a sample that it accepts", routine)
                    .isNotEmpty();
            List<String> withValues = calls.stream()
                    .flatMap(TraitsTest::withOneNull)
                    .filter(TraitsTest::hasValue)
                    .map(Expressions::toSql)
                    .toList();
            if (routine.traits().strict()) {
                assertThat(withValues).as("values of the strict %s", routine).isEmpty();
            } else if (!routine.name().equals(Call.IN)) {
                // IN has a value beside a NULL only in its list, which is constant.
                assertThat(withValues)
                        .as("values of %s, which is not strict", routine)
                        .isNotEmpty();
            }
        });
    }

    @Test
    void onlyACallThatSaysSoFails() {
        Set<String> failed = new TreeSet<>();
        CALLS.values().stream().flatMap(List::stream).forEach(call -> {
            try {
                evaluate(call);
            } catch (TenonException failure) {
                assertThat(call.canFail()).as(Expressions.toSql(call)).isTrue();
                failed.add(call.function());
            }
        });
        assertThat(failed).contains("repeat", "space");
    }

    @Test
    void noTwoEntriesShareAName() {
        assertThat(Functions.CATALOG.definitions().stream().flatMap(definition -> definition.names().stream()))
                .doesNotHaveDuplicates();
    }
}
