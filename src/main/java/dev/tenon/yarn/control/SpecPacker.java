package dev.tenon.yarn.control;

import dev.tenon.common.Settings;
import dev.tenon.common.TenonException;
import dev.tenon.fs.FileSystems;
import dev.tenon.plan.task.BlockRange;
import dev.tenon.plan.task.ShuffleFile;
import dev.tenon.plan.task.TaskSpec;
import dev.tenon.yarn.control.PackedSpec.StoredList;
import java.io.IOException;
import java.io.OutputStream;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the specs of one job small. Every consumer of a stage needs the list of what all its producers wrote, so a list that
 * keeps recurring is written to the scratch directory once, and later specs only name it. Workers read it from there, at no
 * cost to the master.
 *
 * <p>A list is known by its identity: the coordinator hands out the same one until a rerun changes it.
 */
public final class SpecPacker {
    /** A shorter list is hardly longer than the rest of a spec. */
    private static final int SHORTEST_STORED = 64;

    /** Sending this many entries costs about as much as a file does, so small jobs write none. */
    private static final int ENTRIES_BEFORE_STORING = 50_000;

    private final String scratch;
    private final Configuration hadoop;
    private final Executor writer;
    private final IdentityHashMap<List<?>, Integer> entriesSent = new IdentityHashMap<>();
    private final IdentityHashMap<List<?>, StoredList> stored = new IdentityHashMap<>();
    private final Map<StoredList, CompletableFuture<Void>> writes = new HashMap<>();
    private volatile @Nullable TenonException failure;

    /** Lists are written by {@code writer}, so that a slow file system does not silence the master. */
    public SpecPacker(String scratch, Configuration hadoop, Executor writer) {
        this.scratch = scratch;
        this.hadoop = hadoop;
        this.writer = writer;
    }

    public PackedSpec pack(TaskSpec spec) {
        Set<StoredList> named = new LinkedHashSet<>();
        byte[] bytes = Messages.CODEC.encode(spec, list -> {
            if (!isWorthStoring(list)) {
                return list;
            }
            StoredList file = stored.computeIfAbsent(list, unused -> store(list, spec.job(), spec.settings()));
            named.add(file);
            return List.of(file);
        });
        return new PackedSpec(spec.job(), spec.attempt(), spec.settings(), bytes, List.copyOf(named));
    }

    private boolean isWorthStoring(List<?> list) {
        if (list.size() < SHORTEST_STORED
                || !(list.get(0) instanceof ShuffleFile || list.get(0) instanceof BlockRange)) {
            return false;
        }
        int sent = entriesSent.getOrDefault(list, 0);
        if (sent < ENTRIES_BEFORE_STORING) {
            entriesSent.put(list, sent + list.size());
        }
        return sent >= ENTRIES_BEFORE_STORING;
    }

    private StoredList store(List<?> list, String job, Settings settings) {
        StoredList file = new StoredList(scratch + "/" + job + "-list-" + writes.size());
        writes.put(file, CompletableFuture.runAsync(() -> write(list, file, settings), writer));
        return file;
    }

    private void write(List<?> list, StoredList file, Settings settings) {
        Path path = FileSystems.path(file.path());
        byte[] bytes = Messages.CODEC.encode(list);
        for (int tried = 1; failure == null; tried++) {
            try {
                try (OutputStream out =
                        FileSystems.of(path, withSettings(hadoop, settings)).create(path, true)) {
                    out.write(bytes);
                }
                return;
            } catch (IOException | RuntimeException refused) {
                if (tried >= settings.get(Settings.MAX_ATTEMPTS)) {
                    failure = TenonException.environment(
                            "Cannot write " + path + ": " + TenonException.firstLine(refused) + ". Check "
                                    + Settings.SCRATCH_DIRECTORY.name() + ".",
                            refused);
                }
            }
        }
    }

    /** A script's settings count for file systems too. */
    static Configuration withSettings(Configuration hadoop, Settings settings) {
        Configuration forJob = new Configuration(hadoop);
        settings.values().forEach(forJob::set);
        return forJob;
    }

    /** Whether none of the lists that a spec names is still being written. */
    public boolean isReady(PackedSpec spec) {
        return spec.lists().stream().map(writes::get).allMatch(write -> write != null && write.isDone());
    }

    /** Throws if a list could not be written. */
    public void check() {
        TenonException cause = failure;
        if (cause != null) {
            throw cause;
        }
    }
}
