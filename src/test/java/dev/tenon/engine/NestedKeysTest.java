package dev.tenon.engine;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tenon.api.Run;
import dev.tenon.function.aggregate.BasicAggregates;
import dev.tenon.function.define.Accumulator;
import dev.tenon.function.define.AggregateCall;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Field;
import dev.tenon.vector.Type;
import dev.tenon.vector.Values;
import dev.tenon.vector.Vector;
import dev.tenon.vector.key.GroupTable;
import dev.tenon.vector.key.KeyFormat;
import dev.tenon.vector.key.Keys;
import dev.tenon.vector.key.Ordering;
import dev.tenon.vector.key.SortKeys;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Random nested values as keys, against an oracle that compares them as Java objects. */
class NestedKeysTest {
    private static final List<Type> TYPES = List.of(
            Type.array(Type.BIGINT),
            Type.array(Type.array(Type.STRING)),
            Type.map(Type.STRING, Type.array(Type.DOUBLE)),
            Type.struct(List.of(
                    new Field("a", Type.STRING),
                    new Field("b", Type.decimal(30, 0)),
                    new Field("c", Type.map(Type.BIGINT, Type.TIMESTAMP)))),
            Type.array(Type.struct(List.of(new Field("a", Type.DOUBLE), new Field("b", Type.STRING)))),
            Type.array(Type.union(List.of(Type.BIGINT, Type.STRING))));

    private static List<?> samples(Type type) {
        return switch (type.kind()) {
            case BIGINT -> List.of(0L, 1L, -1L, 255L, 256L, -256L, -257L, Long.MIN_VALUE, Long.MAX_VALUE);
            case DOUBLE ->
                List.of(0.0, -0.0, Double.NaN, Double.longBitsToDouble(-1), -1.5, -2.5, Double.POSITIVE_INFINITY);
            case STRING -> List.of("", "\0", "\0\0", "\1", "\1\0", "\2", "a", "ab", "é");
            case DECIMAL ->
                Stream.of("0", "-1", "9223372036854775808", "-99999999999999999999999")
                        .map(BigDecimal::new)
                        .toList();
            default ->
                List.of(
                        LocalDateTime.of(1969, 1, 1, 0, 0),
                        LocalDateTime.of(1969, 1, 1, 0, 0, 0, 1),
                        LocalDateTime.of(2024, 1, 1, 0, 0));
        };
    }

    private static Object value(Type type, Random random) {
        if (random.nextInt(8) == 0) {
            return null;
        }
        return switch (type.kind()) {
            case ARRAY ->
                Stream.generate(() -> value(type.elementType(), random))
                        .limit(random.nextInt(3))
                        .toList();
            case MAP -> {
                List<Object> keys = new ArrayList<>(samples(part(type, 0)).subList(0, 3));
                Collections.shuffle(keys, random);
                yield keys.stream()
                        .limit(random.nextInt(4))
                        .map(key -> Arrays.asList(key, random.nextBoolean() ? null : value(part(type, 1), random)))
                        .toList();
            }
            case STRUCT ->
                type.memberTypes().stream().map(member -> value(member, random)).toList();
            case UNION -> {
                int tag = random.nextInt(2);
                yield Arrays.asList((long) tag, value(part(type, tag), random));
            }
            default -> samples(type).get(random.nextInt(samples(type).size()));
        };
    }

    private static Type part(Type type, int index) {
        return type.children().get(index).type();
    }

    private static Comparator<Object> oracle(Type type, boolean nullIsLeast) {
        Comparator<Object> present = (one, other) -> switch (type.kind()) {
            case BIGINT -> Long.compare((Long) one, (Long) other);
            case DOUBLE -> (Double) one == 0 && (Double) other == 0 ? 0 : Double.compare((Double) one, (Double) other);
            case STRING -> ((String) one).compareTo((String) other);
            case DECIMAL -> ((BigDecimal) one).compareTo((BigDecimal) other);
            case TIMESTAMP -> ((LocalDateTime) one).compareTo((LocalDateTime) other);
            default -> compareParts(type, ((List<?>) one).toArray(), ((List<?>) other).toArray(), nullIsLeast);
        };
        return nullIsLeast ? Comparator.nullsFirst(present) : Comparator.nullsLast(present);
    }

    private static int compareParts(Type type, Object[] one, Object[] other, boolean nullIsLeast) {
        if (type.layout() == Type.Layout.LIST) {
            Comparator<Object> elements = oracle(type.elementType(), nullIsLeast);
            if (type.kind() == Type.Kind.MAP) {
                Arrays.sort(one, elements);
                Arrays.sort(other, elements);
            }
            for (int index = 0; index < Math.min(one.length, other.length); index++) {
                int order = elements.compare(one[index], other[index]);
                if (order != 0) {
                    return order;
                }
            }
            return Integer.compare(one.length, other.length);
        }
        int order = 0;
        for (int index = 0; index < one.length && order == 0; index++) {
            Type member = type.kind() != Type.Kind.UNION
                    ? part(type, index)
                    : index == 0 ? Type.BIGINT : part(type, ((Long) one[0]).intValue());
            order = oracle(member, nullIsLeast).compare(one[index], other[index]);
        }
        return order;
    }

    private static List<Object> values(Type type, Random random) {
        return Stream.generate(() -> value(type, random)).limit(120).toList();
    }

    private static Batch batch(Type type, List<Object> values) {
        return new Batch(values.size(), List.of(Values.toVector(type, values)));
    }

    @Test
    void keysAreEqualAndOrderedAsTheirValuesAre() {
        Random random = new Random(1);
        for (Type type : TYPES) {
            for (boolean nullIsLeast : List.of(true, false)) {
                List<Object> left = values(type, random);
                List<Object> right = values(type, random);
                Ordering ordering = new Ordering(List.of(new Ordering.Part(0, type, true, nullIsLeast)));
                SortKeys leftOrder = ordering.keysOf(batch(type, left));
                SortKeys rightOrder = ordering.keysOf(batch(type, right));
                Keys leftKeys = ordering.key().keysOf(batch(type, left));
                Keys rightKeys = ordering.key().keysOf(batch(type, right));
                long[] leftHashes = leftKeys.hashes();
                long[] rightHashes = rightKeys.hashes();
                for (int pair = 0; pair < left.size() * right.size(); pair++) {
                    int one = pair / right.size();
                    int other = pair % right.size();
                    int expected = Integer.signum(oracle(type, nullIsLeast).compare(left.get(one), right.get(other)));
                    if (Integer.signum(leftOrder.compare(one, rightOrder, other)) != expected
                            || leftKeys.equal(one, rightKeys, other) != (expected == 0)
                            || (leftHashes[one] == rightHashes[other]) != (expected == 0)) {
                        throw new AssertionError(
                                left.get(one) + " and " + right.get(other) + " should compare as " + expected);
                    }
                }
            }
        }
    }

    @Test
    void groupsKeepTheirKeysAndTheirGreatestValues() {
        Random random = new Random(2);
        for (Type type : TYPES) {
            Comparator<Object> order = oracle(type, true);
            GroupTable table = new GroupTable(KeyFormat.leading(List.of(type)));
            Accumulator greatest = new AggregateCall(BasicAggregates.MAX, List.of(type), type).newAccumulator();
            Map<Object, Object> expected = new TreeMap<>(order);
            for (int round = 0; round < 20; round++) {
                List<Object> keys = values(type, random);
                List<Object> arguments = values(type, random);
                int[] groups = table.groupsOf(batch(type, keys));
                greatest.add(batch(type, arguments).columns(), groups, table.size());
                for (int row = 0; row < groups.length; row++) {
                    Object before = expected.get(keys.get(row));
                    Object added = arguments.get(row);
                    expected.put(
                            keys.get(row),
                            before == null || (added != null && order.compare(added, before) > 0) ? added : before);
                }
            }
            assertThat(table.size()).isEqualTo(expected.size());
            Vector keys = table.keys(0, table.size()).findFirst().orElseThrow();
            Vector results = greatest.results(0, table.size());
            for (int group = 0; group < table.size(); group++) {
                Object key = Values.get(type, keys, group);
                assertThat(expected.containsKey(key)).isTrue();
                assertThat(order.compare(Values.get(type, results, group), expected.remove(key)))
                        .as("the greatest for %s", key)
                        .isZero();
            }
        }
    }

    @Test
    void aHotMapIsOneKeyWhateverItsOrderAndIsNamed() {
        String rows = IntStream.range(0, 40).mapToObj(id -> "(" + id + ")").collect(joining(","));
        Run run = Run.withoutTables()
                .set("tenon.join.strategy=shuffle hive.skewjoin.key=5")
                .run("WITH t (id) AS (VALUES " + rows + "), " + """
                        l AS (SELECT if(id % 2 = 0, map('a', 1, 'b', 2), map('b', 2, 'a', 1)) m FROM t),
                        r AS (SELECT map('a', CAST(id AS BIGINT), 'b', 2) m FROM t)
                        SELECT count(*) FROM l JOIN r ON l.m = r.m""");
        assertThat(run.rows()).containsExactly("40");
        assertThat(run.hotKeys(0))
                .singleElement()
                .asString()
                .contains("\\\"a\\\":1", "\\\"b\\\":2")
                .endsWith(" 40 1");
    }

    @Test
    void aFilterThatTellsEqualMapsApartStaysOnItsSide() {
        assertThat(Run.withoutTables().run("""
                        WITH l (m) AS (VALUES (map('a', 1, 'b', 2))), r (m) AS (VALUES (map('b', 2, 'a', 1)), (map('c', 3)))
                        SELECT r.m FROM l JOIN r ON l.m = r.m WHERE map_keys(l.m)[0] = 'a'""").rows()).containsExactly("{\"b\":2,\"a\":1}");
    }

    @Test
    void setOperationsAndSubqueriesTakeNestedValues() {
        assertThat(Run.withoutTables().run("""
                        SELECT array(1, NULL) INTERSECT SELECT array(1L, NULL);
                        SELECT struct(1, 'a') UNION SELECT named_struct('n', 1.0, 's', 'a');
                        VALUES (array(1)), (array(2)) EXCEPT SELECT array(1);
                        SELECT array(2) IN (VALUES (array(1)), (array(2))), array(3) NOT IN (VALUES (array(1)), (NULL)), (SELECT map('z', 1, 'a', 2));
                        """).rows())
                .containsExactly("[1,null]", "{\"n\":1,\"s\":\"a\"}", "[2]", "true\t\\N\t{\"z\":1,\"a\":2}");
    }

    @Test
    void aSubqueryWithTwoDistinctNestedValuesIsNotOneValue() {
        String query = "SELECT (SELECT DISTINCT a FROM (VALUES (array(1, 2)), (array(1, %s))) t (a))";
        assertThat(Run.withoutTables().run(query.formatted("2")).rows()).containsExactly("[1,2]");
        assertThatThrownBy(() -> Run.withoutTables().run(query.formatted("NULL")))
                .hasMessageContaining("several rows");
    }

    @Test
    void anyComparesNestedValuesAsTheOperatorsDo() {
        String members = "(VALUES (array(1, 2)), (array(1, NULL)))";
        assertThat(Run.withoutTables()
                        .run("SELECT array(1, 2) <> ANY " + members + ", array(1, 2) < ANY " + members
                                + ", array(1, 2) < array(1, NULL)")
                        .rows())
                .containsExactly("true\ttrue\ttrue");
    }

    @Test
    void nestedKeysAreJoinedAndSortedOverSeveralTasks(@TempDir Path folder) {
        Run run = Run.withoutTables()
                .set("tenon.hashtable.budget=256k mapreduce.job.reduces=4 hive.auto.convert.join=false")
                .run("""
   CREATE TABLE t (k ARRAY<INT>) STORED AS ORC LOCATION '%s';
   INSERT INTO t SELECT array(n %% 7 - 3, n) FROM (SELECT posexplode(split(space(9999), ' ')) AS (n, s)) e;
   SELECT a.k FROM t a JOIN t b ON a.k = b.k ORDER BY a.k DESC""".formatted(folder.resolve("t")));
        assertThat(run.rows())
                .isEqualTo(IntStream.range(0, 10_000)
                        .boxed()
                        .sorted(Comparator.<Integer>comparingInt(n -> n % 7)
                                .thenComparingInt(n -> n)
                                .reversed())
                        .map(n -> "[" + (n % 7 - 3) + "," + n + "]")
                        .toList());
    }
}
