package dev.tenon.expression;

import dev.tenon.vector.Batch;

/**
 * Counts the bytes of the strings and nested values that are made from one piece of a batch. No type tells how large they will
 * be, so a piece that turns out to make too many is given up and tried again in halves.
 */
public final class Allowance {
    static final long BYTES = 4 * Batch.TARGET_BYTES;

    /** Unwinds the kernels. It is no failure, so it has no stack trace. */
    static final class Exceeded extends RuntimeException {
        private static final long serialVersionUID = 1;

        private Exceeded() {
            super(null, null, false, false);
        }
    }

    private final boolean divisible;
    private long spent;

    /** A piece that is not {@code divisible} may make what it must. */
    Allowance(boolean divisible) {
        this.divisible = divisible;
    }

    void spend(long bytes) {
        requireRoomFor(bytes);
        spent += bytes;
    }

    /** For a kernel whose result can be far larger than its arguments, to call as that grows. */
    public void requireRoomFor(long bytes) {
        if (divisible && spent + bytes > BYTES) {
            throw new Exceeded();
        }
    }

    boolean isOverdrawn() {
        return spent > BYTES;
    }

    boolean isMostlyLeft() {
        return spent < BYTES / 4;
    }
}
