package dev.tenon.plan.job;

import dev.tenon.plan.stage.StageId;
import java.util.List;

/**
 * How a job's time was spent.
 *
 * @param stages each after those that it waits for
 * @param attempts in the order in which they ended, and last those that still run
 * @param plan the final plan in words, with the actual figures, if the job asked for it
 */
public record Profile(List<StageFigures> stages, List<Container> containers, List<Span> attempts, List<String> plan) {
    /** A worker. {@code logs} is the address of its log, or empty. */
    public record Container(int worker, String name, String logs) {}

    /**
     * One attempt, by the job's clock.
     *
     * @param stage of the plan at that time, which a later plan may lack
     * @param failure why it failed; otherwise empty
     */
    public record Span(
            StageId stage, boolean followUp, int worker, long startMillis, long endMillis, Fate fate, String failure) {}

    public enum Fate {
        RUNNING,
        SUCCEEDED,
        FAILED,
        CANCELLED
    }
}
