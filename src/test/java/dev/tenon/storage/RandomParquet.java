package dev.tenon.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.tenon.vector.Field;
import dev.tenon.vector.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.io.api.Binary;

/** Random columns in every shape that Parquet allows, with random values, and what Tenon must make of those. */
final class RandomParquet {
    /** Adds a value to a field of a group, and returns it as {@link Fixtures#rows} would. */
    interface Filler extends BiFunction<Group, String, Object> {}

    /** {@code text} has places for the repetition and the name. */
    record Shape(String text, Type type, Filler filler) {}

    record Column(String text, Field field, Function<Group, Object> filler) {}

    private final Random random;
    private final RandomRows values;

    RandomParquet(Random random) {
        this.random = random;
        values = new RandomRows(random);
    }

    /** One of each kind of leaf, and then some nested ones. */
    List<Column> columns(int nested) {
        List<Shape> shapes = new ArrayList<>(leaves());
        Stream.generate(() -> nested(3)).limit(nested).forEach(shapes::add);
        return IntStream.range(0, shapes.size())
                .mapToObj(index -> column("C" + index, shapes.get(index)))
                .toList();
    }

    /** Returns the row. */
    static List<Object> fill(List<Column> columns, Group row) {
        return columns.stream().map(column -> column.filler.apply(row)).toList();
    }

    private Column column(String name, Shape shape) {
        return random.nextInt(8) == 0 ? repeated(name, shape) : single(name, shape);
    }

    private Column single(String name, Shape shape) {
        boolean required = random.nextInt(3) == 0;
        double nulls = required ? 0 : values.pick(0.0, 0.01, 0.3, 0.3, 1.0);
        return new Column(
                shape.text.formatted(required ? "required" : "optional", name),
                new Field(name.toLowerCase(Locale.ROOT), shape.type),
                group -> random.nextDouble() < nulls ? null : shape.filler.apply(group, name));
    }

    private Column repeated(String name, Shape shape) {
        return new Column(
                shape.text.formatted("repeated", name),
                new Field(name.toLowerCase(Locale.ROOT), Type.array(shape.type)),
                group -> Stream.generate(() -> shape.filler.apply(group, name))
                        .limit(random.nextInt(200) == 0 ? 50 : random.nextInt(4))
                        .toList());
    }

    private Shape any(int depth) {
        List<Shape> leaves = leaves();
        return depth > 0 && random.nextBoolean() ? nested(depth) : leaves.get(random.nextInt(leaves.size()));
    }

    private Shape nested(int depth) {
        return switch (random.nextInt(5)) {
            case 0 -> struct(List.of(column("a", any(depth - 1)), column("b", any(depth - 1))), "");
            case 1 -> struct(List.of(column("only", any(depth - 1))), "");
            case 2 -> {
                Column element = single(values.pick("element", "array_element", "array"), any(depth - 1));
                Shape around = struct(List.of(element), "");
                Shape bare = new Shape(
                        around.text,
                        element.field.type(),
                        (group, name) -> ((List<?>) around.filler.apply(group, name)).get(0));
                yield wrapped("LIST", Type.array(bare.type), repeated(values.pick("list", "bag"), bare));
            }
            case 3 -> {
                Column items = repeated("array", any(depth - 1));
                yield wrapped("LIST", items.field.type(), items);
            }
            default -> {
                Shape key = any(0);
                Column value = single("value", any(depth - 1));
                Column keys = new Column(
                        key.text.formatted("required", "key"),
                        new Field("key", key.type),
                        group -> key.filler.apply(group, "key"));
                Shape entry = struct(List.of(keys, value), values.pick("", "(MAP_KEY_VALUE)"));
                yield wrapped(
                        values.pick("MAP", "MAP_KEY_VALUE"),
                        Type.map(key.type, value.field.type()),
                        repeated(values.pick("map", "key_value"), entry));
            }
        };
    }

    private static Shape struct(List<Column> members, String annotation) {
        return new Shape(
                "%s group %s " + annotation + " {"
                        + members.stream().map(Column::text).collect(joining()) + "}",
                Type.struct(members.stream().map(Column::field).toList()),
                (group, name) -> {
                    Group struct = group.addGroup(name);
                    return members.stream()
                            .map(member -> member.filler.apply(struct))
                            .toList();
                });
    }

    private static Shape wrapped(String annotation, Type type, Column items) {
        return new Shape(
                "%s group %s (" + annotation + ") {" + items.text + "}",
                type,
                (group, name) -> items.filler.apply(group.addGroup(name)));
    }

    private List<Shape> leaves() {
        return List.of(
                leaf("boolean", "", Type.BOOLEAN, value -> value),
                leaf("int32", "(INT_8)", Type.TINYINT, value -> ((Long) value).intValue()),
                leaf("int32", "", Type.INT, value -> ((Long) value).intValue()),
                leaf("int64", "", Type.BIGINT, value -> value),
                leaf(
                        "int32",
                        "(UINT_32)",
                        Type.BIGINT,
                        () -> random.nextLong(1L << 32),
                        value -> ((Long) value).intValue()),
                leaf(
                        "int64",
                        "(UINT_64)",
                        Type.decimal(20, 0),
                        () -> new BigDecimal(new BigInteger(64, random)),
                        value -> unscaled(value).longValue()),
                leaf("float", "", Type.FLOAT, value -> ((Double) value).floatValue()),
                leaf("double", "", Type.DOUBLE, value -> value),
                leaf(
                        "int32",
                        "(DECIMAL(9,2))",
                        Type.decimal(9, 2),
                        value -> unscaled(value).intValue()),
                leaf(
                        "int64",
                        "(DECIMAL(18,18))",
                        Type.decimal(18, 18),
                        value -> unscaled(value).longValue()),
                leaf(
                        "binary",
                        "(DECIMAL(38,3))",
                        Type.decimal(38, 3),
                        value -> unscaled(value).toByteArray()),
                leaf(
                        "fixed_len_byte_array(20)",
                        "(DECIMAL(12,0))",
                        Type.decimal(12, 0),
                        value -> padded(unscaled(value), 20)),
                leaf(
                        "binary",
                        "(STRING)",
                        Type.STRING,
                        () -> "é".repeat(random.nextInt(9)) + random.nextInt(9999),
                        value -> ((String) value).getBytes(UTF_8)),
                leaf("binary", "", Type.BINARY, value -> value),
                leaf(
                        "fixed_len_byte_array(3)",
                        "",
                        Type.BINARY,
                        () -> padded(BigInteger.valueOf(random.nextInt(1 << 20)), 3),
                        value -> value),
                leaf("int32", "(DATE)", Type.DATE, () -> LocalDate.ofEpochDay(random.nextInt(-99_999, 99_999)), value ->
                        (int) ((LocalDate) value).toEpochDay()),
                leaf("int96", "", Type.TIMESTAMP, () -> moment(1), value -> int96(nanos(value))),
                leaf(
                        "int64",
                        "(TIMESTAMP(MILLIS,true))",
                        Type.TIMESTAMP,
                        () -> moment(1_000_000),
                        value -> nanos(value) / 1_000_000),
                leaf("int64", "(TIMESTAMP(NANOS,false))", Type.TIMESTAMP, () -> moment(1), RandomParquet::nanos));
    }

    private Shape leaf(String physical, String annotation, Type type, UnaryOperator<Object> storing) {
        return leaf(physical, annotation, type, () -> values.value(type, true), storing);
    }

    /** The values of a leaf are few, or many, or few at first and then many, which fills a dictionary half-way through. */
    private Shape leaf(
            String physical, String annotation, Type type, Supplier<Object> source, UnaryOperator<Object> storing) {
        List<Object> few = Stream.generate(source).limit(1 + random.nextInt(5)).toList();
        int[] fewLeft = {values.pick(0, 150, Integer.MAX_VALUE)};
        return new Shape("%s " + physical + " %s " + annotation + ";", type, (group, name) -> {
            Object value = fewLeft[0]-- > 0 ? few.get(random.nextInt(few.size())) : source.get();
            add(group, name, storing.apply(value));
            return value instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : value;
        });
    }

    private static void add(Group group, String name, Object value) {
        if (value instanceof Boolean flag) {
            group.add(name, flag);
        } else if (value instanceof Integer number) {
            group.add(name, number.intValue());
        } else if (value instanceof Long number) {
            group.add(name, number.longValue());
        } else if (value instanceof Float number) {
            group.add(name, number.floatValue());
        } else if (value instanceof Double number) {
            group.add(name, number.doubleValue());
        } else {
            group.add(name, Binary.fromConstantByteArray((byte[]) value));
        }
    }

    private static BigInteger unscaled(Object decimal) {
        return ((BigDecimal) decimal).unscaledValue();
    }

    private static byte[] padded(BigInteger number, int length) {
        byte[] bytes = new byte[length];
        for (int index = 0; index < length; index++) {
            bytes[index] = number.shiftRight(8 * (length - 1 - index)).byteValue();
        }
        return bytes;
    }

    private LocalDateTime moment(long unit) {
        return LocalDate.EPOCH.atStartOfDay().plusNanos(random.nextLong() / 5 / unit * unit);
    }

    private static long nanos(Object moment) {
        return Duration.between(LocalDate.EPOCH.atStartOfDay(), (LocalDateTime) moment)
                .toNanos();
    }

    private static byte[] int96(long nanos) {
        long day = Duration.ofDays(1).toNanos();
        return ByteBuffer.allocate(12)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putLong(Math.floorMod(nanos, day))
                .putInt((int) Math.floorDiv(nanos, day) + 2_440_588)
                .array();
    }
}
