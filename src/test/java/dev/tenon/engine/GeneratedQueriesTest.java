package dev.tenon.engine;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.Soak;
import dev.tenon.api.Run;
import dev.tenon.vector.Field;
import dev.tenon.vector.Type;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Seeded whole queries give DuckDB's rows: with the planner's rules and without, and on a cluster that loses work. */
class GeneratedQueriesTest {
    private static final int QUERIES_PER_SEED = 12;
    private static final List<Field> FIELDS =
            List.of(new Field("k", Type.INT), new Field("v", Type.INT), new Field("s", Type.STRING));

    @TempDir
    Path tables;

    static IntStream seeds() {
        return IntStream.range(0, Soak.seeds(4, 10));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void agreesWithDuckDb(int seed) throws SQLException {
        compare(seed, QUERIES_PER_SEED, random -> Spellings.of(new QueryGenerator(random).orderedQuery()));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void sharedPlansAndUnionsAgreeWithDuckDb(int seed) throws SQLException {
        compare(seed, 2, random -> Spellings.of(new QueryGenerator(random).sharingQuery()));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void correlatedSubqueriesAgreeWithDuckDb(int seed) throws SQLException {
        compare(
                seed,
                6,
                random -> {
                    long own = random.nextLong();
                    return new Spellings(
                            new SubqueryGenerator(own, false).query(), new SubqueryGenerator(own, true).query());
                },
                "tenon.join.strategy=shuffle hive.skewjoin.key=2 tenon.hashtable.budget=1 tenon.batch.rows=4");
    }

    private record Spellings(String ours, String theirs) {
        static Spellings of(String sql) {
            return new Spellings(sql, sql);
        }
    }

    private void compare(int seed, int queries, Function<Random, Spellings> kind, String... moreWays)
            throws SQLException {
        Random random = new Random(seed);
        try (DuckDb duckDb = new DuckDb()) {
            for (String table : QueryGenerator.TABLES) {
                write(table, random, duckDb);
            }
            for (int count = 0; count < queries; count++) {
                Spellings query = kind.apply(random);
                String sql = query.ours();
                List<String> expected = duckDb.run(query.theirs());
                assertThat(Run.with(tables).run(sql).rows()).as(sql).isEqualTo(expected);
                assertThat(Run.with(tables)
                                .set("tenon.planner.rules=false")
                                .run(sql)
                                .rows())
                        .as("Without rules: %s", sql)
                        .isEqualTo(expected);
                for (String way : moreWays) {
                    assertThat(Run.with(tables).set(way).run(sql).rows())
                            .as("With %s: %s", way, sql)
                            .isEqualTo(expected);
                }
                Run.Builder strained = Run.with(tables)
                        .set("tenon.batch.rows=16 mapreduce.job.reduces=3 hive.skewjoin.key=8 "
                                + (random.nextBoolean() ? "tenon.hashtable.budget=2k" : "hive.auto.convert.join=false"))
                        .simulate(seed, 0.03, new HashMap<>());
                assertThat(strained.run(sql).rows()).as("Under strain: %s", sql).isEqualTo(expected);
            }
        }
    }

    private void write(String table, Random random, DuckDb duckDb) throws SQLException {
        Supplier<Long> number = () -> random.nextInt(7) == 0 ? null : Long.valueOf(random.nextInt(6));
        List<List<Object>> rows = Stream.generate(() -> Arrays.<Object>asList(
                        number.get(),
                        number.get(),
                        Arrays.asList("a", "ab", "b", "", "é", null).get(random.nextInt(6))))
                .limit(random.nextInt(12) == 0 ? 0 : 4 + random.nextInt(9))
                .toList();
        TestTables.write(tables.resolve(table), FIELDS, rows, 2);
        duckDb.run("CREATE TABLE " + table + " (k INT, v INT, s STRING)");
        for (List<Object> row : rows) {
            duckDb.run("INSERT INTO " + table + " VALUES "
                    + row.stream()
                            .map(value -> value instanceof String ? "'" + value + "'" : String.valueOf(value))
                            .collect(joining(", ", "(", ")")));
        }
    }
}
