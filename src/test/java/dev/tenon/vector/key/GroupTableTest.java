package dev.tenon.vector.key;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.vector.Batch;
import dev.tenon.vector.Hashing;
import dev.tenon.vector.Type;
import dev.tenon.vector.Values;
import dev.tenon.vector.Vector;
import dev.tenon.vector.Vectors;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class GroupTableTest {
    private static final List<Type> TYPES = List.of(Type.STRING, Type.STRING, Type.BIGINT, Type.decimal(30, 0));

    /**
     * Batches pick their rows from dictionaries, which now and then give way to others with other values in the same
     * places. Some columns are all NULL, and anything may lie under a NULL.
     */
    @Test
    void givesEachDistinctKeyOneGroup() {
        for (int seed = 0; seed < 150; seed++) {
            Random random = new Random(Hashing.mix(seed));
            List<Type> types = random.ints(1 + random.nextInt(3), 0, TYPES.size())
                    .mapToObj(TYPES::get)
                    .toList();
            int distinct = 1 << random.nextInt(12);
            Vector[] dictionaries = new Vector[types.size()];
            GroupTable table = new GroupTable(KeyFormat.leading(types));
            List<List<Object>> keys = new ArrayList<>();
            List<Integer> groups = new ArrayList<>();
            for (int batches = 0; batches < 24; batches++) {
                int size = random.nextInt(300);
                List<Vector> columns = new ArrayList<>();
                for (int column = 0; column < types.size(); column++) {
                    if (batches == 0 || random.nextInt(12) == 0) {
                        dictionaries[column] = dictionary(random, types.get(column), distinct);
                    }
                    columns.add(pick(random, types.get(column), dictionaries[column], size));
                }
                keys.addAll(rowsOf(types, columns));
                Arrays.stream(table.groupsOf(new Batch(size, columns))).forEach(groups::add);
            }
            List<List<Object>> keyOfGroup =
                    rowsOf(types, table.keys(0, table.size()).toList());

            assertThat(groups.stream().map(keyOfGroup::get).toList())
                    .as("seed %d", seed)
                    .isEqualTo(keys);
            assertThat(table.size()).as("seed %d", seed).isEqualTo(new HashSet<>(keys).size());
        }
    }

    @Test
    void theStringsOfADictionaryAreLookedUpOnce() {
        Random random = new Random(1);
        Vector dictionary = dictionary(random, Type.STRING, 20);
        RecentKeys recent = new RecentKeys(1);
        List<Integer> lookedUp = new ArrayList<>();
        for (int batches = 0; batches < 10; batches++) {
            Vector strings = dictionary.gather(random.ints(1000, 0, 20).toArray(), 0, 1000);
            recent.groupsOf(new Batch(1000, List.of(strings)), 1000, rows -> {
                lookedUp.add(rows.length);
                return new int[rows.length];
            });
        }

        // The first batch shows the array, and the second fills the slots.
        assertThat(lookedUp).containsExactly(1000, 1000);
        assertThat(recent.bytes()).isPositive();
    }

    private static Vector dictionary(Random random, Type type, int size) {
        return Values.toVector(
                type,
                random.longs(size, 0, size)
                        .<Object>mapToObj(number -> switch (type.layout()) {
                            case BYTES -> number == 0 ? "" : "x".repeat((int) (number % 37)) + number;
                            case PAIR ->
                                new BigDecimal(BigInteger.valueOf(number / 2).shiftLeft(64 * (int) (number % 2)));
                            default -> number;
                        })
                        .toList());
    }

    private static Vector pick(Random random, Type type, Vector dictionary, int size) {
        Vector picked =
                dictionary.gather(random.ints(size, 0, dictionary.size()).toArray(), 0, size);
        boolean[] nulls = new boolean[size];
        for (int row = 0; row < size; row++) {
            nulls[row] = random.nextInt(4) == 0;
        }
        return switch (random.nextInt(6)) {
            case 0 -> Vectors.allNull(type, size);
            case 1, 2 -> picked.withNulls(nulls);
            default -> picked;
        };
    }

    private static List<List<Object>> rowsOf(List<Type> types, List<Vector> columns) {
        return IntStream.range(0, columns.get(0).size())
                .mapToObj(row -> IntStream.range(0, types.size())
                        .mapToObj(column -> Values.get(types.get(column), columns.get(column), row))
                        .toList())
                .toList();
    }
}
