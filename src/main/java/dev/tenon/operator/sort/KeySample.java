package dev.tenon.operator.sort;

import dev.tenon.common.Units;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Hashing;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Type;
import dev.tenon.vector.key.Ordering;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * An even sample of keys, from which a sort's ranges are cut. Each row draws a ticket, and those with the lowest stay, so the
 * samples of tasks with any numbers of rows merge into one of the whole. The tickets are the last column.
 */
public final class KeySample {
    private static final int MAX_ROWS = 8192;
    private static final long MAX_BYTES = Units.MB;

    private @Nullable Batch kept;
    private long highestTicket = Long.MAX_VALUE;
    private long rowsSeen;

    public void add(Batch keys, long[] hashes) {
        long[] tickets = new long[hashes.length];
        Arrays.setAll(tickets, row -> Hashing.combine(hashes[row], rowsSeen + row));
        rowsSeen += tickets.length;
        merge(keys.with(new LongVector(tickets, null)));
    }

    /** Takes another's {@link #rows}. */
    public void merge(Batch other) {
        long[] tickets = ticketsOf(other);
        Batch admitted = other.select(IntStream.range(0, other.size())
                        .filter(row -> tickets[row] <= highestTicket)
                        .toArray())
                .compact();
        Batch all = kept == null ? admitted : Batch.concatenate(List.of(kept, admitted));
        while (all.size() > MAX_ROWS || (all.size() > 1 && all.logicalBytes() > MAX_BYTES)) {
            Ordering byTicket =
                    new Ordering(List.of(new Ordering.Part(all.columns().size() - 1, Type.BIGINT, true)));
            all = all.gather(Sorter.order(byTicket.keysOf(all)), 0, all.size() / 2)
                    .compact();
            highestTicket = ticketsOf(all)[all.size() - 1];
        }
        kept = all;
    }

    private static long[] ticketsOf(Batch batch) {
        return ((LongVector) batch.column(batch.columns().size() - 1)).values();
    }

    public @Nullable Batch rows() {
        return kept;
    }
}
