package dev.tenon.planner;

import dev.tenon.common.Settings;
import dev.tenon.plan.Size;
import dev.tenon.plan.stage.JoinSpec;
import dev.tenon.plan.stage.Stage;
import dev.tenon.plan.stage.StageId;
import dev.tenon.plan.stage.WindowSpec;
import dev.tenon.plan.task.MemoryNeed;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A plan as far as it is known.
 *
 * @param stages each after those that it waits for; the last is the result
 * @param joins by ascending number
 * @param windows likewise
 * @param estimates of each stage's output, as they were before anything ran
 * @param reasons why each stage that is shared is so
 * @param needs those of all the stages
 */
public record StageGraph(
        List<Stage> stages,
        List<PlannedJoin> joins,
        List<WindowSpec> windows,
        Map<StageId, Size> estimates,
        Map<StageId, String> reasons,
        Set<MemoryNeed> needs) {
    /**
     * A join, and how it runs.
     *
     * @param strategy as the report names it
     * @param tableBytes the memory for its hash table: the one that is broadcast, or that of each join task
     */
    public record PlannedJoin(JoinSpec spec, String strategy, String reason, long tableBytes) {
        /** {@code way} is how the rows meet. A join without an equality, or with a whole range, is named after that instead. */
        static PlannedJoin of(JoinSpec spec, String way, String reason, long tableBytes, Settings settings) {
            Settings.Strategy forced = settings.get(Settings.STRATEGY);
            boolean broadcast = way.equals("broadcast");
            if (spec.nestedLoop()) {
                String how = broadcast
                        ? "one is broadcast: "
                        : "both are cut into " + (spec.hasRange() ? "ranges: " : "tiles: ");
                return new PlannedJoin(
                        spec,
                        spec.hasRange() ? "range" : "nested-loop",
                        "there is no equality between the sides; " + how + reason,
                        tableBytes);
            }
            boolean isRange = forced == Settings.Strategy.RANGE
                    ? spec.hasRange()
                    : forced == Settings.Strategy.AUTO
                            && spec.inequalities().size() == 2
                            && (broadcast || way.equals("shuffle"));
            return isRange
                    ? new PlannedJoin(
                            spec,
                            "range",
                            "the rows of each key are searched; "
                                    + (broadcast ? "one side is broadcast: " : "both sides are shuffled: ") + reason,
                            tableBytes)
                    : new PlannedJoin(spec, way, reason, tableBytes);
        }
    }

    public PlannedJoin join(int id) {
        return joins.get(id - 1);
    }

    /** What users know a stage by. It can change when the plan does. */
    public int number(StageId id) {
        return 1 + stages.stream().map(Stage::id).toList().indexOf(id);
    }

    /** The numbers of the stages that one waits for, ascending. */
    public List<Integer> numbersBefore(Stage stage) {
        return stage.after().stream().map(this::number).sorted().toList();
    }
}
