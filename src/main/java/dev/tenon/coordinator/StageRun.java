package dev.tenon.coordinator;

import static java.util.Objects.requireNonNull;

import dev.tenon.plan.job.JobResult;
import dev.tenon.plan.stage.Sink;
import dev.tenon.plan.stage.Stage;
import dev.tenon.plan.stage.StageId;
import dev.tenon.plan.stage.Step;
import dev.tenon.plan.task.RowsKey;
import dev.tenon.plan.task.ShuffleFile;
import dev.tenon.plan.task.TaskResult;
import dev.tenon.plan.task.TaskSpec;
import dev.tenon.vector.Hashing;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A stage under way. Its tasks come in {@link Waves}, each planned when the one before has finished.
 */
final class StageRun {
    private final Stage definition;
    private final Execution execution;
    private final StageOutput output;
    private final List<StageRun> inputs = new ArrayList<>();
    private final Deque<Waves.Wave> waves = new ArrayDeque<>();
    private final TaskQueue waiting = new TaskQueue();
    private final Map<RowsKey, BitSet> matches = new HashMap<>();
    private final Map<Task, Integer> numbers = new HashMap<>();
    private final List<ShuffleJoinRun> shuffleJoins = new ArrayList<>();
    private final List<JobResult.StageTask> winners = new ArrayList<>();
    private int tasks;
    private int wins;
    private int lostOutputs;
    private boolean finished;

    StageRun(Stage definition, Execution execution) {
        this.definition = definition;
        this.execution = execution;
        output = new StageOutput(definition.sink(), execution.job().settings());
        waves.addAll(new Waves(this, execution).plan());
        advance();
    }

    /** The output of an earlier stage, which this one is to read. */
    StageOutput input(StageId id) {
        StageRun input = execution.stage(id);
        inputs.add(input);
        return input.output;
    }

    void addShuffleJoin(ShuffleJoinRun join) {
        shuffleJoins.add(join);
    }

    private void advance() {
        while (wins == tasks && !waves.isEmpty() && !output.hasEnoughRows()) {
            List<Task> wave = waves.remove().tasks();
            tasks += wave.size();
            wave.forEach(waiting::add);
            wave.forEach(output::expect);
            wave.forEach(task -> numbers.put(task, numbers.size()));
        }
        finished = wins == tasks || output.hasEnoughRows();
        if (finished) {
            waiting.clear();
            output.seal();
        }
    }

    /** Takes the result of a task's first success. */
    void addWinner(Task task, TaskResult result) {
        output.add(task, result.output());
        winners.add(new JobResult.StageTask(result.traffic(), result.millis()));
        if (definition.sink() instanceof Sink.Shuffle shuffle) {
            execution.hotKeys(shuffle).addProducer(shuffle.side(), (TaskResult.Shuffled) result.output());
        }
        shuffleJoins.forEach(join -> join.add(result));
        result.matches()
                .forEach((rows, words) ->
                        matches.computeIfAbsent(rows, unused -> new BitSet()).or(BitSet.valueOf(words)));
        wins++;
        advance();
    }

    /** Queues the producer of a lost file, if it is one of this stage's and is not being made again already. */
    Optional<Task> lose(ShuffleFile file) {
        Optional<Task> producer = output.lose(file);
        producer.ifPresent(task -> {
            lostOutputs++;
            waiting.add(task);
        });
        return producer;
    }

    void restore(Task task, TaskResult rerun) {
        output.replace(task, (TaskResult.Shuffled) rerun.output());
        lostOutputs--;
    }

    /** Tasks wait while an input is being made again, so that they never hold the slots that its producer needs. */
    boolean inputsAreWhole() {
        return inputs.stream().allMatch(input -> input.lostOutputs == 0);
    }

    /** A task's steps, with random numbers that belong to the task and not to its attempt. */
    List<Step> seeded(Task task, List<Step> steps) {
        return steps.stream()
                .map(step -> step instanceof Step.Draw draw
                        ? new Step.Draw(Hashing.combine(Hashing.mix(draw.seed()), requireNonNull(numbers.get(task))))
                        : step)
                .toList();
    }

    TaskSpec.Diversion diversion() {
        return definition.sink() instanceof Sink.Shuffle shuffle
                ? execution.hotKeys(shuffle).diversion(tasks)
                : TaskSpec.Diversion.NONE;
    }

    BitSet matches(RowsKey rows) {
        return matches.getOrDefault(rows, new BitSet());
    }

    Stage definition() {
        return definition;
    }

    StageOutput output() {
        return output;
    }

    TaskQueue waiting() {
        return waiting;
    }

    List<ShuffleJoinRun> shuffleJoins() {
        return shuffleJoins;
    }

    List<JobResult.StageTask> winners() {
        return List.copyOf(winners);
    }

    int tasks() {
        return tasks;
    }

    int wins() {
        return wins;
    }

    boolean isFinished() {
        return finished;
    }

    float progress() {
        return finished ? 1 : (float) wins / (tasks + waves.size());
    }
}
