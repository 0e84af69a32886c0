package dev.tenon.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tenon.common.TenonException;
import dev.tenon.coordinator.Command;
import dev.tenon.coordinator.Coordinator;
import dev.tenon.coordinator.Event;
import dev.tenon.coordinator.JobRunner;
import dev.tenon.coordinator.Watcher;
import dev.tenon.engine.TestTables;
import dev.tenon.plan.Resources;
import dev.tenon.plan.WorkerSize;
import dev.tenon.plan.job.Job;
import dev.tenon.plan.job.JobResult;
import dev.tenon.plan.task.Failure;
import dev.tenon.plan.task.Work;
import dev.tenon.task.TaskRunner;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Real tasks and real publishing, with attempts that end in the order that each test dictates. */
class DisturbedAttemptsTest {
    private static final String HOT =
            "tenon.join.strategy=shuffle hive.skewjoin.key=2 hive.skewjoin.mapjoin.min.split=1 mapred.max.split.size=1";

    @TempDir
    Path folder;

    /** Two workers on two hosts, whose attempts wait until the test runs them. */
    private final class Stepper implements JobRunner {
        final Deque<Command.Launch> launched = new ArrayDeque<>();
        final List<Command> commands = new ArrayList<>();
        private final Consumer<Stepper> beginning;
        private final TaskRunner runner = new TaskRunner(new Configuration(), null, List.of(folder));
        private Coordinator coordinator;
        private JobResult result;

        Stepper(Consumer<Stepper> beginning) {
            this.beginning = beginning;
        }

        @Override
        public Outcome run(Job local, Watcher watcher) {
            Resources two = new Resources(WorkerSize.container(1024, 4, local.settings()), 2, "");
            coordinator = new Coordinator(new Job(
                    local.id(),
                    local.sql(),
                    local.explained(),
                    local.query(),
                    local.files(),
                    local.settings(),
                    two,
                    local.scratch(),
                    local.destination()));
            take(coordinator.start());
            send(new Event.WorkerJoined(1, "one", two.size()));
            send(new Event.WorkerJoined(2, "two", two.size()));
            beginning.accept(this);
            runUntil(work -> false);
            return new Outcome(result, null, 0, List.of());
        }

        void runUntil(Predicate<Work> isNext) {
            while (result == null && !isNext.test(launched.element().spec().work())) {
                send(execute(launched.remove()));
            }
        }

        Event execute(Command.Launch launch) {
            try {
                return new Event.AttemptSucceeded(launch.spec().attempt(), runner.run(launch.spec()));
            } catch (IOException failure) {
                return new Event.AttemptFailed(launch.spec().attempt(), Failure.of(failure));
            }
        }

        void send(Event event) {
            take(coordinator.handle(event));
        }

        private void take(List<Command> answer) {
            commands.addAll(answer);
            for (Command command : answer) {
                if (command instanceof Command.Launch launch) {
                    launched.add(launch);
                } else if (command instanceof Command.Succeed succeed) {
                    result = succeed.result();
                } else if (command instanceof Command.Fail fail) {
                    throw fail.failure().toException();
                }
            }
        }

        @Override
        public void close() {}
    }

    /** Returns the rows that were published. */
    private List<String> insert(String settings, String query, Consumer<Stepper> beginning) {
        Tenon.Builder builder = Tenon.builder()
                .hadoop(new Configuration())
                .mode(Mode.LOCAL)
                .localRunners(unused -> new Stepper(beginning));
        Stream.of("a", "b")
                .forEach(table -> builder.table(table, folder.resolve(table).toString()));
        Stream.of(settings.split(" ", -1))
                .map(setting -> setting.split("=", 2))
                .forEach(pair -> builder.setting(pair[0], pair[1]));
        try (Tenon tenon = builder.build()) {
            tenon.run(
                    "test",
                    "INSERT OVERWRITE DIRECTORY '" + folder.resolve("out") + "' STORED AS ORC " + query,
                    new Listener() {});
        }
        return Run.with(folder).run("SELECT * FROM `out`").sortedRows();
    }

    @BeforeEach
    void writeTables() {
        TestTables.writeIntegers(folder.resolve("a"), "1,1,1,2");
        TestTables.writeIntegers(folder.resolve("b"), "1,2,2,2");
    }

    @Test
    void followUpsThatEndAtOnceStartWhatWaitsForThemOnce() {
        List<String> rows = insert(HOT, "SELECT a.k FROM a JOIN b ON a.k = b.k", stepper -> {
            stepper.runUntil(Work.JoinTiles.class::isInstance);
            List<Event> ends =
                    List.copyOf(stepper.launched).stream().map(stepper::execute).toList();
            stepper.launched.clear();
            assertThat(ends).hasSizeGreaterThan(1);
            stepper.commands.clear();
            ends.forEach(stepper::send);
            ends.forEach(stepper::send);
            stepper.runUntil(work -> false);
            assertThat(stepper.commands)
                    .filteredOn(Command.Launch.class::isInstance)
                    .hasSizeLessThanOrEqualTo(1);
            assertThat(stepper.commands)
                    .filteredOn(Command.Succeed.class::isInstance)
                    .hasSize(1);
        });
        assertThat(rows).containsExactly("1", "1", "1", "2", "2", "2");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void ofASlowAttemptAndItsTwinOnlyTheFirstCounts(boolean twinIsFirst) {
        TestTables.writeIntegers(folder.resolve("a"), "1,2");
        List<String> rows = insert("mapred.max.split.size=1", "SELECT k FROM a", stepper -> {
            Command.Launch slow = stepper.launched.remove();
            stepper.send(stepper.execute(stepper.launched.remove()));
            stepper.send(new Event.Tick(19_000));
            assertThat(stepper.launched).isEmpty();
            stepper.send(new Event.Tick(600_000));
            stepper.send(new Event.Tick(1_200_000));
            assertThat(stepper.launched).hasSize(1);
            Command.Launch twin = stepper.launched.remove();
            assertThat(twin.worker()).isNotEqualTo(slow.worker());

            Command.Launch loser = twinIsFirst ? slow : twin;
            stepper.send(stepper.execute(twinIsFirst ? twin : slow));
            assertThat(stepper.commands)
                    .contains(new Command.Cancel(loser.worker(), loser.spec().attempt()));
            stepper.send(stepper.execute(loser));
        });
        assertThat(rows).containsExactly("1", "2");
    }

    @Test
    void aSpillThatStaysUnreadableIsMadeAgain() {
        List<String> rows = insert(HOT, "SELECT a.k FROM a JOIN b ON a.k = b.k", stepper -> {
            stepper.runUntil(Work.JoinTiles.class::isInstance);
            Work.Tile tile = ((Work.JoinTiles) stepper.launched.element().spec().work())
                    .tiles()
                    .get(0);
            assertThat(new File(tile.left().ranges().get(0).path().substring("file:".length())).delete())
                    .isTrue();
        });
        assertThat(rows).containsExactly("1", "1", "1", "2", "2", "2");
    }

    @Test
    void aHostIsAvoidedAtItsThirdFailureUnlessItIsTheLast() {
        List<String> rows = insert("mapred.max.split.size=1", "SELECT k FROM a", stepper -> {
            Stream.of("one", "two", "one", "two").forEach(host -> stepper.send(new Event.StartFailed(host)));
            assertThat(stepper.commands).noneMatch(Command.Avoid.class::isInstance);
            Stream.of("one", "two").forEach(host -> stepper.send(new Event.StartFailed(host)));
            assertThat(stepper.commands)
                    .filteredOn(Command.Avoid.class::isInstance)
                    .containsExactly(new Command.Avoid("one"));
        });
        assertThat(rows).containsExactly("1", "1", "1", "2");
    }

    @Test
    void aUsersErrorIsNotRetried() {
        assertThatThrownBy(() -> insert(
                        "mapred.max.split.size=1",
                        "SELECT k FROM a",
                        stepper -> stepper.send(new Event.AttemptFailed(
                                stepper.launched.remove().spec().attempt(),
                                Failure.of(TenonException.Category.DATA, "Bad row")))))
                .hasMessage("Bad row");
        assertThat(folder.resolve("out")).doesNotExist();
    }
}
