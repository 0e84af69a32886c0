package dev.tenon.benchmark;

import com.google.gson.Gson;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;

/**
 * The latest ratio of each target on each workload. They are kept for one build of Tenon, so that the table can be
 * measured in pieces. Runs are not kept: the machine's speed drifts, so both sides of a ratio must have taken turns.
 */
final class Ratios {
    /** A ratio of the medians of so many runs. With no runs, a side failed. */
    record Measured(double value, int runs) {
        static final Measured FAILED = new Measured(0, 0);
    }

    private final Map<String, Map<Workload, Measured>> byMeasure = new TreeMap<>();

    /** Where those of Tenon's present jar are kept. */
    static Path file(Workspace workspace) {
        try {
            byte[] jar = Files.readAllBytes(workspace.project().resolve("target/tenon.jar"));
            String name = workspace.scaleText() + "-" + UUID.nameUUIDFromBytes(jar) + ".json";
            return workspace.directory().resolve("ratios").resolve(name);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    static Ratios read(Path file) {
        return Files.exists(file) ? new Gson().fromJson(Workspace.read(file), Ratios.class) : new Ratios();
    }

    void write(Path file) {
        Workspace.write(file, new Gson().toJson(this));
    }

    /** Takes the ratios of which these figures have both sides. */
    void add(Target target, Figures figures) {
        Target.Ratio ratio = target.ratio();
        for (Workload workload : target.workloads()) {
            if (!figures.tookPart(workload, ratio.over()) || !figures.tookPart(workload, ratio.under())) {
                continue;
            }
            List<Run> over = figures.runs(workload, ratio.over());
            List<Run> under = figures.runs(workload, ratio.under());
            if (over.isEmpty() || under.isEmpty()) {
                of(target).put(workload, Measured.FAILED);
            } else {
                double value = Run.median(over, ratio.quantity()) / Run.median(under, ratio.quantity());
                of(target).put(workload, new Measured(value, over.size()));
            }
        }
    }

    Map<Workload, Measured> of(Target target) {
        return byMeasure.computeIfAbsent(target.measure(), measure -> new EnumMap<>(Workload.class));
    }
}
