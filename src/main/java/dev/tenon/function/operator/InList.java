package dev.tenon.function.operator;

import dev.tenon.expression.Call;
import dev.tenon.expression.Coercions;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Input;
import dev.tenon.expression.Kernel;
import dev.tenon.expression.Literal;
import dev.tenon.function.define.Invocation;
import dev.tenon.value.NullFlags;
import dev.tenon.value.Words;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Hashing;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Type;
import dev.tenon.vector.Vector;
import dev.tenon.vector.Vectors;
import dev.tenon.vector.key.KeyFormat;
import dev.tenon.vector.key.Keys;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** {@code x IN (literal, ...)} as a hash set, which takes its idea of equality from the joins' {@link Keys}. */
public final class InList implements Kernel {
    private final Kernel value;
    private final KeyFormat format;
    private final Keys members;
    private final long[] memberHashes;
    private final boolean holdsNull;

    /** Open addressing. Each slot has 1 + a member's row, or 0 when it is free. */
    private final int[] slots;

    static Kernel compile(Call call, List<Kernel> arguments) {
        List<Vector> rows = arguments.stream()
                .skip(1)
                .map(member -> ((Kernel.Constant) member).row())
                .toList();
        Vector list = Vectors.concatenate(rows);
        Type type = call.argument(0).type();
        return list instanceof LongVector words && !type.isFloatingPoint() && InRange.suits(words)
                ? new InRange(arguments.get(0), words)
                : new InList(arguments.get(0), type, list);
    }

    private InList(Kernel value, Type type, Vector list) {
        this.value = value;
        format = keyFormat(type);
        members = keys(format, list);
        memberHashes = members.hashes();
        holdsNull = IntStream.range(0, list.size()).anyMatch(list::isNull);
        slots = new int[8 * Integer.highestOneBit(list.size())];
        for (int row = 0; row < list.size(); row++) {
            if (!list.isNull(row)) {
                slots[slotOf(members, row, memberHashes[row])] = row + 1;
            }
        }
    }

    public static KeyFormat keyFormat(Type type) {
        return new KeyFormat(List.of(new KeyFormat.Part(0, type, false)));
    }

    public static Keys keys(KeyFormat format, Vector values) {
        return format.keysOf(new Batch(values.size(), List.of(values)));
    }

    /** Each item is compared as {@code =} would compare it. The literals that share a type share a set. */
    static Expression resolve(Invocation given) {
        given.expect(2, Invocation.ANY);
        Map<Type, List<Expression>> lists = new LinkedHashMap<>();
        List<Expression> others = new ArrayList<>();
        for (Expression item : given.arguments().subList(1, given.size())) {
            if (Coercions.isReference(given.get(0)) && isDropped(item, given.type(0))) {
                continue;
            }
            List<Expression> sides = Coercions.comparable(given.get(0), item, given.settings());
            Expression left = sides.get(0);
            if (sides.get(1) instanceof Literal literal && !(left instanceof Literal)) {
                lists.computeIfAbsent(left.type(), type -> new ArrayList<>(List.of(left)))
                        .add(literal);
            } else {
                others.add(given.catalog().exactly(Call.EQUAL, Type.BOOLEAN, sides));
            }
        }
        List<Expression> terms = Stream.concat(
                        lists.values().stream().map(list -> given.returning(Type.BOOLEAN, list)), others.stream())
                .toList();
        return terms.isEmpty() ? Literal.FALSE : Expressions.or(terms);
    }

    /** Hive drops a constant that does not convert to the column's type, so that it makes no result NULL. */
    private static boolean isDropped(Expression item, Type column) {
        if (!(item instanceof Literal literal) || literal.value() == null) {
            return false;
        }
        String text = literal.value().toString();
        Type type = literal.type();
        if (column.isIntegral() && (type.isText() || type.isIntegral() || type.isFloatingPoint())) {
            // By way of a decimal, which reads an exponent.
            Expression number = Coercions.cast(new Literal(Type.STRING, text), Type.decimal(Type.MAX_PRECISION, 19));
            return !text.equals(text.strip())
                    || !Coercions.inTypeOfOther(number, column).type().equals(column);
        }
        if (column.isNumeric() && type.isText()) {
            return Coercions.cast(literal, Type.DOUBLE).equals(new Literal(Type.DOUBLE, null));
        }
        String counted = column.kind() == Type.Kind.CHAR ? text.stripTrailing() : text;
        return column.isText()
                && column.precision() > 0
                && type.equals(Type.STRING)
                && counted.codePointCount(0, counted.length()) > column.precision();
    }

    /** The slot that holds a key, or the free one where it belongs. */
    private int slotOf(Keys keys, int row, long hash) {
        for (int slot = Hashing.slot(hash, slots.length); ; slot = (slot + 1) & (slots.length - 1)) {
            int member = slots[slot] - 1;
            if (member < 0
                    || (memberHashes[member] == hash && (keys.hashIsKey() || keys.equal(row, members, member)))) {
                return slot;
            }
        }
    }

    @Override
    public Vector evaluate(Input input) {
        Vector values = value.evaluate(input);
        Keys keys = keys(format, values);
        long[] hashes = keys.hashes();
        long[] found = new long[hashes.length];
        NullFlags nulls = new NullFlags(values);
        for (int row = 0; row < found.length; row++) {
            found[row] = Words.of(!nulls.isSet(row) && slots[slotOf(keys, row, hashes[row])] != 0);
            if (holdsNull && found[row] == 0) {
                nulls.set(row);
            }
        }
        return new LongVector(found, nulls.toArray());
    }
}
