package dev.tenon.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tenon.api.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScriptStatementsTest extends StatementsContract {
    @Override
    protected Run.Builder inNewDatabase(Path home) {
        return Run.withoutTables().set("hive.metastore.warehouse.dir=" + home);
    }

    private Run run(String script) {
        return inNewDatabase(folder).variable("folder", folder.toString()).run(script);
    }

    @Test
    void aLaterScriptFindsARenamedTableAndAnExternalOnesDroppedPartition() {
        Run first = run("""
                CREATE TABLE fresh AS SELECT 1 AS k;
                ALTER TABLE fresh RENAME TO t;
                CREATE EXTERNAL TABLE e (k INT) PARTITIONED BY (d INT);
                INSERT INTO e VALUES (2, 2);
                ALTER TABLE e DROP PARTITION (d = 2);
                SELECT * FROM e
                """);
        assertThat(first.rows()).isEmpty();
        assertThat(first.messages()).anyMatch(message -> message.contains("a later script reads them again"));
        assertThat(
                        run("CREATE TABLE t (k INT); CREATE EXTERNAL TABLE e (k INT) PARTITIONED BY (d INT); SELECT * FROM t, e")
                                .rows())
                .containsExactly("1\t2\t2");
    }

    @Test
    void sourceRunsAFileInTheSameSession() throws IOException {
        Files.writeString(folder.resolve("two words.hql"), "SET hivevar:n=7;\nSELECT 1;");
        Files.writeString(folder.resolve("wrong.hql"), "SELECT 1;\nSELECT nothing;");
        Files.writeString(folder.resolve("loop.hql"), "source ${folder}/loop.hql;");
        assertThat(run("SOURCE '${folder}/two words.hql'; SELECT ${n}").rows()).containsExactly("1", "7");
        assertThatThrownBy(() -> run("source ${folder}/wrong.hql")).hasMessageContaining("wrong.hql, line 2, column 8");
        assertThatThrownBy(() -> run("source ${folder}/loop.hql")).hasMessageContaining("runs itself");
        assertThatThrownBy(() -> run("source ${folder}/none.hql"))
                .hasMessageContainingAll("test, line 1", "Cannot read");
    }

    @Test
    void dfsIsHadoopsShell() {
        assertThat(run("dfs -mkdir -p '${folder}/a b/c'; dfs -touchz \"${folder}/a b/c/d\"; dfs -ls -C ${folder}/*/*")
                        .rows())
                .containsExactly(folder + "/a b/c/d");
        assertThatThrownBy(() -> run("dfs -rm ${folder}/none"))
                .hasMessageContainingAll("dfs -rm failed", "No such file");
        assertThatThrownBy(() -> run("dfs -nothing")).hasMessageContaining("Unknown command");
    }

    @Test
    void valuesThatHiveLetsPassGiveTheDefaultAndAWarning() {
        Run run = run("""
                SET hive.exec.dynamic.partition.mode=non-strict;
                SET hive.exec.parallel='true';
                SET hive.exec.reducers.max=0;
                CREATE TABLE t (k INT) PARTITIONED BY (d INT);
                INSERT INTO t PARTITION (d) VALUES (1, 1);
                SELECT * FROM t
                """);
        assertThat(run.rows()).containsExactly("1\t1");
        assertThat(run.messages())
                .filteredOn(message -> message.contains("is taken as its default"))
                .hasSize(3);
        for (String refused : List.of(
                "hive.exec.max.dynamic.partitions=1e5", "hive.fetch.task.conversion=bad", "tenon.planner.rules=no")) {
            assertThatThrownBy(() -> run("SET " + refused)).hasMessageContaining("cannot be");
        }
    }

    @ParameterizedTest
    @CsvSource({"_delta_log/0.json, Delta Lake", ".hoodie/hoodie.properties, Hudi", "metadata/v1.metadata.json, Iceberg"
    })
    void theFolderOfAnotherKindOfTableIsRefused(String file, String kind) throws IOException {
        run("CREATE TABLE t STORED AS ORC AS SELECT 1 AS k");
        Files.createDirectories(folder.resolve("t/" + file).getParent());
        Files.writeString(folder.resolve("t/" + file), "{}");
        assertThatThrownBy(() -> run("CREATE TABLE t (k INT) STORED AS ORC; SELECT * FROM t"))
                .hasMessageContaining("is a table of " + kind);
    }

    @Test
    void anUnknownTableSuggestsTheMetastoreThatIsNamed() {
        assertThatThrownBy(() -> run("SET hive.metastore.uris=thrift://127.0.0.1:1; SELECT * FROM t"))
                .hasMessageContainingAll("There is no table t", "give --metastore");
        assertThatThrownBy(() -> run("SELECT * FROM t")).hasMessageNotContaining("--metastore");
    }
}
