package dev.tenon.coordinator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.catalog.script.ScriptCatalog;
import dev.tenon.common.Settings;
import dev.tenon.plan.Counters;
import dev.tenon.plan.Destination;
import dev.tenon.plan.Resources;
import dev.tenon.plan.Side;
import dev.tenon.plan.Size;
import dev.tenon.plan.WorkerSize;
import dev.tenon.plan.job.Job;
import dev.tenon.plan.logical.Query;
import dev.tenon.plan.stage.Sink;
import dev.tenon.plan.task.BlockRange;
import dev.tenon.plan.task.KeyProfile;
import dev.tenon.plan.task.ShuffleFile;
import dev.tenon.plan.task.SpilledKey;
import dev.tenon.plan.task.TaskResult;
import dev.tenon.plan.task.TaskSpec;
import dev.tenon.plan.task.Work;
import dev.tenon.sql.bind.Binder;
import dev.tenon.sql.bind.Namespace;
import dev.tenon.sql.parse.Parser;
import dev.tenon.sql.script.RawStatement;
import dev.tenon.sql.script.Script;
import dev.tenon.sql.script.Variables;
import dev.tenon.sql.syntax.Statement;
import dev.tenon.storage.Fixtures;
import dev.tenon.storage.format.orc.OrcFileFormat;
import dev.tenon.storage.table.Chunk;
import dev.tenon.storage.table.Table;
import dev.tenon.storage.table.TableFiles;
import dev.tenon.vector.Field;
import dev.tenon.vector.Hashing;
import dev.tenon.vector.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.datasketches.frequencies.LongsSketch;

/**
 * A left join of events with users whose rows are only counted. It answers each spec with what a real task would report.
 * Cold keys are spread evenly and have one user each. Heavy keys are spread evenly over the splits.
 */
final class ModelJoin {
    private static final int ROW_BYTES = 32;
    private static final int STORED_ROW_BYTES = 8;

    record Key(long hash, long leftRows, long rightRows) {}

    record Input(int splits, long coldRowsPerSplit) {}

    /** What one shuffle file holds, with the rows of each heavy key that were not diverted. */
    private record Content(Side side, List<Long> heavyRows) {}

    private record Partitioned(long[] rows, long[] bytes) {}

    private record Totals(Partitioned partitions, long[] heavyRows) {}

    private final Input left;
    private final Input right;
    private final List<Key> keys;
    private final Map<Content, Partitioned> partitioned = new HashMap<>();
    private final Map<List<Long>, byte[]> sketches = new HashMap<>();
    private final Map<ShuffleFile, Content> contents = new HashMap<>();
    private final IdentityHashMap<List<ShuffleFile>, Totals> totals = new IdentityHashMap<>();

    ModelJoin(Input left, Input right, List<Key> keys) {
        this.left = left;
        this.right = right;
        this.keys = keys;
    }

    long outputRows() {
        return left.splits() * left.coldRowsPerSplit()
                + keys.stream()
                        .mapToLong(key -> key.leftRows() * key.rightRows())
                        .sum();
    }

    /** Each row is scanned and joined once, and each result is written. */
    long leastWork() {
        return 2 * (files(Side.LEFT, 1).rows() + files(Side.RIGHT, 1).rows()) + outputRows();
    }

    Job job(int nodes, int slots, Settings given) {
        return job(
                "SELECT * FROM events e LEFT JOIN users u ON e.k = u.k",
                null,
                nodes,
                slots,
                given.with("tenon.join.strategy", "shuffle"));
    }

    /** Any query over the two tables, for a test that answers the specs itself. */
    Job job(String text, Destination destination, int nodes, int slots, Settings given) {
        Settings settings = given.with("mapred.max.split.size", "1");
        ScriptCatalog definitions = new ScriptCatalog();
        Namespace namespace = new Namespace(definitions);
        Map<Table, TableFiles> files = new HashMap<>();
        for (Side side : Side.values()) {
            Table table = table(side);
            definitions.register(table.name(), () -> table);
            files.put(table, files(side, nodes));
        }
        RawStatement sql = Script.split("model", text).get(0);
        Query query = Binder.bind(((Statement.Fetch) Parser.parse(sql, Variables.NONE)).query(), namespace, settings);
        Resources resources = new Resources(WorkerSize.container(4096, slots, settings), nodes, "");
        return new Job("job1", "", false, query, files, settings, resources, "model:/scratch", destination);
    }

    private static Table table(Side side) {
        String name = side.of("events", "users");
        List<Field> columns = Stream.of("k", "a", "b", "c")
                .map(column -> new Field(column, Type.BIGINT))
                .toList();
        return new Table(name, "model:/" + name, OrcFileFormat.NAME, columns, List.of(), Map.of(), null, null);
    }

    private TableFiles files(Side side, int nodes) {
        Table table = table(side);
        Input input = side.of(left, right);
        long length = input.coldRowsPerSplit() * STORED_ROW_BYTES;
        List<Chunk> chunks = IntStream.range(0, input.splits())
                .mapToObj(split -> Fixtures.chunk(
                        table,
                        "model:/" + side,
                        length * input.splits(),
                        length * split,
                        length,
                        input.coldRowsPerSplit()
                                + heavyRows(side, split).stream()
                                        .mapToLong(Long::longValue)
                                        .sum(),
                        IntStream.range(0, 3)
                                .mapToObj(copy -> "host" + (split + copy * 337) % nodes)
                                .toList(),
                        List.of()))
                .toList();
        return new TableFiles(
                chunks,
                Collections.nCopies(4, chunks.stream().mapToLong(Chunk::rows).sum() * Long.BYTES));
    }

    private List<Long> heavyRows(Side side, long split) {
        int splits = side.of(left, right).splits();
        return keys.stream()
                .map(key -> side.of(key.leftRows(), key.rightRows()))
                .map(rows -> rows / splits + (split < rows % splits ? 1 : 0))
                .toList();
    }

    /** The result's {@code millis} are those of a task that handles {@code rowsPerMilli}. */
    TaskResult run(TaskSpec spec, String node, long rowsPerMilli) {
        if (spec.work() instanceof Work.Scan scan) {
            assertThat(scan.chunks()).hasSize(1);
            Chunk chunk = scan.chunks().get(0);
            return new TaskResult(
                    shuffle(spec, chunk, node),
                    List.of(),
                    Map.of(),
                    List.of(),
                    List.of(),
                    TaskResult.Traffic.NONE,
                    Counters.ZERO,
                    chunk.offset(),
                    chunk.rows() / rowsPerMilli);
        }
        List<SpilledKey> spilled = new ArrayList<>();
        TaskResult.JoinRows rows = spec.work() instanceof Work.JoinPartitions work
                ? join(spec, work, spilled)
                : join((Work.JoinTiles) spec.work());
        return new TaskResult(
                new TaskResult.Collected(ranges(spec, rows.out().rows()), KeyProfile.NONE, null),
                spilled,
                Map.of(),
                List.of(rows),
                List.of(),
                TaskResult.Traffic.NONE,
                Counters.ZERO,
                0,
                (rows.in().rows() + rows.out().rows()) / rowsPerMilli);
    }

    private TaskResult.Output shuffle(TaskSpec spec, Chunk chunk, String node) {
        Sink.Shuffle sink = (Sink.Shuffle) spec.sink();
        TaskSpec.Diversion diversion = spec.diversion();
        boolean watches = diversion.line() != TaskSpec.Diversion.NEVER;
        List<Long> seen = heavyRows(sink.side(), chunk.offset() / chunk.length());
        List<Long> kept = new ArrayList<>();
        List<SpilledKey> diverted = new ArrayList<>();
        for (int index = 0; index < keys.size(); index++) {
            Key key = keys.get(index);
            long bar = contains(diversion.hotKeys(), key) ? 0 : Math.max(64, diversion.line() / diversion.producers());
            kept.add(Math.min(seen.get(index), bar));
            spill(spec, sink.side(), key, seen.get(index) - kept.get(index), diverted);
        }
        Content content = new Content(sink.side(), kept);
        ShuffleFile file =
                new ShuffleFile("1700000000000_0001_01_000002-job1-" + spec.attempt(), node, sink.partitions());
        contents.put(file, content);
        Partitioned sizes = partitioned.computeIfAbsent(content, unused -> partition(content, sink.partitions()));
        byte[] sketch = watches ? sketches.computeIfAbsent(seen, this::sketch) : new byte[0];
        return new TaskResult.Shuffled(
                List.of(file), sizes.rows(), sizes.bytes(), diverted, sketch, KeyProfile.NONE, null);
    }

    private Partitioned partition(Content content, int partitions) {
        long cold = content.side().of(left, right).coldRowsPerSplit();
        long[] rows = new long[partitions];
        Arrays.setAll(rows, partition -> cold * (partition + 1) / partitions - cold * partition / partitions);
        for (int index = 0; index < keys.size(); index++) {
            rows[Hashing.partition(keys.get(index).hash(), partitions)] +=
                    content.heavyRows().get(index);
        }
        return new Partitioned(
                rows, Arrays.stream(rows).map(count -> count * ROW_BYTES).toArray());
    }

    private byte[] sketch(List<Long> rows) {
        LongsSketch sketch = new LongsSketch(1024);
        IntStream.range(0, keys.size())
                .forEach(index -> sketch.update(keys.get(index).hash(), rows.get(index)));
        return sketch.toByteArray();
    }

    private TaskResult.JoinRows join(TaskSpec spec, Work.JoinPartitions work, List<SpilledKey> spilled) {
        Totals events = totals.computeIfAbsent(work.left(), this::sum);
        Totals users = totals.computeIfAbsent(work.right(), this::sum);
        long in = 0;
        long out = 0;
        for (Work.Partition partition : work.partitions()) {
            in += events.partitions().rows()[partition.number()]
                    + users.partitions().rows()[partition.number()];
            out += events.partitions().rows()[partition.number()];
            for (int index = 0; index < keys.size(); index++) {
                Key key = keys.get(index);
                long eventRows = events.heavyRows()[index];
                long userRows = users.heavyRows()[index];
                if (Hashing.partition(key.hash(), work.left().get(0).partitions()) != partition.number()) {
                    continue;
                }
                out -= eventRows;
                if (contains(partition.hotKeys(), key)
                        || eventRows * Math.max(1, userRows) > work.line().rows()) {
                    spill(spec, Side.LEFT, key, eventRows, spilled);
                    spill(spec, Side.RIGHT, key, userRows, spilled);
                } else {
                    out += eventRows * Math.max(1, userRows);
                }
            }
        }
        return new TaskResult.JoinRows(work.join().id(), new Size(in, in * ROW_BYTES), new Size(out, out * ROW_BYTES));
    }

    private Totals sum(List<ShuffleFile> files) {
        long[] rows = new long[files.get(0).partitions()];
        long[] heavy = new long[keys.size()];
        files.stream()
                .collect(Collectors.groupingBy(contents::get, Collectors.counting()))
                .forEach((content, count) -> {
                    long[] ofOne = partitioned.get(content).rows();
                    Arrays.setAll(rows, partition -> rows[partition] + count * ofOne[partition]);
                    Arrays.setAll(
                            heavy,
                            index -> heavy[index] + count * content.heavyRows().get(index));
                });
        return new Totals(new Partitioned(rows, new long[0]), heavy);
    }

    private static TaskResult.JoinRows join(Work.JoinTiles work) {
        long in = 0;
        long out = 0;
        for (Work.Tile tile : work.tiles()) {
            long eventRows = BlockRange.sizeOf(tile.left().ranges()).rows();
            long userRows = BlockRange.sizeOf(tile.right().ranges()).rows();
            in += eventRows + userRows;
            out += eventRows * Math.max(1, userRows);
        }
        return new TaskResult.JoinRows(work.join().id(), new Size(in, in * ROW_BYTES), new Size(out, out * ROW_BYTES));
    }

    private static boolean contains(long[] hashes, Key key) {
        return Arrays.stream(hashes).anyMatch(hash -> hash == key.hash());
    }

    private static void spill(TaskSpec spec, Side side, Key key, long rows, List<SpilledKey> spilled) {
        if (rows > 0) {
            String text = String.valueOf(key.hash());
            spilled.add(new SpilledKey(side, key.hash(), text, List.of(text), ranges(spec, rows)));
        }
    }

    private static List<BlockRange> ranges(TaskSpec spec, long rows) {
        return List.of(new BlockRange(spec.scratch() + "/" + spec.attempt(), 0, 0, new Size(rows, rows * ROW_BYTES)));
    }
}
