package dev.tenon.planner;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.catalog.script.ScriptCatalog;
import dev.tenon.common.Settings;
import dev.tenon.expression.Literal;
import dev.tenon.plan.logical.Query;
import dev.tenon.planner.rewrite.Node;
import dev.tenon.planner.rewrite.Optimizer;
import dev.tenon.planner.rewrite.Rewriter;
import dev.tenon.sql.Playground;
import dev.tenon.sql.bind.Binder;
import dev.tenon.sql.bind.Namespace;
import dev.tenon.sql.syntax.Statement;
import dev.tenon.storage.Fixtures;
import dev.tenon.storage.table.Chunk;
import dev.tenon.storage.table.TableFiles;
import dev.tenon.vector.Type;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClientFetchTest {
    /** Each of the two partitions has a billion rows in a terabyte. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SELECT 1                                      | true
            SELECT count(*) FROM t                        | true
            SELECT k + 1 FROM t LIMIT 10                  | true
            SELECT k FROM t WHERE day = 1 LIMIT 10        | true
            SELECT k FROM t WHERE k = 1 LIMIT 10          | false
            SELECT k FROM t LIMIT 1000000000              | false
            SELECT k FROM t                               | false
            SELECT k FROM t ORDER BY k LIMIT 10           | false
            SELECT k FROM t JOIN t u USING (k) LIMIT 10   | false
            """)
    void onlyWhatEndsSoonIsFetched(String sql, boolean fetched) {
        Namespace namespace = new Namespace(new ScriptCatalog());
        var create = (Statement.CreateTable)
                Playground.parse("CREATE TABLE t (k INT) PARTITIONED BY (day INT) STORED AS ORC");
        namespace.define(create.name(), create.table());
        List<Chunk> chunks = Stream.of(1L, 2L)
                .map(day -> Fixtures.chunk(
                        create.table(),
                        "file:/t/" + day,
                        1L << 40,
                        0,
                        1L << 40,
                        1_000_000_000,
                        List.of(),
                        List.of(new Literal(Type.INT, day))))
                .toList();
        Query query = Optimizer.simplify(
                Binder.bind(((Statement.Fetch) Playground.parse(sql)).query(), namespace, Settings.DEFAULTS),
                Settings.DEFAULTS);
        Node root = Rewriter.rewrite(
                query, Map.of(create.table(), new TableFiles(chunks, List.of(16_000_000_000L, 16_000_000_000L))));

        assertThat(ClientFetch.suits(root, Settings.DEFAULTS)).isEqualTo(fetched);
        assertThat(ClientFetch.suits(root, Settings.DEFAULTS.with("hive.fetch.task.conversion", "none")))
                .isFalse();
    }
}
