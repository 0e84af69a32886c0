package dev.tenon.session.state;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** Holds warnings, from any thread, until the script's thread can pass them to its observer. */
public final class Warnings implements Consumer<String> {
    private final Set<String> waiting = new LinkedHashSet<>();

    @Override
    public synchronized void accept(String text) {
        waiting.add(text);
    }

    private synchronized List<String> drain() {
        List<String> drained = List.copyOf(waiting);
        waiting.clear();
        return drained;
    }

    public void deliver(Consumer<String> observer) {
        drain().forEach(observer);
    }
}
