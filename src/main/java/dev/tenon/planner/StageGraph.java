package dev.tenon.planner;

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
    public record PlannedJoin(JoinSpec spec, String strategy, String reason, long tableBytes) {}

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
