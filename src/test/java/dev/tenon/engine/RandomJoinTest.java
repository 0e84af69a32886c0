package dev.tenon.engine;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.Soak;
import dev.tenon.api.Run;
import dev.tenon.api.SimulatedCluster;
import dev.tenon.vector.Hashing;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Whatever the settings, the memory and the faults, random joins give the oracle's rows. -Dtenon.seeds=N runs more. */
class RandomJoinTest {
    private static final List<List<String>> CHOICES = List.of(
            List.of(
                    "",
                    "tenon.join.strategy=shuffle",
                    "tenon.join.strategy=shuffle",
                    "hive.auto.convert.join.noconditionaltask.size=1000"),
            List.of(
                    "",
                    "hive.skewjoin.key=2",
                    "hive.skewjoin.key=2",
                    "hive.skewjoin.key=12",
                    "hive.optimize.skewjoin=false"),
            List.of(
                    "",
                    "hive.skewjoin.mapjoin.min.split=1",
                    "hive.skewjoin.mapjoin.min.split=1 hive.skewjoin.mapjoin.map.tasks=3"),
            List.of("", "tenon.hashtable.budget=1", "tenon.hashtable.budget=2000"),
            List.of("", "tenon.batch.rows=1", "tenon.batch.rows=2", "tenon.batch.rows=7"),
            List.of("", "mapreduce.job.reduces=1", "mapreduce.job.reduces=5"),
            List.of("", "mapred.max.split.size=1"));

    @TempDir
    Path folder;

    private static final List<List<String>> BUCKETED_CHOICES = List.of(
            List.of(
                    "",
                    "hive.auto.convert.join=false",
                    "hive.auto.convert.join=false",
                    "hive.auto.convert.join=false hive.auto.convert.sortmerge.join=false"),
            List.of("", "", "", "hive.skewjoin.key=30"),
            List.of("", "", "", "tenon.hashtable.budget=20000"),
            List.of("", "tenon.batch.rows=1", "tenon.batch.rows=2", "tenon.batch.rows=7"),
            List.of("", "mapreduce.job.reduces=5", "mapreduce.job.reduces=20"));

    @Test
    void rowsDependOnNothingButTheQuery() throws IOException {
        assertThat(run(false, CHOICES))
                .contains("broadcast", "shuffle", "nested-loop", "skewSpillBytes", "localSpillBytes")
                .containsAll(Arrays.stream(SimulatedCluster.Fault.values())
                        .map(Enum::name)
                        .toList());
    }

    @Test
    void norOnTheLayoutEvenWhereItIsFalse() throws IOException {
        assertThat(run(true, BUCKETED_CHOICES))
                .contains(
                        "sort-merge-bucket",
                        "bucket-map",
                        "into the buckets of",
                        "is not sorted",
                        "holds a row of bucket",
                        "would hold up its task");
    }

    /** Returns what the runs exercised. */
    private Set<String> run(boolean bucketed, List<List<String>> allChoices) throws IOException {
        Set<String> exercised = new TreeSet<>();
        for (int seed = Integer.getInteger("tenon.firstSeed", 0); seed < Soak.seeds(80, 250); seed++) {
            Path tables = Files.createDirectory(folder.resolve("seed" + seed));
            RandomQuery query = new RandomQuery(Hashing.mix(seed), tables, bucketed);
            Random random = new Random(Hashing.mix(~seed));
            for (int round = 0; round < 3; round++) {
                String settings = allChoices.stream()
                        .map(choices -> choices.get(random.nextInt(choices.size())))
                        .collect(joining(" "));
                Map<SimulatedCluster.Fault, Integer> faults = new EnumMap<>(SimulatedCluster.Fault.class);
                Run.Builder builder = (bucketed ? Run.withoutTables() : Run.with(tables)).set(settings);
                String description = "seed " + seed + ", round " + round + ", " + settings + ": " + query.sql();
                Run run;
                try {
                    run = (round == 0 ? builder : builder.simulate(random.nextLong(), 0.1, faults)).run(query.sql());
                } catch (RuntimeException failure) {
                    throw new AssertionError(description, failure);
                }
                assertThat(run.sortedRows()).as(description).isEqualTo(query.expectedRows());
                faults.keySet().forEach(fault -> exercised.add(fault.name()));
                exercised.addAll(run.strategies());
                Stream.of("skewSpillBytes", "localSpillBytes")
                        .filter(figure -> run.figure(figure) > 0)
                        .forEach(exercised::add);
                Stream.of("into the buckets of", "is not sorted", "holds a row of bucket", "would hold up its task")
                        .filter(run.messages().toString()::contains)
                        .forEach(exercised::add);
            }
        }
        return exercised;
    }
}
