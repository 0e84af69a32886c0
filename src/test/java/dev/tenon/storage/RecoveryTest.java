package dev.tenon.storage;

import static dev.tenon.storage.Fixtures.CONFIGURATION;
import static dev.tenon.storage.Fixtures.fields;
import static dev.tenon.storage.Fixtures.names;
import static dev.tenon.storage.Fixtures.orc;
import static dev.tenon.storage.Fixtures.qualified;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.tenon.api.Run;
import dev.tenon.common.Settings;
import dev.tenon.common.TenonException;
import dev.tenon.expression.Literal;
import dev.tenon.storage.publish.StagedOutput;
import dev.tenon.storage.publish.Target;
import dev.tenon.vector.Field;
import dev.tenon.vector.Type;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.util.Progressable;
import org.apache.log4j.Level;
import org.apache.log4j.Logger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What runs that die, meet or are repeated leave in a target, and in the scratch directory. */
class RecoveryTest {
    private static final List<Field> DAY = fields("day", Type.INT);

    @TempDir
    Path folder;

    /** A writer with one file, which holds its name, for each of some days. */
    private record Writer(StagedOutput output, List<WrittenFile> files) {
        static Writer begin(String directory, Target.Existing existing, String name, long... days) throws IOException {
            Configuration configuration = new Configuration(CONFIGURATION);
            configuration.setClass("fs.dying.impl", Dying.class, FileSystem.class);
            Target target = new Target(
                    directory, orc(fields("id", Type.INT)), days.length == 0 ? List.of() : DAY, null, existing);
            StagedOutput output = StagedOutput.begin(target, List.of(), "file:/scratch", configuration);
            List<WrittenFile> files = new ArrayList<>();
            for (int index = 0; index < Math.max(1, days.length); index++) {
                String file = output.directory() + "/" + index;
                Files.writeString(Path.of(file.substring(file.indexOf(':') + 1)), name);
                files.add(new WrittenFile(
                        file, days.length == 0 ? List.of() : List.of(new Literal(Type.INT, days[index])), 0, 1, 1));
            }
            return new Writer(output, files);
        }

        boolean publish(Optional<String> receipt) {
            try (output) {
                return output.publish(files, receipt);
            }
        }
    }

    private static void write(Path target, Target.Existing existing, String name, long... days) throws IOException {
        Writer.begin(target.toString(), existing, name, days).publish(Optional.empty());
    }

    /** Returns whether the writer died, which it does at that many changes to the file system. */
    private static boolean diesAt(int step, String target, Target.Existing existing, long... days) throws IOException {
        Writer writer = Writer.begin("dying:" + target, existing, "new", days);
        Dying.stepsLeft = step;
        // It would warn of all that it cannot remove.
        Logger.getLogger(PrivateDirectory.class).setLevel(Level.ERROR);
        try {
            writer.publish(Optional.of("_receipt"));
            return Dying.stepsLeft < 0;
        } catch (TenonException dead) {
            assertThat(dead).hasMessageContaining("Dead");
            return true;
        } finally {
            Logger.getLogger(PrivateDirectory.class).setLevel(null);
            Dying.stepsLeft = Integer.MAX_VALUE;
        }
    }

    /** What a query would read, as the folder and the content of each file. */
    private static List<String> content(Path target) throws IOException {
        List<String> content = new ArrayList<>();
        for (DataFile file : DataFile.under("t", qualified(target), folders -> true, CONFIGURATION)) {
            content.add(String.join("/", file.folders()) + " "
                    + Files.readString(Path.of(file.path().substring("file:".length()))));
        }
        return content;
    }

    private static void letHoursPass(Path directory) throws IOException {
        try (Stream<Path> paths = Files.walk(directory)) {
            for (Path path : paths.toList()) {
                Files.setLastModifiedTime(path, FileTime.from(Instant.now().minus(Lease.TERM.multipliedBy(2))));
            }
        }
    }

    @ParameterizedTest
    @EnumSource(Target.Existing.class)
    void deathAtAnyStepLeavesTheOldOrTheNew(Target.Existing existing) throws IOException {
        List<String> old = List.of("day=1 old", "day=2 old");
        List<String> changed = switch (existing) {
            case KEPT -> List.of("day=1 old", "day=2 old", "day=2 new", "day=3 new");
            case REPLACED_BY_PARTITION -> List.of("day=1 old", "day=2 new", "day=3 new");
            case REPLACED -> List.of("day=2 new", "day=3 new");
        };
        Set<List<String>> outcomes = new HashSet<>();
        boolean died = true;
        for (int step = 0; died; step++) {
            Path target = folder.resolve("step" + step + "/t");
            write(target, Target.Existing.REPLACED, "old", 1, 2);
            died = diesAt(step, target.toString(), existing, 2, 3);
            letHoursPass(target.getParent());
            outcomes.add(content(target));

            // The same run again completes the change, once, and clears up.
            Writer.begin(target.toString(), existing, "new", 2, 3).publish(Optional.of("_receipt"));
            assertThat(content(target)).as("after death at step %d", step).isEqualTo(changed);
            assertThat(names(target.getParent())).containsExactly("t");
        }
        assertThat(outcomes).containsExactlyInAnyOrder(old, changed);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void undoingADeadWriterSparesALaterOneOfTheTableOrOfItsPartition(boolean tableWriterDies) throws IOException {
        boolean died = true;
        for (int step = 0; died; step++) {
            Path table = folder.resolve("step" + step + "/t");
            write(table, Target.Existing.REPLACED, "old", 1);
            died = tableWriterDies
                    ? diesAt(step, table.toString(), Target.Existing.REPLACED_BY_PARTITION, 1)
                    : diesAt(step, table + "/day=1", Target.Existing.REPLACED_BY_PARTITION);
            letHoursPass(table.getParent());
            if (tableWriterDies) {
                write(table.resolve("day=1"), Target.Existing.REPLACED_BY_PARTITION, "later");
            } else {
                write(table, Target.Existing.REPLACED_BY_PARTITION, "later", 1);
            }
            assertThat(content(table)).as("after death at step %d", step).containsExactly("day=1 later");
        }
    }

    /** Returns whether it got as far as that step, before which {@code others} then ran. */
    private static boolean isSuspendedAt(int step, Callable<?> run, Callable<?> others) throws Exception {
        Dying.stepsLeft = step;
        Dying.meanwhile = others;
        try {
            run.call();
            return Dying.meanwhile == null;
        } finally {
            Dying.meanwhile = null;
            Dying.stepsLeft = Integer.MAX_VALUE;
        }
    }

    @ParameterizedTest
    @EnumSource(Target.Existing.class)
    void aWriterThatWakesAfterItWasTakenForDeadChangesNothing(Target.Existing existing) throws Exception {
        boolean suspended = true;
        for (int step = 1; suspended; step++) {
            Path target = folder.resolve("step" + step + "/t");
            write(target, Target.Existing.REPLACED, "old", 1, 2);
            Writer sleeper = Writer.begin("dying:" + target, existing, "sleeper", 2, 3);
            suspended = isSuspendedAt(step, () -> catchThrowable(() -> sleeper.publish(Optional.empty())), () -> {
                letHoursPass(target.getParent());
                write(target, Target.Existing.REPLACED, "later", 2, 4);
                return null;
            });

            if (suspended) {
                assertThat(content(target))
                        .as("after sleep at step %d", step)
                        .containsExactly("day=2 later", "day=4 later");
                assertThat(names(target.getParent())).containsExactly("t");
            }
        }
    }

    /** Leaves a writer dead at the first step that gives the target this look. */
    private Path targetOfDeadWriter(String name, Predicate<Path> look) throws IOException {
        for (int step = 0; ; step++) {
            Path target = folder.resolve(name + "-" + step + "/t");
            write(target, Target.Existing.REPLACED, "old", 1);
            assertThat(diesAt(step, target.toString(), Target.Existing.REPLACED, 2))
                    .isTrue();
            if (look.test(target)) {
                letHoursPass(target.getParent());
                return target;
            }
        }
    }

    @Test
    void twoRunsThatUndoOneDeadWriterKeepTheOldOutput() throws Exception {
        Configuration configuration = new Configuration(CONFIGURATION);
        configuration.setClass("fs.dying.impl", Dying.class, FileSystem.class);
        boolean suspended = true;
        for (int step = 0; suspended; step++) {
            Path target = targetOfDeadWriter("step" + step, path -> Files.exists(path.resolve("day=2")));
            suspended =
                    isSuspendedAt(step, () -> TableDirectories.create("dying:" + target, false, configuration), () -> {
                        letHoursPass(target.getParent());
                        return content(target);
                    });

            assertThat(content(target)).as("after sleep at step %d", step).containsExactly("day=1 old");
        }
    }

    @Test
    void aPartitionsWriterFindsTheTableThatADeadWriterHadMovedAway() throws IOException {
        Path table = targetOfDeadWriter("moved", Files::notExists);
        write(table.resolve("day=3"), Target.Existing.REPLACED_BY_PARTITION, "later");

        assertThat(content(table)).containsExactly("day=1 old", "day=3 later");
    }

    @Test
    void theOldOutputSurvivesADirectoryThatIsMadeInItsPlace() throws IOException {
        Path empty = targetOfDeadWriter("empty", Files::notExists);
        Files.createDirectories(empty.resolve("day=3"));
        assertThat(content(empty)).containsExactly("day=1 old");

        Path filled = targetOfDeadWriter("filled", Files::notExists);
        Files.writeString(Files.createDirectories(filled.resolve("day=3")).resolve("file"), "foreign");
        assertThat(content(filled)).containsExactly("day=3 foreign");
        assertThat(content(filled.resolveSibling(names(filled.getParent()).get(0))))
                .containsExactly("day=1 old");
    }

    @Test
    void aDroppedTableDoesNotComeBackWhenItsDeadWriterIsUndone() throws IOException {
        Path table = targetOfDeadWriter("dropped", Files::notExists);
        TableDirectories.delete(table.toString(), CONFIGURATION);

        assertThat(TableDirectories.create(table.toString(), false, CONFIGURATION))
                .isTrue();
        assertThat(content(table)).isEmpty();
    }

    @ParameterizedTest
    @EnumSource(Target.Existing.class)
    void writersThatPublishAtOnceTakeTurns(Target.Existing existing) throws Exception {
        Path target = folder.resolve("t");
        long[] days = LongStream.range(0, 20).toArray();
        CyclicBarrier together = new CyclicBarrier(4);
        List<Callable<Boolean>> writers = new ArrayList<>();
        for (int number = 0; number < together.getParties(); number++) {
            Writer writer = Writer.begin(target.toString(), existing, "writer" + number, days);
            writers.add(() -> {
                together.await();
                return writer.publish(Optional.empty());
            });
        }
        ExecutorService threads = Executors.newCachedThreadPool();
        for (Future<Boolean> published : threads.invokeAll(writers)) {
            published.get();
        }
        threads.shutdown();

        Map<String, Long> files = content(target).stream()
                .collect(Collectors.groupingBy(file -> file.substring(file.indexOf(' ')), Collectors.counting()));
        assertThat(files.values())
                .hasSize(existing == Target.Existing.KEPT ? 4 : 1)
                .containsOnly(20L);
    }

    @Test
    void aScriptThatRunsAgainAppendsOnceAndRefillsWhatItOverwrites() {
        String script = """
                CREATE EXTERNAL TABLE t (id INT) PARTITIONED BY (day INT) STORED AS ORC LOCATION '%s';
                INSERT OVERWRITE TABLE t PARTITION (day) SELECT 1, 1;
                INSERT INTO t PARTITION (day) SELECT 2, 1;
                INSERT INTO t PARTITION (day) SELECT 3, 2;
                INSERT INTO t PARTITION (day) SELECT 3, 2;
                SELECT id FROM t;
                """.formatted(folder.resolve("t"));
        assertThat(Run.withoutTables().set("tenon.run.id=monday").run(script).sortedRows())
                .containsExactly("1", "2", "3", "3");
        Run again = Run.withoutTables().set("tenon.run.id=monday").run(script);
        assertThat(again.sortedRows()).containsExactly("1", "2", "3", "3");
        assertThat(again.messages())
                .filteredOn(message -> message.contains("not added again"))
                .hasSize(2);
        assertThat(Run.withoutTables().set("tenon.run.id=tuesday").run(script).sortedRows())
                .containsExactly("1", "2", "3", "3", "3", "3");
    }

    @Test
    void aWriterThatWasTakenForDeadPublishesNothing() throws IOException {
        Path target = folder.resolve("t");
        Writer sleeper = Writer.begin(target.toString(), Target.Existing.REPLACED, "sleeper");
        letHoursPass(folder);
        write(target, Target.Existing.REPLACED, "later");
        assertThatThrownBy(() -> sleeper.publish(Optional.empty())).hasMessageContaining("Nothing was published");
        assertThat(content(target)).containsExactly(" later");
    }

    @Test
    void onlyTheScratchOfDeadRunsIsReclaimed() throws Exception {
        Settings settings = Settings.DEFAULTS.with("hive.exec.scratchdir", folder.toString());
        Path foreign = Files.createDirectory(folder.resolve("tenon-notes"));
        Path live = Files.createDirectory(folder.resolve("tenon-" + UUID.randomUUID()));
        PrivateDirectory directory =
                new PrivateDirectory(LocalFiles.instance(CONFIGURATION), FileSystems.path(qualified(live)));
        try (Scratch dead = Scratch.create(settings, false, CONFIGURATION);
                Lease unused = Lease.take(directory, Duration.ofMillis(10))) {
            letHoursPass(folder);
            Instant anHourAgo = Instant.now().minus(Lease.TERM);
            while (Files.getLastModifiedTime(live.resolve(Lease.FILE))
                    .toInstant()
                    .isBefore(anHourAgo)) {
                Thread.sleep(5);
            }
            Scratch.create(settings, false, CONFIGURATION).close();
            assertThat(Path.of(dead.directory().substring("file:".length()))).doesNotExist();
            assertThat(List.of(foreign, live)).allMatch(Files::isDirectory);
        }
    }

    /** The local disk as a process sees it that dies after some changes: no later one arrives. */
    public static final class Dying extends RawLocalFileSystem {
        static volatile int stepsLeft = Integer.MAX_VALUE;

        /** Runs once instead of the death, as what others do while the process is suspended. */
        static volatile Callable<?> meanwhile;

        private static synchronized void step() throws IOException {
            Callable<?> others = meanwhile;
            if (others != null && stepsLeft == 0) {
                meanwhile = null;
                stepsLeft = Integer.MAX_VALUE;
                try {
                    others.call();
                } catch (Exception failure) {
                    throw new AssertionError(failure);
                }
            }
            if (--stepsLeft < 0) {
                throw new IOException("Dead");
            }
        }

        @Override
        public URI getUri() {
            return URI.create("dying:///");
        }

        @Override
        public void setPermission(org.apache.hadoop.fs.Path path, FsPermission mode) {}

        @Override
        public org.apache.hadoop.fs.FileStatus getFileStatus(org.apache.hadoop.fs.Path path) throws IOException {
            org.apache.hadoop.fs.FileStatus status =
                    LocalFiles.instance(getConf()).getFileStatus(FileSystems.path("file:" + pathToFile(path)));
            status.setPath(makeQualified(path));
            return status;
        }

        @Override
        public FSDataOutputStream create(org.apache.hadoop.fs.Path path, boolean overwrite) throws IOException {
            step();
            return super.create(path, overwrite);
        }

        @Override
        public FSDataOutputStream createNonRecursive(
                org.apache.hadoop.fs.Path path,
                boolean overwrite,
                int buffer,
                short replication,
                long block,
                Progressable progress)
                throws IOException {
            step();
            return super.createNonRecursive(path, overwrite, buffer, replication, block, progress);
        }

        @Override
        public boolean rename(org.apache.hadoop.fs.Path source, org.apache.hadoop.fs.Path destination)
                throws IOException {
            step();
            return !exists(destination) && pathToFile(source).renameTo(pathToFile(destination));
        }

        @Override
        public boolean delete(org.apache.hadoop.fs.Path path, boolean recursive) throws IOException {
            step();
            return super.delete(path, recursive);
        }
    }
}
