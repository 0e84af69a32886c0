package dev.tenon.operator.aggregate;

import dev.tenon.operator.Cancellation;
import dev.tenon.operator.exchange.BlockFile;
import dev.tenon.operator.exchange.GroupedFile;
import dev.tenon.operator.exchange.LocalDisk;
import dev.tenon.plan.stage.AggregateSpec;
import dev.tenon.vector.BatchSink;
import dev.tenon.vector.BatchSource;
import dev.tenon.vector.Hashing;
import dev.tenon.vector.MemoryLedger;
import dev.tenon.vector.key.KeyFormat;
import java.io.IOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Finishes the groups of one partition from their states. Whenever they outgrow the memory they go to local disk, divided by hash, and each
 * part is then aggregated in the same way.
 */
public record Aggregator(AggregateSpec spec, MemoryLedger memory, LocalDisk disk, int batchRows) {
    private static final int SUB_PARTITIONS = 16;

    public void run(BatchSource rows, BatchSink sink) throws IOException {
        new Pass(this, 1).run(rows, sink);
    }

    private static final class Pass {
        private final Aggregator aggregator;
        private final int depth;
        private final Groups groups;
        private @Nullable GroupedFile spill;

        Pass(Aggregator aggregator, int depth) {
            this.aggregator = aggregator;
            this.depth = depth;
            groups = new Groups(aggregator.spec, aggregator.memory, aggregator.batchRows);
        }

        void run(BatchSource rows, BatchSink sink) throws IOException {
            rows.readInto(batch -> {
                Cancellation.check();
                if (groups.merge(batch)) {
                    return;
                }
                if (groups.size() > 1) {
                    spill();
                } else {
                    // Dividing by hash would not make one group smaller. Its size has a limit of its own.
                    groups.reserveRegardless();
                }
            });
            if (spill == null) {
                groups.drainOutputs(sink);
                return;
            }
            BlockFile file = spill().finish();
            for (int part = 0; part < SUB_PARTITIONS; part++) {
                new Pass(aggregator, depth + 1).run(aggregator.disk.read(file.ranges(part)), sink);
            }
            aggregator.disk.delete(file);
        }

        private GroupedFile spill() throws IOException {
            GroupedFile file = spill == null ? aggregator.disk.create() : spill;
            spill = file;
            KeyFormat key = aggregator.spec.keyFormat();
            groups.drainStates(batch -> file.add(
                    batch,
                    Arrays.stream(key.keysOf(batch).hashes())
                            .mapToInt(hash -> Hashing.subPartition(hash, depth, SUB_PARTITIONS))
                            .toArray()));
            return file;
        }
    }
}
