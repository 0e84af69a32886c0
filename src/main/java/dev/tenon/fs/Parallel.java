package dev.tenon.fs;

import static java.util.Objects.requireNonNull;

import dev.tenon.common.TenonException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;

/** Overlaps the waits of many small requests to a file system. */
public final class Parallel {
    private static final int THREADS = 16;

    @FunctionalInterface
    public interface Request<T, R> {
        R apply(T item) throws IOException;
    }

    @FunctionalInterface
    public interface Action<T> {
        void apply(T item) throws IOException;
    }

    private Parallel() {}

    public static <T> void forEach(List<T> items, Action<T> action) throws IOException {
        map(items, item -> {
            action.apply(item);
            return true;
        });
    }

    /**
     * The results in order. Of several failures the first in that order is thrown, so that messages do not vary. No request is
     * under way afterwards, so the caller may undo what they did.
     */
    public static <T, R> List<R> map(List<T> items, Request<T, R> request) throws IOException {
        if (items.size() == 1) {
            return List.of(request.apply(items.get(0)));
        }
        ExecutorService threads = Executors.newFixedThreadPool(THREADS, work -> {
            Thread thread = new Thread(work, "tenon-files");
            thread.setDaemon(true);
            return thread;
        });
        AtomicBoolean abandoned = new AtomicBoolean();
        List<CompletableFuture<R>> pending = items.stream()
                .map(item -> CompletableFuture.supplyAsync(() -> apply(request, item, abandoned), threads))
                .toList();
        threads.shutdown();
        try {
            List<R> results = new ArrayList<>();
            for (Future<R> result : pending) {
                results.add(result.get());
            }
            return results;
        } catch (ExecutionException failed) {
            if (failed.getCause() instanceof UncheckedIOException failure) {
                throw requireNonNull(failure.getCause());
            }
            throw TenonException.from(requireNonNull(failed.getCause()));
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("Interrupted while waiting for the file system");
        } finally {
            abandoned.set(true);
            pending.forEach(result -> result.handle((value, failure) -> true).join());
        }
    }

    private static <T, R> R apply(Request<T, R> request, T item, AtomicBoolean abandoned) {
        if (abandoned.get()) {
            throw new CancellationException();
        }
        try {
            return request.apply(item);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
