package dev.tenon.storage.publish;

import static dev.tenon.storage.publish.Target.Existing.PURGED;
import static dev.tenon.storage.publish.WholeVersionsContract.NEW;
import static dev.tenon.storage.publish.WholeVersionsContract.OLD;
import static dev.tenon.storage.publish.WholeVersionsContract.fill;
import static dev.tenon.storage.publish.WholeVersionsContract.kill;
import static dev.tenon.storage.publish.WholeVersionsContract.read;
import static dev.tenon.storage.publish.WholeVersionsContract.statement;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.tenon.storage.publish.Bench.Insert;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Publishing where a rename is a copy and then a deletion. */
class ObjectStoreTest {
    private static final Pattern REMEDY = Pattern.compile("(tenon.publish.dead.writer)=([-.\\w]+\\w)");

    @TempDir
    Path folder;

    private final Bench bench = Bench.onLocalFiles(true);

    @Test
    void aWriterKilledAtAnyStepLeavesOneVersionUntilTheUserSaysThatItIsDead() throws IOException {
        int refusals = 0;
        Simulated.Fate fate;
        int step = 0;
        do {
            String root = fill(bench, folder + "/" + step);
            fate = new Simulated.Fate();
            Throwable failure = kill(bench, fate, step++, root);

            Simulated.Fate ofReader = new Simulated.Fate();
            List<List<String>> seen = read(bench, bench.process(ofReader), root);
            assertThat(seen).as("after step %d", step).isIn(OLD, NEW).isEqualTo(failure == null ? NEW : seen);
            if (seen.equals(OLD)) {
                assertThat(ofReader.changes()).isEmpty();
            } else if (failure != null) {
                assertThat(failure).hasMessageNotContaining("Nothing was published");
            }

            Configuration process = bench.process();
            for (int tried = 0; ; tried++) {
                Throwable refusal = catchThrowable(
                        () -> bench.begin(process, "new", statement(root)).publish());
                if (refusal == null) {
                    break;
                }
                Matcher remedy = REMEDY.matcher(refusal.getMessage());
                assertThat(remedy.find() && tried < 2).as("%s", refusal).isTrue();
                assertThat(read(bench, bench.reader(), root)).isEqualTo(seen);
                process.set(remedy.group(1), remedy.group(2));
                refusals++;
            }
            assertThat(read(bench, bench.reader(), root))
                    .as("again, after step %d", step)
                    .isEqualTo(NEW);
        } while (fate.isDead());
        assertThat(refusals).isPositive();
    }

    @Test
    void aSlowWriterIsLeftAloneAtEveryStep() throws IOException {
        Simulated.Fate fate = new Simulated.Fate();
        for (int step = 0; !fate.isYetToBeSuspended(); step++) {
            String root = fill(bench, folder + "/" + step);
            fate = new Simulated.Fate();
            Bench.Writer slow = bench.begin(bench.process(fate), "new", statement(root));
            fate.suspendAfter(step, () -> {
                bench.letHoursPass(root);
                assertThat(read(bench, bench.process(), root)).isIn(OLD, NEW);
                return null;
            });
            slow.publish();

            assertThat(read(bench, bench.reader(), root))
                    .as("after sleep at step %d", step)
                    .isEqualTo(NEW);
        }
    }

    @Test
    void noFailureRemovesTheLastCopyOfAFile() throws IOException {
        AtomicInteger left = new AtomicInteger(-1);
        for (int step = 0; left.get() < 0; step++) {
            // The second failure hits the undoing.
            for (int gap : List.of(2, 5, 9, 1000)) {
                String root = fill(bench, folder + "/" + step + "-" + gap);
                Simulated.Fate fate = new Simulated.Fate();
                Bench.Writer writer = bench.begin(bench.process(fate), "new", statement(root));
                left.set(step);
                fate.refuse(change -> Set.of(0, -gap).contains(left.getAndDecrement()));
                Throwable failure = catchThrowable(writer::publish);
                bench.letHoursPass(root);

                assertThat(read(bench, bench.reader(), root))
                        .as("after failures at steps %d and %d: %s", step, step + gap, failure)
                        .isEqualTo(failure == null ? NEW : OLD);
            }
        }
    }

    @Test
    void aNewFileIsCopiedOnceAndNothingAboveTheTargetIsNeeded() throws IOException {
        String table = folder + "/bucket/t";
        Simulated.Fate fate = new Simulated.Fate();
        fate.refuse(change -> !change.contains(table));
        fate.beforeReading(read -> {
            if (!read.contains(table)) {
                throw new UncheckedIOException(new AccessDeniedException("403"));
            }
        });
        for (String name : List.of("old", "new")) {
            bench.begin(bench.process(fate), name, Insert.days(table, PURGED, 1))
                    .publish();
        }

        assertThat(bench.read(bench.process(fate), table)).containsExactly("1 new");
        assertThat(fate.changes())
                .filteredOn(change -> change.startsWith("copy") && !change.contains("/turn-"))
                .hasSize(3);
        assertThat(bench.tree(table)).containsExactly("_SUCCESS", "day=1", "day=1/000000_0");
    }
}
