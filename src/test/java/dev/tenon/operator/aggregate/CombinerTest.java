package dev.tenon.operator.aggregate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.common.Units;
import dev.tenon.expression.Column;
import dev.tenon.plan.logical.Aggregation;
import dev.tenon.plan.stage.AggregateSpec;
import dev.tenon.vector.Batch;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.MemoryLedger;
import dev.tenon.vector.Type;
import dev.tenon.vector.Values;
import dev.tenon.vector.Vector;
import dev.tenon.vector.Vectors;
import dev.tenon.vector.key.GroupTable;
import dev.tenon.vector.key.KeyFormat;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.LongUnaryOperator;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class CombinerTest {
    private static final int BATCH = 1000;
    private static final AggregateSpec COUNT_BY_KEY = new AggregateSpec(
            List.of(new Column(0, "k", Type.BIGINT)),
            List.of(Aggregation.ofRows(new Column(1, "n", Type.BIGINT))),
            null);

    private final List<Batch> emitted = new ArrayList<>();
    private final List<Batch> given = new ArrayList<>();

    private void combine(int batches, LongUnaryOperator keyOfRow) throws IOException {
        Combiner combiner = new Combiner(COUNT_BY_KEY, new MemoryLedger(Units.MB), BATCH, emitted::add);
        for (long first = 0; first < (long) batches * BATCH; first += BATCH) {
            Batch batch = new Batch(
                    BATCH,
                    List.of(
                            new LongVector(
                                    LongStream.range(first, first + BATCH)
                                            .map(keyOfRow)
                                            .toArray(),
                                    null),
                            Vectors.repeat(Values.toRow(Type.BOOLEAN, true), BATCH)));
            given.add(batch);
            combiner.accept(batch);
        }
        combiner.flush();
        assertThat(words(1).sum()).isEqualTo((long) batches * BATCH);
    }

    private LongStream words(int column) {
        return emitted.stream().flatMapToLong(batch -> Arrays.stream(((LongVector) batch.column(column)).values()));
    }

    @Test
    void fewGroupsComeOutOnce() throws IOException {
        combine(200, row -> row % 3000);
        assertThat(words(0).count()).isEqualTo(3000);
    }

    @Test
    void uniqueKeysPassUntouched() throws IOException {
        combine(200, row -> row);
        Set<Vector> original = Collections.newSetFromMap(new IdentityHashMap<>());
        given.forEach(batch -> original.add(batch.column(0)));
        assertThat(emitted.stream()
                        .filter(batch -> original.contains(batch.column(0)))
                        .count())
                .isGreaterThan(170);
    }

    @Test
    void aHotGroupThatStartsLateAmongUniqueKeysIsStillCombined() throws IOException {
        combine(1000, row -> row > 100 * BATCH && row % 5 == 0 ? -1 : row);
        assertThat(words(0).filter(key -> key == -1).count()).isLessThan(900 * BATCH / 5 / 20);
    }

    @Test
    void keysWithOneHashStayApart() {
        GroupTable table = new GroupTable(KeyFormat.leading(List.of(Type.STRING)));
        Batch keys = new Batch(6, List.of(Values.toVector(Type.STRING, Arrays.asList("a", "", null, "a", null, "b"))));
        assertThat(table.groupsOf(keys, new long[6])).containsExactly(0, 1, 2, 0, 2, 3);
        assertThat(table.groupsOf(keys.slice(4, 2), new long[2])).containsExactly(2, 3);
    }
}
