package dev.tenon.operator.join;

import dev.tenon.benchmark.kernels.Kernel;
import dev.tenon.expression.Column;
import dev.tenon.expression.Literal;
import dev.tenon.plan.JoinType;
import dev.tenon.plan.Side;
import dev.tenon.plan.stage.JoinSpec;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Hashing;
import dev.tenon.vector.Type;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.infra.Blackhole;

/** Building a table, and probing it in random order with keys that all match. */
public class JoinKernels extends Kernel {
    public enum KeyKind {
        DENSE,
        SPARSE,
        FOUR_OF_EACH;

        long of(long row) {
            return switch (this) {
                case DENSE -> row;
                case SPARSE -> Hashing.mix(row);
                case FOUR_OF_EACH -> Hashing.mix(row % (ROWS / 4));
            };
        }
    }

    private static final JoinSpec JOIN = innerJoin(input(0), input(3));

    @Param
    public KeyKind keys;

    private Batch buildRows;
    private List<Batch> probeRows;
    private JoinTable table;

    @Setup
    public void makeRows() {
        buildRows = Batch.concatenate(batches(keys::of));
        probeRows = batches(row -> keys.of(Math.floorMod(Hashing.mix(row), ROWS)));
        table = build();
    }

    @Benchmark
    public JoinTable build() {
        return new JoinTable(buildRows, JOIN, Side.RIGHT);
    }

    /** Includes gathering the columns of both sides. */
    @Benchmark
    public void probe(Blackhole sink) throws IOException {
        Prober prober = new Prober(table, Side.RIGHT, new JoinOutput(JOIN, BATCH_ROWS, sink::consume));
        for (Batch batch : probeRows) {
            sink.consume(prober.probe(batch));
        }
    }

    private static JoinSpec innerJoin(JoinSpec.Input left, JoinSpec.Input right) {
        List<Column> output =
                Stream.concat(left.columns().stream(), right.columns().stream()).toList();
        return new JoinSpec(1, JoinType.INNER, left, right, List.of(false), false, List.of(), Literal.TRUE, output);
    }

    private static JoinSpec.Input input(int firstId) {
        Column key = new Column(firstId, "key", Type.BIGINT);
        return new JoinSpec.Input(
                List.of(
                        key,
                        new Column(firstId + 1, "number", Type.BIGINT),
                        new Column(firstId + 2, "text", Type.STRING)),
                List.of(key));
    }
}
