package dev.tenon.sql.parse;

import static dev.tenon.sql.Playground.parse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tenon.common.TenonException;
import dev.tenon.expression.Literal;
import dev.tenon.sql.syntax.Statement;
import dev.tenon.sql.syntax.StorageFormat;
import dev.tenon.storage.format.orc.OrcFileFormat;
import dev.tenon.storage.format.text.TextFileFormat;
import dev.tenon.storage.table.Table;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ParserTest {
    private static Table table(String sql) {
        return ((Statement.CreateTable) parse(sql)).table();
    }

    @Test
    void readsSettings() {
        assertThat(parse("set hiveconf:a.b = x=y z ")).isEqualTo(new Statement.SetSetting("a.b", "x=y z"));
        assertThat(parse("SET hivevar:Day=")).isEqualTo(new Statement.SetVariable("Day", ""));
        assertThat(parse("SET a.b")).isEqualTo(new Statement.ShowSetting("hiveconf:a.b"));
        assertThat(parse("SET")).isEqualTo(new Statement.ShowSettings());
        assertThat(parse("reset")).isEqualTo(new Statement.Reset(List.of()));
    }

    @Test
    void readsATableAndPrintsItBack() {
        Table table = table("""
                create external table if not exists Sales.`Or``ders` (
                  Key decimal COMMENT 'the key', date date, s struct<from:int, `a b`:array<map<string,char(3)>>>)
                comment 'it\\'s' partitioned by (day string)
                clustered by (key) sorted by (key desc, date) into 8 buckets
                skewed by (key, date) on ((-1, '2024-01-02'), ('7', NULL))
                row format delimited fields terminated by '\\001' escaped by '\\\\'
                  collection items terminated by '\\t' map keys terminated by '\\u0003' null defined as ''
                location '/data' tblproperties ('a'='b')""");
        assertThat(table.name()).isEqualTo("sales.or`ders");
        assertThat(table.format()).isEqualTo(TextFileFormat.NAME);
        assertThat(table.allColumns())
                .extracting(column -> column.name() + " " + column.type())
                .containsExactly(
                        "key decimal(10,0)",
                        "date date",
                        "s struct<from:int,a b:array<map<string,char(3)>>>",
                        "day string");
        assertThat(table.properties())
                .isEqualTo(Map.of(
                        "field.delim", "\001",
                        "escape.delim", "\\",
                        "collection.delim", "\t",
                        "mapkey.delim", "\003",
                        "serialization.null.format", "",
                        "comment", "it's",
                        "EXTERNAL", "TRUE",
                        "a", "b"));
        assertThat(table.bucketing().order())
                .containsExactly(new Table.SortColumn("key", false), new Table.SortColumn("date", true));
        assertThat(table.skew().values().get(0))
                .extracting(Literal::value)
                .containsExactly(BigDecimal.valueOf(-1), LocalDate.of(2024, 1, 2));
        assertThat(table(TableText.createStatement(table))).isEqualTo(table);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "INSERT OVERWRITE LOCAL DIRECTORY '/out' STORED AS ORC SELECT 1",
                "WITH a AS (SELECT 1) INSERT OVERWRITE LOCAL DIRECTORY '/out' STORED AS ORC SELECT * FROM a",
                "FROM t INSERT OVERWRITE LOCAL DIRECTORY '/out' STORED AS ORC SELECT k WHERE k > 1"
            })
    void readsAnInsert(String sql) {
        var insert = (Statement.InsertDirectory) ((Statement.Explain) parse("EXPLAIN " + sql)).statement();
        assertThat(insert.path()).isEqualTo("/out");
        assertThat(insert.local()).isTrue();
        assertThat(insert.format()).isEqualTo(new StorageFormat(OrcFileFormat.NAME, Map.of()));
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '#', textBlock = """
            SELECT * FROM t LATERAL (SELECT 1) e => A LATERAL subquery
            SELECT * FROM t x TABLESAMPLE (3 ROWS) => TABLESAMPLE anywhere but between a table's name and its alias
            SELECT TRANSFORM(k) USING 'cat' FROM t => TRANSFORM
            SELECT count(t.*) FROM t => table.* as an argument
            CREATE TABLE t (k int) SKEWED BY (k) ON (1) STORED AS DIRECTORIES STORED AS ORC => STORED AS DIRECTORIES
            quit => QUIT
            SELECT /*+ COALESCE(a) */ 1 => The hint COALESCE
            CREATE TABLE t (k int) STORED AS KUDU => STORED AS KUDU
            CREATE TABLE t (k int) STORED BY 'x.Handler' => STORED BY
            CREATE TABLE t (k int, PRIMARY KEY (k)) => A constraint
            CREATE MATERIALIZED VIEW v AS SELECT 1 => CREATE MATERIALIZED VIEW
            add package x => ADD PACKAGE
            EXPLAIN FORMATTED SELECT 1 => EXPLAIN FORMATTED
            SHOW LOCKS t => SHOW LOCKS
            ALTER TABLE t PARTITION (d = 1) CONCATENATE => ALTER TABLE ... CONCATENATE
            ALTER TABLE t EXCHANGE PARTITION (d = 1) WITH TABLE u => ALTER TABLE ... EXCHANGE
            ALTER TABLE t ADD CONSTRAINT c PRIMARY KEY (k) => ALTER TABLE ... CONSTRAINT
            ALTER DATABASE d SET OWNER USER u => ALTER DATABASE
            """)
    void refusesByName(String sql, String feature) {
        assertThatThrownBy(() -> parse(sql)).hasMessageContaining(": " + feature + " is not supported.");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '#', textBlock = """
            SELEC 1 => column 1: Syntax error at SELEC. Expected a statement
            SELECT a, FROM t => column 11: Syntax error at FROM. Expected an expression.
            SELECT * FROM order => If this reserved word is a name, write `order`.
            SELECT t.k FROM t WHERE => Syntax error at the end of the statement. Expected an expression.
            SELECT (1 + 2 FROM t => Expected ')'.
            DELETE FROM t WHERE k = 1 => DELETE FROM is not supported. Leave it to Hive
            SELECT “a” => U+201C (LEFT DOUBLE QUOTATION MARK)
            SELECT DATE '2024-13-01' => is not a date
            CREATE TABLE t (k itn) => Did you mean int?
            CREATE TABLE t (k decimal(40,2)) => from 1 to 38
            CREATE TABLE t (k int) PARTITIONED BY (K int) => defined twice
            CREATE TABLE t (key int) CLUSTERED BY (kye) INTO 2 BUCKETS => Did you mean key?
            CREATE TABLE t (k int) SKEWED BY (k) ON ('x') => 'x' is not a value of the type int
            """)
    void explainsMistakes(String sql, String message) {
        assertThatThrownBy(() -> parse(sql)).isInstanceOf(TenonException.class).hasMessageContaining(message);
    }

    @Test
    void noticesASettingWithoutItsSemicolon() {
        assertThatThrownBy(() -> parse("SET a=b\nSELECT 1;")).hasMessageContaining("runs into the next statement");
        assertThatThrownBy(() -> parse("SET hivevar:a=b\nSET c=d;")).hasMessageContaining("runs into the next");
    }
}
