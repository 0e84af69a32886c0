package dev.tenon.engine;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.api.Run;
import dev.tenon.common.Settings;
import dev.tenon.expression.Call;
import dev.tenon.expression.Column;
import dev.tenon.expression.Evaluator;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Kernel;
import dev.tenon.expression.Literal;
import dev.tenon.expression.Routine;
import dev.tenon.expression.Traits;
import dev.tenon.plan.logical.Filter;
import dev.tenon.plan.logical.Project;
import dev.tenon.plan.logical.Query;
import dev.tenon.plan.logical.Relation;
import dev.tenon.plan.logical.Scan;
import dev.tenon.planner.rewrite.Optimizer;
import dev.tenon.sql.Playground;
import dev.tenon.vector.Type;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The planner moves a call only as far as its function's traits allow. */
class RiskyCallsTest {
    private static final Routine COIN = new Routine(
            "coin",
            new Traits(false, false, call -> false, Traits.Role.COMPUTES),
            (call, arguments) -> new Kernel.Constant(Literal.TRUE));

    private static final Call TOSS = new Call(COIN, Type.BOOLEAN, List.of());

    @TempDir
    Path folder;

    private String tables() throws IOException {
        Files.writeString(Files.createDirectories(folder.resolve("a")).resolve("rows"), "1,2,ab\n2,2000000000,cd\n");
        Files.writeString(Files.createDirectories(folder.resolve("b")).resolve("rows"), "1,1,x\n3,1,y\n");
        return Stream.of("a", "b")
                .map(name ->
                        "CREATE EXTERNAL TABLE %s (k INT, n INT, s STRING) ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' LOCATION '%s';"
                                .formatted(name, folder.resolve(name)))
                .collect(joining());
    }

    @Test
    void aCallThatCanFailNeverSeesARowThatWasDroppedBeforeIt() throws IOException {
        String tables = tables();
        for (String way : QueryCasesTest.WAYS) {
            for (String query : List.of(
                    "SELECT a.k FROM a JOIN b ON a.k = b.k WHERE repeat(a.s, a.n) = 'abab'",
                    "SELECT k FROM (SELECT * FROM a WHERE k IN (SELECT k FROM b)) t WHERE repeat(s, n) = 'abab'",
                    "SELECT k FROM (SELECT k, repeat(s, n) r FROM (SELECT a.* FROM a, b, b c WHERE a.k = b.k AND b.k = c.k) t) u WHERE r = 'abab'",
                    "SELECT k FROM (SELECT k, n FROM a GROUP BY k, n HAVING max(s) = 'ab') t WHERE space(n) = '  '",
                    "WITH w AS (SELECT * FROM a LIMIT 9) SELECT k FROM w WHERE k = 1 AND space(n) = '  ' UNION ALL SELECT k FROM w WHERE k > 5",
                    "SELECT k FROM (SELECT k, 2000000000 n FROM a) t WHERE if(k < 9, k = 1, space(n) = '')")) {
                assertThat(Run.withoutTables().set(way).run(tables + query).rows())
                        .as(way + query)
                        .containsExactly("1");
            }
        }
    }

    @Test
    void aCallThatItsConstantsMakeSafeStillGoesBelowAJoin() {
        Playground playground = new Playground().table("a", "k INT, s STRING");
        for (String test : List.of("lpad(a.s, 2, '0') = '01'", "a.s RLIKE '^(a|b)c+'", "replace(a.s, '-', '') = 'x'")) {
            Query query = playground.bind("SELECT a.k FROM a JOIN a b ON a.k = b.k WHERE " + test);
            assertThat(filtersOf(simplified(query, query.root())))
                    .as(test)
                    .singleElement()
                    .matches(filter -> filter.input() instanceof Scan);
        }
    }

    @Test
    void aCallThatCanFailStillFiltersBelowAJoin() {
        Playground playground = new Playground().table("a", "k INT, s STRING");
        Map<String, List<String>> filters = Map.of(
                "JOIN", List.of("a.s RLIKE '(a|b)+'", "may_hold(a.s RLIKE '(a|b)+')"),
                "LEFT JOIN", List.of("a.s RLIKE '(a|b)+'"));
        filters.forEach((join, expected) -> {
            Query query = playground.bind("SELECT a.k FROM a " + join + " a b ON a.k = b.k WHERE a.s RLIKE '(a|b)+'");
            List<Filter> found = filtersOf(simplified(query, query.root()));
            assertThat(found)
                    .extracting(filter -> Expressions.toSql(filter.condition()))
                    .isEqualTo(expected);
            assertThat(found).last().matches(filter -> filter.input() instanceof Scan);
        });
    }

    @Test
    void aCallThatCanFailPrunesPartitionsFromAboveAJoin() throws IOException {
        for (String size : List.of("1", "2", "2000000000")) {
            Path partition = Files.createDirectories(folder.resolve("p/size=" + size));
            Files.writeString(partition.resolve("rows"), size.length() == 1 ? "1\n" : "7\n");
        }
        // Reading this partition would fail the query.
        Files.writeString(folder.resolve("p/size=1/broken.gz"), "not compressed");
        Run run = Run.withoutTables()
                .run(tables() + "CREATE EXTERNAL TABLE p (k INT) PARTITIONED BY (size INT) LOCATION '"
                        + folder.resolve("p") + "'; SELECT size FROM p JOIN b ON p.k = b.k WHERE space(size) = '  '");
        assertThat(run.rows()).containsExactly("2");
    }

    @Test
    void aCallThatIsNotDeterministicIsNeitherComputedEarlyNorMoved() {
        assertThat(Evaluator.fold(TOSS)).isEqualTo(TOSS);

        Query query = new Playground().table("a", "k INT").bind("SELECT a.k FROM a JOIN a b ON a.k = b.k");
        Filter tossed = new Filter(query.root(), TOSS);
        assertThat(filtersOf(simplified(query, tossed)))
                .singleElement()
                .matches(filter -> filter.input() instanceof Project);
    }

    @Test
    void aColumnThatIsNotDeterministicIsComputedOnce() {
        Query query = new Playground().table("a", "k INT").bind("SELECT k FROM a");
        Column side = new Column(100, "side", Type.BOOLEAN);
        Column key = query.output().get(0);
        Relation heads = new Filter(new Project(query.root(), List.of(key, side), List.of(key, TOSS)), side);
        assertThat(filtersOf(simplified(query, heads)))
                .extracting(Filter::condition)
                .containsExactly(side);
    }

    private static Relation simplified(Query query, Relation root) {
        return Optimizer.simplify(query.withRoot(root), Settings.DEFAULTS).root();
    }

    private static List<Filter> filtersOf(Relation root) {
        return root.descendants().stream()
                .filter(Filter.class::isInstance)
                .map(Filter.class::cast)
                .toList();
    }
}
