package dev.tenon.engine;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.tenon.api.Run;
import dev.tenon.api.SimulatedCluster;
import dev.tenon.common.TenonException;
import dev.tenon.common.Units;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Aggregates whose states are not their results give the same, however their groups are divided, spilled and merged. */
class AggregateStatesTest {
    private static final List<String> WAYS = List.of(
            "",
            "tenon.hashtable.budget=1 tenon.batch.rows=7 mapreduce.job.reduces=3 mapreduce.input.fileinputformat.split.maxsize=9000");

    private record Row(int group, long a, long b, String text) {}

    @TempDir
    Path folder;

    private final List<Row> rows = new ArrayList<>();

    /** One group has half the rows. Each {@code a} is so far from zero that a sum of squares would lose the answer. */
    private String table() throws IOException {
        Random random = new Random(7);
        for (int row = 0; row < 3000; row++) {
            int group = random.nextBoolean() ? 0 : random.nextInt(60);
            rows.add(new Row(
                    group, 1_000_000_000L + random.nextInt(100), random.nextInt(100), "t" + random.nextInt(40)));
        }
        Files.write(
                folder.resolve("rows"),
                rows.stream()
                        .flatMap(row -> Stream.of(
                                row.group + "," + row.a + "," + row.b + "," + row.text, row.group + ",\\N,1,\\N"))
                        .toList());
        return "CREATE EXTERNAL TABLE t (g INT, a BIGINT, b INT, s STRING) ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' LOCATION '"
                + folder + "';";
    }

    @Test
    void everyWayAgreesWithExactArithmetic() throws IOException {
        String table = table();
        Map<Integer, List<Row>> groups = rows.stream().collect(Collectors.groupingBy(Row::group));
        for (String way : WAYS) {
            // Beside a DISTINCT, states pass from one grouping to the next.
            for (String having : List.of("", " HAVING count(DISTINCT b) > 0")) {
                List<String> found = Run.withoutTables()
                        .set(way)
                        .run(table
                                + "SELECT g, covar_pop(a, b), concat_ws(',', sort_array(collect_list(s))), concat_ws(',', sort_array(collect_set(s))) FROM t GROUP BY g"
                                + having)
                        .rows();
                assertThat(found.stream().map(line -> Integer.valueOf(line.split("\t", -1)[0])))
                        .containsExactlyInAnyOrderElementsOf(groups.keySet());
                for (String line : found) {
                    String[] cells = line.split("\t", -1);
                    List<Row> group = groups.get(Integer.valueOf(cells[0]));
                    assertThat(Double.parseDouble(cells[1]))
                            .as(way + having)
                            .isCloseTo(covariance(group), within(1e-4));
                    assertThat(cells[2])
                            .isEqualTo(group.stream().map(Row::text).sorted().collect(joining(",")));
                    assertThat(cells[3])
                            .isEqualTo(group.stream()
                                    .map(Row::text)
                                    .distinct()
                                    .sorted()
                                    .collect(joining(",")));
                }
            }
        }
    }

    private static double covariance(List<Row> group) {
        long count = group.size();
        long products = group.stream().mapToLong(row -> row.a * row.b).sum();
        long apart = count * products
                - group.stream().mapToLong(Row::a).sum()
                        * group.stream().mapToLong(Row::b).sum();
        return (double) apart / (double) (count * count);
    }

    @Test
    void tasksThatRunAgainNeitherLoseNorDoubleAnElement() throws IOException {
        String query = table() + "SELECT g, sort_array(collect_list(a)), sort_array(collect_set(s)) FROM t GROUP BY g";
        List<String> undisturbed = Run.withoutTables().run(query).sortedRows();
        Map<SimulatedCluster.Fault, Integer> injected = new EnumMap<>(SimulatedCluster.Fault.class);
        for (int seed = 0; seed < 4; seed++) {
            assertThat(Run.withoutTables()
                            .set(WAYS.get(1) + " tenon.task.attempts.max=20")
                            .simulate(seed, 0.1, injected)
                            .run(query)
                            .sortedRows())
                    .isEqualTo(undisturbed);
        }
        assertThat(injected).isNotEmpty();
    }

    @Test
    void aCorrelatedSubqueryOfNoRowsCollectsAnEmptyArray() throws IOException {
        assertThat(Run.withoutTables()
                        .run(
                                table()
                                        + "SELECT (SELECT collect_set(s) FROM t WHERE g = k), (SELECT corr(a, b) FROM t WHERE g = k) FROM (SELECT -1 k) o")
                        .rows())
                .containsExactly("[]\t\\N");
    }

    @Test
    void theLimitOfAGroupIsTheSameWithAnyMemory() throws IOException {
        String query = table() + "SELECT g, size(collect_list(concat(s, space(%d)))) FROM t GROUP BY g HAVING g = 0";
        long hot = rows.stream().filter(row -> row.group == 0).count();
        for (String way : WAYS) {
            assertThat(Run.withoutTables()
                            .set(way)
                            .run(query.formatted(15 * Units.MB / hot))
                            .rows())
                    .containsExactly("0\t" + hot);
            assertThatThrownBy(() -> Run.withoutTables().set(way).run(query.formatted(17 * Units.MB / hot)))
                    .isInstanceOf(TenonException.class)
                    .hasMessageContainingAll("collect_list(", "g = '0' collects over 16", "Group by more columns");
        }
    }
}
