package dev.tenon.metastore;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.metastore.api.AddCheckConstraintRequest;
import org.apache.hadoop.hive.metastore.api.AddDefaultConstraintRequest;
import org.apache.hadoop.hive.metastore.api.AddNotNullConstraintRequest;
import org.apache.hadoop.hive.metastore.api.SQLCheckConstraint;
import org.apache.hadoop.hive.metastore.api.SQLDefaultConstraint;
import org.apache.hadoop.hive.metastore.api.SQLNotNullConstraint;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Inserts into tables that Hive has given constraints. */
@DisabledIfSystemProperty(named = "tenon.metastore", matches = "2.3")
class ConstraintsIT extends InNewDatabase {
    private int constraints;

    private String nextName() {
        return database + "_" + constraints++;
    }

    private void addDefault(String column, String value, boolean enabled) {
        server.tell(client -> client.add_default_constraint(new AddDefaultConstraintRequest(List.of(
                new SQLDefaultConstraint("hive", database, "t", column, value, nextName(), enabled, false, true)))));
    }

    private void addNotNull(String column, boolean enabled) {
        server.tell(client -> client.add_not_null_constraint(new AddNotNullConstraintRequest(
                List.of(new SQLNotNullConstraint("hive", database, "t", column, nextName(), enabled, false, true)))));
    }

    private void addCheck(String column, String condition, boolean enabled) {
        server.tell(client -> client.add_check_constraint(new AddCheckConstraintRequest(List.of(
                new SQLCheckConstraint("hive", database, "t", column, condition, nextName(), enabled, false, true)))));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "STORED AS ORC TBLPROPERTIES ('transactional' = 'true')"})
    void defaultsAreFilledInAndRowsThatBreakAConstraintFailTheInsert(String kind) {
        rows("CREATE TABLE t (k INT, a STRING, b BIGINT, c INT, day DATE) PARTITIONED BY (p INT) " + kind);
        addDefault("a", "'it\\'s; so'", true);
        addDefault("b", "7", true);
        addDefault("day", "CURRENT_DATE()", true);
        addNotNull("b", true);
        addCheck("c", "c > 0 AND `c` > p", true);
        assertThat(rows("""
                        INSERT INTO t PARTITION (p = 1) (k) VALUES (1);
                        INSERT INTO t (k, a, c, p) VALUES (2, NULL, 3, 2);
                        INSERT INTO t SELECT k + 2, a, k, c, NULL, p FROM t ORDER BY k LIMIT 1;
                        SELECT k, a, b, c, datediff(current_date, day) IN (0, 1), p FROM t ORDER BY k
                        """))
                .containsExactly(
                        "1\tit's; so\t7\t\\N\ttrue\t1", "2\t\\N\t7\t3\ttrue\t2", "3\tit's; so\t1\t\\N\t\\N\t1");

        Map.of(
                        "INSERT INTO t (k, b, p) VALUES (4, 1, 1), (5, NULL, 1)", "b of " + database + ".t is NOT NULL",
                        "INSERT INTO t (b, p) SELECT 'many', p FROM t", "NOT NULL",
                        "INSERT OVERWRITE TABLE t PARTITION (p = 1) SELECT k, a, b, 1, day FROM t", "CHECK (c > 0",
                        "FROM t INSERT INTO t (k, p) SELECT k, 8 INSERT INTO t (c, p) SELECT -k, 9", "CHECK (c > 0")
                .forEach((script, words) ->
                        assertThatThrownBy(() -> rows(script)).hasMessageContaining(words));
        assertThat(rows("SELECT k FROM t ORDER BY k")).containsExactly("1", "2", "3");
    }

    @Test
    void thoseThatAreDisabledDoNothingAndThoseThatCannotBeComputedAreRefused() {
        rows("CREATE TABLE t (k INT, a INT, b BIGINT)");
        addDefault("a", "5", false);
        addNotNull("a", false);
        addCheck("k", "k > 0", false);
        addDefault("b", "SURROGATE_KEY()", true);
        assertThatThrownBy(() -> rows("INSERT INTO t (k) VALUES (1)"))
                .hasMessageContainingAll("DEFAULT SURROGATE_KEY()", "Leave this insert to Hive");
        assertThat(rows("INSERT INTO t (k, b) VALUES (-1, 2); SELECT * FROM t")).containsExactly("-1\t\\N\t2");
    }
}
