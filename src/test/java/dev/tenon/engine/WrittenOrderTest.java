package dev.tenon.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.api.Run;
import dev.tenon.vector.Field;
import dev.tenon.vector.Type;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A shuffle join that writes files puts the rows of each key together, and they are the same rows as ever. */
class WrittenOrderTest {
    private static final int USERS = 4000;

    /** So many users are there twice: too few for every partition to have one. */
    private static final int TWINS = 30;

    private static final List<List<Object>> EVENTS = new ArrayList<>();

    @TempDir
    static Path tables;

    @TempDir
    Path output;

    /** Every seventh user has no events, and a tenth of the events have no user. */
    @BeforeAll
    static void writeTables() {
        Random random = new Random(1);
        for (long id = 0; id < 60_000; id++) {
            long user = random.nextInt(USERS + USERS / 10);
            EVENTS.add(Arrays.asList(id, user % 7 == 0 ? null : user));
        }
        TestTables.write(
                tables.resolve("events"), List.of(new Field("id", Type.INT), new Field("k", Type.INT)), EVENTS, 3);
        TestTables.write(
                tables.resolve("users"),
                List.of(new Field("k", Type.INT), new Field("name", Type.STRING)),
                LongStream.concat(LongStream.range(0, USERS), LongStream.range(0, TWINS))
                        .mapToObj(id -> List.of(id, "user" + id))
                        .toList(),
                1);
    }

    @ParameterizedTest
    @CsvSource({
        "INNER,,1.0",
        "LEFT,tenon.batch.rows=7,1.0",
        "RIGHT,,1.0",
        "FULL,,1.0",
        // Room for about a third of a partition's events at a time.
        "FULL,tenon.batch.rows=16 tenon.container.vcores=1 tenon.hashtable.budget=50000,4.0"
    })
    void rowsOfAKeyLieTogether(String type, String settings, double runsPerKey) {
        Run.with(tables)
                .set("tenon.join.strategy=shuffle " + Objects.requireNonNullElse(settings, ""))
                .run("INSERT OVERWRITE DIRECTORY '" + output + "' STORED AS ORC SELECT e.id, u.name FROM events e "
                        + type + " JOIN users u ON e.k = u.k AND e.id % 5 <> u.k % 5");
        List<String> rows = Run.withoutTables()
                .table("written", output)
                .set("tenon.container.vcores=1")
                .run("SELECT * FROM written")
                .rows();

        assertThat(rows.stream().sorted().toList()).isEqualTo(expected(type));
        List<String> names = rows.stream()
                .filter(row -> !row.contains("\\N"))
                .map(row -> row.substring(row.indexOf('\t')))
                .toList();
        long runs = IntStream.range(0, names.size())
                .filter(row -> row == 0 || !names.get(row).equals(names.get(row - 1)))
                .count();
        assertThat(runs).isLessThanOrEqualTo((long) (runsPerKey * USERS));
    }

    private static List<String> expected(String type) {
        List<String> rows = new ArrayList<>();
        Set<Long> matched = new HashSet<>();
        for (List<Object> event : EVENTS) {
            long id = (Long) event.get(0);
            if (event.get(1) instanceof Long user && user < USERS && id % 5 != user % 5) {
                rows.addAll(Collections.nCopies(user < TWINS ? 2 : 1, id + "\tuser" + user));
                matched.add(user);
            } else if (type.equals("LEFT") || type.equals("FULL")) {
                rows.add(id + "\t\\N");
            }
        }
        if (type.equals("RIGHT") || type.equals("FULL")) {
            LongStream.concat(LongStream.range(0, USERS), LongStream.range(0, TWINS))
                    .filter(user -> !matched.contains(user))
                    .forEach(user -> rows.add("\\N\tuser" + user));
        }
        return rows.stream().sorted().toList();
    }
}
