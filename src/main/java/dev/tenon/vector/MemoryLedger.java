package dev.tenon.vector;

import dev.tenon.common.Units;
import org.jspecify.annotations.Nullable;

/**
 * Counts the bytes that something holds against a limit. Operators ask it, never the heap, when to spill, so the same input
 * spills at the same row on every run.
 */
public final class MemoryLedger implements AutoCloseable {
    /** The most for one hash table or one sorted run. Java's arrays end at 2 GB, and this keeps each column and index below that. */
    public static final long MAX_PIECE_BYTES = 3 * Units.GB;

    private final @Nullable MemoryLedger parent;
    private final long limit;
    /** What is held here, and that together with what the parts hold. */
    private long own;

    private long reserved;
    private long peak;

    public MemoryLedger(long limit) {
        this(null, limit);
    }

    private MemoryLedger(@Nullable MemoryLedger parent, long limit) {
        this.parent = parent;
        this.limit = limit;
    }

    /** A ledger whose bytes also count here. Only its own limit binds it, so what its siblings do cannot affect it. */
    public MemoryLedger part(long partLimit) {
        return new MemoryLedger(this, partLimit);
    }

    public long limit() {
        return limit;
    }

    public synchronized long available() {
        return Math.max(0, limit - reserved);
    }

    public synchronized long peak() {
        return peak;
    }

    /** Changes this ledger's own reservation to {@code bytes}, unless that and its parts' would pass the limit. */
    public synchronized boolean tryHold(long bytes) {
        if (bytes > limit - (reserved - own)) {
            return false;
        }
        hold(bytes);
        return true;
    }

    /** Changes the reservation regardless of the limit, for the one batch without which there is no progress. */
    public synchronized void hold(long bytes) {
        add(bytes - own);
        own = bytes;
    }

    private synchronized void add(long bytes) {
        reserved += bytes;
        peak = Math.max(peak, reserved);
        if (parent != null) {
            parent.add(bytes);
        }
    }

    /** Gives back what its parts hold too. */
    @Override
    public synchronized void close() {
        add(-reserved);
        own = 0;
    }
}
