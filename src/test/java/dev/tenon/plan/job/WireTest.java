package dev.tenon.plan.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tenon.common.Settings;
import dev.tenon.expression.Column;
import dev.tenon.expression.Literal;
import dev.tenon.plan.Counters;
import dev.tenon.plan.JoinType;
import dev.tenon.plan.Resources;
import dev.tenon.plan.Side;
import dev.tenon.plan.Size;
import dev.tenon.plan.WorkerSize;
import dev.tenon.plan.logical.Join;
import dev.tenon.plan.logical.Query;
import dev.tenon.plan.logical.Relation;
import dev.tenon.plan.logical.Scan;
import dev.tenon.plan.task.BlockRange;
import dev.tenon.plan.task.Finding;
import dev.tenon.plan.task.KeyProfile;
import dev.tenon.plan.task.RowsKey;
import dev.tenon.plan.task.ShuffleFile;
import dev.tenon.plan.task.SpilledKey;
import dev.tenon.plan.task.TaskResult;
import dev.tenon.storage.Fixtures;
import dev.tenon.storage.format.orc.OrcFileFormat;
import dev.tenon.storage.table.Chunk;
import dev.tenon.storage.table.Table;
import dev.tenon.storage.table.TableFiles;
import dev.tenon.vector.Field;
import dev.tenon.vector.Type;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class WireTest {
    private static final Table TABLE = new Table(
            "events",
            "hdfs://namenode/data/é vents",
            OrcFileFormat.NAME,
            List.of(new Field("id", Type.BIGINT), new Field("tags", Type.map(Type.STRING, Type.decimal(30, 2)))),
            List.of(new Field("day", Type.DATE)),
            Map.of("orc.compress", "ZSTD"),
            new Table.Bucketing(List.of("id"), List.of(new Table.SortColumn("id", false)), 4),
            null);

    private static <T> T roundTrip(T value, Class<T> type) {
        return Wire.decode(Wire.encode(value), type);
    }

    @Test
    void keepsEveryKindOfLiteral() {
        List<Object> values = Arrays.asList(
                null,
                true,
                Long.MIN_VALUE,
                -0.0,
                Double.NaN,
                "",
                "x",
                "\0日本\uD83D\uDE00",
                new BigDecimal("0.00"),
                new BigDecimal("-9999999999999999999999999999999999.9990"),
                LocalDate.of(-4712, 1, 1),
                LocalDateTime.of(9999, 12, 31, 23, 59, 59, 999_999_999));
        for (Object value : values) {
            Literal literal = new Literal(Type.STRING, value);
            assertThat(roundTrip(literal, Literal.class)).isEqualTo(literal);
        }
        byte[] binary = {0, -1, 127};
        assertThat(roundTrip(new Literal(Type.BINARY, binary), Literal.class).value())
                .isEqualTo(binary);
    }

    @Test
    void keepsEveryKindOfList() {
        List<String> many = List.of("a", "b", "c", "d");
        List<List<String>> lists = List.of(
                List.of(),
                List.of("a"),
                many,
                many.subList(1, 3),
                new ArrayList<>(many).subList(0, 2),
                Arrays.asList("a", null),
                Stream.of(null, "b").toList(),
                Collections.nCopies(3, "a"),
                Collections.singletonList(null),
                Collections.unmodifiableList(new ArrayList<>(many)));
        for (List<String> list : lists) {
            JobResult.HotKey key = new JobResult.HotKey(list, 1, 2, 3);
            assertThat(roundTrip(key, JobResult.HotKey.class)).isEqualTo(key);
        }
    }

    record Holder(Set<Side> set, Map<Side, Integer> map) {}

    @Test
    void keepsEveryKindOfSetAndMapInItsOrder() {
        RecordCodec codec = new RecordCodec(List.of(Holder.class));
        Map<Side, Integer> both = Map.of(Side.LEFT, 1, Side.RIGHT, 2);
        List<Map<Side, Integer>> maps = List.of(
                Map.of(),
                Map.of(Side.LEFT, 1),
                both,
                new HashMap<>(both),
                new EnumMap<>(both),
                new ConcurrentHashMap<>(both),
                new TreeMap<>(both).descendingMap(),
                Collections.singletonMap(Side.RIGHT, null));
        for (Map<Side, Integer> map : maps) {
            Holder decoded = codec.decode(codec.encode(new Holder(map.keySet(), map)), Holder.class);
            assertThat(decoded.set()).containsExactlyElementsOf(map.keySet());
            assertThat(decoded.map()).containsExactlyEntriesOf(map);
        }
    }

    @Test
    void keepsAJobAndWritesARepeatedTableOnce() {
        Job job = jobWithScans(100);
        assertThat(roundTrip(job, Job.class)).isEqualTo(job);
        int perScan = (Wire.encode(job).length - Wire.encode(jobWithScans(1)).length) / 99;
        assertThat(perScan).isLessThan(Wire.encode(TABLE).length / 4);
    }

    private static Job jobWithScans(int scans) {
        List<Column> columns = List.of(new Column(1, "e.id", Type.BIGINT));
        Relation root = new Scan(TABLE, columns, List.of(0));
        for (int scan = 1; scan < scans; scan++) {
            root = new Join(JoinType.SEMI, root, new Scan(TABLE, columns, List.of(0)), Literal.TRUE);
        }
        Chunk chunk =
                Fixtures.chunk(TABLE, "file:/a", 9, 3, 6, 2, List.of("host"), List.of(new Literal(Type.DATE, null)));
        Settings settings = Settings.DEFAULTS.with("hive.skewjoin.key", "2");
        return new Job(
                "job-1",
                "SELECT 1",
                false,
                new Query(root, columns, List.of("id"), List.of()),
                Map.of(TABLE, new TableFiles(List.of(chunk), List.of(16L, 0L, 16L))),
                settings,
                new Resources(WorkerSize.container(4096, 2, settings), 3, "because"),
                "file:/scratch",
                null);
    }

    @Test
    void keepsAResultWithItsArrays() {
        SpilledKey key = new SpilledKey(
                Side.LEFT, -7, "seven", Arrays.asList("7", null), List.of(new BlockRange("f", 1, 2, new Size(3, 4))));
        TaskResult result = new TaskResult(
                new TaskResult.Shuffled(
                        List.of(new ShuffleFile("a", "host:1", 2), new ShuffleFile("b", null, 2)),
                        new long[] {1, Long.MAX_VALUE},
                        new long[0],
                        List.of(key),
                        new byte[] {1, 2},
                        new KeyProfile(new long[] {-3}, Map.of()),
                        null),
                List.of(key),
                Map.of(new RowsKey(1, Side.RIGHT, 2), new long[] {-1}),
                List.of(new TaskResult.JoinRows(1, new Size(2, 20), new Size(3, 30))),
                List.of(new Finding.WindowKey(1, Arrays.asList("a", null), 7)),
                new TaskResult.Traffic(1, 2, 3),
                Counters.ZERO,
                -5,
                6);
        assertThat(roundTrip(result, TaskResult.class))
                .usingRecursiveComparison()
                .isEqualTo(result);
    }

    record Unsendable(List<AtomicLong> counters) {}

    @Test
    void refusesClassesThatItsRootsDoNotLeadTo() {
        assertThatThrownBy(() -> Wire.encode(new Literal(Type.STRING, new AtomicLong())))
                .hasMessageContaining("not registered");
        assertThatThrownBy(() -> new RecordCodec(List.of(Unsendable.class))).hasMessageContaining("AtomicLong");
    }
}
