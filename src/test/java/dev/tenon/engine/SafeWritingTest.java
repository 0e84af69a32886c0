package dev.tenon.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tenon.api.Run;
import dev.tenon.storage.publish.Bench;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Statements that could lose rows, keep stale ones or show them to others. */
class SafeWritingTest {
    @TempDir
    Path folder;

    private final Bench bench = Bench.onLocalFiles(false);

    /** In the script, {@code @} stands for the test's folder. */
    private Run run(String script) {
        return Run.withoutTables()
                .set("hive.metastore.warehouse.dir=" + folder + "/warehouse hive.exec.scratchdir=" + folder
                        + "/scratch")
                .run(script.replace("@", folder.toString()));
    }

    private Path put(String file, String text) throws IOException {
        Files.createDirectories(folder.resolve(file).getParent());
        return Files.writeString(folder.resolve(file), text + "\n");
    }

    private List<String> tree(String directory) throws IOException {
        return bench.tree(folder.resolve(directory).toString());
    }

    private String mode(String path) throws IOException {
        return PosixFilePermissions.toString(Files.getPosixFilePermissions(folder.resolve(path)));
    }

    @Test
    void anOverwriteReplacesTheEntriesAndKeepsTheDirectories() throws IOException {
        for (String file : List.of(
                "old",
                "nested/deep/old",
                ".old.crc",
                "_spark_metadata/0",
                ".hive-staging_1/f",
                "_temporary/f",
                ".Trash/f")) {
            put("out/" + file, "old");
        }
        put("elsewhere/precious", "kept");
        Files.createSymbolicLink(folder.resolve("out/link"), folder.resolve("elsewhere"));
        Path link = Files.createSymbolicLink(folder.resolve("link"), folder.resolve("out"));
        Object identity = Files.readAttributes(link, PosixFileAttributes.class).fileKey();

        run("INSERT OVERWRITE DIRECTORY '@/link' SELECT 'new'");
        assertThat(tree("out"))
                .containsExactly(
                        ".Trash",
                        ".Trash/f",
                        ".hive-staging_1",
                        ".hive-staging_1/f",
                        "000000_0",
                        "_SUCCESS",
                        "_temporary",
                        "_temporary/f");
        assertThat(Files.readAttributes(link, PosixFileAttributes.class).fileKey())
                .isEqualTo(identity);
        assertThat(link).isSymbolicLink();
        assertThat(folder.resolve("elsewhere/precious")).hasContent("kept");
    }

    @Test
    void anEmptyResultEmptiesTheTargetAndKeepsItsColumns() throws IOException {
        put("out/old", "old");
        run("INSERT OVERWRITE DIRECTORY '@/out' STORED AS ORC SELECT 1 id WHERE 1 = 0");

        assertThat(tree("out")).containsExactly("_SCHEMA", "_SUCCESS");
        assertThat(Run.withoutTables()
                        .table("t", folder.resolve("out"))
                        .run("SELECT count(id) FROM t")
                        .rows())
                .containsExactly("0");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            /                 | root
            ${system:user.home} | home
            .                 | directory
            @/in/old/f        | is a file
            @/in/old/f/below  | is a file
            @/in              | contains the input
            @/scratch         | scratch
            """)
    void targetsThatHoldMoreThanOutputAreRefused(String target, String reason) throws IOException {
        put("in/old/f", "old");
        Files.createSymbolicLink(folder.resolve("link"), folder.resolve("in"));
        // The query fails, so that nothing is lost if the target is not refused.
        assertThatThrownBy(() ->
                        run("CREATE EXTERNAL TABLE t (v STRING) LOCATION '@/link/old'; INSERT OVERWRITE DIRECTORY '"
                                + target + "' SELECT (SELECT v FROM t UNION ALL SELECT 'second')"))
                .hasMessageContainingAll("Will not write", reason);
        assertThat(tree("")).containsExactly("in", "in/old", "in/old/f", "link");
    }

    @Test
    void aMultiInsertWhoseLastTargetFailsLeavesNoTrace() throws IOException {
        put("a/f", "old");
        assertThatThrownBy(() -> run("""
                        CREATE EXTERNAL TABLE a (v STRING) LOCATION '@/a';
                        CREATE EXTERNAL TABLE b (v STRING) PARTITIONED BY (p STRING) LOCATION '@/new/parents/b';
                        FROM (SELECT 'new' v, repeat('x', 300) p) s
                        INSERT OVERWRITE TABLE a SELECT v
                        INSERT OVERWRITE TABLE b PARTITION (p) SELECT v, p""")).hasMessageContaining("Nothing was published");
        assertThat(tree("")).containsExactly("a", "a/f", "scratch");
    }

    @Test
    void insertsOfOneStatementMayShareFolders() throws IOException {
        put("t/p=1/f", "old");
        assertThat(run("""
                        CREATE EXTERNAL TABLE t (v STRING) PARTITIONED BY (p INT) LOCATION '@/t';
                        FROM (SELECT 1 one) s
                        INSERT OVERWRITE TABLE t PARTITION (p = 1) SELECT 'a'
                        INSERT INTO t PARTITION (p) SELECT 'b', one
                        INSERT INTO t PARTITION (p = 1) SELECT 'c'
                        INSERT INTO t PARTITION (p = 2) SELECT 'd';
                        SELECT * FROM t""").sortedRows()).containsExactly("a\t1", "b\t1", "c\t1", "d\t2");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            INT          | 1            | p=01/q=x, p=1/q=x, P=+1/Q=x
            INT          | 1            | q=x/p=01, load=7/p=1/q=x, p=001/q=x/part
            DECIMAL(5,2) | 1.5          | p=1.5/q=x, p=1.50/q=x
            DOUBLE       | 10           | p=10/q=x, p=1e1/q=x
            DATE         | '2024-01-05' | p=2024-1-5/q=x
            TIMESTAMP    | '2024-01-05 10:00:00' | p=2024-01-05 10:00:00.0/q=x, p=2024-01-05 10%3a00%3a00/q=x
            BOOLEAN      | true         | p=TRUE/q=x
            STRING       | 'a b'        | p=a%20b/q=x, P=a b/q=x
            """)
    void aPartitionIsFoundByItsValue(String type, String value, String spellings) throws IOException {
        int tables = 0;
        for (String partition : List.of(
                "(p = %s, q = 'x') SELECT 'new'", "(p = %s, q) SELECT 'new', 'x'", "(p, q) SELECT 'new', %s, 'x'")) {
            String table = "t" + tables++;
            for (String spelling : spellings.split(", ", -1)) {
                put(table + "/" + spelling + "/f", "old");
                put(table + "/" + spelling.replace("=x", "=y") + "/f", "other");
            }
            int count = spellings.split(", ", -1).length;
            assertThat(run("CREATE EXTERNAL TABLE t (v STRING) PARTITIONED BY (p %s, q STRING) LOCATION '@/%s';"
                                            .formatted(type, table)
                                    + "INSERT OVERWRITE TABLE t PARTITION (p = " + value
                                    + ", q = 'x') IF NOT EXISTS SELECT 'skipped';"
                                    + "SELECT v, count(*) FROM t WHERE q = 'x' GROUP BY v;"
                                    + "INSERT OVERWRITE TABLE t PARTITION " + partition.formatted(value) + ";"
                                    + "SELECT v, count(*) FROM t GROUP BY v ORDER BY v")
                            .rows())
                    .as(partition)
                    .containsExactly("old\t" + count, "new\t1", "other\t" + count);
        }
    }

    @Test
    void newFilesGoToTheFolderThatIsThere() throws IOException {
        put("t/Month=01/day=02/f", "old");
        run("CREATE EXTERNAL TABLE t (v STRING) PARTITIONED BY (month INT, day INT) LOCATION '@/t';"
                + "INSERT INTO t PARTITION (month, day) VALUES ('new', 1, 2), ('new', 1, 3)");

        assertThat(tree("t"))
                .contains("Month=01/day=02/000000_0", "Month=01/day=3/000000_0")
                .hasSize(7);
    }

    @Test
    void aNameThatIsNotUtf8IsAnErrorAndNotARowLess() throws Exception {
        put("t/f", "1");
        assertThat(new ProcessBuilder("sh", "-c", "echo 2 > \"$(printf 'caf\\351')\"")
                        .directory(folder.resolve("t").toFile())
                        .start()
                        .waitFor())
                .isZero();

        assertThatThrownBy(() -> run("CREATE EXTERNAL TABLE t (n INT) LOCATION '@/t'; SELECT * FROM t"))
                .hasMessageContaining("caf");
    }

    @Test
    void aTableMayBeOneFileWithAColonInItsName() throws IOException {
        put("a:b.txt", "1");
        assertThat(
                        run("CREATE EXTERNAL TABLE t (n INT) LOCATION '@/a:b.txt'; ANALYZE TABLE t COMPUTE STATISTICS FOR COLUMNS; SELECT * FROM t")
                                .rows())
                .containsExactly("1");
    }

    @Test
    void compressedFilesAreNamedAsHiveNamesThem() throws IOException {
        assertThat(
                        run("SET hive.exec.compress.output=true; SET mapred.output.compression.codec=org.apache.hadoop.io.compress.GzipCodec;"
                                        + "CREATE TABLE t AS SELECT 1 n; INSERT INTO t SELECT 2; SELECT * FROM t")
                                .sortedRows())
                .containsExactly("1", "2");
        assertThat(tree("warehouse/t")).contains("000000_0.gz", "000000_0_copy_1.gz");
    }

    @Test
    void createTableAsReplacesNoRows() {
        for (int day = 1; day <= 3; day++) {
            run("CREATE TABLE IF NOT EXISTS history STORED AS ORC AS SELECT 0 AS day; INSERT INTO history VALUES ("
                    + day + ")");
        }
        assertThatThrownBy(() -> run("CREATE TABLE history STORED AS ORC AS SELECT 9 AS day"))
                .hasMessageContainingAll("holds files already", "DROP the table first");
        assertThat(run("CREATE TABLE history (day INT) STORED AS ORC; SELECT * FROM history")
                        .sortedRows())
                .containsExactly("0", "1", "2", "3");
        assertThat(run("DROP TABLE history; CREATE TABLE history AS SELECT 9 AS day; SELECT * FROM history")
                        .rows())
                .containsExactly("9");
    }

    @Test
    void createTableAsIfNotExistsLeavesAnEmptyTableEmpty() {
        run("CREATE TABLE t (n INT)");
        assertThat(run("CREATE TABLE IF NOT EXISTS t AS SELECT 1 n; SELECT count(*) FROM t")
                        .rows())
                .containsExactly("0");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "DROP TABLE IF EXISTS t; CREATE TABLE t (n INT); INSERT INTO t VALUES (2)",
                "DROP TABLE IF EXISTS t; CREATE TABLE IF NOT EXISTS t (n INT); SELECT * FROM t",
                "DROP TABLE IF EXISTS t; CREATE TABLE t (n INT) LOCATION '@/warehouse/t'; INSERT INTO t VALUES (2)",
                "DROP TABLE IF EXISTS t; CREATE TABLE t (n INT) PARTITIONED BY (p INT); INSERT OVERWRITE TABLE t PARTITION (p = 1) SELECT 2",
                "DROP TABLE IF EXISTS t; CREATE TABLE IF NOT EXISTS t AS SELECT 2 n",
                "DROP TABLE IF EXISTS t; CREATE EXTERNAL TABLE t (n INT) TBLPROPERTIES ('external.table.purge'='true'); INSERT INTO t VALUES (2)",
                "CREATE TABLE t (n INT); DROP TABLE t; CREATE EXTERNAL TABLE u (n INT) LOCATION '@/warehouse/t'; INSERT INTO u VALUES (2)"
            })
    void theRowsOfADroppedTableAreNotAdopted(String script) throws IOException {
        put("warehouse/t/000000_0", "1");

        assertThatThrownBy(() -> run(script)).hasMessageContainingAll("warehouse/t", "INSERT OVERWRITE");
        assertThat(tree("warehouse/t")).containsExactly("000000_0");
    }

    @Test
    void theyMayBeOverwrittenAndAnExternalTableKeepsThem() throws IOException {
        put("warehouse/t/000000_0", "1");

        assertThat(run("DROP TABLE t; CREATE EXTERNAL TABLE t (n INT); INSERT INTO t VALUES (2); SELECT * FROM t")
                        .sortedRows())
                .containsExactly("1", "2");
        Run run = run(
                "DROP TABLE t; CREATE TABLE t (n INT); INSERT OVERWRITE TABLE t SELECT 3; INSERT INTO t VALUES (4); SELECT * FROM t");
        assertThat(run.sortedRows()).containsExactly("3", "4");
        assertThat(run.messages()).anyMatch(message -> message.contains("starts with the files in"));
    }

    @Test
    void anExternalTableThatSaysPurgeIsDroppedWithItsFiles() {
        assertThat(
                        run("CREATE EXTERNAL TABLE t (n INT) TBLPROPERTIES ('external.table.purge'='true'); INSERT INTO t VALUES (1);"
                                        + "DROP TABLE t; CREATE EXTERNAL TABLE t (n INT); SELECT count(*) FROM t")
                                .rows())
                .containsExactly("0");
    }

    /** As in Hive 4.1. */
    @Test
    void anImmutableTableTakesAppendsOnlyWhereItHasNoRows() {
        Run run = run("""
                SET hive.cli.errors.ignore=true;
                CREATE TABLE t (n INT) PARTITIONED BY (p INT) TBLPROPERTIES ('immutable'='true');
                INSERT INTO t PARTITION (p = 1) VALUES (1);
                INSERT INTO t PARTITION (p = 1) VALUES (2);
                INSERT INTO t PARTITION (p = 2) VALUES (3);
                INSERT INTO t PARTITION (p) VALUES (4, 7);
                INSERT OVERWRITE TABLE t PARTITION (p = 2) VALUES (5);
                SELECT n FROM t""");
        assertThat(run.sortedRows()).containsExactly("1", "5");
        assertThat(run.messages())
                .filteredOn(message -> message.contains("is immutable"))
                .hasSize(2);
    }

    @Test
    void aScriptThatRunsAgainAppendsOnceAndRefillsWhatItOverwrites() {
        String script = """
                CREATE EXTERNAL TABLE t (id INT) PARTITIONED BY (day INT) STORED AS ORC LOCATION '@/t';
                INSERT OVERWRITE TABLE t PARTITION (day) SELECT 1, 1;
                INSERT INTO t PARTITION (day) SELECT 2, 1;
                INSERT INTO t PARTITION (day) SELECT 3, 2;
                INSERT INTO t PARTITION (day) SELECT 3, 2;
                SELECT id FROM t;
                """;
        assertThat(run("SET tenon.run.id=monday;" + script).sortedRows()).containsExactly("1", "2", "3", "3");
        Run again = run("SET tenon.run.id=monday;" + script);
        assertThat(again.sortedRows()).containsExactly("1", "2", "3", "3");
        assertThat(again.messages())
                .filteredOn(message -> message.contains("not added again"))
                .hasSize(2);
        assertThat(run("SET tenon.run.id=tuesday;" + script).sortedRows())
                .containsExactly("1", "2", "3", "3", "3", "3");
    }

    @ParameterizedTest
    @CsvSource({
        "rw-r--r--, rwxr-xr-x, true",
        "rw-------, rwxr-xr-x, false",
        "rw-r-----, rwxr-xr-x, false",
        "rw----r--, rwxr-xr-x, false",
        "rw-r--r--, rwx------, false"
    })
    void statisticsAreNoMoreReadableThanTheirTable(String ofFile, String ofPartition, boolean open) throws IOException {
        put("t/p=1/f", "public");
        Path secret = put("t/p=2/f", "secret\nsecret");
        String usual = mode("t/p=1/f");
        put("t/_tenon_statistics.json", "");
        Files.setPosixFilePermissions(folder.resolve("t/p=1/f"), PosixFilePermissions.fromString("rw-r--r--"));
        Files.setPosixFilePermissions(folder.resolve("t/p=1"), PosixFilePermissions.fromString("rwxr-xr-x"));
        Files.setPosixFilePermissions(secret, PosixFilePermissions.fromString(ofFile));
        Files.setPosixFilePermissions(secret.getParent(), PosixFilePermissions.fromString(ofPartition));

        run(
                "CREATE EXTERNAL TABLE t (v STRING) PARTITIONED BY (p INT) LOCATION '@/t'; ANALYZE TABLE t COMPUTE STATISTICS FOR COLUMNS");
        assertThat(folder.resolve("t/_tenon_statistics.json")).content().contains("secret");
        assertThat(mode("t/_tenon_statistics.json"))
                .isEqualTo(open ? "rw-" + usual.substring(3).replace('w', '-') : "rw-------");
    }

    @Test
    void temporaryTablesArePrivateLeasedAndGoWithTheScript() throws IOException {
        List<String> seen = new ArrayList<>();
        Run.withoutTables()
                .set("hive.metastore.warehouse.dir=" + folder + "/warehouse hive.exec.scratchdir=" + folder
                        + "/scratch")
                .forEachRow(row -> {
                    try {
                        for (String path : tree("scratch")) {
                            if (path.endsWith("/rows/000000_0")) {
                                String own = "scratch/" + path.substring(0, path.indexOf('/'));
                                seen.add(mode(own) + " " + Files.exists(folder.resolve(own + "/lease-1")));
                            }
                        }
                    } catch (IOException failure) {
                        throw new UncheckedIOException(failure);
                    }
                })
                .run(
                        "CREATE TEMPORARY TABLE a AS SELECT 1 n; CREATE TEMPORARY TABLE b (n INT); INSERT INTO b SELECT * FROM a; SELECT * FROM b");

        assertThat(seen).containsExactly("rwx------ true", "rwx------ true");
        assertThat(tree("")).containsExactly("scratch");
    }
}
