package dev.tenon.coordinator;

import static java.util.Objects.requireNonNull;

import dev.tenon.common.Settings;
import dev.tenon.expression.Column;
import dev.tenon.operator.join.JoinTable;
import dev.tenon.plan.Counters;
import dev.tenon.plan.Size;
import dev.tenon.plan.WorkerSize;
import dev.tenon.plan.job.Job;
import dev.tenon.plan.job.JobProgress;
import dev.tenon.plan.job.JobResult;
import dev.tenon.plan.job.Profile;
import dev.tenon.plan.job.StageFigures;
import dev.tenon.plan.stage.Sink;
import dev.tenon.plan.stage.Stage;
import dev.tenon.plan.stage.StageId;
import dev.tenon.plan.stage.Step;
import dev.tenon.plan.stage.WindowSpec;
import dev.tenon.plan.task.ShuffleFile;
import dev.tenon.plan.task.TaskResult;
import dev.tenon.plan.task.TaskSpec;
import dev.tenon.planner.Actuals;
import dev.tenon.planner.Explain;
import dev.tenon.planner.Measurement;
import dev.tenon.planner.StageGraph;
import dev.tenon.planner.StagePlanner;
import dev.tenon.planner.StageTitle;
import dev.tenon.planner.rewrite.Rewriter;
import dev.tenon.planner.tasks.Parallelism;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One pass through a job's stages. It starts each stage once, when all that it waits for has finished, and replans in between. */
final class Execution {
    private static final int MAX_FOUND_KEYS = 5;

    private final Job job;
    private final int number;
    private final StagePlanner planner;
    /** In order of starting, so producers come before their consumers. */
    private final Map<StageId, StageRun> stages = new LinkedHashMap<>();

    private final Map<StageId, Measurement> measured = new HashMap<>();
    private final Map<Integer, HotKeys> hotKeys = new HashMap<>();
    private final Map<Integer, List<JobResult.JoinTask>> joinTasks = new HashMap<>();
    private final Findings findings;
    /** Those that have run, by join. */
    private final Map<Integer, Step.Probe> probes = new HashMap<>();

    private StageGraph graph;
    private Counters counters = Counters.ZERO;

    /** {@code abandoned} gives the reason for each bucket join that an earlier execution gave up. */
    Execution(Job job, int number, Map<Integer, String> abandoned) {
        this.job = job;
        this.number = number;
        findings = new Findings(job.settings().get(Settings.REDACT_KEYS));
        planner = new StagePlanner(
                Rewriter.rewrite(job.query(), job.files()),
                job.settings(),
                job.resources(),
                job.destination(),
                abandoned);
        graph = planner.initial();
        startReadyStages();
    }

    private void startReadyStages() {
        boolean replanned = true;
        while (replanned) {
            for (Stage stage : graph.stages()) {
                if (!stages.containsKey(stage.id())
                        && measured.keySet().containsAll(stage.after())
                        && mayStartAnother()) {
                    stages.put(stage.id(), new StageRun(stage, this));
                }
            }
            // A stage with no input is finished as soon as it starts.
            int before = measured.size();
            stages.values().stream()
                    .filter(StageRun::isFinished)
                    .forEach(stage -> measured.computeIfAbsent(
                            stage.definition().id(), id -> stage.output().measurement()));
            replanned = measured.size() > before;
            graph = replanned ? planner.replan(measured) : graph;
        }
    }

    private boolean mayStartAnother() {
        return job.settings().get(Settings.PARALLEL_STAGES)
                || stages.values().stream().allMatch(StageRun::isFinished);
    }

    void addWinner(Task task, TaskResult result) {
        counters = counters.plus(result.counters());
        for (TaskResult.JoinRows rows : result.joins()) {
            joinTasks
                    .computeIfAbsent(rows.join(), unused -> new ArrayList<>())
                    .add(new JobResult.JoinTask(
                            task.isFollowUpOf(rows.join()),
                            rows.in().rows(),
                            rows.out().rows(),
                            rows.in().bytes(),
                            rows.out().bytes(),
                            result.millis()));
        }
        result.findings().forEach(findings::add);
        probes(task).forEach(probe -> probes.putIfAbsent(probe.join().id(), probe));
        task.stage().addWinner(task, result);
        if (task.stage().isFinished()) {
            startReadyStages();
        }
    }

    Optional<Task> lose(ShuffleFile file) {
        return stages.values().stream()
                .flatMap(stage -> stage.lose(file).stream())
                .findFirst();
    }

    /** The stages with tasks that could start now, producers first. */
    List<StageRun> runnableStages() {
        return stages.values().stream()
                .filter(stage -> !stage.waiting().isEmpty() && stage.inputsAreWhole())
                .toList();
    }

    /** The memory of each broadcast table that a task probes, by its identifier. */
    Map<String, Long> broadcastBytes(Task task) {
        return probes(task)
                .collect(Collectors.toMap(
                        this::broadcastId,
                        probe -> JoinTable.peakBytes(
                                probe.join(), stage(probe.stage()).output().size())));
    }

    Map<Integer, TaskSpec.Broadcast> broadcasts(Task task) {
        return probes(task)
                .collect(Collectors.toMap(
                        probe -> probe.join().id(),
                        probe -> new TaskSpec.Broadcast(
                                broadcastId(probe),
                                stage(probe.stage()).output().rows())));
    }

    private static Stream<Step.Probe> probes(Task task) {
        return task.steps().stream().filter(Step.Probe.class::isInstance).map(Step.Probe.class::cast);
    }

    private String broadcastId(Step.Probe probe) {
        return number + "-" + probe.join().id();
    }

    Findings findings() {
        return findings;
    }

    Job job() {
        return job;
    }

    int number() {
        return number;
    }

    StageRun stage(StageId id) {
        return requireNonNull(stages.get(id));
    }

    /** Both sides of a join share one. */
    HotKeys hotKeys(Sink.Shuffle shuffle) {
        return hotKeys.computeIfAbsent(
                shuffle.join().id(),
                unused -> new HotKeys(shuffle, job.settings().get(Settings.REDACT_KEYS)));
    }

    boolean isFinished() {
        return measured.containsKey(StageId.RESULT);
    }

    float progress() {
        return (float) stages.values().stream().mapToDouble(StageRun::progress).sum()
                / graph.stages().size();
    }

    List<StageFigures> figures(List<Attempt> running) {
        Map<StageRun, Set<Worker>> busy = running.stream()
                .collect(Collectors.groupingBy(
                        attempt -> attempt.task().stage(), Collectors.mapping(Attempt::worker, Collectors.toSet())));
        List<StageFigures> figures = new ArrayList<>();
        for (Stage stage : graph.stages()) {
            StageRun run = stages.get(stage.id());
            int place = figures.size() + 1;
            String title = StageTitle.of(stage);
            List<Integer> after = graph.numbersBefore(stage);
            figures.add(
                    run == null
                            ? new StageFigures(stage.id(), place, title, after, false, 0, 0, 0, Size.ZERO)
                            : new StageFigures(
                                    stage.id(),
                                    place,
                                    title,
                                    after,
                                    run.isFinished(),
                                    run.tasks(),
                                    run.wins(),
                                    busy.getOrDefault(run, Set.of()).size(),
                                    run.output().size()));
        }
        return figures;
    }

    List<JobProgress.FoundKey> foundKeys() {
        return graph.joins().stream()
                .map(join -> join.spec().id())
                .flatMap(join ->
                        hotKeysOf(join).stream().limit(MAX_FOUND_KEYS).map(key -> new JobProgress.FoundKey(join, key)))
                .toList();
    }

    /** Those that proved hot once the join is done, and before that those that have passed the estimated line. */
    private List<JobResult.HotKey> hotKeysOf(int join) {
        Step.Probe probe = probes.get(join);
        if (probe != null) {
            double output = joinTasks.getOrDefault(join, List.of()).stream()
                    .mapToDouble(JobResult.JoinTask::rowsOut)
                    .sum();
            return findings.hotKeysOf(
                    probe,
                    Math.max(
                            (double) probe.line(),
                            Parallelism.quarterShare(output, job.resources().slots())));
        }
        return stages.values().stream()
                .filter(StageRun::isFinished)
                .flatMap(stage -> stage.shuffleJoins().stream())
                .filter(run -> run.joinId() == join)
                .findFirst()
                .map(ShuffleJoinRun::provenHotKeys)
                .or(() -> Optional.ofNullable(hotKeys.get(join))
                        .filter(unused -> !isFinished())
                        .map(HotKeys::overEstimatedLine))
                .orElse(List.of());
    }

    private JobResult.WindowSummary summaryOf(WindowSpec window) {
        int ranges = stages.values().stream()
                .filter(stage -> stage.definition().sink() instanceof Sink.ToPiece piece
                        && piece.window().number() == window.number())
                .mapToInt(StageRun::tasks)
                .sum();
        return new JobResult.WindowSummary(
                window.partitionColumns().stream().map(Column::name).toList(), findings.hotKeysOf(window), ranges);
    }

    JobResult result(
            WorkerSize worker, int failedAttempts, List<String> warnings, History history, List<Attempt> running) {
        List<JobResult.JoinSummary> joins = graph.joins().stream()
                .map(join -> new JobResult.JoinSummary(
                        join.spec().typeName(),
                        join.strategy(),
                        join.reason(),
                        hotKeysOf(join.spec().id()),
                        List.copyOf(joinTasks.getOrDefault(join.spec().id(), List.of()))))
                .toList();
        List<StageFigures> figures = figures(running);
        List<String> plan = job.explained() ? Explain.analyzed(graph, new Actuals(figures, joins)) : List.of();
        StageOutput output = isFinished() ? stage(StageId.RESULT).output() : null;
        return new JobResult(
                output == null ? 0 : output.size().rows(),
                output == null ? List.of() : output.writtenFiles(),
                output == null ? List.of() : output.rows().ranges(),
                worker,
                counters,
                failedAttempts,
                joins,
                graph.windows().stream().map(this::summaryOf).toList(),
                graph.stages().stream()
                        .filter(stage -> stages.containsKey(stage.id()))
                        .map(stage -> new JobResult.StageSummary(
                                StageTitle.of(stage), stage(stage.id()).winners()))
                        .toList(),
                Stream.concat(warnings.stream(), counters.oddities().warnings().stream())
                        .toList(),
                new Profile(figures, history.containers(), history.attempts(running), plan));
    }
}
