package dev.tenon.vector;

import org.jspecify.annotations.Nullable;

/**
 * Counts the bytes that something holds against a limit. Operators ask it, never the heap, when to spill, so the same input
 * spills at the same row on every run.
 */
public final class MemoryLedger implements AutoCloseable {
    private final @Nullable MemoryLedger parent;
    private final long limit;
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

    /** Changes the reservation to {@code bytes}, unless that passes the limit. */
    public synchronized boolean tryHold(long bytes) {
        if (bytes > limit) {
            return false;
        }
        hold(bytes);
        return true;
    }

    /** Changes the reservation regardless of the limit, for the one batch without which there is no progress. */
    public synchronized void hold(long bytes) {
        add(bytes - reserved);
    }

    private synchronized void add(long bytes) {
        reserved += bytes;
        peak = Math.max(peak, reserved);
        if (parent != null) {
            parent.add(bytes);
        }
    }

    @Override
    public void close() {
        hold(0);
    }
}
