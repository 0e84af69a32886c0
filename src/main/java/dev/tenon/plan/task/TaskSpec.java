package dev.tenon.plan.task;

import dev.tenon.common.Settings;
import dev.tenon.plan.stage.Sink;
import dev.tenon.plan.stage.Step;
import java.util.List;
import java.util.Map;

/**
 * Everything that decides what an attempt writes. The same spec gives the same bytes on any worker, so a lost output can be
 * made again without disturbing those who have already read part of it.
 *
 * @param attempt unique within the job; it names the attempt's private files
 * @param steps those of the stage's steps that this task's rows pass through
 * @param broadcasts the rows of the small side of each probe among the steps, by join
 * @param diversion which keys to keep out of the shuffle, if the sink is one
 */
public record TaskSpec(
        String job,
        int attempt,
        Settings settings,
        String scratch,
        Work work,
        List<Step> steps,
        Map<Integer, Broadcast> broadcasts,
        Sink sink,
        Diversion diversion,
        Memory memory) {
    /** The small side of a broadcast join. Tasks of one job that name the same {@code id} share a hash table. */
    public record Broadcast(String id, StoredRows rows) {}

    /**
     * How a task that writes a shuffle looks for hot keys.
     *
     * @param hotKeys hashes to divert from the first row on
     * @param line the rows that make a key hot
     * @param rowBytes a row counts once for each so many bytes, so that few wide rows pass the line too
     * @param producers the tasks over which a key's rows may be spread
     * @param counters the size of the sketch
     */
    public record Diversion(long[] hotKeys, long line, long rowBytes, int producers, int counters) {
        /** A line that no key passes. */
        public static final long NEVER = Long.MAX_VALUE;

        public static final Diversion NONE = new Diversion(new long[0], NEVER, NEVER, 1, 0);
    }

    /** The task's own part of the worker's memory, in bytes. Broadcast tables are shared and are not part of it. */
    public record Memory(long hashTableBytes, long bufferBytes) {}
}
