package dev.tenon.storage.acid;

import static dev.tenon.storage.Fixtures.CONFIGURATION;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tenon.Soak;
import dev.tenon.common.Settings;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Literal;
import dev.tenon.function.Functions;
import dev.tenon.storage.format.FormatReader;
import dev.tenon.storage.format.Formats;
import dev.tenon.storage.format.orc.OrcEvents;
import dev.tenon.storage.scan.TableReader;
import dev.tenon.storage.scan.Tables;
import dev.tenon.storage.table.Chunk;
import dev.tenon.storage.table.Committed;
import dev.tenon.storage.table.Partition;
import dev.tenon.storage.table.RowId;
import dev.tenon.storage.table.Table;
import dev.tenon.storage.table.TableFiles;
import dev.tenon.storage.table.TableScan;
import dev.tenon.vector.BatchCursor;
import dev.tenon.vector.Field;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Type;
import dev.tenon.vector.Values;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class SnapshotsTest {
    private static final Path OF_HIVE = Path.of("src/test/resources/transactional");
    private static final List<Field> VALUE = List.of(new Field("v", Type.BIGINT));
    private static final int WRITER = 1 << 29;

    @TempDir
    Path folder;

    private static Table table(Path location, List<Field> columns, String kind) {
        return new Table(
                "t",
                location.toString(),
                "ORC",
                columns,
                List.of(),
                Map.of("transactional", "true", "transactional_properties", kind),
                null,
                null);
    }

    private static Horizon horizon(long transaction, long write, List<Long> aborted) {
        return new Horizon(new Committed(transaction, List.of(), List.of()), new Committed(write, List.of(), aborted));
    }

    private static TableFiles list(Table table, Horizon horizon) {
        return new Tables(new Tables.Places() {
                    @Override
                    public List<Partition> of(Table asked, Expression filter) {
                        return List.of(Partition.wholeOf(asked));
                    }

                    @Override
                    public Horizon horizon(Table asked) {
                        return horizon;
                    }
                })
                .list(table, Literal.TRUE, CONFIGURATION);
    }

    private static void drain(BatchCursor reader, List<Long> values) throws IOException {
        reader.drainInto(
                batch -> Arrays.stream(((LongVector) batch.column(0)).values()).forEach(values::add));
    }

    private static long count(Table table, List<Chunk> chunks) throws IOException {
        try (TableReader reader =
                new TableReader(new TableScan(table, List.of(), Literal.TRUE), chunks, 1000, CONFIGURATION)) {
            reader.drainInto(batch -> {});
            return reader.rowsRead();
        }
    }

    private static List<String> idsAndTexts(Table table, Expression filter, List<Chunk> chunks) throws IOException {
        List<String> rows = new ArrayList<>();
        try (TableReader reader =
                new TableReader(new TableScan(table, List.of(0, 2), filter), chunks, 7, CONFIGURATION)) {
            reader.drainInto(batch -> IntStream.range(0, batch.size())
                    .forEach(row -> rows.add(Values.get(Type.INT, batch.column(0), row) + "\t"
                            + Objects.requireNonNullElse(Values.get(Type.STRING, batch.column(1), row), "\\N"))));
        }
        return rows;
    }

    private static Expression leavesOneOverFive(Expression id) {
        Expression rest = Functions.call("%", List.of(id, new Literal(Type.INT, 5L)), Settings.DEFAULTS);
        return Functions.test("=", List.of(rest, new Literal(Type.INT, 1L)));
    }

    private static boolean leavesOneOverFive(String row) {
        return Integer.parseInt(row.substring(0, row.indexOf('\t'))) % 5 == 1;
    }

    private static TableScan atLeast(Table table, long least) {
        return new TableScan(
                table,
                List.of(0),
                Functions.call(
                        ">=", List.of(table.filterColumn(0), new Literal(Type.BIGINT, least)), Settings.DEFAULTS));
    }

    @ParameterizedTest
    @CsvSource({"acid, 7, 5 6", "acid_major, 3,", "acid_minor, 3,", "acid_converted, 10000002,", "insert_only, 5, 4"})
    void hivesTablesGiveHivesRowsWithAndWithoutTheirCompactions(String name, long last, String aborted)
            throws IOException {
        Table table = table(
                OF_HIVE.resolve(name),
                List.of(new Field("id", Type.INT), new Field("k", Type.INT), new Field("v", Type.STRING)),
                name.equals("insert_only") ? name : "default");
        List<String> expected = Files.readAllLines(OF_HIVE.resolve(name + ".tsv"));
        for (long transaction : List.of(18L, 20L)) {
            List<Chunk> chunks = list(
                            table,
                            horizon(
                                    transaction,
                                    last,
                                    aborted == null
                                            ? List.of()
                                            : Stream.of(aborted.split(" "))
                                                    .map(Long::valueOf)
                                                    .toList()))
                    .chunks();
            assertThat(idsAndTexts(table, Literal.TRUE, chunks)).containsExactlyInAnyOrderElementsOf(expected);
            // The reader leaves most rows of each batch out, and the deletes must still find the others.
            List<String> few = idsAndTexts(table, leavesOneOverFive(table.filterColumn(0)), chunks);
            assertThat(few).isSubsetOf(expected).hasSizeLessThan(expected.size());
            assertThat(few.stream().filter(SnapshotsTest::leavesOneOverFive))
                    .isNotEmpty()
                    .containsExactlyInAnyOrderElementsOf(expected.stream()
                            .filter(SnapshotsTest::leavesOneOverFive)
                            .toList());
            assertThat(count(table, chunks)).isEqualTo(expected.size());
            assertThat(chunks.stream().anyMatch(chunk -> chunk.path().contains("_v00000")))
                    .isEqualTo(transaction == 20 && name.startsWith("acid_m"));
        }
    }

    static IntStream seeds() {
        return IntStream.range(0, Soak.seeds(20, 1000));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void aSnapshotHasTheRowsOfItsMomentWhateverComesLater(int seed) throws IOException {
        Random random = new Random(seed * 7919L);
        History history = new History(folder, random);
        for (int steps = random.nextInt(16); steps > 0; steps--) {
            history.step(false);
        }
        Horizon horizon = history.horizon();
        List<Long> expected =
                history.rows().stream().map(History.Event::value).sorted().toList();
        long least = random.nextLong(history.values() + 1);
        for (int steps = random.nextInt(5); steps > 0; steps--) {
            history.step(true);
        }
        Table table = table(folder, VALUE, "default");
        TableFiles files = list(table, horizon);

        assertThat(count(table, files.chunks())).isEqualTo(expected.size());
        assertThat(files.rows())
                .isBetween((long) expected.size(), files.rowsAreExact() ? expected.size() : Long.MAX_VALUE);
        List<Long> whole = new ArrayList<>();
        try (TableReader reader = new TableReader(
                new TableScan(table, List.of(0), Literal.TRUE),
                files.chunks(),
                1 + random.nextInt(5000),
                CONFIGURATION)) {
            drain(reader, whole);
        }
        assertThat(whole.stream().sorted().toList()).isEqualTo(expected);

        // Each stripe by itself, with row groups skipped, and with room for hardly any deletes.
        List<Long> filtered = new ArrayList<>();
        for (Chunk chunk : files.chunks()) {
            TableScan scan = atLeast(table, least);
            try (FormatReader reader = chunk.sieve() == null
                    ? Formats.named("ORC").reader(scan, List.of(chunk), 700, CONFIGURATION)
                    : new LiveRows(scan, List.of(chunk), 700, 1 + random.nextInt(2), CONFIGURATION)) {
                drain(reader, filtered);
            }
        }
        assertThat(filtered.stream().filter(value -> value >= least).sorted().toList())
                .isEqualTo(expected.stream().filter(value -> value >= least).toList());
    }

    @Test
    void rowGroupsAreSkippedAndOnlyTheDeletesOfTheStripesAreHeld() throws IOException {
        int rows = 300_000;
        History.writeEvents(
                folder.resolve("delta_1_1_0000/bucket_00000"),
                LongStream.range(0, rows)
                        .mapToObj(row -> new History.Event(false, 1, WRITER, row, 1, row == 0 ? rows : row))
                        .toList());
        History.writeEvents(
                folder.resolve("delete_delta_2_2_0000/bucket_00000"),
                LongStream.range(1, rows / 2)
                        .mapToObj(row -> new History.Event(true, 1, WRITER, 2 * row, 2, 0))
                        .toList());
        History.writeEvents(
                folder.resolve("delta_3_3_0000/bucket_00000"), List.of(new History.Event(false, 3, WRITER, 2, 3, -1)));
        Table table = table(folder, VALUE, "default");
        Horizon horizon = horizon(3, 3, List.of());
        List<Chunk> chunks = list(table, horizon).chunks();
        assertThat(chunks)
                .allMatch(chunk -> chunk.rowsAreExact() == chunk.path().contains("delta_3_3"));

        List<Long> values = new ArrayList<>();
        try (TableReader reader = new TableReader(atLeast(table, rows - 10), chunks, 1000, CONFIGURATION)) {
            drain(reader, values);
        }
        assertThat(values).hasSizeLessThan(2000);
        assertThat(values.stream().filter(value -> value >= rows - 10))
                .containsExactly(300_000L, 299_991L, 299_993L, 299_995L, 299_997L, 299_999L);

        RowId first = new RowId(1, WRITER, 100_000);
        OrcEvents.Envelopes ids = OrcEvents.Envelopes.from(first);
        Deletions ofFew = new Deletions(chunks.get(0).sieve(), first.plus(2000), Deletions.MOST_BLOCKS, CONFIGURATION);
        Deletions capped = new Deletions(chunks.get(0).sieve(), first.plus(rows), 3, CONFIGURATION);
        for (Deletions deletions : List.of(ofFew, capped)) {
            boolean[] gone = new boolean[3];
            deletions.mark(ids, 0, 3, gone, 0);
            assertThat(gone).containsExactly(true, false, true);
            assertThat(deletions.bytes()).isBetween(1L, 1000L);
        }
    }

    @Test
    void aBaseThatIsNewerThanTheSnapshotIsAnErrorIfNoOtherServes() throws IOException {
        History.writeEvents(
                folder.resolve("base_0000005/bucket_00000"), List.of(new History.Event(false, 1, WRITER, 0, 1, 7)));
        Path mark = Files.writeString(folder.resolve("base_0000005/_metadata_acid"), "{\"dataFormat\":\"compacted\"}");
        Table table = table(folder, VALUE, "default");
        assertThatThrownBy(() -> list(table, horizon(9, 4, List.of()))).hasMessageContaining("compacted beyond");
        assertThat(list(table, horizon(9, 5, List.of(5L))).rows()).isEqualTo(1);
        Files.writeString(mark, "{\"dataFormat\":\"truncated\"}");
        assertThat(list(table, horizon(9, 5, List.of(5L))).rows()).isZero();
    }

    @Test
    void deletesAmongTheRowsAsInHive2AreRefused() throws IOException {
        History.writeEvents(folder.resolve("delta_1_1/bucket_00000"), List.of(new History.Event(true, 0, 0, 0, 1, 0)));
        assertThatThrownBy(() -> list(table(folder, VALUE, "default"), horizon(1, 1, List.of())))
                .hasMessageContainingAll("bucket_00000", "Hive 2", "major compaction");
    }
}
