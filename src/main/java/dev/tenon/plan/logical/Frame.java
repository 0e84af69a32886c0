package dev.tenon.plan.logical;

/**
 * The rows around a row that an aggregate ranges over. Its bounds are distances from that row, negative before it.
 *
 * @param inRows whether they count rows. Otherwise they are differences of the sort key, so 0 takes in the row's peers
 */
public record Frame(boolean inRows, long first, long last) {
    public static final long PARTITION_START = Long.MIN_VALUE;
    public static final long PARTITION_END = Long.MAX_VALUE;

    public static final Frame WHOLE = new Frame(false, PARTITION_START, PARTITION_END);
    public static final Frame THROUGH_PEERS = new Frame(false, PARTITION_START, 0);

    public boolean isBounded() {
        return first != PARTITION_START && last != PARTITION_END;
    }

    /** Whether it has a bound that is neither the row itself nor an end of the partition. */
    public boolean hasDistance() {
        return (first != 0 && first != PARTITION_START) || (last != 0 && last != PARTITION_END);
    }
}
