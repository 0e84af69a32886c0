package dev.tenon.yarn.master;

import dev.tenon.yarn.control.PackedSpec;
import dev.tenon.yarn.control.Reply;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.apache.hadoop.yarn.api.records.Container;
import org.jspecify.annotations.Nullable;

/** What the master knows of one worker, and the orders that wait for its next poll. */
final class RemoteWorker {
    /** Enough for a busy node to fetch the jar and start a JVM. */
    static final Duration START_LIMIT = Duration.ofMinutes(5);

    /** What a worker was started with, which decides whether it can serve a later job. */
    record Shape(int memoryMb, int slots, String javaOptions) {
        boolean covers(Shape wanted) {
            return memoryMb >= wanted.memoryMb && slots >= wanted.slots && javaOptions.equals(wanted.javaOptions);
        }

        Shape withMemory(int megabytes) {
            return new Shape(megabytes, slots, javaOptions);
        }
    }

    private final int number;
    private final Container container;
    private final Shape shape;
    private final Supplier<List<String>> goneHosts;
    private final Set<Integer> running = new HashSet<>();
    private final List<PackedSpec> toLaunch = new ArrayList<>();
    /** These name a list that is still being written. */
    private final List<PackedSpec> heldBack = new ArrayList<>();

    private final Set<Integer> toCancel = new HashSet<>();

    private @Nullable CompletableFuture<Reply> poll;
    private boolean ready;
    private boolean draining;
    private Deadline nextWord = Deadline.after(START_LIMIT);
    private long lastUse = System.nanoTime();

    RemoteWorker(int number, Container container, Shape shape, Supplier<List<String>> goneHosts) {
        this.goneHosts = goneHosts;
        this.number = number;
        this.container = container;
        this.shape = shape;
    }

    int number() {
        return number;
    }

    Container container() {
        return container;
    }

    String host() {
        return container.getNodeId().getHost();
    }

    Shape shape() {
        return shape;
    }

    /** Whether it has ever called. */
    boolean isReady() {
        return ready;
    }

    /** It is to finish what it has, and take no more. */
    void drain() {
        draining = true;
    }

    boolean isDraining() {
        return draining;
    }

    boolean isBusy() {
        return !running.isEmpty();
    }

    boolean isIdleFor(Duration duration) {
        return ready && !isBusy() && System.nanoTime() - lastUse > duration.toNanos();
    }

    boolean isOverdue() {
        return nextWord.hasPassed();
    }

    void polled(CompletableFuture<Reply> reply, Duration timeout) {
        if (!ready) {
            lastUse = System.nanoTime();
        }
        poll = reply;
        ready = true;
        nextWord = Deadline.after(timeout);
    }

    void launch(PackedSpec spec) {
        running.add(spec.attempt());
        heldBack.add(spec);
    }

    void cancel(int attempt) {
        if (running.contains(attempt)) {
            toCancel.add(attempt);
        }
    }

    void cancelAll() {
        toCancel.addAll(running);
    }

    void ended(int attempt) {
        lastUse = System.nanoTime();
        running.remove(attempt);
        // The next job uses the same numbers.
        toCancel.remove(attempt);
    }

    /** Lets go of the attempts that can start, and sends whatever orders there are. */
    void sendOrders(Predicate<PackedSpec> isReady) {
        List<PackedSpec> released = heldBack.stream().filter(isReady).toList();
        heldBack.removeAll(released);
        toLaunch.addAll(released);
        sendOrders();
    }

    void sendOrders() {
        if (!toLaunch.isEmpty() || !dueCancellations().isEmpty()) {
            answerPoll();
        }
    }

    /** Answers with whatever orders there are. Even none tell the worker that the master is alive. */
    void answerPoll() {
        if (poll != null) {
            List<Integer> cancellations = dueCancellations();
            poll.complete(new Reply.Orders(List.copyOf(toLaunch), cancellations, goneHosts.get()));
            poll = null;
            toLaunch.clear();
            cancellations.forEach(toCancel::remove);
        }
    }

    /** One that overtook its attempt would be lost. */
    private List<Integer> dueCancellations() {
        return toCancel.stream()
                .filter(attempt -> heldBack.stream().noneMatch(spec -> spec.attempt() == attempt))
                .toList();
    }

    void dismiss() {
        if (poll != null) {
            poll.complete(new Reply.Dismissed());
        }
    }

    @Override
    public String toString() {
        return container.getId() + " on " + host();
    }
}
