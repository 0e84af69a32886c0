package dev.tenon.engine;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import dev.tenon.Soak;
import dev.tenon.api.Run;
import dev.tenon.vector.Field;
import dev.tenon.vector.Hashing;
import dev.tenon.vector.Type;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileUtil;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Looks for a straggler among seeded joins of every type, strategy, distribution of keys, width of rows and order of files. A task
 * may have one and a half fair shares of 16, of the rows in and out and of their bytes. The line is lowered to suit the data.
 */
class BalanceSearchTest {
    private static final int SLOTS = 16;
    private static final int ROWS = 24_000;
    private static final int LINE = 150;
    private static final int FILES = 128;
    /** The cases that the manual exempts: a task that is within the line, however little else there is to do. */
    private static final int EXEMPT_ROWS = 4 * LINE;

    private static final int EXEMPT_BYTES = 64 * EXEMPT_ROWS;
    private static final long PRIME = 1_000_003;
    private static final List<Field> FIELDS = List.of(
            new Field("id", Type.BIGINT),
            new Field("k", Type.BIGINT),
            new Field("t", Type.BIGINT),
            new Field("doc", Type.STRING));

    private record Item(long id, long key, long time, int width) {
        long bytes() {
            return 3L * Long.BYTES + width;
        }
    }

    private enum Keys {
        EVEN,
        HOT_LEFT,
        HOT_RIGHT,
        HUGE_PRODUCT,
        FEW_PROBES_MANY_PARTNERS,
        ZIPF,
        HOT_WITHOUT_PARTNER
    }

    private enum Widths {
        EVEN,
        WIDE_KEY_LEFT,
        ONE_WIDE_PARTNER,
        WIDE_HERE_AND_THERE
    }

    private enum Way {
        SHUFFLE("tenon.join.strategy=shuffle", "l.k = r.k", 0, 0),
        BROADCAST("tenon.join.strategy=broadcast", "l.k = r.k", 0, 0),
        SHUFFLE_WITH_RANGE("hive.auto.convert.join=false", "l.k = r.k AND l.t BETWEEN r.t - 400 AND r.t + 400", 1, 3),
        RANGE("tenon.hashtable.budget=600k", "l.k BETWEEN r.k AND r.k + 1", 0, 1);

        private final String settings;
        private final String condition;

        private final int leftColumns;
        private final int rightColumns;

        Way(String settings, String condition, int leftColumns, int rightColumns) {
            this.leftColumns = leftColumns;
            this.rightColumns = rightColumns;
            this.settings = settings;
            this.condition = condition;
        }
    }

    @TempDir
    Path tables;

    static IntStream seeds() {
        return IntStream.range(Integer.getInteger("tenon.firstSeed", 0), Soak.seeds(16, 400));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void noTaskHasMuchMoreThanItsShare(int seed) {
        Random random = new Random(Hashing.mix(seed));
        Way way = List.of(Way.values()).get(seed % Way.values().length);
        Keys keys = List.of(Keys.values()).get(random.nextInt(Keys.values().length));
        Widths widths = List.of(Widths.values()).get(random.nextInt(Widths.values().length));
        Oracle.Kind kind = List.of(Oracle.Kind.values()).get(random.nextInt(Oracle.Kind.values().length - 1));
        boolean sorted = random.nextBoolean();
        List<Item> left = items(true, keys, widths, sorted, random);
        List<Item> right = items(false, keys, widths, sorted, random);
        long fileBytes = write("l", left);
        write("r", right);
        String description = "seed %d: %s %s, %s keys, %s widths%s"
                .formatted(seed, way, kind, keys, widths, sorted ? ", sorted" : "");

        String ofRight = kind.hasRightColumns() ? "coalesce(r.id, -1), coalesce(length(r.doc), 0)" : "-1, 0";
        Run run = Run.with(tables)
                .set(way.settings
                        + " tenon.container.vcores=%1$d mapreduce.job.reduces=%1$d hive.skewjoin.key=%2$d hive.skewjoin.mapjoin.min.split=%3$d mapred.max.split.size=%4$d"
                                .formatted(SLOTS, LINE, 64 * LINE, fileBytes / SLOTS + 1))
                .run("""
                        SELECT count(*), coalesce(sum((a + 2) * (c + 3) %% %d + b + d), 0)
                        FROM (SELECT coalesce(l.id, -1), coalesce(length(l.doc), 0), %s FROM l %s r ON %s) x (a, b, c, d)""".formatted(PRIME, ofRight, kind.sql, way.condition));

        assertThat(run.rows()).as(description).containsExactly(expected(way, kind, left, right));
        List<JsonObject> tasks = Run.objects(run.joins().get(0), "tasks");
        List<Item> input = Stream.concat(left.stream(), right.stream()).toList();
        // Each side has its key, and what it gives to the range and to the result.
        long bytes = left.stream()
                        .mapToLong(item -> Long.BYTES * (3L + way.leftColumns) + item.width)
                        .sum()
                + right.stream()
                        .mapToLong(item -> Long.BYTES * (1L + way.rightColumns)
                                + (kind.hasRightColumns() ? 2L * Long.BYTES + item.width : 0))
                        .sum();
        assertBalanced(description, tasks, "rows", input.size(), EXEMPT_ROWS);
        assertBalanced(description, tasks, "bytes", bytes, EXEMPT_BYTES);
    }

    /** The share is of the tables, so that rows which several tasks read do not enlarge it. */
    private static void assertBalanced(
            String description, List<JsonObject> tasks, String unit, long input, long exempt) {
        long output = tasks.stream()
                .mapToLong(task -> task.get(unit + "Out").getAsLong())
                .sum();
        JsonObject heaviest = Collections.max(tasks, Comparator.comparingLong(task -> work(task, unit)));
        if (work(heaviest, unit) > exempt) {
            assertThat((double) work(heaviest, unit) * SLOTS / (input + output))
                    .as("%s: shares of the %s in %s, of %d tasks", description, unit, heaviest, tasks.size())
                    .isLessThanOrEqualTo(1.5);
        }
    }

    private static long work(JsonObject task, String unit) {
        return task.get(unit + "In").getAsLong() + task.get(unit + "Out").getAsLong();
    }

    private static List<Item> items(boolean isLeft, Keys keys, Widths widths, boolean sorted, Random random) {
        int rows = isLeft ? ROWS : ROWS / 4;
        int hotRows = switch (keys) {
            case EVEN, ZIPF -> 0;
            case HOT_LEFT, HOT_WITHOUT_PARTNER -> isLeft ? rows / 2 : 0;
            case HOT_RIGHT -> isLeft ? 0 : rows / 2;
            case HUGE_PRODUCT -> isLeft ? 600 : 140;
            case FEW_PROBES_MANY_PARTNERS -> isLeft ? 5 : 4000;
        };
        List<Item> items = new ArrayList<>();
        for (int id = 0; id < rows; id++) {
            long cold = isLeft
                    ? (keys == Keys.ZIPF
                            ? (long) Math.pow(ROWS / 4.0, Math.pow(random.nextDouble(), 2)) - 1
                            : random.nextInt(ROWS / 4))
                    : id;
            long key = id < hotRows ? (keys == Keys.HOT_WITHOUT_PARTNER ? -9 : 0) : cold;
            boolean wide = switch (widths) {
                case EVEN -> false;
                case WIDE_KEY_LEFT -> isLeft && id >= rows - 140;
                case ONE_WIDE_PARTNER -> !isLeft && id == rows - 1;
                case WIDE_HERE_AND_THERE -> random.nextInt(40) == 0;
            };
            boolean ofWideKey =
                    widths != Widths.EVEN && widths != Widths.WIDE_HERE_AND_THERE && isLeft && id >= rows - 140;
            items.add(new Item(
                    id,
                    ofWideKey ? ROWS / 4 - 1 : key,
                    random.nextInt(1000),
                    !wide ? 8 : widths == Widths.WIDE_HERE_AND_THERE ? 600 : 20_000));
        }
        Collections.shuffle(items, random);
        if (sorted) {
            items.sort(Comparator.comparingLong(Item::key));
        }
        return items;
    }

    /** A file ends when it has its part of the rows or of the bytes. Returns their size. */
    private long write(String table, List<Item> items) {
        long bytes = items.stream().mapToLong(Item::bytes).sum();
        Map<String, List<List<?>>> files = new TreeMap<>();
        List<List<?>> file = new ArrayList<>();
        long inFile = 0;
        for (Item item : items) {
            if (file.isEmpty() || file.size() >= items.size() / FILES || inFile >= bytes / FILES) {
                file = new ArrayList<>();
                files.put("%06d_0".formatted(files.size()), file);
                inFile = 0;
            }
            file.add(List.of(item.id, item.key, item.time, "%08d".formatted(item.id) + "x".repeat(item.width - 8)));
            inFile += item.bytes();
        }
        TestTables.writeFiles(tables.resolve(table), FIELDS, files);
        return FileUtil.getDU(tables.resolve(table).toFile());
    }

    private static String expected(Way way, Oracle.Kind kind, List<Item> left, List<Item> right) {
        Map<Long, List<Integer>> byKey =
                IntStream.range(0, right.size()).boxed().collect(Collectors.groupingBy(row -> right.get(row).key));
        long[] countAndSum = new long[2];
        Oracle.join(
                kind,
                left,
                right,
                row -> LongStream.of(row.key - 1, row.key)
                        .boxed()
                        .flatMapToInt(key ->
                                byKey.getOrDefault(key, List.of()).stream().mapToInt(Integer::intValue)),
                (one, other) -> way == Way.RANGE
                        || (one.key == other.key
                                && (way != Way.SHUFFLE_WITH_RANGE || Math.abs(one.time - other.time) <= 400)),
                (one, other) -> {
                    countAndSum[0]++;
                    countAndSum[1] += ((one == null ? -1 : one.id) + 2) * ((other == null ? -1 : other.id) + 3) % PRIME
                            + (one == null ? 0 : one.width)
                            + (other == null ? 0 : other.width);
                });
        return countAndSum[0] + "\t" + countAndSum[1];
    }
}
