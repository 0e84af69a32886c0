package dev.tenon.operator.join;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.vector.Batch;
import dev.tenon.vector.Hashing;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Slices;
import dev.tenon.vector.Type;
import dev.tenon.vector.Values;
import dev.tenon.vector.key.KeyFormat;
import dev.tenon.vector.key.Keys;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KeyIndexTest {
    private static final KeyFormat KEY = new KeyFormat(List.of(new KeyFormat.Part(0, Type.BIGINT, false)));

    /** Ranges begin at both ends of the words, where an offset wraps round. */
    @Test
    void bothKindsFindExactlyTheRowsOfEachKey() {
        Set<String> exercised = new TreeSet<>();
        for (int seed = 0; seed < 3000; seed++) {
            Random random = new Random(Hashing.mix(seed));
            long base = List.of(0L, -70L, Long.MIN_VALUE, Long.MAX_VALUE - 100).get(random.nextInt(4));
            int range = 1 << random.nextInt(16);
            List<Long> build = draw(random, base, range, random.nextInt(80), random.nextBoolean());
            if (random.nextInt(3) == 0) {
                build = build.stream()
                        .filter(Objects::nonNull)
                        .distinct()
                        .sorted()
                        .toList();
            }
            List<Long> probe = new ArrayList<>(build);
            probe.addAll(draw(random, base - 40, range + 80, 100, true));
            probe.addAll(List.of(base + Long.MIN_VALUE, base + (1L << 32), base + (1L << 37), 0L));

            KeyIndex index = KeyIndex.of(keys(build));
            long[] runs = index.find(keys(probe));
            for (int row = 0; row < runs.length; row++) {
                assertThat(rowsOf(index, runs[row])).as("seed %d", seed).isEqualTo(positions(build, probe.get(row)));
            }
            List<Long> visited = new ArrayList<>();
            index.forEachRun(visited::add);
            assertThat(visited)
                    .containsExactlyInAnyOrderElementsOf(Arrays.stream(runs)
                            .filter(run -> run != Slices.EMPTY)
                            .distinct()
                            .boxed()
                            .toList());
            assertThat(index.longestRun())
                    .isEqualTo(visited.stream().mapToInt(Slices::length).max().orElse(0));
            exercised.add(
                    index.getClass().getSimpleName() + " " + (index.order() != null) + " " + (index.longestRun() > 1));
        }
        assertThat(exercised)
                .containsExactly(
                        "DenseKeys false false",
                        "DenseKeys true false",
                        "DenseKeys true true",
                        "HashedKeys false false",
                        "HashedKeys true true");
    }

    /** Large enough that slots and strings are fetched ahead. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void findsStringsInALargeTable(boolean unique) {
        Random random = new Random(1);
        int size = 60_000;
        IntFunction<String> text = number -> number % 1001 == 1 ? null : "x".repeat(number % 40) + number;
        List<String> build = new ArrayList<>((unique ? IntStream.range(0, size) : random.ints(size, 0, size / 2))
                .mapToObj(text)
                .toList());
        build.add("");
        List<String> probe =
                new ArrayList<>(random.ints(5000, 0, 2 * size).mapToObj(text).toList());
        probe.add("");
        Map<String, List<Integer>> expected = IntStream.range(0, build.size())
                .filter(row -> build.get(row) != null)
                .boxed()
                .collect(Collectors.groupingBy(build::get));
        KeyFormat format = new KeyFormat(List.of(new KeyFormat.Part(0, Type.STRING, false)));

        KeyIndex index =
                KeyIndex.of(format.keysOf(new Batch(build.size(), List.of(Values.toVector(Type.STRING, build)))));
        long[] runs = index.find(format.keysOf(new Batch(probe.size(), List.of(Values.toVector(Type.STRING, probe)))));

        assertThat(Arrays.stream(runs).mapToObj(run -> rowsOf(index, run)).toList())
                .isEqualTo(probe.stream()
                        .map(key -> expected.getOrDefault(key, List.of()))
                        .toList());
    }

    @Test
    void keysThatShareAHashStayApart() {
        KeyFormat pair = KeyFormat.leading(List.of(Type.BIGINT, Type.BIGINT));
        // The second word cancels what the first has left in the hash.
        long[] first = {1, 2, 3};
        long[] second = Arrays.stream(first).map(Hashing::mix).toArray();
        Batch rows = new Batch(3, List.of(new LongVector(first, null), new LongVector(second, null)));
        assertThat(Arrays.stream(pair.keysOf(rows).hashes()).distinct()).hasSize(1);

        assertThat(KeyIndex.of(pair.keysOf(rows.slice(0, 2))).find(pair.keysOf(rows)))
                .containsExactly(Slices.of(0, 1), Slices.of(1, 1), Slices.EMPTY);
    }

    private static List<Long> draw(Random random, long base, int range, int count, boolean withNulls) {
        return IntStream.range(0, count)
                .mapToObj(
                        row -> withNulls && random.nextInt(8) == 0 ? null : Long.valueOf(base + random.nextInt(range)))
                .toList();
    }

    private static Keys keys(List<Long> values) {
        return KEY.keysOf(new Batch(values.size(), List.of(Values.toVector(Type.BIGINT, values))));
    }

    private static List<Integer> rowsOf(KeyIndex index, long run) {
        return IntStream.range(Slices.start(run), Slices.start(run) + Slices.length(run))
                .mapToObj(position -> index.order() == null ? position : index.order()[position])
                .toList();
    }

    private static List<Integer> positions(List<Long> values, Long key) {
        return IntStream.range(0, values.size())
                .filter(row -> key != null && key.equals(values.get(row)))
                .boxed()
                .toList();
    }
}
