package dev.tenon.operator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.expression.Column;
import dev.tenon.expression.Literal;
import dev.tenon.function.Functions;
import dev.tenon.function.define.Generator;
import dev.tenon.function.define.TableCall;
import dev.tenon.function.define.TableFunction;
import dev.tenon.plan.job.RecordCodec;
import dev.tenon.plan.stage.Step;
import dev.tenon.storage.publish.Output;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Field;
import dev.tenon.vector.ListVector;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Slices;
import dev.tenon.vector.Type;
import dev.tenon.vector.Values;
import dev.tenon.vector.Vector;
import dev.tenon.vector.Vectors;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class LateralViewTest {
    private static final Type NUMBERS = Type.array(Type.BIGINT);
    private static final List<Field> RESULT = List.of(new Field("n", Type.BIGINT));

    private static TableCall call(TableFunction function) {
        return new TableCall(function, List.of(new Column(0, "a", NUMBERS)), RESULT);
    }

    private static List<String> run(TableFunction function, boolean outer, int batchRows, List<Batch> input)
            throws IOException {
        List<String> rows = new ArrayList<>();
        LateralView view = new LateralView(call(function), List.of(Type.BIGINT), outer, batchRows, batch -> {
            assertThat(batch.size()).isBetween(1, batchRows);
            for (int row = 0; row < batch.size(); row++) {
                rows.add(Values.get(Type.BIGINT, batch.column(0), row) + " "
                        + Values.get(Type.BIGINT, batch.column(1), row));
            }
        });
        for (Batch batch : input) {
            view.accept(batch);
        }
        view.flush();
        return rows;
    }

    @Test
    void rowsKeepTheirOrderAndOuterOnesArePaddedInTheirPlace() throws IOException {
        Random random = new Random(1);
        for (int round = 0; round < 200; round++) {
            boolean outer = random.nextBoolean();
            List<Batch> input = new ArrayList<>();
            List<String> expected = new ArrayList<>();
            for (long first = 0; first < 30; first += 10) {
                List<Long> ids = LongStream.range(first, first + 1 + random.nextInt(10))
                        .boxed()
                        .toList();
                List<List<Long>> lists = new ArrayList<>();
                for (long id : ids) {
                    List<Long> list = random.longs(Math.max(0, random.nextInt(8) - 3), 0, 100)
                            .boxed()
                            .toList();
                    lists.add(list.isEmpty() && random.nextBoolean() ? null : list);
                    list.forEach(element -> expected.add(id + " " + element));
                    expected.addAll(outer && list.isEmpty() ? List.of(id + " null") : List.of());
                }
                input.add(new Batch(
                        ids.size(), List.of(Values.toVector(Type.BIGINT, ids), Values.toVector(NUMBERS, lists))));
            }
            assertThat(run(Functions.CATALOG.table("explode"), outer, 1 + random.nextInt(6), input))
                    .isEqualTo(expected);
        }
    }

    @Test
    void tenMillionElementsStreamInBoundedBatchesBesideAWideColumn() throws IOException {
        int length = 10_000_000;
        Vector list = new ListVector(
                new LongVector(LongStream.range(0, length).toArray(), null), new long[] {Slices.of(0, length)}, null);
        long[] seen = new long[2];
        new LateralView(call(Functions.CATALOG.table("explode")), List.of(Type.STRING), true, 1024, batch -> {
                    assertThat(batch.logicalBytes()).isLessThanOrEqualTo(Batch.TARGET_BYTES);
                    seen[0] += batch.size();
                    seen[1] += Arrays.stream(((LongVector) batch.column(1)).values())
                            .sum();
                })
                .accept(new Batch(1, List.of(Values.toRow(Type.STRING, "x".repeat(5_000)), list)));
        assertThat(seen).containsExactly(length, (long) length * (length - 1) / 2);
    }

    @Test
    void aStepTravelsToAWorkerWithItsFunctionAndItsLiterals() {
        Step step = new Step.Generate(
                List.of(),
                call(Functions.CATALOG.table("posexplode"))
                        .with(List.of(new Literal(Type.INTERVAL, Duration.ofMillis(-1)))),
                true);
        RecordCodec codec = new RecordCodec(List.of(Step.class));
        assertThat(codec.decode(codec.encode(step), Step.class)).isEqualTo(step);
    }

    @Test
    void whatAFunctionPushesAtTheEndGoesWithTheLastRow() throws IOException {
        TableFunction counting = new TableFunction("count_rows", false, (call, bytes) -> 1, call -> new Generator() {
            private long rows;

            @Override
            public void generate(Batch arguments, Output output) {
                rows += arguments.size();
            }

            @Override
            public void finish(Output output) throws IOException {
                output.accept(new Batch(1, List.of(Values.toRow(Type.BIGINT, rows))), new int[1]);
            }
        });
        Batch two = new Batch(2, List.of(Values.toVector(Type.BIGINT, List.of(7L, 8L)), Vectors.allNull(NUMBERS, 2)));
        assertThat(run(counting, false, 4, List.of(two, two))).containsExactly("8 4");
        assertThat(run(counting, false, 4, List.of())).containsExactly("null 0");
    }
}
