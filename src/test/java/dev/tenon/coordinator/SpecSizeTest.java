package dev.tenon.coordinator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tenon.common.Settings;
import dev.tenon.fs.FileSystems;
import dev.tenon.plan.Counters;
import dev.tenon.plan.Destination;
import dev.tenon.plan.Size;
import dev.tenon.plan.job.Job;
import dev.tenon.plan.stage.Sink;
import dev.tenon.plan.task.BlockRange;
import dev.tenon.plan.task.KeyProfile;
import dev.tenon.plan.task.LostOutputException;
import dev.tenon.plan.task.ShuffleFile;
import dev.tenon.plan.task.TaskResult;
import dev.tenon.plan.task.TaskSpec;
import dev.tenon.plan.task.Work;
import dev.tenon.storage.format.OutputFormat;
import dev.tenon.storage.format.orc.OrcFileFormat;
import dev.tenon.storage.publish.Target;
import dev.tenon.vector.Field;
import dev.tenon.vector.Type;
import dev.tenon.yarn.control.PackedSpec;
import dev.tenon.yarn.control.SpecPacker;
import dev.tenon.yarn.control.SpecUnpacker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileUtil;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What the master sends to the consumers of a stage with many producers. */
class SpecSizeTest {
    private static final int PRODUCERS = 1000;

    @TempDir
    Path scratch;

    enum Consumer {
        SHUFFLE_JOIN("SELECT * FROM events e JOIN users u ON e.k = u.k", "shuffle"),
        BROADCAST_JOIN("SELECT * FROM events e LEFT JOIN users u ON e.k = u.k", "broadcast"),
        GROUPING("SELECT k, count(*) FROM events GROUP BY k", "auto"),
        PARTITIONED_INSERT("SELECT * FROM events", "auto");

        private final String query;
        private final String strategy;

        Consumer(String query, String strategy) {
            this.query = query;
            this.strategy = strategy;
        }
    }

    private static Job job(Consumer consumer) {
        Target target = new Target(
                "model:/out",
                List.of(),
                List.of(),
                List.of(new Field("c", Type.BIGINT)),
                new OutputFormat(
                        Stream.of("k", "a", "b")
                                .map(name -> new Field(name, Type.BIGINT))
                                .toList(),
                        OrcFileFormat.NAME,
                        Map.of()),
                null,
                Target.Existing.KEPT);
        return new ModelJoin(new ModelJoin.Input(PRODUCERS, 4_000_000), new ModelJoin.Input(PRODUCERS, 10), List.of())
                .job(
                        consumer.query,
                        consumer == Consumer.PARTITIONED_INSERT ? new Destination("model:/staging", target) : null,
                        100,
                        2,
                        Settings.DEFAULTS.with("tenon.join.strategy", consumer.strategy));
    }

    /** Those of all tasks that read what others wrote. */
    private static List<TaskSpec> specsOf(Consumer consumer) {
        Job job = job(consumer);
        Coordinator coordinator = new Coordinator(job);
        Deque<Command> commands = new ArrayDeque<>(coordinator.start());
        commands.addAll(coordinator.handle(
                new Event.WorkerJoined(1, "host", job.resources().size())));
        List<TaskSpec> specs = new ArrayList<>();
        while (commands.remove() instanceof Command.Launch launch) {
            TaskSpec spec = launch.spec();
            if (!(spec.work() instanceof Work.Scan) || !spec.broadcasts().isEmpty()) {
                specs.add(spec);
            }
            TaskResult result = new TaskResult(
                    outputOf(spec),
                    List.of(),
                    Map.of(),
                    List.of(),
                    List.of(),
                    TaskResult.Traffic.NONE,
                    Counters.ZERO,
                    0,
                    1);
            commands.addAll(coordinator.handle(new Event.AttemptSucceeded(spec.attempt(), result)));
        }
        return specs;
    }

    private static TaskResult.Output outputOf(TaskSpec spec) {
        String name = "output-of-attempt-" + spec.attempt();
        if (spec.sink() instanceof Sink.Partitioned shuffle) {
            long[] rows = new long[shuffle.partitions()];
            Arrays.fill(rows, 4_000_000 / rows.length);
            return new TaskResult.Shuffled(
                    List.of(new ShuffleFile(name, "host:1", rows.length)),
                    rows,
                    Arrays.stream(rows).map(count -> count * 32).toArray(),
                    List.of(),
                    new byte[0],
                    KeyProfile.NONE,
                    null);
        }
        return spec.sink() instanceof Sink.Collect
                ? new TaskResult.Collected(
                        List.of(new BlockRange(name, 0, 0, new Size(10, 320))), KeyProfile.NONE, null)
                : new TaskResult.Written(List.of());
    }

    /** Records compare their arrays by identity. */
    private static String textOf(TaskSpec spec) {
        return spec.toString().replaceAll("\\[J@\\w+", "");
    }

    @ParameterizedTest
    @EnumSource
    void specsDoNotGrowWithTheProducersAndArriveWhole(Consumer consumer) throws IOException {
        List<TaskSpec> specs = specsOf(consumer);
        Traffic traffic = new Traffic(scratch);
        List<PackedSpec> packed = specs.stream().map(traffic::send).toList();

        assertThat(specs).hasSizeGreaterThan(200);
        assertThat(packed.subList(specs.size() / 2, specs.size()))
                .allSatisfy(spec -> assertThat(spec.bytes().length).isLessThan(PRODUCERS * Integer.BYTES));
        SpecUnpacker worker = new SpecUnpacker(FileSystems.newConfiguration());
        for (int index : List.of(0, specs.size() / 2, specs.size() - 1)) {
            TaskSpec arrived = worker.unpack(packed.get(index));
            assertThat(textOf(arrived)).isEqualTo(textOf(specs.get(index)));
        }
    }

    @Test
    void aWorkerReadsAListOnceAndReportsOneThatIsLost() throws IOException {
        List<PackedSpec> packed = specsOf(Consumer.GROUPING).stream()
                .map(new Traffic(scratch)::send)
                .toList();
        SpecUnpacker worker = new SpecUnpacker(FileSystems.newConfiguration());
        Work.AggregatePartitions first =
                (Work.AggregatePartitions) worker.unpack(packed.get(100)).work();
        FileUtil.fullyDeleteContents(scratch.toFile());

        assertThat(((Work.AggregatePartitions) worker.unpack(packed.get(101)).work()).files())
                .isSameAs(first.files());
        assertThatThrownBy(() -> new SpecUnpacker(FileSystems.newConfiguration()).unpack(packed.get(101)))
                .isInstanceOfSatisfying(
                        LostOutputException.class,
                        lost -> assertThat(lost.file().holdsRanges()).isTrue());
    }

    @Test
    void aSpecWaitsForItsListAndOneThatCannotBeWrittenFailsTheJob() throws IOException {
        List<Runnable> writes = new ArrayList<>();
        SpecPacker packer = new SpecPacker(
                "file:" + Files.createFile(scratch.resolve("plain")), FileSystems.newConfiguration(), writes::add);
        List<PackedSpec> packed =
                specsOf(Consumer.GROUPING).stream().map(packer::pack).toList();

        assertThat(packer.isReady(packed.get(0))).isTrue();
        assertThat(packer.isReady(packed.get(100))).isFalse();
        writes.forEach(Runnable::run);
        assertThat(packer.isReady(packed.get(100))).isTrue();
        assertThatThrownBy(packer::check).hasMessageContainingAll("Cannot write", "plain", "hive.exec.scratchdir");
    }
}
