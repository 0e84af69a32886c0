package dev.tenon.operator.sort;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.engine.TestTables;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Field;
import dev.tenon.vector.Type;
import dev.tenon.vector.key.Ordering;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SorterTest {
    private record Column(Type type, Function<Random, Object> value, Comparator<Object> order) {}

    private static final List<Column> COLUMNS = List.of(
            new Column(
                    Type.BIGINT,
                    random -> random.nextLong() >> random.nextInt(64),
                    Comparator.comparing(Long.class::cast)),
            new Column(Type.INT, random -> (long) random.nextInt(3), Comparator.comparing(Long.class::cast)),
            new Column(
                    Type.DOUBLE,
                    random -> List.of(0.0, -0.0, Double.NaN, Double.NEGATIVE_INFINITY, random.nextGaussian())
                            .get(random.nextInt(5)),
                    Comparator.comparing(value -> (Double) value + 0.0)),
            new Column(
                    Type.decimal(38, 0),
                    random -> new BigDecimal(new BigInteger(random.nextBoolean() ? 64 : 100, random)
                            .multiply(BigInteger.valueOf(random.nextInt(3) - 1))),
                    Comparator.comparing(BigDecimal.class::cast)),
            new Column(
                    Type.STRING,
                    random -> "a long shared start ".repeat(random.nextInt(3))
                            + List.of("", "\0", "\0\0", "é", "\uFFEE", "\uD83D\uDE00", "" + random.nextInt())
                                    .get(random.nextInt(7)),
                    (one, other) ->
                            Arrays.compareUnsigned(((String) one).getBytes(UTF_8), ((String) other).getBytes(UTF_8))));

    @Test
    void agreesWithAStableSortOfObjects() {
        Random random = new Random(1);
        for (int round = 0; round < 450; round++) {
            List<Column> columns = random.ints(1 + random.nextInt(3), 0, COLUMNS.size())
                    .mapToObj(COLUMNS::get)
                    .toList();
            List<Ordering.Part> parts = new ArrayList<>();
            Comparator<List<Object>> expected = Comparator.comparingInt(List::size);
            for (Column column : columns) {
                int position = parts.size();
                parts.add(new Ordering.Part(position, column.type(), random.nextBoolean()));
                Comparator<Object> ascending = Comparator.nullsFirst(column.order());
                expected = expected.thenComparing(
                        row -> row.get(position), parts.get(position).ascending() ? ascending : ascending.reversed());
            }
            int nullOneIn = random.nextBoolean() ? 5 : 1000;
            Function<Column, Object> draw = column ->
                    random.nextInt(nullOneIn) == 0 ? null : column.value().apply(random);
            // In a third of the rounds, each column has a hot value.
            List<Object> hot = columns.stream().map(draw).toList();
            double hotShare = round % 3 == 0 ? 0.9 : 0;
            List<List<Object>> rows = Stream.generate(() -> IntStream.range(0, columns.size())
                            .mapToObj(index ->
                                    random.nextDouble() < hotShare ? hot.get(index) : draw.apply(columns.get(index)))
                            .toList())
                    .limit(random.nextInt(600))
                    .toList();
            Batch batch = TestTables.toBatch(
                    columns.stream()
                            .map(column -> new Field("c", column.type()))
                            .toList(),
                    rows);
            assertThat(Arrays.stream(Sorter.order(new Ordering(parts).keysOf(batch)))
                            .boxed()
                            .toList())
                    .isEqualTo(IntStream.range(0, rows.size())
                            .boxed()
                            .sorted(Comparator.comparing(rows::get, expected))
                            .toList());
        }
    }
}
