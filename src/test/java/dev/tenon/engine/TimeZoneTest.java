package dev.tenon.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tenon.api.Run;
import dev.tenon.common.Settings;
import dev.tenon.expression.Column;
import dev.tenon.expression.Evaluator;
import dev.tenon.expression.Expression;
import dev.tenon.function.Functions;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Type;
import dev.tenon.vector.Values;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.TimeZone;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Where the local time zone comes from. What the functions do with it is among Hive's answers. */
class TimeZoneTest {
    private final TimeZone original = TimeZone.getDefault();

    @TempDir
    Path warehouse;

    @AfterEach
    void restoreZone() {
        TimeZone.setDefault(original);
    }

    private List<String> rows(String script) {
        return Run.withoutTables()
                .set("hive.metastore.warehouse.dir=" + warehouse)
                .run(script)
                .rows();
    }

    @Test
    void aWorkerUsesTheZoneOfTheClient() {
        Column seconds = new Column(0, "n", Type.BIGINT);
        TimeZone.setDefault(TimeZone.getTimeZone("Asia/Shanghai"));
        Expression bound = Functions.call("from_unixtime", List.of(seconds), Settings.DEFAULTS);

        TimeZone.setDefault(TimeZone.getTimeZone("America/Lima"));
        Batch batch = new Batch(1, List.of(Values.toRow(Type.BIGINT, 0L)));
        assertThat(Values.get(
                        Type.STRING, Evaluator.compile(bound, List.of(seconds)).evaluate(batch), 0))
                .isEqualTo("1970-01-01 08:00:00");
    }

    @Test
    void theSettingComesBeforeTheClientsZone() {
        TimeZone.setDefault(TimeZone.getTimeZone("Asia/Shanghai"));
        String query = "SELECT from_unixtime(0, 'HH:mm');";
        assertThat(rows(query + "SET hive.local.time.zone=+05:30;" + query + "SET hive.local.time.zone=local;" + query))
                .containsExactly("08:00", "05:30", "08:00");
    }

    /** At any moment, one of these is on another day than UTC. */
    @ParameterizedTest
    @ValueSource(strings = {"Pacific/Kiritimati", "Etc/GMT+12"})
    void nowIsLocal(String zone) {
        Instant before = Instant.now().truncatedTo(ChronoUnit.MILLIS);
        String[] now = rows("SET hive.local.time.zone=" + zone
                        + "; SELECT current_date, current_timestamp, unix_timestamp()")
                .get(0)
                .split("\t", -1);
        Instant shown = LocalDateTime.parse(now[1].replace(' ', 'T'))
                .atZone(ZoneId.of(zone))
                .toInstant();
        assertThat(shown).isBetween(before, Instant.now());
        assertThat(now[1]).startsWith(now[0]);
        assertThat(Long.parseLong(now[2])).isEqualTo(shown.getEpochSecond());
    }

    /** The first two are the hour that clocks in Los Angeles show twice. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "STORED AS ORC",
                "STORED AS TEXTFILE",
                "ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.OpenCSVSerde'"
            })
    void aStoredInstantIsTheSameInEveryZone(String format) {
        assertThat(rows("""
            SET hive.local.time.zone=America/Los_Angeles;
            CREATE TABLE t (at TIMESTAMP WITH LOCAL TIME ZONE, clock TIMESTAMP) %s;
            INSERT INTO t VALUES ('2024-11-03 08:30:00 UTC', '2024-03-10 02:30:00'), ('2024-11-03 09:30:00 UTC', NULL), ('2024-01-31 20:00:00', NULL);
            SET hive.local.time.zone=Asia/Tokyo;
            SELECT * FROM t ORDER BY at;
            SELECT count(*) FROM t a JOIN t b ON a.at = b.at WHERE a.at > '2024-11-03 18:00:00'
            """.replace("%s", format)))
                .containsExactly(
                        "2024-02-01 13:00:00.0 Asia/Tokyo\t\\N",
                        "2024-11-03 17:30:00.0 Asia/Tokyo\t2024-03-10 02:30:00",
                        "2024-11-03 18:30:00.0 Asia/Tokyo\t\\N",
                        "1");
    }

    @Test
    void anUnknownZoneIsNeverTakenForUtc() {
        assertThatThrownBy(() -> rows("SET hive.local.time.zone=Asia/Shangai"))
                .hasMessageContaining("a time zone such as");
        assertThatThrownBy(() -> rows("SELECT to_utc_timestamp('2024-01-01 00:00:00', 'Nowhere')"))
                .hasMessageContaining("a time zone such as");
        assertThat(
                        rows(
                                "SELECT to_utc_timestamp('2024-01-01 00:00:00', z) FROM (VALUES ('Nowhere'), ('GMT+23:00')) t (z)"))
                .containsExactly("\\N", "\\N");
    }
}
