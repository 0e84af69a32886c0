package dev.tenon.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.api.Run;
import dev.tenon.api.SimulatedCluster;
import dev.tenon.vector.Field;
import dev.tenon.vector.Hashing;
import dev.tenon.vector.Type;
import dev.tenon.vector.key.KeyFormat;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Small inputs on which other engines have lost, doubled or invented rows. N is NULL. */
class KnownFaultsTest {
    private static final String HOT =
            "tenon.join.strategy=shuffle hive.skewjoin.key=2 hive.skewjoin.mapjoin.min.split=1 mapred.max.split.size=1 ";

    @TempDir
    Path folder;

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            hot and cold keys, each once      | 7,7,7,1     | 7,1         | JOIN b ON a.k = b.k        | 1 1,7 7,7 7,7 7
            hot key that one side lacks       | 7,7,7       | 1           | JOIN b ON a.k = b.k        |
            the same, kept                    | 7,7,7       | 1           | LEFT JOIN b ON a.k = b.k   | 7 N,7 N,7 N
            no hot key at all                 | 1,2         | 1,2         | JOIN b ON a.k = b.k        | 1 1,2 2
            each side has its own hot key     | 1,1,1,2     | 1,2,2,2     | JOIN b ON a.k = b.k        | 1 1,1 1,1 1,2 2,2 2,2 2
            hot key on both paths             | 7,7,7,1     | 7,7,1       | JOIN b ON a.k = b.k        | 1 1,7 7,7 7,7 7,7 7,7 7,7 7
            NULL keys, inner                  | N,N,N,1     | N,1         | JOIN b ON a.k = b.k        | 1 1
            NULL keys, left                   | N,N,N,1     | N,1         | LEFT JOIN b ON a.k = b.k   | 1 1,N N,N N,N N
            NULL keys, full                   | N,N,N,1     | N,1         | FULL JOIN b ON a.k = b.k   | 1 1,N N,N N,N N,N N
            NULL keys, null-safe              | N,N,N,1     | N,1         | JOIN b ON a.k <=> b.k      | 1 1,N N,N N,N N
            kept side copied to every slice   | 7:5         | 7:1,7:2,7:9 | LEFT JOIN b ON a.k = b.k AND b.v > a.v | 7 5 7 9
            ON filter of a full join          | 1:0,1:1     | 1:0         | FULL JOIN b ON a.k = b.k AND a.v = 1   | 1 0 N N,1 1 1 0
            padding per chunk of a key        | 1:0,1:0,1:0 | 1:0         | FULL JOIN b ON a.k = b.k AND a.v = 1 AND b.v = 1 | 1 0 N N,1 0 N N,1 0 N N,N N 1 0
            the same, with a true residual    | 1:0,1:0,1:0 | 1:0         | FULL JOIN b ON a.k = b.k AND a.v + b.v = 2       | 1 0 N N,1 0 N N,1 0 N N,N N 1 0
            """)
    void everyWayGivesTheRightRows(String fault, String a, String b, String join, String rows) {
        TestTables.writeIntegers(folder.resolve("a"), a);
        TestTables.writeIntegers(folder.resolve("b"), b);
        List<String> expected = rows == null
                ? List.of()
                : List.of(rows.replace(' ', '\t').replace("N", "\\N").split(",", -1));
        for (String way : List.of(
                "",
                HOT,
                HOT + "tenon.batch.rows=1 tenon.hashtable.budget=1",
                HOT + "tenon.batch.rows=2",
                HOT + "hive.skewjoin.key=100")) {
            assertThat(Run.with(folder).set(way).run("SELECT * FROM a " + join).rows())
                    .as(way)
                    .containsExactlyInAnyOrderElementsOf(expected);
        }
    }

    @Test
    void aKeyIsNotBothJoinedInPlaceAndFollowedUp() {
        Run run = tables(Collections.nCopies(3, 7), Collections.nCopies(2500, 7))
                .set(HOT)
                .run("SELECT a.id, b.id FROM a JOIN b ON a.k = b.k");
        assertThat(run.rows()).hasSize(7500).doesNotHaveDuplicates();
    }

    @Test
    void decimalKeysOfTwoScalesAreOneHotKey() {
        TestTables.write(
                folder.resolve("a"),
                List.of(new Field("k", Type.decimal(9, 2))),
                Collections.nCopies(3, List.of(new BigDecimal("1.50"))),
                1);
        TestTables.write(
                folder.resolve("b"),
                List.of(new Field("k", Type.decimal(9, 1))),
                List.of(List.of(new BigDecimal("1.5"))),
                1);
        for (String broadcast : List.of("true", "false")) {
            Run run = Run.with(folder)
                    .set("hive.skewjoin.key=2 hive.auto.convert.join=" + broadcast)
                    .run("SELECT * FROM a JOIN b ON a.k = b.k");
            assertThat(run.rows()).containsExactly("1.50\t1.5", "1.50\t1.5", "1.50\t1.5");
            assertThat(run.hotKeys(0)).isEqualTo(broadcast.equals("true") ? List.of() : List.of("[\"1.50\"] 3 1"));
        }
    }

    @Test
    void theReportAndTheSummaryNameTheHotKey() {
        Run run = tables(Collections.nCopies(1000, 7), List.of(7))
                .set(HOT + "hive.skewjoin.key=10")
                .run("SELECT a.id FROM a JOIN b ON a.k = b.k");
        assertThat(run.rows()).hasSize(1000).doesNotHaveDuplicates();
        assertThat(run.hotKeys(0)).containsExactly("[\"7\"] 1000 1");
        assertThat(run.messages().get(0))
                .contains("shuffle inner join, because", "hot key 7: 1,000 rows on the left, 1 row on the right");
    }

    @Test
    void aKeySplitOverTasksIsWholeAgainForTheNextJoin() {
        Run run = tables(List.of(7, 7, 7, 1), List.of(7, 1))
                .set(HOT)
                .run("SELECT c.k FROM b c LEFT SEMI JOIN (SELECT a.k FROM a JOIN b ON a.k = b.k) j ON c.k = j.k");
        assertThat(run.sortedRows()).containsExactly("1", "7");
        assertThat(run.hotKeys(0)).containsExactly("[\"7\"] 3 1");
        assertThat(run.hotKeys(1)).containsExactly("[\"7\"] 1 3");
    }

    @Test
    void aLostOutputIsMadeAgainWithEachRowOnce() {
        tables(Collections.nCopies(1000, 7), List.of(7));
        Map<SimulatedCluster.Fault, Integer> faults = new EnumMap<>(SimulatedCluster.Fault.class);
        long reruns = 0;
        for (int seed = 0; seed < 20; seed++) {
            Run run = Run.with(folder)
                    .set(HOT + "hive.skewjoin.key=10 tenon.batch.rows=4")
                    .simulate(seed, 0.2, faults)
                    .run("SELECT a.id FROM a JOIN b ON a.k = b.k");
            assertThat(run.sortedRows())
                    .isEqualTo(IntStream.range(0, 1000)
                            .mapToObj(String::valueOf)
                            .sorted()
                            .toList());
            assertThat(run.hotKeys(0)).containsExactly("[\"7\"] 1000 1");
            reruns += run.figure("failedAttempts");
        }
        assertThat(faults).containsKey(SimulatedCluster.Fault.DELETED_OUTPUT);
        assertThat(reruns).isPositive();
    }

    @Test
    void keysThatShareAHashAreToldApart() {
        // The hash of two words is mix(mix(first) ^ second), so the second can make up for any change in the first.
        long otherSecond = Hashing.mix(1) ^ 5 ^ Hashing.mix(2);
        List<Field> fields = List.of(new Field("x", Type.BIGINT), new Field("y", Type.BIGINT));
        List<List<Long>> both = List.of(List.of(1L, 5L), List.of(2L, otherSecond));
        long[] hashes = new KeyFormat(
                        List.of(new KeyFormat.Part(0, Type.BIGINT, false), new KeyFormat.Part(1, Type.BIGINT, false)))
                .keysOf(TestTables.toBatch(fields, both))
                .hashes();
        assertThat(hashes[0]).isEqualTo(hashes[1]);

        TestTables.write(
                folder.resolve("a"),
                fields,
                Collections.nCopies(3, both).stream().flatMap(List::stream).toList(),
                2);
        TestTables.write(folder.resolve("b"), fields, both.subList(0, 1), 1);
        for (String way : List.of("", HOT, HOT + "hive.skewjoin.key=100")) {
            assertThat(Run.with(folder)
                            .set(way)
                            .run("SELECT a.x FROM a LEFT SEMI JOIN b ON a.x = b.x AND a.y = b.y")
                            .rows())
                    .containsExactly("1", "1", "1");
            assertThat(Run.with(folder)
                            .set(way)
                            .run("SELECT a.x, b.x FROM a FULL JOIN b ON a.x = b.x AND a.y = b.y")
                            .sortedRows())
                    .containsExactly("1\t1", "1\t1", "1\t1", "2\t\\N", "2\t\\N", "2\t\\N");
        }
    }

    private Run.Builder tables(List<Integer> a, List<Integer> b) {
        TestTables.writeKeys(folder.resolve("a"), a, 4);
        TestTables.writeKeys(folder.resolve("b"), b, 4);
        return Run.with(folder);
    }
}
