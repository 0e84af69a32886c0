package dev.tenon.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tenon.api.Run;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/** Where Hive has no answer to record, or a wrong one. The rows were worked out by hand. */
class OwnRulesTest {
    static final List<String> WAYS = QueryCasesTest.WAYS;

    private static final String PARTITIONED = """
        CREATE TABLE t (n INT) PARTITIONED BY (p STRING, q INT) STORED AS ORC;
        INSERT INTO t VALUES (1, NULL, 7), (2, 'a', NULL), (3, 'b', 8);
        """;

    @TempDir
    Path warehouse;

    private List<String> rows(String way, String script) {
        return Run.withoutTables()
                .set(way)
                .set("hive.metastore.warehouse.dir=" + warehouse)
                .run(script.replace("DEFAULT", "'__HIVE_DEFAULT_PARTITION__'"))
                .rows();
    }

    @Test
    void theDefaultPartitionIsNullAndIsFoundByItsName() {
        assertThat(rows("", PARTITIONED + """
            SELECT * FROM t WHERE p = DEFAULT;
            SELECT * FROM t WHERE q IN (8, DEFAULT) ORDER BY n;
            SELECT n FROM t WHERE q <> DEFAULT AND p NOT IN (DEFAULT);
            SELECT a.n FROM t a LEFT JOIN t b ON a.n = b.n - 1 WHERE b.q <> DEFAULT;
            SELECT s = DEFAULT FROM (VALUES (DEFAULT), (NULL)) v (s) ORDER BY s
            """))
                .containsExactly("1\t\\N\t7", "2\ta\t\\N", "3\tb\t8", "3", "2", "true", "\\N");
    }

    @Test
    void aRowThatAnOuterJoinAddsIsNotTakenForTheDefaultPartition() {
        assertThatThrownBy(() -> rows(
                        "", PARTITIONED + "SELECT a.n FROM t a LEFT JOIN t b ON a.n = b.n + 1 WHERE b.p = DEFAULT"))
                .hasMessageContaining("b.p can be NULL for another reason too");
    }

    @ParameterizedTest
    @FieldSource("WAYS")
    void wideDecimalsAreJoinedByValue(String way) {
        assertThat(rows(way, """
            CREATE TABLE a (k DECIMAL(38,0)) STORED AS ORC; CREATE TABLE b (k DECIMAL(38,30)) STORED AS ORC;
            INSERT INTO a VALUES (1), (2), (100000000), (100000000), (100000000), (-99999999999999999999999999999999999999);
            INSERT INTO b VALUES (1), (2.000000000000000000000000000001), (99999999.999999999999999999999999999999);
            SELECT a.k FROM a JOIN b ON a.k = b.k;
            SELECT count(*) FROM a WHERE k NOT IN (SELECT k FROM b);
            SELECT count(*) FROM a JOIN b ON a.k > b.k;
            SELECT count(*) FROM b WHERE k < 100000000000 AND k > -100000000000;
            SELECT count(*) FROM b JOIN a ON a.k = b.k WHERE a.k = 100000000;
            SELECT count(*) FROM a JOIN b ON a.k = b.k JOIN a c ON c.k = b.k
            """)).containsExactly("1", "5", "10", "3", "0", "1");
    }
}
