package dev.tenon.storage;

import static dev.tenon.storage.Fixtures.CONFIGURATION;
import static dev.tenon.storage.Fixtures.fields;
import static dev.tenon.storage.Fixtures.row;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.common.Settings;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Literal;
import dev.tenon.function.Functions;
import dev.tenon.storage.format.OutputFormat;
import dev.tenon.storage.format.orc.OrcFileFormat;
import dev.tenon.storage.format.orc.OrcReader;
import dev.tenon.storage.table.Table;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Field;
import dev.tenon.vector.Type;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs of wide values among narrow ones, which averages do not show, with row groups skipped between them. */
class WideOrcTest {
    private static final int GROUP_ROWS = 1000;
    private static final List<Field> FIELDS = fields(
            "part", Type.BIGINT,
            "text", Type.STRING,
            "numbers", Type.array(Type.BIGINT),
            "nested", Type.struct(fields("entries", Type.map(Type.STRING, Type.array(Type.STRING)))),
            "either", Type.union(List.of(Type.BIGINT, Type.STRING)));

    private static List<Object> rowOf(int id, Random random) {
        int place = id % GROUP_ROWS;
        int wideColumn = place >= 500 && place < 540 && id / GROUP_ROWS % 2 == 1 ? id / GROUP_ROWS / 2 : -1;
        String wide = wideColumn < 0 ? "" : id + "x".repeat(id == 1520 ? 5_000_000 : 100_000);
        return row(
                (long) (id / GROUP_ROWS % 2),
                wideColumn == 0 ? wide : id % 11 == 0 ? null : Long.toHexString(random.nextLong()),
                id % 13 == 0 ? null : Collections.nCopies(wideColumn == 1 ? 12_000 : id % 3, 7L),
                id % 17 == 0 ? null : row(row(row("key", row(wideColumn == 2 ? wide : "v" + id, null)))),
                wideColumn == 3 || id % 2 == 0 ? row(1L, wideColumn == 3 ? wide : "u" + id) : row(0L, 5L));
    }

    @ParameterizedTest
    @CsvSource({"NONE, 0.12", "LZ4, 0.12", "LZ4, 0.11"})
    void batchesStayNearTheTarget(String codec, String version, @TempDir Path folder) throws IOException {
        Random random = new Random(1);
        List<List<Object>> rows = IntStream.range(0, 8 * GROUP_ROWS)
                .mapToObj(id -> rowOf(id, random))
                .toList();
        Map<String, String> properties = Map.of(
                "orc.compress",
                codec,
                "orc.write.format",
                version,
                "orc.row.index.stride",
                String.valueOf(GROUP_ROWS),
                "orc.dictionary.key.threshold",
                "0");
        Fixtures.write(
                Fixtures.qualified(folder.resolve("f")),
                new OutputFormat(FIELDS, OrcFileFormat.NAME, properties),
                List.of(Fixtures.batch(FIELDS, rows)));
        Table table = Fixtures.orcTable(folder, FIELDS);
        Expression odd =
                Functions.call("=", List.of(table.filterColumn(0), new Literal(Type.BIGINT, 1L)), Settings.DEFAULTS);
        Map<Object, List<List<Object>>> byPart = rows.stream().collect(Collectors.groupingBy(row -> row.get(0)));
        assertThat(read(table, Literal.TRUE).equals(rows)).isTrue();
        assertThat(read(table, odd).equals(byPart.get(1L))).isTrue();
    }

    private static List<List<Object>> read(Table table, Expression filter) throws IOException {
        List<Batch> batches = new ArrayList<>();
        try (OrcReader reader =
                OrcReader.open(table, List.of(0, 1, 2, 3, 4), filter, Fixtures.chunks(table), 4096, CONFIGURATION)) {
            reader.drainInto(batches::add);
        }
        assertThat(batches.stream().filter(batch -> batch.size() > 1).map(Batch::retainedBytes))
                .hasSizeLessThan(20)
                .allMatch(bytes -> bytes < Batch.TARGET_BYTES * 1.1);
        return Fixtures.rows(FIELDS, batches);
    }
}
