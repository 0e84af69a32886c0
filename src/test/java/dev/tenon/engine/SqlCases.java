package dev.tenon.engine;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.tenon.Soak;
import dev.tenon.api.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;

/** A folder of queries, {@code NAME.hql}, each with its rows in {@code NAME.tsv}. */
final class SqlCases {
    private static final List<String> WAYS = List.of(
            "",
            "tenon.join.strategy=broadcast",
            "hive.auto.convert.join=false mapreduce.job.reduces=12 tenon.batch.rows=3",
            "hive.auto.convert.join=false hive.auto.convert.sortmerge.join=false",
            "tenon.join.strategy=shuffle tenon.planner.rules=false hive.exec.parallel=false",
            "tenon.join.strategy=shuffle hive.skewjoin.key=2 mapreduce.job.reduces=5 tenon.batch.rows=2",
            "tenon.join.strategy=shuffle hive.skewjoin.key=2 tenon.hashtable.budget=256k",
            "tenon.hashtable.budget=1 tenon.batch.rows=8 hive.skewjoin.key=5 hive.skewjoin.mapjoin.min.split=1");

    private SqlCases() {}

    static Stream<DynamicTest> tests(Path definitions, Path root, Path folder) throws IOException {
        return tests(definitions, root, folder, 1);
    }

    /** Outside the soak, each query runs in only one in so many of the ways, and the next query in the next ones. */
    static Stream<DynamicTest> tests(Path definitions, Path root, Path folder, int oneWayIn) throws IOException {
        String tables = Files.readString(definitions);
        List<Path> queries;
        try (Stream<Path> files = Files.list(folder)) {
            queries = files.filter(file -> file.toString().endsWith(".hql"))
                    .sorted()
                    .toList();
        }
        assertThat(queries).isNotEmpty();
        return queries.stream().map(query -> {
            List<String> ways = WAYS.stream()
                    .filter(way -> Soak.takes(WAYS.indexOf(way) + queries.indexOf(query), oneWayIn))
                    .toList();
            return dynamicTest(query.getFileName().toString(), () -> check(tables, root, query, ways));
        });
    }

    private static void check(String tables, Path root, Path query, List<String> ways) throws IOException {
        String sql = Files.readString(query);

        List<String> expected = Files.readAllLines(Path.of(query.toString().replaceAll("hql$", "tsv"))).stream()
                .sorted()
                .toList();
        // One script, so that the definitions are parsed once. A marker row ends each way's rows.
        String script = ways.stream()
                .map(way -> "RESET;" + way.replaceAll("\\S+", "SET $0;") + sql + "\n;SET end.of.rows;")
                .collect(joining("\n"));
        List<String> rows = Run.withoutTables()
                .variable("root", root.toString())
                .run(tables + script)
                .rows();
        for (String way : ways) {
            int end = rows.indexOf("end.of.rows is undefined");
            assertThat(rows.subList(0, end).stream().sorted().toList())
                    .as("%s with '%s'", query, way)
                    .isEqualTo(expected);
            rows = rows.subList(end + 1, rows.size());
        }
    }
}
