package dev.tenon.storage.publish;

import static dev.tenon.storage.publish.Target.Existing.KEPT;
import static dev.tenon.storage.publish.Target.Existing.PURGED;
import static dev.tenon.storage.publish.Target.Existing.REFUSED_FOR_MANAGED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.tenon.storage.publish.Bench.Insert;
import dev.tenon.storage.scan.TableDirectories;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileUtil;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What runs that die, stand still, fail or meet leave in their targets, on local files. */
class RecoveryTest extends WholeVersionsContract {
    @TempDir
    Path folder;

    private final Bench bench = Bench.onLocalFiles(false);
    private int directories;

    @Override
    protected Bench bench() {
        return bench;
    }

    @Override
    protected String newDirectory() {
        return folder + "/" + directories++;
    }

    private List<List<String>> read(String root) throws IOException {
        return read(bench, bench.process(), root);
    }

    /** Leaves a writer dead just before a change that matches. */
    private String deadBefore(String pattern) throws IOException {
        String root = fill(bench, newDirectory());
        Simulated.Fate fate = new Simulated.Fate();
        Bench.Writer writer = bench.begin(bench.process(fate), "new", statement(root));
        fate.dieBefore(pattern);
        assertThatThrownBy(writer::publish)
                .hasMessageContaining("Dead")
                .hasMessageNotContaining("Nothing was published");
        bench.letHoursPass(root);
        return root;
    }

    private String deadBeforeItsCommit() throws IOException {
        return deadBefore("rename .*committed");
    }

    @Test
    void oneFailureAtAnyStepIsReportedTruly() throws IOException {
        Set<Boolean> published = new HashSet<>();
        AtomicInteger left = new AtomicInteger(-1);
        for (int step = 0; left.get() < 0; step++) {
            String root = fill(bench, newDirectory());
            List<String> before = bench.tree(root);
            Simulated.Fate fate = new Simulated.Fate();
            Bench.Writer writer = bench.begin(bench.process(fate), "new", statement(root));
            left.set(step);
            fate.refuse(change -> left.getAndDecrement() == 0);
            Throwable failure = catchThrowable(writer::publish);
            published.add(failure == null);
            if (failure != null) {
                assertThat(failure).hasMessageContainingAll("Refused", "Nothing was published");
                assertThat(bench.tree(root))
                        .as("after a failure at step %d", step)
                        .isEqualTo(before);
            }
            assertThat(read(bench, bench.reader(), root)).isEqualTo(failure == null ? NEW : OLD);
        }
        assertThat(published).hasSize(2);
    }

    @Test
    void aWriterThatWakesAfterItWasTakenForDeadChangesNothing() throws Exception {
        Simulated.Fate fate = new Simulated.Fate();
        for (int step = 0; !fate.isYetToBeSuspended(); step++) {
            String root = fill(bench, newDirectory());
            fate = new Simulated.Fate();
            Bench.Writer sleeper = bench.begin(bench.process(fate), "new", statement(root));
            fate.suspendAfter(step, () -> {
                bench.letHoursPass(root);
                bench.write("end", Insert.days(root + "/a", PURGED, 2, 3));
                return null;
            });
            Throwable failure = catchThrowable(sleeper::publish);

            if (!fate.isYetToBeSuspended()) {
                assertThat(read(root))
                        .as("after sleep at step %d: %s", step, failure)
                        .containsExactly(List.of("1 old", "2 end", "3 end"), (failure == null ? NEW : OLD).get(1));
            }
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aRunThatDiesOrStandsStillWhileItUndoesLosesNothing(boolean dies) throws Exception {
        for (int step = 0; ; step++) {
            String root = deadBeforeItsCommit();
            Simulated.Fate fate = new Simulated.Fate();
            Callable<Object> others = () -> {
                bench.letHoursPass(root);
                assertThat(read(bench, bench.reader(), root)).isEqualTo(OLD);
                bench.write("end", Insert.day(root + "/a", KEPT, 2));
                return null;
            };
            if (dies) {
                fate.dieAfter(step);
            } else {
                fate.suspendAfter(step, others);
            }
            assertThat(bench.read(bench.process(fate), root + "/a"))
                    .as("at step %d", step)
                    .contains("1 old", "2 old")
                    .doesNotContain("2 new", "3 new");
            if (dies ? !fate.isDead() : fate.isYetToBeSuspended()) {
                assertThat(step).isGreaterThan(10);
                return;
            }
            if (dies) {
                others.call();
            }
            assertThat(read(root))
                    .as("after step %d", step)
                    .containsExactly(List.of("1 old", "2 end", "2 old"), OLD.get(1));
        }
    }

    @Test
    void aNewTableAppearsOnlyWithItsRows() throws IOException {
        Simulated.Fate fate;
        int step = 0;
        do {
            String table = Files.createDirectory(Path.of(newDirectory())) + "/database/t";
            fate = new Simulated.Fate();
            Bench.Writer writer =
                    bench.begin(bench.process(fate), "new", Insert.days(table, REFUSED_FOR_MANAGED, 1, 2));
            fate.dieAfter(step++);
            boolean published = catchThrowable(writer::publish) == null;
            bench.letHoursPass(Path.of(table).getParent().getParent().toString());
            for (Configuration process : List.of(bench.reader(), bench.process())) {
                assertThat(TableDirectories.isManaged("simulated:" + table, process))
                        .isEqualTo(published);
                assertThat(TableDirectories.holdsFiles("simulated:" + table, process))
                        .isEqualTo(published);
            }
        } while (fate.isDead());
    }

    @Test
    void anotherProgramsAppendSurvivesTheUndoing() throws IOException {
        String root = deadBefore("rename .*attempts.*");
        bench.put(root + "/b/day=1/000000_0_copy_1", "hiv");
        bench.put(root + "/a/day=3/000000_0", "hiv");

        assertThat(read(root)).containsExactly(List.of("1 old", "2 old", "3 hiv"), List.of("1 hiv", "1 old"));
    }

    @Test
    void whetherAnotherProgramAppendedToAnEmptiedFolderOrOverwroteItIsForTheUserToSay() throws IOException {
        String root = deadBefore("rename .*attempts.*");
        bench.put(root + "/a/day=2/part", "of Hive");

        for (Configuration process : List.of(bench.reader(), bench.process(), bench.reader())) {
            assertThatThrownBy(() -> bench.read(process, root + "/a"))
                    .hasMessageContainingAll("day=2/.tenon-", "move those files back");
        }
        String old = bench.tree(root).stream()
                .filter(path -> path.matches("a/day=2/.tenon-unclear-.*/000000_0"))
                .findFirst()
                .orElseThrow();
        Files.move(Path.of(root, old), Path.of(root, "a/day=2/000000_0"));
        assertThat(bench.read(root + "/a")).containsExactly("1 old", "2 of Hive", "2 old");
    }

    @Test
    void aDeciderThatMayNotBeSeenIsNotTakenForAborted() throws IOException {
        String root = deadBeforeItsCommit();
        Simulated.Fate stranger = new Simulated.Fate();
        stranger.hide(root + "/a");

        assertThatThrownBy(() -> bench.read(bench.process(stranger), root + "/b"))
                .hasMessageContaining("Hidden");
        assertThat(bench.tree(root + "/b")).anyMatch(path -> path.endsWith("turn-0.pending"));
    }

    @Test
    void droppingTheFirstTargetOfACommittedStatementKeepsTheOthersRows() throws IOException {
        String root = fill(bench, newDirectory());
        Simulated.Fate fate = new Simulated.Fate();
        Bench.Writer writer = bench.begin(
                bench.process(fate), "new", Insert.day(root + "/b", PURGED, 1), Insert.days(root + "/a", PURGED, 2, 3));
        fate.dieBefore("rename .*/a/.*committed");
        writer.publish();
        bench.letHoursPass(root);
        TableDirectories.drop("simulated:" + root + "/b", true, bench.process(), bench.warnings()::add);

        assertThat(bench.read(root + "/a")).isEqualTo(NEW.get(0));
    }

    @Test
    void aListingThatMissedFilesWhileTheyWereHiddenIsMadeAgain() throws IOException {
        String table = newDirectory();
        bench.put(table + "/day=1/part-0", "old");
        bench.put(table + "/day=2/part-0", "old");
        Path hidden = Path.of(table, "day=2/.hidden");
        Path file = hidden.resolveSibling("part-0");
        Files.setLastModifiedTime(file, FileTime.fromMillis(1));
        Files.move(file, hidden);
        Simulated.Fate fate = new Simulated.Fate();
        fate.beforeReading(read -> {
            if (read.startsWith("open")) {
                hidden.toFile().renameTo(file.toFile());
            }
        });

        assertThat(bench.read(bench.process(fate), table)).containsExactly("1 old", "2 old");
    }

    @Test
    void oldFilesWhoseJournalWasRemovedAreNeitherSkippedNorDeleted() throws IOException {
        String root = deadBeforeItsCommit();
        FileUtil.fullyDelete(Path.of(root, "a", bench.tree(root + "/a").get(0)).toFile());

        assertThatThrownBy(() -> bench.read(root + "/a"))
                .hasMessageContainingAll("day=2/.tenon-2-", "move the files back");
        assertThatThrownBy(() -> bench.write("end", Insert.day(root + "/a", PURGED, 2)))
                .hasMessageContaining("move the files back");
        assertThat(bench.read(root + "/b")).isEqualTo(OLD.get(1));
    }

    @Test
    void aPlantedJournalMovesNothing() throws IOException {
        String root = deadBeforeItsCommit();
        Path journal = Path.of(root, "a", bench.tree(root + "/a").get(0), "turn-0.pending");
        Files.writeString(journal, Files.readString(journal).replace("/day\\u003d3", "/../b/day\\u003d1"));

        assertThatThrownBy(() -> bench.read(root + "/a")).hasMessageContaining("outside its target");
    }

    @Test
    void aDroppedTableDoesNotComeBackWhenItsDeadWriterIsUndone() throws IOException {
        String root = deadBeforeItsCommit();
        TableDirectories.drop("simulated:" + root + "/a", true, bench.process(), bench.warnings()::add);

        assertThat(bench.read(root + "/b")).isEqualTo(OLD.get(1));
        assertThat(Path.of(root, "a")).doesNotExist();
    }

    @ParameterizedTest
    @EnumSource(names = {"KEPT", "PURGED"})
    void writersThatPublishAtOnceTakeTurns(Target.Existing existing) throws Exception {
        String table = newDirectory() + "/t";
        CyclicBarrier together = new CyclicBarrier(4);
        List<Callable<Object>> writers = new ArrayList<>();
        for (int number = 0; number < together.getParties(); number++) {
            Bench.Writer writer = bench.begin(
                    bench.process(),
                    "writer" + number,
                    Insert.days(table, existing, LongStream.range(0, 20).toArray()));
            writers.add(() -> {
                together.await();
                writer.publish();
                return null;
            });
        }
        ExecutorService threads = Executors.newCachedThreadPool();
        for (Future<Object> published : threads.invokeAll(writers)) {
            published.get();
        }
        threads.shutdown();

        Map<String, Long> files = bench.read(table).stream()
                .collect(Collectors.groupingBy(row -> row.substring(row.indexOf(' ')), Collectors.counting()));
        assertThat(files.values()).hasSize(existing == KEPT ? 4 : 1).containsOnly(20L);
    }

    @Test
    void ofTwoRunsThatCreateOneTableOnlyTheFirstDoes() throws IOException {
        String table = newDirectory() + "/t";
        Bench.Writer late = bench.begin(bench.process(), "late", Insert.days(table, REFUSED_FOR_MANAGED, 1));
        bench.write("first", Insert.days(table, REFUSED_FOR_MANAGED, 2));

        assertThatThrownBy(late::publish).hasMessageContainingAll("Another run has written", "Nothing was published");
        assertThat(bench.read(table)).containsExactly("2 first");
    }

    @Test
    void aWriterWhoseFilesWereReclaimedPublishesNothing() throws IOException {
        String root = fill(bench, newDirectory());
        Bench.Writer sleeper = bench.begin(bench.process(), "new", Insert.days(root + "/a", PURGED, 1));
        bench.letHoursPass(root);
        bench.write("end", Insert.days(root + "/a", PURGED, 2));

        assertThatThrownBy(sleeper::publish).hasMessageContaining("Nothing was published");
        assertThat(bench.read(root + "/a")).containsExactly("1 old", "2 end");
    }
}
