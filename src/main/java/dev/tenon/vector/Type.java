package dev.tenon.vector;

import static java.util.stream.Collectors.joining;

import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A Hive type.
 *
 * @param precision the digits of a DECIMAL or the length of a CHAR or VARCHAR, otherwise 0
 * @param children the element of an ARRAY, the key and value of a MAP, the members of a STRUCT or a UNION
 * @param zone the time zone in which an INSTANT is read, shown and converted, otherwise UTC
 */
public record Type(Kind kind, int precision, int scale, List<Field> children, String zone) {
    public static final int MAX_PRECISION = 38;
    public static final int MAX_SHORT_PRECISION = 18;

    public static final Type VOID = of(Kind.VOID);
    public static final Type BOOLEAN = of(Kind.BOOLEAN);
    public static final Type TINYINT = of(Kind.TINYINT);
    public static final Type SMALLINT = of(Kind.SMALLINT);
    public static final Type INT = of(Kind.INT);
    public static final Type BIGINT = of(Kind.BIGINT);
    public static final Type FLOAT = of(Kind.FLOAT);
    public static final Type DOUBLE = of(Kind.DOUBLE);
    public static final Type STRING = of(Kind.STRING);
    public static final Type BINARY = of(Kind.BINARY);
    public static final Type DATE = of(Kind.DATE);
    public static final Type TIMESTAMP = of(Kind.TIMESTAMP);
    public static final Type INSTANT = of(Kind.INSTANT);
    public static final Type INTERVAL = of(Kind.INTERVAL);

    /** The families of types, each with how its values are held. */
    public enum Kind {
        /** The type of a bare NULL: a {@link LongVector} of NULLs. */
        VOID,
        /** 0 or 1 in a {@link LongVector}. */
        BOOLEAN,
        TINYINT,
        SMALLINT,
        INT,
        BIGINT,
        /** Widened exactly to a double, then held as DOUBLE is. */
        FLOAT,
        /** The IEEE bits in a {@link LongVector}. */
        DOUBLE,
        /** The unscaled value: in a {@link LongVector} up to 18 digits, else as 128 bits in a {@link PairVector}. */
        DECIMAL,
        /** UTF-8 in a {@link BytesVector}. */
        STRING,
        VARCHAR,
        /** Held without its trailing blanks, which are put back only for output. */
        CHAR,
        BINARY,
        /** Days since 1970 in the proleptic Gregorian calendar, in a {@link LongVector}. */
        DATE,
        /** Wall-clock time with no zone: seconds since 1970 and nanoseconds, in a {@link PairVector}. */
        TIMESTAMP,
        /** TIMESTAMP WITH LOCAL TIME ZONE: held as TIMESTAMP is, in UTC. */
        INSTANT,
        /** The difference of two times: seconds, and nanoseconds that are never negative, in a {@link PairVector}. No table holds it. */
        INTERVAL,
        ARRAY,
        /** A {@link ListVector} whose elements are a {@link StructVector} of key and value. */
        MAP,
        STRUCT,
        /** A {@link StructVector}: the tag, then one vector per member, NULL where the tag names another. */
        UNION
    }

    /** Which vector holds a type. */
    public enum Layout {
        LONG,
        PAIR,
        BYTES,
        LIST,
        STRUCT
    }

    public Type {
        children = List.copyOf(children);
    }

    public Type(Kind kind, int precision, int scale, List<Field> children) {
        this(kind, precision, scale, children, "UTC");
    }

    /** This type, with every INSTANT in it local to a zone. No value changes. */
    public Type inZone(ZoneId local) {
        return new Type(
                kind, precision, scale, Field.inZone(children, local), kind == Kind.INSTANT ? local.getId() : zone);
    }

    public ZoneId zoneId() {
        return ZoneId.of(zone);
    }

    private static Type of(Kind kind) {
        return new Type(kind, 0, 0, List.of());
    }

    public static Type decimal(int precision, int scale) {
        return new Type(Kind.DECIMAL, precision, scale, List.of());
    }

    public static Type varchar(int length) {
        return new Type(Kind.VARCHAR, length, 0, List.of());
    }

    public static Type character(int length) {
        return new Type(Kind.CHAR, length, 0, List.of());
    }

    public static Type array(Type element) {
        return new Type(Kind.ARRAY, 0, 0, List.of(new Field("element", element)));
    }

    public static Type map(Type key, Type value) {
        return new Type(Kind.MAP, 0, 0, List.of(new Field("key", key), new Field("value", value)));
    }

    public static Type struct(List<Field> members) {
        return new Type(Kind.STRUCT, 0, 0, members);
    }

    public static Type union(List<Type> members) {
        List<Field> fields = IntStream.range(0, members.size())
                .mapToObj(tag -> new Field("field" + tag, members.get(tag)))
                .toList();
        return new Type(Kind.UNION, 0, 0, fields);
    }

    public Layout layout() {
        return switch (kind) {
            case VOID, BOOLEAN, TINYINT, SMALLINT, INT, BIGINT, FLOAT, DOUBLE, DATE -> Layout.LONG;
            case DECIMAL -> precision <= MAX_SHORT_PRECISION ? Layout.LONG : Layout.PAIR;
            case TIMESTAMP, INSTANT, INTERVAL -> Layout.PAIR;
            case STRING, VARCHAR, CHAR, BINARY -> Layout.BYTES;
            case ARRAY, MAP -> Layout.LIST;
            case STRUCT, UNION -> Layout.STRUCT;
        };
    }

    /** The type of a {@link ListVector}'s elements. */
    public Type elementType() {
        return kind == Kind.MAP ? struct(children) : children.get(0).type();
    }

    /** The types of a {@link StructVector}'s members. */
    public List<Type> memberTypes() {
        Stream<Type> members = children.stream().map(Field::type);
        return (kind == Kind.UNION ? Stream.concat(Stream.of(TINYINT), members) : members).toList();
    }

    public boolean isIntegral() {
        return kind == Kind.TINYINT || kind == Kind.SMALLINT || kind == Kind.INT || kind == Kind.BIGINT;
    }

    public boolean isFloatingPoint() {
        return kind == Kind.FLOAT || kind == Kind.DOUBLE;
    }

    public boolean isNumeric() {
        return isIntegral() || isFloatingPoint() || kind == Kind.DECIMAL;
    }

    public boolean isText() {
        return kind == Kind.STRING || kind == Kind.VARCHAR || kind == Kind.CHAR;
    }

    public boolean isNested() {
        return layout() == Layout.LIST || layout() == Layout.STRUCT;
    }

    /** Whether two values can be equal and yet be told apart, as 0.0 and -0.0 can, or maps with their entries in another order. */
    public boolean hasUnlikeEquals() {
        return isFloatingPoint()
                || kind == Kind.MAP
                || children.stream().anyMatch(child -> child.type().hasUnlikeEquals());
    }

    /** Whether this type, or one at any depth within it, is such. */
    public boolean anyPart(Predicate<Type> wanted) {
        return wanted.test(this)
                || children.stream().anyMatch(child -> child.type().anyPart(wanted));
    }

    /** Whether this is of that kind, or has a part that is. */
    public boolean holds(Kind wanted) {
        return kind == wanted
                || children.stream().anyMatch(child -> child.type().holds(wanted));
    }

    /** The type as Hive writes it. */
    @Override
    public String toString() {
        String name = kind.name().toLowerCase(Locale.ROOT);
        return switch (kind) {
            case VOID, BOOLEAN, TINYINT, SMALLINT, INT, BIGINT, FLOAT, DOUBLE, STRING, BINARY, DATE, TIMESTAMP -> name;
            case INSTANT -> "timestamp with local time zone";
            case INTERVAL -> "interval_day_time";
            case DECIMAL -> name + "(" + precision + "," + scale + ")";
            case VARCHAR, CHAR -> name + "(" + precision + ")";
            case ARRAY, MAP -> name + describeChildren(child -> child.type().toString());
            case UNION -> "uniontype" + describeChildren(child -> child.type().toString());
            case STRUCT -> name + describeChildren(child -> child.name() + ":" + child.type());
        };
    }

    private String describeChildren(Function<Field, String> describe) {
        return children.stream().map(describe).collect(joining(",", "<", ">"));
    }
}
