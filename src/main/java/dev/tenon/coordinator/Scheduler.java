package dev.tenon.coordinator;

import static java.util.Objects.requireNonNull;

import dev.tenon.plan.WorkerSize;
import dev.tenon.plan.job.Job;
import dev.tenon.plan.stage.Step;
import dev.tenon.plan.task.MemoryNeed;
import dev.tenon.plan.task.TaskSpec;
import dev.tenon.plan.task.Work;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Puts waiting tasks on free slots, near their input where it can, and writes their specs. */
final class Scheduler {
    private final Job job;
    private final Map<Integer, Worker> workers = new HashMap<>();
    private final Map<String, Integer> workersByHost = new HashMap<>();
    private final Set<Worker> withFreeSlots = new LinkedHashSet<>();
    private final Map<Integer, Attempt> running = new LinkedHashMap<>();
    /** Memory shares are cut from the smallest worker, so that any task, and any rerun of it, fits anywhere. */
    private @Nullable WorkerSize smallest;

    private @Nullable WorkerSize largest;
    private int attempts;
    private long now;

    Scheduler(Job job) {
        this.job = job;
    }

    void add(Event.WorkerJoined joined) {
        Worker worker = new Worker(joined);
        if (workers.putIfAbsent(joined.worker(), worker) == null) {
            withFreeSlots.add(worker);
            workersByHost.merge(worker.host(), 1, Integer::sum);
            WorkerSize size = joined.size();
            smallest = smallest == null || size.memoryMb() < smallest.memoryMb() ? size : smallest;
            largest = largest == null || size.memoryMb() > largest.memoryMb() ? size : largest;
        }
    }

    void setClock(long millis) {
        now = millis;
    }

    /** Returns the worker, with the attempts that went down with it, unless it is a stranger. */
    Optional<Worker> remove(int number) {
        Worker worker = workers.remove(number);
        if (worker != null) {
            workersByHost.computeIfPresent(worker.host(), (host, count) -> count == 1 ? null : count - 1);
            withFreeSlots.remove(worker);
            worker.attempts().forEach(attempt -> running.remove(attempt.number()));
        }
        return Optional.ofNullable(worker);
    }

    void drain(int number) {
        Worker worker = workers.get(number);
        if (worker != null) {
            worker.drain();
            withFreeSlots.remove(worker);
        }
    }

    /** Frees an attempt's slot. One that has ended already, or went down with its worker, is unknown. */
    Optional<Attempt> end(int number) {
        Attempt attempt = running.remove(number);
        if (attempt != null) {
            attempt.worker().remove(attempt);
            if (attempt.worker().hasFreeSlot()) {
                withFreeSlots.add(attempt.worker());
            }
        }
        return Optional.ofNullable(attempt);
    }

    /** All workers take tasks whose input they hold before any takes another. */
    List<Attempt> assign(Execution execution) {
        List<Attempt> started = new ArrayList<>();
        for (StageRun stage : execution.runnableStages()) {
            fill(execution, stage, worker -> stage.waiting().firstOn(worker.host(), suiting(worker)), started);
            fill(execution, stage, worker -> stage.waiting().first(suiting(worker)), started);
        }
        return started;
    }

    /** On another worker, and if possible on another host, since either may be what is slow. */
    Optional<Attempt> startTwin(Attempt slow) {
        List<Worker> others = withFreeSlots.stream()
                .filter(worker -> worker.number() != slow.worker().number()
                        && suiting(worker).test(slow.task()))
                .sorted(Comparator.comparing(
                        worker -> worker.host().equals(slow.worker().host())))
                .toList();
        for (Worker worker : others) {
            Optional<Attempt> twin = tryStart(slow.execution(), slow.task(), worker);
            if (twin.isPresent()) {
                if (!worker.hasFreeSlot()) {
                    withFreeSlots.remove(worker);
                }
                return twin;
            }
        }
        return Optional.empty();
    }

    private Predicate<Task> suiting(Worker worker) {
        return task -> task.mayRunOn(worker.host(), workersByHost.keySet());
    }

    private void fill(
            Execution execution, StageRun stage, Function<Worker, Optional<Task>> pick, List<Attempt> started) {
        Iterator<Worker> free = withFreeSlots.iterator();
        while (free.hasNext() && !stage.waiting().isEmpty()) {
            Worker worker = free.next();
            while (worker.hasFreeSlot()) {
                Optional<Attempt> attempt = pick.apply(worker).flatMap(task -> tryStart(execution, task, worker));
                if (attempt.isEmpty()) {
                    break;
                }
                started.add(attempt.get());
            }
            if (!worker.hasFreeSlot()) {
                free.remove();
            }
        }
    }

    private Optional<Attempt> tryStart(Execution execution, Task task, Worker worker) {
        Work work = task.work();
        Task.Win earlier = task.win();
        Map<String, Long> broadcastBytes = execution.broadcastBytes(task);
        TaskSpec.Memory memory = earlier != null ? earlier.memory() : memory(work, task.steps(), broadcastBytes);
        if (!worker.hasRoomFor(broadcastBytes, memory)) {
            return Optional.empty();
        }
        TaskSpec spec = new TaskSpec(
                job.id(),
                ++attempts,
                job.settings(),
                job.scratch(),
                work,
                task.steps(),
                execution.broadcasts(task),
                task.stage().definition().sink(),
                earlier != null ? earlier.diversion() : task.stage().diversion(),
                memory);
        Attempt attempt = new Attempt(execution, task, worker, spec, broadcastBytes, now);
        task.stage().waiting().remove(task);
        worker.add(attempt);
        running.put(spec.attempt(), attempt);
        return Optional.of(attempt);
    }

    private TaskSpec.Memory memory(Work work, List<Step> steps, Map<String, Long> broadcastBytes) {
        long shared =
                broadcastBytes.values().stream().mapToLong(Long::longValue).sum();
        return MemoryNeed.ofTask(work, steps, shared).taskMemory(requireNonNull(smallest));
    }

    int workers() {
        return workers.size();
    }

    int running() {
        return running.size();
    }

    WorkerSize largestWorker() {
        return largest == null ? job.resources().size() : largest;
    }
}
