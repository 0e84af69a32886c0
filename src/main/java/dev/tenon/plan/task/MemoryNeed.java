package dev.tenon.plan.task;

import dev.tenon.plan.WorkerSize;
import dev.tenon.plan.stage.Holding;
import dev.tenon.plan.stage.Step;
import java.util.List;

/**
 * What the operators of one pipeline need of a worker's budget. Planning, scheduling and the sizing of containers all reckon by
 * this. Broadcast tables come off the budget first, the rest is divided among the slots, and a task divides its part equally
 * among the operators that take a share.
 *
 * @param broadcastBytes what the tables of its broadcast probes take together
 * @param shares how many operators take a share
 * @param joinTableBytes the largest hash table of a join among those
 * @param workingSetBytes the most that a sort or a grouping among them would hold
 */
public record MemoryNeed(long broadcastBytes, int shares, long joinTableBytes, long workingSetBytes) {
    public static final MemoryNeed NONE = new MemoryNeed(0, 0, 0, 0);

    /** Of a task that is about to run, when only the size of its broadcasts still matters. */
    public static MemoryNeed ofTask(Work work, List<Step> steps, long broadcastBytes) {
        MemoryNeed need = NONE.with(Holding.BROADCAST, broadcastBytes).with(work.holding(), 0);
        for (Step step : steps) {
            need = need.with(step.holding(), 0);
        }
        return need;
    }

    /** With one more operator, which is expected to hold {@code bytes}. */
    public MemoryNeed with(Holding holding, long bytes) {
        return switch (holding) {
            case BUFFERS -> this;
            case BROADCAST -> new MemoryNeed(broadcastBytes + bytes, shares, joinTableBytes, workingSetBytes);
            case JOIN_TABLE ->
                new MemoryNeed(broadcastBytes, shares + 1, Math.max(joinTableBytes, bytes), workingSetBytes);
            case WORKING_SET ->
                new MemoryNeed(broadcastBytes, shares + 1, joinTableBytes, Math.max(workingSetBytes, bytes));
        };
    }

    /** What one more broadcast may take. Where tasks need room of their own, broadcasts get only half the budget. */
    public long roomForBroadcast(WorkerSize size) {
        return Math.max(0, size.hashTableBudget() / (shares > 0 ? 2 : 1) - broadcastBytes);
    }

    /** What the shares of one task can have together. */
    public long roomForShares(WorkerSize size) {
        return (size.hashTableBudget() - broadcastBytes) / size.slots();
    }

    public TaskSpec.Memory taskMemory(WorkerSize size) {
        return new TaskSpec.Memory(shares > 0 ? roomForShares(size) : 0, size.bufferBytes());
    }

    /** The least budget in which no join spills. */
    public long budgetForJoins(int slots) {
        return budget(joinTableBytes, slots);
    }

    /** The least budget in which nothing spills. */
    public long budgetForAll(int slots) {
        return budget(Math.max(joinTableBytes, workingSetBytes), slots);
    }

    /** A share has a quarter to spare, for a task that is larger than the mean. */
    private long budget(long shareBytes, int slots) {
        return shares == 0
                ? broadcastBytes
                : broadcastBytes + Math.max(broadcastBytes, shareBytes * 5 / 4 * shares * slots);
    }
}
