package dev.tenon.metastore;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tenon.api.Run;
import dev.tenon.catalog.Catalog;
import dev.tenon.catalog.PermanentFunction;
import dev.tenon.catalog.QualifiedName;
import dev.tenon.catalog.metastore.MetastoreCatalog;
import dev.tenon.catalog.metastore.client.MetastoreSettings;
import dev.tenon.common.Settings;
import dev.tenon.session.Check;
import dev.tenon.storage.publish.Bench;
import dev.tenon.storage.publish.Simulated;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.hive.metastore.api.ColumnStatisticsData;
import org.apache.hadoop.hive.metastore.api.ColumnStatisticsObj;
import org.apache.hadoop.hive.metastore.api.Decimal;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.Order;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.PartitionsStatsRequest;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.metastore.api.TableStatsRequest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What Tenon makes of the entries that other programs leave in a metastore, and what they find of its own. */
class MetastoreIT extends InNewDatabase {
    private static final String ACCURATE = "COLUMN_STATS_ACCURATE";

    private void addPartition(String table, String value, Path location, String text) throws IOException {
        Partition partition = new Partition(
                List.of(value),
                database,
                table,
                0,
                0,
                server.table(database, table).getSd(),
                new HashMap<>());
        partition.getSd().setLocation("file:" + location);
        server.tell(client -> client.add_partition(partition));
        Files.writeString(location.resolve("rows"), text);
    }

    @Test
    void aCheckFollowsTheScriptsDefinitionsAndLeavesTheMetastoreAsItWas() {
        rows("CREATE TABLE t (k INT) PARTITIONED BY (p INT); INSERT INTO t PARTITION (p = 1) VALUES (7)");
        Settings settings =
                Settings.DEFAULTS.with("tenon.catalog", "metastore").with("hive.metastore.uris", server.uri());

        try (Check check = new Check(new Configuration(), settings, Map.of())) {
            check.start(database, Map.of());
            assertThat(check.run("job", """
                    ALTER TABLE t ADD COLUMNS (v STRING); ALTER TABLE t DROP PARTITION (p = 1);
                    CREATE TABLE u AS SELECT v FROM t; CREATE VIEW w AS SELECT * FROM u; DROP TABLE t;
                    SELECT * FROM w, t
                    """))
                    .singleElement()
                    .asString()
                    .startsWith("job, line 3, column 18: There is no table t.");
        }

        assertThat(rows("SHOW TABLES; SELECT * FROM t")).containsExactly("t", "7\t1");
    }

    @Test
    @EnabledIfSystemProperty(named = "tenon.metastore", matches = "2.3")
    void theTransactionalTablesOfHive2AreRefused() {
        rows("CREATE TABLE t (k INT) CLUSTERED BY (k) INTO 2 BUCKETS STORED AS ORC");
        server.alter(database, "t", table -> table.getParameters().put("transactional", "true"));
        for (String script : List.of(
                "SELECT * FROM t",
                "INSERT INTO t VALUES (1)",
                "TRUNCATE TABLE t",
                "CREATE TRANSACTIONAL TABLE u (k INT)")) {
            assertThatThrownBy(() -> rows(script)).hasMessageContainingAll("transactional", "Hive 2");
        }
    }

    @Test
    void onlyRegisteredPartitionsCountAndByTheirValues() throws IOException {
        rows("CREATE EXTERNAL TABLE t (k INT) PARTITIONED BY (n INT)");
        addPartition("t", "02", folder.resolve("home/t/n=02"), "2\n");
        addPartition("t", "10", folder.resolve("elsewhere/n=99"), "10\n");
        addPartition("t", "4", folder.resolve("gone"), "4\n");
        FileUtil.fullyDelete(folder.resolve("gone").toFile());
        Files.writeString(Files.createDirectories(folder.resolve("home/t/n=03")).resolve("rows"), "3\n");

        assertThat(rows("SELECT * FROM t WHERE n = 2; SELECT * FROM t WHERE n > 9"))
                .containsExactly("2\t2", "10\t10");
        Run run = tenon().run(
                        "INSERT OVERWRITE TABLE t PARTITION (n) VALUES (20, 2), (30, 3); SELECT * FROM t ORDER BY n");
        assertThat(run.rows()).containsExactly("20\t2", "30\t3", "10\t10");
        assertThat(run.messages())
                .anyMatch(message -> message.contains("folders are missing") && message.contains("/gone"));
        assertThat(server.partitionNames(database, "t")).containsExactly("n=02", "n=10", "n=3", "n=4");
        assertThat(folder.resolve("home/t/n=03/rows")).hasContent("3");
    }

    @Test
    void aStringFindsItsPartitionsWhateverItMeansInAPattern() {
        List<String> values = List.of("a_b", "a-b", "A_B", "axb", "a.b", "a%b", "a(b", "a b", "a/b", "a+");
        StringBuilder script = new StringBuilder(
                        "CREATE TABLE t (v STRING) PARTITIONED BY (n INT, s STRING); INSERT INTO t VALUES ")
                .append(values.stream()
                        .map(value -> "('" + value + "', 1, '" + value + "')")
                        .collect(joining(", ")));
        values.forEach(value -> script.append("; SELECT v FROM t WHERE s = '" + value + "'"));
        assertThat(rows(script.toString())).isEqualTo(values);
    }

    @Test
    void aPrunedPartitionIsNeitherFetchedNorListed() throws IOException {
        rows(
                "CREATE EXTERNAL TABLE t (k INT) PARTITIONED BY (d DATE); INSERT INTO t VALUES (1, '2026-01-01'), (2, '2026-01-02')");
        Partition other = server.partition(database, "t", "d=2026-01-02");
        other.getSd().getCols().get(0).setType("array<int>");
        other.getSd().setInputFormat("com.example.Input");
        server.tell(client -> client.alter_partition(database, "t", other));
        Simulated.Fate fate = new Simulated.Fate();
        List<String> reads = new CopyOnWriteArrayList<>();
        fate.beforeReading(reads::add);
        server.alter(database, "t", table -> table.getSd().setLocation("simulated:" + folder.resolve("home/t")));

        assertThat(tenon().hadoop(Bench.onLocalFiles(false).process(fate))
                        .run("SELECT k FROM t WHERE month(d) = 1 AND day(d) = 1")
                        .rows())
                .containsExactly("1");
        assertThat(reads).isNotEmpty().doesNotContain("list " + folder.resolve("home/t"));
        assertThatThrownBy(() -> rows(
                        "SET fs.simulated.impl=" + MetastoreMain.SimulatedFiles.class.getName() + "; SELECT k FROM t"))
                .hasMessageContainingAll("com.example.Input", "needs Hive's jars");
    }

    @Test
    void newTablesAreEnteredAsHiveEntersThem() {
        rows("""
                CREATE TABLE t (k INT COMMENT 'the key', m MAP<STRING, ARRAY<DECIMAL(5, 2)>>) COMMENT 'all of it' PARTITIONED BY (d STRING)
                CLUSTERED BY (k) SORTED BY (k DESC) INTO 4 BUCKETS SKEWED BY (k) ON (7)
                ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' TBLPROPERTIES ('team' = 'a');
                CREATE EXTERNAL TABLE e LIKE t STORED AS PARQUET;
                CREATE TABLE c PARTITIONED BY (d) STORED AS ORC AS SELECT 1 AS k, 'a/b' AS d UNION ALL SELECT 2, NULL;
                CREATE TABLE none AS SELECT k FROM c WHERE k < 0;
                SET hive.metastore.warehouse.external.dir=/left/to/the/server;
                CREATE TEMPORARY TABLE own AS SELECT 1 AS k;
                EXPLAIN ANALYZE CREATE TABLE rehearsed AS SELECT 1 AS k
                """);
        Table table = server.table(database, "t");
        assertThat(table.getSd().getCols())
                .containsExactly(
                        new FieldSchema("k", "int", "the key"),
                        new FieldSchema("m", "map<string,array<decimal(5,2)>>", null));
        assertThat(table.getSd().getSerdeInfo().getParameters())
                .isEqualTo(Map.of("field.delim", ",", "serialization.format", ","));
        assertThat(table.getSd().getOutputFormat()).endsWith(".HiveIgnoreKeyTextOutputFormat");
        assertThat(table.getSd().getSortCols()).containsExactly(new Order("k", 0));
        assertThat(table.getSd().getSkewedInfo().getSkewedColValues()).containsExactly(List.of("7"));
        assertThat(table.getParameters())
                .containsEntry("comment", "all of it")
                .containsEntry("team", "a")
                .doesNotContainKey("field.delim");
        assertThat(table.getParameters().get("bucketing_version"))
                .isEqualTo(MetastoreServer.VERSION.equals("2.3") ? null : "2");
        assertThat(server.table(database, "e").getTableType()).isEqualTo("EXTERNAL_TABLE");
        assertThat(server.table(database, "e").getSd().getSerdeInfo().getSerializationLib())
                .endsWith(".ParquetHiveSerDe");
        assertThat(server.table(database, "c").getParameters()).doesNotContainKey("serialization.format");
        assertThat(server.partitionNames(database, "c")).containsExactly("d=__HIVE_DEFAULT_PARTITION__", "d=a%2Fb");
        assertThat(rows("SHOW TABLES")).containsExactly("c", "e", "none", "t");
        assertThat(folder.resolve("home/c").toFile().list())
                .containsExactlyInAnyOrder("d=__HIVE_DEFAULT_PARTITION__", "d=a%2Fb");

        Path external = Path.of(URI.create(server.table(database, "e").getSd().getLocation()));
        rows("CREATE EXTERNAL TABLE beside AS SELECT 1 AS k");
        assertThat(external.resolveSibling("beside/000000_0")).hasContent("1");
        assertThat(
                        rows(
                                "INSERT INTO e SELECT k, NULL, 'x' FROM c; SELECT count(*) FROM none; DROP TABLE c; DROP TABLE e"))
                .containsExactly("0");
        assertThat(folder.resolve("home/c")).doesNotExist();
        assertThat(external.resolve("d=x")).isNotEmptyDirectory();
    }

    @Test
    void aViewMeansTheSameFromAnyDatabaseAndAfterItsTableGrows() {
        rows("""
                CREATE TABLE t AS SELECT 1 AS k, 'a' AS v;
                CREATE VIEW plain AS SELECT 0 AS k;
                CREATE VIEW unnamed AS SELECT *, k + 1 FROM t;
                CREATE OR REPLACE VIEW plain AS SELECT t.k + 1 FROM t;
                CREATE VIEW stars (x, y) AS WITH t AS (SELECT * FROM t), u AS (SELECT * FROM t) SELECT * FROM u;
                ALTER TABLE t ADD COLUMNS (more INT)
                """);
        assertThat(server.table(database, "stars").getViewExpandedText())
                .isEqualTo("WITH t AS (SELECT * FROM `" + database
                        + "`.t), u AS (SELECT * FROM t) SELECT `k` AS `x`, `v` AS `y` FROM (SELECT * FROM u) `stars`");
        assertThat(server.table(database, "unnamed").getViewExpandedText())
                .contains("`v`, `_c2` FROM (SELECT *, k + 1 AS `_c2` FROM");
        assertThat(rows("USE default; SELECT y, x, `_c0` FROM " + database + ".stars, " + database + ".plain"))
                .containsExactly("a\t1\t2");
        assertThatThrownBy(() -> rows("CREATE TEMPORARY TABLE t (k INT); CREATE VIEW lasting AS SELECT k FROM t"))
                .hasMessageContaining("would outlast");
    }

    @Test
    void temporaryTablesHideTheMetastoresAndWithoutTheOptionItIsNotAsked() throws IOException {
        assertThat(rows("""
                CREATE TABLE t AS SELECT 1 AS k;
                CREATE TEMPORARY TABLE %1$s.t AS SELECT k + 1 AS k FROM t;
                INSERT INTO t VALUES (3);
                SELECT sum(k) FROM t;
                DROP TABLE t;
                SELECT sum(k) FROM %1$s.t
                """.formatted(database))).containsExactly("5", "1");
        List<String> heard = new CopyOnWriteArrayList<>();
        try (Relay relay = new Relay(server, heard::add)) {
            Run.Builder script = Run.withoutTables().set("hive.metastore.uris=" + relay.uri());
            assertThatThrownBy(() -> script.run("SELECT * FROM " + database + ".t"))
                    .hasMessageContaining("give --metastore");
            assertThat(heard).isEmpty();
            assertThat(script.run("SET tenon.catalog=metastore; SELECT * FROM " + database + ".t")
                            .rows())
                    .containsExactly("1");
        }
        assertThatThrownBy(() -> tenon().database("nowhere").run("SELECT 1"))
                .hasMessageContaining("no database nowhere");
    }

    @Test
    void bucketsServeAJoinOnlyIfEveryPartitionHasTheTables() {
        String join = "SET hive.auto.convert.join=false; SELECT count(*) FROM t a JOIN t b ON a.k = b.k";
        Run alike = tenon().run("""
                CREATE EXTERNAL TABLE t (k INT) PARTITIONED BY (d INT) CLUSTERED BY (k) SORTED BY (k) INTO 2 BUCKETS STORED AS ORC;
                INSERT INTO t PARTITION (d = 1) VALUES (1), (2), (3), (4), (5), (6), (7), (8);
                """ + join);
        assertThat(alike.strategies()).containsExactly("sort-merge-bucket");
        server.alter(database, "t", table -> table.getSd().setNumBuckets(4));

        Run mixed = tenon().run("INSERT INTO t SELECT k, 2 FROM t; " + join);
        assertThat(mixed.rows()).containsExactly("32");
        assertThat(mixed.reason(0)).contains("other buckets");
        assertThatThrownBy(() -> rows("INSERT INTO t PARTITION (d = 1) VALUES (9)"))
                .hasMessageContaining("has files with other buckets");
        Run rewritten = tenon().run("INSERT OVERWRITE TABLE t SELECT k, 1 FROM t WHERE d = 2; " + join);
        assertThat(rewritten.rows()).containsExactly("32");
        assertThat(rewritten.strategies()).containsExactly("sort-merge-bucket");
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            table_type, ICEBERG, a table of Iceberg
            spark.sql.sources.provider, hudi, a table of Hudi
            spark.sql.sources.provider, delta, a table of Delta Lake
            storage_handler, org.apache.hadoop.hive.hbase.HBaseStorageHandler, HBaseStorageHandler
            """)
    void tablesThatAreMoreThanTheirFilesAreRefused(String property, String value, String message) {
        rows("CREATE EXTERNAL TABLE t (k INT)");
        server.alter(database, "t", table -> table.putToParameters(property, value));
        for (String statement : List.of(
                "SELECT * FROM t",
                "INSERT INTO t VALUES (1)",
                "TRUNCATE TABLE t FORCE",
                "DROP TABLE t",
                "DROP DATABASE " + database + " CASCADE")) {
            assertThatThrownBy(() -> rows(statement)).as(statement).hasMessageContainingAll(message, "not supported");
        }
        assertThat(rows("DESCRIBE FORMATTED t")).contains("\t" + property + "\t" + value);
    }

    private List<ColumnStatisticsObj> columnStatistics(String table, String partition, String... columns) {
        return server.with(client -> partition.isEmpty()
                ? client.get_table_statistics_req(new TableStatsRequest(database, table, List.of(columns)))
                        .getTableStats()
                : client.get_partitions_statistics_req(
                                new PartitionsStatsRequest(database, table, List.of(columns), List.of(partition)))
                        .getPartStats()
                        .getOrDefault(partition, List.of()));
    }

    @Test
    void statisticsAreStoredByAnalyzeAndNeverOutliveAWrite() throws IOException {
        rows("""
                CREATE TABLE p (k INT, s STRING, x DECIMAL(5, 2), b BOOLEAN, ts TIMESTAMP) PARTITIONED BY (d DATE) STORED AS ORC;
                INSERT INTO p VALUES (1, 'é', -1.5, true, NULL, '2026-01-01'), (5, 'abcd', 2, false, NULL, '2026-01-01'),
                  (NULL, NULL, 2, true, NULL, '2026-01-01'), (9, 'z', 0, NULL, NULL, '2026-01-02'), (0, '', 0, NULL, NULL, '2026-01-03');
                CREATE TABLE t AS SELECT k, d FROM p;
                ANALYZE TABLE p PARTITION (d = '2026-01-01') COMPUTE STATISTICS FOR COLUMNS;
                ANALYZE TABLE p PARTITION (d) COMPUTE STATISTICS;
                ANALYZE TABLE t COMPUTE STATISTICS FOR COLUMNS k, d
                """);
        Map<String, ColumnStatisticsData> first = columnStatistics("p", "d=2026-01-01", "k", "s", "x", "b").stream()
                .collect(Collectors.toMap(ColumnStatisticsObj::getColName, ColumnStatisticsObj::getStatsData));
        assertThat(first.get("k").getLongStats())
                .extracting("lowValue", "highValue", "numNulls", "numDVs")
                .containsExactly(1L, 5L, 1L, 2L);
        assertThat(first.get("s").getStringStats())
                .extracting("maxColLen", "avgColLen", "numNulls")
                .containsExactly(4L, 3.0, 1L);
        assertThat(first.get("b").getBooleanStats())
                .extracting("numTrues", "numFalses")
                .containsExactly(2L, 1L);
        Decimal least = first.get("x").getDecimalStats().getLowValue();
        assertThat(new BigDecimal(new BigInteger(least.getUnscaled()), least.getScale()))
                .isEqualByComparingTo("-1.5");
        assertThat(columnStatistics("p", "d=2026-01-02", "k")).isEmpty();
        assertThat(server.partition(database, "p", "d=2026-01-01").getParameters())
                .containsEntry("numRows", "3")
                .extractingByKey(ACCURATE)
                .asString()
                .contains("BASIC_STATS", "\"k\"");
        assertThat(server.table(database, "t").getParameters())
                .containsEntry("numRows", "5")
                .extractingByKey(ACCURATE)
                .asString()
                .doesNotContain("BASIC_STATS");

        List<String> heard = new CopyOnWriteArrayList<>();
        server.alter(database, "p", table -> table.putToParameters("spark.sql.statistics.numRows", "5"));
        try (Relay relay = new Relay(server, heard::add)) {
            tenon().set("hive.metastore.uris=" + relay.uri()).run("""
                    FROM t JOIN p ON t.k = p.k AND p.d = '2026-01-01'
                    INSERT INTO t SELECT t.* INSERT OVERWRITE TABLE p PARTITION (d) SELECT p.*
                    """);
        }
        assertThat(heard).contains("call get_table_statistics_req", "call get_aggr_stats_for");
        assertThat(server.table(database, "t").getParameters())
                .containsEntry("numRows", "7")
                .doesNotContainKey(ACCURATE);
        assertThat(server.table(database, "p").getParameters()).doesNotContainKey("spark.sql.statistics.numRows");
        assertThat(server.partition(database, "p", "d=2026-01-01").getParameters())
                .containsEntry("numRows", "2")
                .doesNotContainKey(ACCURATE);
        assertThat(server.partition(database, "p", "d=2026-01-02").getParameters())
                .containsKey(ACCURATE);
        assertThat(columnStatistics("t", "", "k", "d")).isEmpty();
        assertThat(columnStatistics("p", "d=2026-01-01", "k", "s")).isEmpty();
    }

    @Test
    void permanentFunctionsAreKept() {
        Configuration settings = new Configuration();
        settings.set(MetastoreSettings.URIS, server.uri());
        Catalog catalog = MetastoreCatalog.of(new MetastoreSettings(settings, settings), () -> settings, warning -> {});
        QualifiedName name = new QualifiedName(database, "shout");
        PermanentFunction function = new PermanentFunction(
                "com.example.Shout",
                List.of(new PermanentFunction.Resource(PermanentFunction.Kind.JAR, "file:/shout.jar")));
        try {
            assertThat(catalog.function(name)).isEmpty();
            catalog.define(name, function);
            assertThat(catalog.function(name)).contains(function);
            assertThatThrownBy(() -> rows("DROP DATABASE " + database)).hasMessageContaining("is not empty");
            rows("DROP DATABASE " + database + " CASCADE");
            assertThat(catalog.databaseNames()).contains("default").doesNotContain(database);
        } finally {
            catalog.close();
        }
    }
}
