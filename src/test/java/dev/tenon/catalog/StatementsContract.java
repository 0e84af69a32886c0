package dev.tenon.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.api.Run;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What scripts do to tables means the same in every catalog. The rows that are expected are Hive's, unless a test says otherwise. */
public abstract class StatementsContract {
    private static final String DAYS = """
            CREATE TABLE t (k INT COMMENT 'the key', v STRING) PARTITIONED BY (d INT) ROW FORMAT DELIMITED FIELDS TERMINATED BY ',';
            INSERT INTO t VALUES (1, 'a', 1), (2, 'b', 2), (3, 'c', 3);
            """;

    @TempDir
    protected Path folder;

    /** In an empty database whose tables lie in the folder {@code home}. Each test runs one script. */
    protected abstract Run.Builder inNewDatabase(Path home);

    private Run run(String script) {
        return inNewDatabase(folder.resolve("home"))
                .variable("folder", folder.toString())
                .run(script);
    }

    private List<String> rows(String script) {
        return run(script).rows();
    }

    private Path put(String name, String text) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        return Files.writeString(folder.resolve(name), text);
    }

    private List<String> visible(String name) throws IOException {
        try (Stream<Path> entries = Files.list(folder.resolve(name))) {
            return entries.map(entry -> entry.getFileName().toString())
                    .filter(entry -> !entry.startsWith("_"))
                    .sorted()
                    .toList();
        }
    }

    @Test
    void aPartitionIsReadAndWrittenWhereItLies() throws IOException {
        put("late/rows", "9,z\n");
        put("moved/rows", "8,y\n");
        Run run = run(DAYS + """
                ALTER TABLE t ADD PARTITION (d = '09') LOCATION '${folder}/late' PARTITION (d = 4) LOCATION '2026/04' PARTITION (d = 5);
                ALTER TABLE t ADD IF NOT EXISTS PARTITION (d = 9);
                ALTER TABLE t PARTITION (d = 2) SET LOCATION '${folder}/moved';
                INSERT INTO t PARTITION (d = 9) VALUES (10, 'static');
                INSERT OVERWRITE TABLE t PARTITION (d) SELECT k + 10, v, d + 1 FROM t WHERE d IN (1, 3) UNION ALL SELECT 0, 'new', 6;
                SHOW PARTITIONS t;
                SELECT * FROM t ORDER BY d, k
                """);
        assertThat(run.rows())
                .containsExactly(
                        "d=1",
                        "d=2",
                        "d=3",
                        "d=4",
                        "d=5",
                        "d=6",
                        "d=9",
                        "1\ta\t1",
                        "11\ta\t2",
                        "3\tc\t3",
                        "13\tc\t4",
                        "0\tnew\t6",
                        "9\tz\t9",
                        "10\tstatic\t9");
        assertThat(Run.objects(run.report(), "statements"))
                .extracting(statement -> statement.get("partitionsWritten").toString())
                .containsExactly("[\"d=1\",\"d=2\",\"d=3\"]", "[\"d=9\"]", "[\"d=2\",\"d=4\",\"d=6\"]", "[]");
        assertThat(visible("home/t")).containsExactly("2026", "d=1", "d=2", "d=3", "d=5", "d=6");
        assertThat(visible("late")).containsExactly("000000_0", "rows");
        assertThat(visible("moved")).containsExactly("000000_0");
        assertThat(folder.resolve("moved/000000_0")).hasContent("11,a");
        assertThat(folder.resolve("home/t/d=2/000000_0")).hasContent("2,b");
    }

    @Test
    void partitionsAreDroppedAndRenamedWithTheFilesOfAManagedTable() throws IOException {
        assertThat(rows(DAYS + """
                INSERT INTO t VALUES (4, 'd', 10), (5, 'e', NULL), (6, 'f', 0);
                ALTER TABLE t DROP PARTITION (d >= 3), PARTITION (d = '__HIVE_DEFAULT_PARTITION__');
                ALTER TABLE t DROP IF EXISTS PARTITION (d = 77), PARTITION (d < 1) PURGE;
                ALTER TABLE t PARTITION (d = 2) RENAME TO PARTITION (d = 7);
                ALTER TABLE t RENAME TO u;
                SHOW TABLES;
                SELECT * FROM u ORDER BY k
                """)).containsExactly("u", "1\ta\t1", "2\tb\t7");
        assertThat(visible("home")).containsExactly("u");
        assertThat(visible("home/u")).containsExactly("d=1", "d=7");
    }

    @Test
    void anExternalTableKeepsItsFiles() throws IOException {
        put("e/a=x/b=1/rows", "1\n");
        put("e/a=x/b=02/rows", "2\n");
        put("e/a=y%2Fz/b=1/rows", "3\n");
        assertThat(rows("""
                CREATE EXTERNAL TABLE e (k INT) PARTITIONED BY (a STRING, b INT) LOCATION '${folder}/e';
                MSCK REPAIR TABLE e;
                SELECT * FROM e WHERE b = 2;
                SHOW PARTITIONS e PARTITION (b = 1);
                ALTER TABLE e DROP PARTITION (a = 'x');
                ALTER TABLE e PARTITION (a = 'y/z', b = 1) RENAME TO PARTITION (a = 'w', b = 5);
                MSCK TABLE e;
                SELECT * FROM e;
                ALTER TABLE e RECOVER PARTITIONS;
                dfs -rm -r '${folder}/e/a=x/b=1';
                MSCK REPAIR TABLE e SYNC PARTITIONS;
                SHOW PARTITIONS e;
                DROP TABLE e
                """))
                .filteredOn(row -> !row.startsWith("Deleted"))
                .containsExactly("2\tx\t2", "a=x/b=1", "a=y%2Fz/b=1", "3\tw\t5", "a=w/b=5", "a=x/b=2");
        assertThat(folder.resolve("e/a=y%2Fz/b=1/rows")).exists();
    }

    /** Hive would make the second partition unreadable, and show NULL for its new column. */
    @Test
    void partitionsKeepTheirFormatAndColumnsUntilTheyAreOverwritten() throws IOException {
        assertThat(rows(DAYS + """
                ALTER TABLE t ADD COLUMNS (x INT);
                ALTER TABLE t SET FILEFORMAT ORC;
                INSERT OVERWRITE TABLE t PARTITION (d = 1) VALUES (11, 'aa', 5);
                INSERT INTO t PARTITION (d = 2) VALUES (22, 'bb', 6);
                INSERT INTO t VALUES (44, 'dd', 7, 4);
                ALTER TABLE t CHANGE k k BIGINT CASCADE;
                SELECT * FROM t ORDER BY k
                """))
                .containsExactly("2\tb\t\\N\t2", "3\tc\t\\N\t3", "11\taa\t5\t1", "22\tbb\t6\t2", "44\tdd\t7\t4");
        assertThat(folder.resolve("home/t/d=1/000000_0")).binaryContent().startsWith("ORC".getBytes(UTF_8));
        assertThat(folder.resolve("home/t/d=2/000000_0_copy_1")).hasContent("22,bb,6");
    }

    /** The rows are those that Hive 4.1 gives. */
    @Test
    void partitionsOfParquetAreReadByTheNamesThatTheTableHasNow() {
        assertThat(rows("""
                CREATE TABLE t (a STRING, b STRING) PARTITIONED BY (d INT) STORED AS PARQUET;
                INSERT INTO t VALUES ('a1', 'b1', 1);
                ALTER TABLE t CHANGE b b STRING FIRST;
                SELECT * FROM t;
                ALTER TABLE t CHANGE b c STRING;
                INSERT INTO t VALUES ('c2', 'a2', 1);
                SELECT * FROM t ORDER BY a
                """)).containsExactly("b1\ta1\t1", "\\N\ta1\t1", "c2\ta2\t1");
    }

    @Test
    void columnsAndPropertiesChangeHowFilesAreRead() throws IOException {
        put("e/rows", "head\n1|2|-\n");
        put("other/rows", "head\n\"4,5\",6\n");
        assertThat(rows("""
                CREATE EXTERNAL TABLE e (a STRING, b STRING) LOCATION '${folder}/e';
                ALTER TABLE e SET SERDEPROPERTIES ('field.delim' = '|');
                ALTER TABLE e SET TBLPROPERTIES ('skip.header.line.count' = '1', 'serialization.null.format' = '-');
                ALTER TABLE e REPLACE COLUMNS (x STRING, y STRING, z STRING);
                ALTER TABLE e CHANGE COLUMN y first STRING FIRST;
                SELECT first, x, z FROM e;
                ALTER TABLE e UNSET TBLPROPERTIES IF EXISTS ('serialization.null.format');
                ALTER TABLE e CHANGE first first STRING AFTER z;
                SELECT first FROM e;
                SHOW TBLPROPERTIES e ('skip.header.line.count');
                ALTER TABLE e SET LOCATION '${folder}/other';
                ALTER TABLE e REPLACE COLUMNS (x STRING, y STRING);
                ALTER TABLE e SET SERDE 'org.apache.hadoop.hive.serde2.OpenCSVSerde';
                SELECT * FROM e
                """)).containsExactly("1\t2\t\\N", "-", "1", "4,5\t6");
    }

    @Test
    void insertsAskTheCatalogWhichPartitionsThereAre() {
        assertThat(rows(DAYS + """
                ALTER TABLE t ADD PARTITION (d = 4) LOCATION '${folder}/far';
                INSERT OVERWRITE TABLE t PARTITION (d = 4) IF NOT EXISTS VALUES (4, 'skipped');
                INSERT OVERWRITE TABLE t PARTITION (d = 5) IF NOT EXISTS VALUES (5, 'e');
                INSERT OVERWRITE TABLE t PARTITION (d) SELECT * FROM t WHERE k < 0;
                INSERT OVERWRITE TABLE t PARTITION (d = 6) SELECT k, v FROM t WHERE k < 0;
                FROM t INSERT INTO t PARTITION (d = 7) SELECT k, v WHERE d = 1 INSERT INTO t PARTITION (d) SELECT k, v, 7 WHERE d = 2;
                SHOW PARTITIONS t;
                SELECT k, d FROM t WHERE d > 3 ORDER BY k
                """))
                .containsExactly("d=1", "d=2", "d=3", "d=4", "d=5", "d=6", "d=7", "1\t7", "2\t7", "5\t5");
    }

    @Test
    void truncatingKeepsThePartitions() {
        assertThat(rows(DAYS + """
                TRUNCATE TABLE t PARTITION (d = 2);
                CREATE TABLE u AS SELECT k FROM t;
                SELECT sum(k) FROM u;
                TRUNCATE TABLE t;
                TRUNCATE u;
                SHOW PARTITIONS t;
                SELECT count(*) FROM (SELECT k FROM t UNION ALL SELECT k FROM u) every
                """)).containsExactly("4", "d=1", "d=2", "d=3", "0");
    }

    @Test
    void loadedFilesKeepTheirNamesAndAreMovedUnlessTheyAreLocal() throws IOException {
        put("in/a.csv", "7,x\n");
        put("in/_SUCCESS", "");
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(folder.resolve("in/b.csv.gz")))) {
            out.write("8,y\n".getBytes(UTF_8));
        }
        assertThat(rows(DAYS + """
                LOAD DATA LOCAL INPATH '${folder}/in' INTO TABLE t PARTITION (d = 4);
                LOAD DATA LOCAL INPATH '${folder}/in/*.gz' INTO TABLE t PARTITION (d = 4);
                LOAD DATA INPATH '${folder}/in/a.csv' OVERWRITE INTO TABLE t PARTITION (d = 1);
                SELECT k, d FROM t ORDER BY d, k
                """)).containsExactly("7\t1", "2\t2", "3\t3", "7\t4", "8\t4", "8\t4");
        assertThat(visible("home/t/d=4")).containsExactly("a.csv", "b.csv.gz", "b.csv_copy_1.gz");
        assertThat(visible("in")).containsExactly("b.csv.gz");
    }

    @Test
    void tablesAndDatabasesAreListedAndDescribed() {
        List<String> rows = rows(DAYS + """
                CREATE DATABASE shown COMMENT 'a test' LOCATION '${folder}/shown';
                CREATE TABLE shown.like_t LIKE t;
                CREATE VIEW shown.v AS SELECT k FROM t;
                ALTER VIEW shown.v RENAME TO shown.w;
                SHOW DATABASES LIKE 'sho*';
                SHOW TABLES IN shown LIKE 'l%_t|nothing';
                SHOW VIEWS IN shown;
                SELECT max(k) FROM shown.w;
                DESCRIBE FORMATTED shown.like_t;
                DESCRIBE FORMATTED t PARTITION (d = 2);
                DROP DATABASE shown CASCADE;
                DROP DATABASE IF EXISTS shown;
                SHOW DATABASES LIKE 'sho*'
                """);
        assertThat(rows)
                .startsWith("shown", "like_t", "w", "3", "# col_name\tdata_type\tcomment", "k\tint\tthe key")
                .containsOnlyOnce("shown", "Partition Value:\t[2]\t")
                .contains("InputFormat:\torg.apache.hadoop.mapred.TextInputFormat\t", "\tfield.delim\t,")
                .anyMatch(row -> row.matches("Location:\t.*/shown/like_t\t"))
                .anyMatch(row -> row.matches("Location:\t.*/home/t/d=2\t"));
        assertThat(folder.resolve("shown/like_t")).doesNotExist();
    }

    @Test
    void mistakesAreNamedAndChangeNothing() throws IOException {
        put("text/rows", "1,a\n");
        put("nested/inner/rows", "1,a\n");
        Map<String, String> mistakes = new LinkedHashMap<>();
        """
        ALTER TABLE t ADD PARTITION (d = 'x') => 'x' is not a value of the type int
        ALTER TABLE t ADD PARTITION (day = 1) => not partitioned by day
        ALTER TABLE t ADD PARTITION (d = 1) LOCATION '${folder}/text' => d=1 exists already
        ALTER TABLE t PARTITION (d = 1) RENAME TO PARTITION (d = 2) => d=2 exists already
        ALTER TABLE t PARTITION (d = 8) SET LOCATION '/x' => no such partition
        ALTER TABLE t ADD COLUMNS (d INT) => the column d twice
        ALTER TABLE t CHANGE nothing x INT => stores no column nothing
        ALTER TABLE t RENAME TO o => o exists already
        ALTER TABLE t SET TBLPROPERTIES ('transactional' = 'true') => Only Hive
        ALTER TABLE o REPLACE COLUMNS (k INT) => neither removed nor reordered
        SHOW PARTITIONS o => not partitioned
        TRUNCATE TABLE o => EXTERNAL
        LOAD DATA INPATH '${folder}/text' INTO TABLE o => ORC
        LOAD DATA INPATH '${folder}/text' INTO TABLE t => a value for each of: d
        LOAD DATA INPATH '${folder}/none' INTO TABLE t PARTITION (d = 4) => There are no files
        LOAD DATA INPATH '${folder}/nested' INTO TABLE t PARTITION (d = 4) => is a folder
        LOAD DATA INPATH '${folder}/home/t/d=1' OVERWRITE INTO TABLE t PARTITION (d = 1) => lies where it would be loaded to
        INSERT INTO t VALUES (1, 'a', 1) => d=1 of
        DROP DATABASE default => cannot be dropped
        DROP DATABASE nowhere => There is no database nowhere
        """.lines().map(line -> line.split(" => ", -1)).forEach(pair -> mistakes.put(pair[0], pair[1]));
        Run run = run(DAYS + """
                CREATE EXTERNAL TABLE o (k INT, v STRING) STORED AS ORC;
                ALTER TABLE t SET FILEFORMAT ORC;
                SET hive.cli.errors.ignore=true;
                """ + String.join(";\n", mistakes.keySet()) + "; SELECT * FROM t ORDER BY k");
        Iterator<String> messages = run.messages().listIterator(1);
        mistakes.forEach((statement, expected) -> assertThat(
                        messages.next().lines().findFirst().orElseThrow())
                .as(statement)
                .contains(expected));
        assertThat(run.rows()).containsExactly("1\ta\t1", "2\tb\t2", "3\tc\t3");
        assertThat(folder.resolve("text/rows")).exists();
    }
}
