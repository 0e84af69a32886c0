package dev.tenon.function.operator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.expression.Column;
import dev.tenon.expression.Evaluator;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Literal;
import dev.tenon.function.Functions;
import dev.tenon.vector.Batch;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Type;
import dev.tenon.vector.Values;
import dev.tenon.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntPredicate;
import java.util.function.LongPredicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class WordBoundTest {
    private static final Map<String, IntPredicate> OPERATORS = Map.of(
            "=", order -> order == 0,
            "<>", order -> order != 0,
            "<", order -> order < 0,
            "<=", order -> order <= 0,
            ">", order -> order > 0,
            ">=", order -> order >= 0);

    @Test
    void agreesWithJavaAtBothEndsAndInBetween() {
        List<Long> words = LongStream.concat(
                        LongStream.of(Long.MIN_VALUE, Long.MIN_VALUE + 1, -1, 0, 1, Long.MAX_VALUE - 1, Long.MAX_VALUE),
                        new Random(1).longs(30))
                .boxed()
                .toList();
        List<Long> values = new ArrayList<>(words);
        values.add(3, null);
        Batch batch = new Batch(values.size(), List.of(Values.toVector(Type.BIGINT, values)));
        Column column = new Column(0, "x", Type.BIGINT);
        OPERATORS.forEach((name, accepts) -> {
            for (long constant : words) {
                Literal literal = new Literal(Type.BIGINT, constant);
                check(
                        Functions.test(name, List.of(column, literal)),
                        column,
                        batch,
                        word -> accepts.test(Long.compare(word, constant)));
                check(
                        Functions.test(name, List.of(literal, column)),
                        column,
                        batch,
                        word -> accepts.test(Long.compare(constant, word)));
            }
        });
    }

    private static void check(Expression condition, Column column, Batch batch, LongPredicate holds) {
        LongVector words = (LongVector) batch.column(0);
        List<Object> expected = IntStream.range(0, batch.size())
                .<Object>mapToObj(row -> words.isNull(row) ? null : holds.test(words.values()[row]))
                .toList();
        Evaluator evaluator = Evaluator.compile(condition, List.of(column));
        Vector truth = evaluator.evaluate(batch);

        assertThat(IntStream.range(0, batch.size())
                        .mapToObj(row -> Values.get(Type.BOOLEAN, truth, row))
                        .toList())
                .as("%s", condition)
                .isEqualTo(expected);
        assertThat(evaluator.matching(batch))
                .as("%s", condition)
                .isEqualTo(IntStream.range(0, batch.size())
                        .filter(row -> Boolean.TRUE.equals(expected.get(row)))
                        .toArray());
    }
}
