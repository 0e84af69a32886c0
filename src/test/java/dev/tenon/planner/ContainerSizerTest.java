package dev.tenon.planner;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tenon.common.Settings;
import dev.tenon.common.Units;
import dev.tenon.expression.Call;
import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.function.Functions;
import dev.tenon.plan.ClusterLimits;
import dev.tenon.plan.JoinType;
import dev.tenon.plan.Resources;
import dev.tenon.plan.WorkerSize;
import dev.tenon.plan.logical.Join;
import dev.tenon.plan.logical.Query;
import dev.tenon.plan.logical.Relation;
import dev.tenon.plan.logical.Scan;
import dev.tenon.planner.rewrite.Rewriter;
import dev.tenon.planner.rewrite.ScanFilters;
import dev.tenon.sql.Playground;
import dev.tenon.storage.Fixtures;
import dev.tenon.storage.format.orc.OrcFileFormat;
import dev.tenon.storage.table.Table;
import dev.tenon.storage.table.TableFiles;
import dev.tenon.vector.Field;
import dev.tenon.vector.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ContainerSizerTest {
    private static final ClusterLimits LIMITS = new ClusterLimits(256, 256, 16_384, 8, 40_960, 64);

    /** A join of a table of a billion rows with one of {@code buildRows}, each of one BIGINT. */
    private static Resources size(long buildRows, String... settings) {
        Map<Table, TableFiles> files = new HashMap<>();
        List<Relation> scans = new ArrayList<>();
        for (long rows : List.of(1_000_000_000L, buildRows)) {
            Table table = new Table(
                    "t" + rows,
                    "file:/t",
                    OrcFileFormat.NAME,
                    List.of(new Field("k", Type.BIGINT)),
                    List.of(),
                    Map.of(),
                    null,
                    null);
            files.put(
                    table,
                    new TableFiles(
                            List.of(Fixtures.chunk(table, "file:/t/0", rows, 0, rows, rows, List.of(), List.of())),
                            List.of(8 * rows)));
            scans.add(new Scan(table, List.of(new Column(scans.size(), "k", Type.BIGINT)), List.of(0)));
        }
        Column left = scans.get(0).columns().get(0);
        Expression equal =
                Functions.test(Call.EQUAL, List.of(left, scans.get(1).columns().get(0)));
        Query query = new Query(
                new Join(JoinType.INNER, scans.get(0), scans.get(1), equal), List.of(left), List.of("k"), List.of());
        Settings given = Settings.DEFAULTS;
        for (int index = 0; index < settings.length; index += 2) {
            given = given.with(settings[index], settings[index + 1]);
        }
        return ContainerSizer.size(Rewriter.rewrite(query, files), null, given, LIMITS);
    }

    @Test
    void aGivenContainerHasAThirdForHashTables() {
        WorkerSize size = size(10, "hive.tez.container.size", "4g").size();
        assertThat(size.hashTableBudget()).isEqualTo(1365 * Units.MB);
        assertThat(size.heapMb()).isEqualTo(3276);
    }

    @Test
    void aContainerIsThreeTimesItsHashTables() {
        assertThat(size(10).size().memoryMb()).isEqualTo(1024);
        // 56 bytes a row are 534 MB. With a tenth to spare, three times that is 1,764 MB, or seven increments.
        assertThat(size(10_000_000).size().memoryMb()).isEqualTo(1792);
        assertThat(size(10_000_000).workers()).isEqualTo(22);
    }

    @Test
    void whatTheCeilingCannotHoldIsShuffledInSmallContainers() {
        assertThat(size(10_000_000, "tenon.container.memory.max", "1280").size().memoryMb())
                .isEqualTo(1024);
        assertThat(size(10, "tenon.container.memory.max", "512").size().memoryMb())
                .isEqualTo(512);
    }

    @Test
    void moreThanTheQueueAllowsIsRefused() {
        assertThatThrownBy(() -> size(10, "tenon.container.memory", "20g"))
                .hasMessageContainingAll("20480 MB", "16384 MB", "tenon.container.memory");
    }

    /** A query over a table of two BIGINTs. */
    private static Resources size(String sql, long rows, long queueMb) {
        Query query = new Playground().table("t", "k bigint, v bigint").bind(sql);
        Table table = ScanFilters.of(query).keySet().iterator().next();
        Map<Table, TableFiles> tables = Map.of(
                table,
                new TableFiles(
                        List.of(Fixtures.chunk(table, "file:/t/0", rows, 0, rows, rows, List.of(), List.of())),
                        List.of(8 * rows, 8 * rows)));
        return ContainerSizer.size(
                Rewriter.rewrite(query, tables),
                null,
                Settings.DEFAULTS,
                new ClusterLimits(256, 256, 16_384, 8, queueMb, 16));
    }

    @Test
    void aContainerHasRoomForItsSorts() {
        // Each of 16 tasks sorts 10 million rows of 48 bytes. Two of those, with a quarter and a tenth to spare, are
        // 1,259 MB.
        Resources resources = size("SELECT * FROM t ORDER BY k", 160_000_000, 1_000_000);
        assertThat(resources.size().memoryMb()).isEqualTo(3840);
        assertThat(resources.reason()).contains("sorted or grouped rows");
        assertThat(size("SELECT * FROM t ORDER BY k LIMIT 10", 160_000_000, 1_000_000)
                        .size()
                        .memoryMb())
                .isEqualTo(1024);
    }

    @Test
    void aContainerHasRoomForItsGroups() {
        String sql = "SELECT k, sum(v) FROM t GROUP BY k";
        assertThat(size(sql, 160_000_000, 1_000_000).size().memoryMb()).isEqualTo(1024);
        assertThat(size(sql, 20_000_000_000L, 1_000_000).size().memoryMb()).isGreaterThan(2048);
    }

    @Test
    void roomForSortsCostsNoWorkers() {
        Resources resources = size("SELECT * FROM t ORDER BY k", 160_000_000, 16_384);
        assertThat(resources.size().memoryMb()).isEqualTo(2048);
        assertThat(resources.workers()).isEqualTo(8);
    }
}
