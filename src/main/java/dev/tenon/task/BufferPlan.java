package dev.tenon.task;

import dev.tenon.common.Units;

/**
 * How a task divides its buffer memory. The parts are fixed, so no buffer can starve another, and they add up to the whole
 * in the worst case: a join that spills, diverts hot keys of both sides, and feeds the shuffle of the next join.
 */
record BufferPlan(long bytes) {
    /**
     * Rows waiting to be sorted into partitions: enough for a block of each. More would only fall out of the processor's
     * cache, and outlive the collector's young generation.
     */
    long shuffleRows(int partitions) {
        return Math.min(bytes / 3, Math.min(Math.max(partitions, 16) * 384L * Units.KB, 48 * Units.MB));
    }

    /** Encoded blocks waiting for a shuffle file: enough that each partition's part of it is worth a read. */
    long shuffleBlocks(int partitions) {
        return Math.min(bytes / 3, Math.min(Math.max(partitions, 32) * 256L * Units.KB, 64 * Units.MB));
    }

    /** Each of up to three spills of hot keys, and the one spill to local disk that is being written. */
    long spill() {
        return Math.min(bytes / 12, 8 * Units.MB);
    }

    /** The rows that one broadcast probe sets aside. A pipeline may have several, so each gets little. */
    long aside() {
        return spill() / 4;
    }

    /** Groups, or the first rows of a sort, on their way to a sink that has no hot keys to spill. */
    long reduction() {
        return Math.min(bytes / 12, 64 * Units.MB);
    }

    /** The rows of one key in a merge join, which has no use for the spills. */
    long mergeWindow() {
        return bytes / 4;
    }

    /** A task that writes files writes no shuffle. */
    long fileWriter() {
        return bytes * 2 / 3;
    }
}
