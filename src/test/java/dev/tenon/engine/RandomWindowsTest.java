package dev.tenon.engine;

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
import java.util.HashMap;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Seeded windows give DuckDB's rows: in memory, spilled, and cut into ranges on a cluster that loses work. */
class RandomWindowsTest {
    private static final int QUERIES_PER_SEED = 15;
    private static final List<Field> FIELDS = List.of(
            new Field("id", Type.INT),
            new Field("p", Type.INT),
            new Field("o", Type.INT),
            new Field("v", Type.INT),
            new Field("s", Type.STRING),
            new Field("price", Type.decimal(8, 2)),
            new Field("wide", Type.decimal(30, 3)),
            new Field("weight", Type.DOUBLE),
            new Field("sold", Type.DATE),
            new Field("seen", Type.TIMESTAMP),
            new Field("big", Type.BIGINT));

    @TempDir
    Path tables;

    static IntStream seeds() {
        return IntStream.range(0, Soak.seeds(4, 60));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void agreesWithDuckDb(int seed) throws SQLException {
        Random random = new Random(Hashing.mix(seed));
        long ranges = 0;
        long spilled = 0;
        try (DuckDb duckDb = new DuckDb()) {
            write(random, duckDb);
            for (int count = 0; count < QUERIES_PER_SEED; count++) {
                String query = new WindowGenerator(random).query();
                String sql = WindowGenerator.forTenon(query);
                List<String> expected = duckDb.run(WindowGenerator.forDuckDb(query)).stream()
                        .sorted()
                        .toList();
                String pages = " tenon.batch.rows=" + List.of(1, 4, 16, 50).get(random.nextInt(4));

                assertThat(Run.with(tables).run(sql).sortedRows()).as(sql).isEqualTo(expected);

                Run small = Run.with(tables)
                        .set("tenon.hashtable.budget=4k" + pages)
                        .run(sql);
                assertThat(small.sortedRows()).as("Spilled,%s: %s", pages, sql).isEqualTo(expected);
                spilled += small.figure("localSpillBytes");

                Run cut = Run.with(tables)
                        .set("hive.skewjoin.key=2 mapreduce.job.reduces=" + (3 + random.nextInt(10)) + pages)
                        .simulate(seed, 0.03, new HashMap<>())
                        .run(sql);
                assertThat(cut.sortedRows()).as("Cut,%s: %s", pages, sql).isEqualTo(expected);
                ranges += Run.objects(cut.statement(), "windows").stream()
                        .mapToLong(window -> window.get("ranges").getAsLong())
                        .sum();
            }
        }
        assertThat(ranges).as("ranges").isGreaterThan(QUERIES_PER_SEED);
        assertThat(spilled).as("spilled bytes").isPositive();
    }

    /** One key has most rows, and sort keys have from a few values to nearly as many as there are rows. */
    private void write(Random random, DuckDb duckDb) throws SQLException {
        int values = List.of(3, 20, 200).get(random.nextInt(3));
        int nullsOneIn = List.of(2, 8, 1000).get(random.nextInt(3));
        Function<LongFunction<Object>, Object> draw =
                make -> random.nextInt(nullsOneIn) == 0 ? null : make.apply(random.nextInt(values) - values / 3);
        List<List<Object>> rows = LongStream.range(0, 100 + random.nextInt(200))
                .mapToObj(id -> Arrays.asList(
                        id,
                        random.nextInt(10) < 6 ? (Object) 7L : draw.apply(number -> number % 9),
                        draw.apply(number -> number),
                        draw.apply(number -> Math.abs(number)),
                        draw.apply(number -> "é" + number % 5),
                        draw.apply(number -> BigDecimal.valueOf(25 * number, 2)),
                        draw.apply(number -> BigDecimal.valueOf(500 * number, 3)
                                .add(BigDecimal.TEN.pow(20).multiply(BigDecimal.valueOf(number % 2)))),
                        draw.apply(number -> number / 4.0),
                        draw.apply(number -> LocalDate.ofEpochDay(number)),
                        draw.apply(number -> LocalDateTime.of(2026, 1, 1, 0, 0).plusNanos(500_000_000 * number)),
                        draw.apply(number -> (number % 3) * (1L << 61) + number)))
                .toList();
        TestTables.write(tables.resolve("t"), FIELDS, rows, 3);
        duckDb.create("t", FIELDS, rows);
    }
}
