package dev.tenon.storage.publish;

import static dev.tenon.storage.publish.Target.Existing.KEPT;
import static dev.tenon.storage.publish.Target.Existing.PURGED;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.tenon.api.Run;
import dev.tenon.common.TenonException;
import dev.tenon.storage.publish.Bench.Insert;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What must hold on every file system whose renames are atomic. */
public abstract class WholeVersionsContract {
    static final List<List<String>> OLD = List.of(List.of("1 old", "2 old"), List.of("1 old"));
    static final List<List<String>> NEW = List.of(List.of("1 old", "2 new", "3 new"), List.of("1 new", "1 old"));

    protected abstract Bench bench();

    /** A path at which there is nothing yet. */
    protected abstract String newDirectory();

    /** Two tables, {@code a} and {@code b}, with the {@link #OLD} rows. */
    static String fill(Bench bench, String root) throws IOException {
        bench.put(root + "/a/day=1/000000_0", "old");
        bench.put(root + "/a/day=2/000000_0", "old");
        bench.put(root + "/b/day=1/000000_0", "old");
        return root;
    }

    /** A multi-insert that leads to the {@link #NEW} rows. Its files have the same names and lengths as the old ones. */
    static Insert[] statement(String root) {
        return new Insert[] {Insert.days(root + "/a", PURGED, 2, 3), Insert.day(root + "/b", KEPT, 1)};
    }

    /** The second target is read first, since its fate hangs on the first's journal. */
    static List<List<String>> read(Bench bench, Configuration process, String root) throws IOException {
        List<String> second = bench.read(process, root + "/b");
        return List.of(bench.read(process, root + "/a"), second);
    }

    /** Returns the failure, if the writer reported one. */
    static Throwable kill(Bench bench, Simulated.Fate fate, int step, String root) throws IOException {
        Bench.Writer writer = bench.begin(bench.process(fate), "new", statement(root));
        fate.dieAfter(step);
        Throwable failure = catchThrowable(writer::publish);
        bench.letHoursPass(root);
        return failure;
    }

    @Test
    void aWriterKilledAtAnyStepLeavesAllItsTargetsOldOrAllNew() throws IOException {
        Bench bench = bench();
        Set<List<List<String>>> outcomes = new HashSet<>();
        boolean died = true;
        for (int step = 0; died; step++) {
            String root = fill(bench, newDirectory());
            Simulated.Fate fate = new Simulated.Fate();
            Throwable failure = kill(bench, fate, step, root);
            died = fate.isDead();

            List<List<String>> seen = read(bench, bench.reader(), root);
            outcomes.add(seen);
            assertThat(seen)
                    .as("without the right to write, after step %d", step)
                    .isEqualTo(failure == null ? NEW : OLD);
            assertThat(read(bench, bench.process(), root))
                    .as("after step %d", step)
                    .isEqualTo(seen);
            if (failure != null) {
                assertThat(bench.tree(root))
                        .as("what other programs see once it is undone, after step %d", step)
                        .filteredOn(path -> !path.contains("/."))
                        .containsExactly(
                                "a",
                                "a/day=1",
                                "a/day=1/000000_0",
                                "a/day=2",
                                "a/day=2/000000_0",
                                "b",
                                "b/day=1",
                                "b/day=1/000000_0");
            }

            // The same run again completes the change, once, and clears up.
            bench.letHoursPass(root);
            bench.write("new", statement(root));
            assertThat(read(bench, bench.reader(), root))
                    .as("again, after step %d", step)
                    .isEqualTo(NEW);
            assertThat(bench.tree(root)).as("after step %d", step).noneMatch(path -> path.contains(".tenon"));
        }
        assertThat(outcomes).containsExactlyInAnyOrder(OLD, NEW);
    }

    /** Every statement writes the same number to all days, so a count tells a mixture, and so do two numbers from overwrites. */
    @ParameterizedTest
    @ValueSource(strings = {"TEXTFILE", "ORC"})
    void queriesThatOverlapAppendsOverwritesAndDeathsSeeOnlyWholeVersions(String format) throws Exception {
        Bench bench = bench();
        String root = newDirectory();
        String define = "CREATE EXTERNAL TABLE t (kind STRING, n INT) PARTITIONED BY (day INT) STORED AS " + format
                + " LOCATION 'simulated:" + root + "/t';";
        BiFunction<String, Integer, String> insert =
                (kind, n) -> define + "INSERT " + kind + " TABLE t PARTITION (day) VALUES "
                        + IntStream.range(0, 4)
                                .mapToObj(day -> "('%s', %d, %d)".formatted(kind, n, day))
                                .collect(joining(", "));
        Run.withoutTables().hadoop(bench.process()).run(insert.apply("OVERWRITE", 100));

        AtomicInteger writing = new AtomicInteger(2);
        Set<String> versions = ConcurrentHashMap.newKeySet();
        List<Callable<Object>> actors = new ArrayList<>();
        for (String kind : List.of("INTO", "OVERWRITE")) {
            actors.add(() -> {
                try {
                    Random random = new Random(kind.length());
                    for (int n = 101; n < 113; n++) {
                        Simulated.Fate fate = new Simulated.Fate();
                        if (n % 3 == 0) {
                            fate.dieAfter(10 + random.nextInt(30));
                        }
                        String script = insert.apply(kind, n);
                        Throwable failure = catchThrowable(() ->
                                Run.withoutTables().hadoop(bench.process(fate)).run(script));
                        if (fate.isDead()) {
                            for (String staging : fate.stagings()) {
                                bench.letHoursPassFor(staging);
                            }
                        } else {
                            assertThat(failure).isNull();
                        }
                    }
                } finally {
                    writing.decrementAndGet();
                }
                return null;
            });
            Configuration reader = kind.equals("INTO") ? bench.reader() : bench.process();
            actors.add(() -> {
                for (boolean last = false; !last; ) {
                    last = writing.get() == 0;
                    List<String> groups;
                    try {
                        groups = Run.withoutTables()
                                .hadoop(reader)
                                .run(define + "SELECT kind, n, count(*), sum(day) FROM t GROUP BY kind, n")
                                .sortedRows();
                    } catch (TenonException failure) {
                        assertThat(last).as("failed at rest: %s", failure).isFalse();
                        assertThat(failure.getMessage()).containsAnyOf("each of the", "replaced or removed");
                        continue;
                    }
                    assertThat(groups).allMatch(group -> group.endsWith("\t4\t6"));
                    assertThat(groups)
                            .filteredOn(group -> group.startsWith("OVERWRITE"))
                            .hasSize(1);
                    versions.add(groups.toString());
                }
                return null;
            });
        }
        ExecutorService threads = Executors.newCachedThreadPool();
        for (Future<Object> actor : threads.invokeAll(actors)) {
            actor.get();
        }
        threads.shutdown();
        assertThat(versions).hasSizeGreaterThan(1);
    }
}
