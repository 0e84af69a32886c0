package dev.tenon.engine;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.Soak;
import dev.tenon.api.Run;
import dev.tenon.vector.Field;
import dev.tenon.vector.Hashing;
import dev.tenon.vector.Type;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Random;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Joins on ranges and on alternatives give DuckDB's rows: broadcast, with rows set aside, and cut into cells and tiles. */
class RangeJoinTest {
    private static final int QUERIES_PER_SEED = 8;
    private static final List<String> JOINS =
            List.of("JOIN", "LEFT JOIN", "RIGHT JOIN", "FULL JOIN", "SEMI JOIN", "ANTI JOIN");
    private static final List<String> RANGES = List.of(
            "a.lo BETWEEN b.lo AND b.hi",
            "b.lo >= a.lo AND b.lo < a.hi",
            "a.lo < b.hi AND b.lo < a.hi",
            "a.lo <= b.lo AND a.hi >= b.hi",
            "a.lo > b.lo AND a.hi > b.hi",
            "a.lo < b.lo",
            "b.hi <= a.lo",
            "a.lo >= b.lo AND (b.hi IS NULL OR a.lo < b.hi)",
            "(a.lo IS NULL OR a.lo <= b.lo) AND (b.lo <= a.hi OR a.hi IS NULL)",
            "a.lo > b.lo AND a.k < b.k",
            "abs(a.k - b.id) <= 2",
            "b.id - a.id BETWEEN -1 AND 3",
            "(a.lo = b.lo OR a.hi = b.hi)",
            "(a.id = b.id OR a.lo BETWEEN b.lo AND b.hi OR (a.hi = b.lo AND a.k > 1))",
            "a.id IN (b.id, b.k)",
            "NOT (a.hi < b.lo OR b.hi <= a.lo)",
            "a.k = b.k AND (a.lo = b.lo OR a.hi = b.hi)",
            "a.id >= b.id AND a.id - b.id < 3");

    /** A type, and its value for a number. Greater numbers give greater values. */
    private record Domain(Type type, LongFunction<Object> value) {}

    private static final List<Domain> DOMAINS = List.of(
            new Domain(Type.INT, number -> number),
            new Domain(Type.STRING, number -> "a common start %05d".formatted(number + 1000)),
            new Domain(
                    Type.TIMESTAMP, number -> LocalDateTime.of(2026, 1, 1, 0, 0).plusNanos(number * 400_000_000)),
            new Domain(Type.DOUBLE, number -> number / 4.0),
            new Domain(Type.BIGINT, number -> number < 0 ? Long.MIN_VALUE : number > 150 ? Long.MAX_VALUE : number),
            new Domain(
                    Type.decimal(30, 2), number -> BigDecimal.valueOf(number, 2).multiply(BigDecimal.TEN.pow(21))),
            new Domain(Type.DATE, LocalDate::ofEpochDay));

    @TempDir
    Path tables;

    static IntStream seeds() {
        return IntStream.range(0, Soak.seeds(DOMAINS.size(), 100));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void agreesWithDuckDb(int seed) throws SQLException {
        Random random = new Random(Hashing.mix(seed));
        long followUps = 0;
        try (DuckDb duckDb = new DuckDb()) {
            write("a", DOMAINS.get(seed % DOMAINS.size()), random, duckDb);
            write("b", DOMAINS.get(seed % DOMAINS.size()), random, duckDb);
            for (int count = 0; count < QUERIES_PER_SEED; count++) {
                String join = JOINS.get(random.nextInt(JOINS.size()));
                String sql = "SELECT a.id" + (JOINS.indexOf(join) < 4 ? ", b.id" : "") + " FROM a " + join + " b ON "
                        + RANGES.get((seed * QUERIES_PER_SEED + count) % RANGES.size())
                        + List.of("", "", " AND a.k = b.k", " AND (a.id + b.id) % 3 = 0", " AND a.id > 9")
                                .get(random.nextInt(5));
                List<String> expected = duckDb.run(sql).stream().sorted().toList();
                String spread =
                        "tenon.container.vcores=4 hive.skewjoin.key=9 hive.skewjoin.mapjoin.min.split=300 tenon.batch.rows=16";
                for (String settings : List.of("", spread, spread + " tenon.hashtable.budget=2k")) {
                    Run.Builder builder = Run.with(tables).set(settings);
                    Run run = (settings.isEmpty() ? builder : builder.simulate(seed, 0.02, new HashMap<>())).run(sql);
                    assertThat(run.sortedRows()).as("%s: %s", settings, sql).isEqualTo(expected);
                    assertThat(run.strategies()).as(sql).doesNotContain("nested-loop");
                    followUps += run.tasks(0, "follow-up").size();
                }
            }
        }
        assertThat(followUps).isGreaterThan(QUERIES_PER_SEED);
    }

    /** Most intervals are short. Some span everything, end before they start, lie on one point, or lack an end. */
    private void write(String table, Domain domain, Random random, DuckDb duckDb) throws SQLException {
        List<Field> fields = List.of(
                new Field("id", Type.INT),
                new Field("k", Type.INT),
                new Field("lo", domain.type),
                new Field("hi", domain.type));
        LongFunction<Object> value = number -> random.nextInt(12) == 0 ? null : domain.value.apply(number);
        List<List<Object>> rows = LongStream.range(0, 30 + random.nextInt(120))
                .mapToObj(id -> {
                    long start = random.nextInt(4) == 0 ? 50 : random.nextInt(200) - 20;
                    long length = random.nextInt(15) == 0 ? random.nextInt(400) - 100 : random.nextInt(5);
                    return Arrays.asList(
                            id,
                            random.nextInt(10) == 0 ? null : (Object) (long) random.nextInt(3),
                            value.apply(start),
                            value.apply(start + length));
                })
                .toList();
        TestTables.write(tables.resolve(table), fields, rows, 3);
        duckDb.create(table, fields, rows);
    }

    /** A band must find what its condition finds pair by pair, which a product hides from the planner. */
    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '"', textBlock = """
            INT; abs(a.v - b.v) <= 2; 0, 1, 2, 5, -1, 2147483647, -2147483648, 1073741824, -1073741824, 1073741825, 1073741823, -1073741823
            INT; a.v - b.v > -3 AND a.v - b.v < 2; 0, 1, 2, 5, -1, 2147483647, -2147483648, 1073741824, -1073741824, 1073741825, 1073741826
            BIGINT; abs(a.v - b.v) < 2; 0, 1, 2, 5, -1, 9223372036854775807, -9223372036854775807, 4611686018427387904, -4611686018427387904, 4611686018427387905
            INT; a.v >= b.v AND a.v - b.v < 2; 0, 1, 2, 5, -1, 2147483647, -2147483648, 2130706432, 2130706433, -16777215, -16777216, -1073741823
            INT; a.v - b.v > 1; 0, 1, 2, 5, -1, 2147483647, -2147483648, 2130706432, 2130706433, -16777215, -16777216, -1073741823
            INT; abs(a.v - b.v) <= 20000000; 0, 1, 2, 5, -1, 2147483647, -2147483648, 2130706432, 2130706433, -16777215, -16777216, -1073741823
            INT; greatest(a.v, b.v) < least(a.v + 2, b.v + 2); 0, 1, 2, 5, -1, 2147483647, -2147483648, 2130706432, 2130706433, -16777215, -16777216, -1073741823
            BIGINT; a.v - b.v <= -1; 0, 1, 2, 5, -1, 9223372036854775807, -9223372036854775807, 9151314442816847872, -72057594037927935, -72057594037927936
            BIGINT; a.v - b.v >= 2; 0, 1, 2, 5, -1, 9223372036854775807, -9223372036854775807, 9151314442816847872, -72057594037927935, -72057594037927936
            SMALLINT; abs(a.v - b.v) <= 1; 0, 1, 2, 5, -1, 32767, -32768, 16384, -16384, 16383
            FLOAT; abs(a.v - b.v) <= 0.1; 0, 0.1, 0.2, 0.3, 0.4, -0.1, 1e-30, 1e30, 5, 'NaN', 'Infinity'
            DOUBLE; a.v - b.v < -0.1; 0, 0.1, 0.2, 0.3, 0.4, -0.1, 1e308, -1e308, 'NaN', 'Infinity', '-Infinity'
            DECIMAL(38,10); abs(a.v - b.v) <= 1; 0, 1, 1.0000000001, 2.0000000002, 5, -1, 9000000000000000000000000001BD, 9000000000000000000000000002BD
            DATE; a.v >= b.v AND datediff(a.v, b.v) <= 1; '2026-01-01', '2026-01-02', '2026-01-03', '1969-12-31', '1970-01-01', '0001-01-01', '9999-12-31'
            DOUBLE; abs(a.v - b.v) <= 0.1; 0, 0.1, 0.2, 0.3, 0.4, -0.1, 1e-30, -1e-30, 1e30, 0.30000000000000004, 5
            DECIMAL(6,2); a.v - b.v BETWEEN 0.005 AND 1.5; 0, 0.01, 1.5, 1.51, 3, -1, 9999.99, 9998.5, -9999.99, 7
            DATE; abs(datediff(a.v, b.v)) <= 1; '2026-01-01', '2026-01-02', '2026-01-03', '1969-12-31', '1970-01-01', '0001-01-01', '9999-12-31', '2026-02-01', '2026-02-03'
            """)
    void bandsMissNoPair(String type, String condition, String values) {
        String table = Stream.of(values.split(", "))
                .map(value -> "(CAST(" + value + " AS " + type + "))")
                .collect(joining(", ", "CREATE TEMPORARY TABLE t STORED AS ORC AS SELECT v FROM (VALUES ", ") x (v);"));
        String select = table + "SELECT a.v, b.v FROM t a JOIN t b ON ";

        Run band = Run.withoutTables().run(select + condition);
        Run pairs = Run.withoutTables().run(select + "if(" + condition + ", 1, 0) * 2 = 2");

        assertThat(band.strategies()).containsExactly("range");
        assertThat(pairs.strategies()).containsExactly("nested-loop");
        assertThat(band.sortedRows()).isNotEmpty().isEqualTo(pairs.sortedRows());
    }

    /** Each would take 10^10 steps pair by pair. */
    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            JOIN t b ON a.id BETWEEN b.id AND if(b.id < 2, 999999, b.id + 1); 399994; range
            JOIN t b ON a.k = b.k AND a.id >= b.id AND a.id < b.id + 1; 100000; range
            SEMI JOIN t b ON a.id > b.id + 10; 99989; range
            JOIN t b ON a.id = b.id OR a.id = b.id + 1; 199999; ''
            JOIN t b ON a.k = b.k AND (a.id = b.id OR a.id = b.id + 1); 199999; ''
            JOIN t b ON a.id >= b.id AND a.id - b.id < 2; 199999; range
            """)
    void largeInputsAreNotJoinedPairByPair(String join, String count, String strategy) {
        TestTables.writeKeys(tables.resolve("t"), Collections.nCopies(100_000, 1), 2);
        for (String settings : List.of("", "tenon.hashtable.budget=2m")) {
            Run run = Run.with(tables).set(settings).run("SELECT count(*) FROM t a " + join);

            assertThat(run.rows()).as(settings).containsExactly(count);
            assertThat(run.strategies()).doesNotContain("nested-loop").allMatch(used -> used.startsWith(strategy));
            assertThat(Run.objects(run.joins().get(0), "tasks").stream()
                            .mapToLong(task -> task.get("rowsIn").getAsLong())
                            .sum())
                    .isLessThan(500_000);
        }
    }
}
