package dev.tenon.vector.key;

import dev.tenon.vector.BytesVector;
import dev.tenon.vector.ListVector;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.PairVector;
import dev.tenon.vector.Slices;
import dev.tenon.vector.StructVector;
import dev.tenon.vector.Type;
import dev.tenon.vector.Vector;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Spells each nested value as bytes that are equal, and ordered, exactly as the values are. From there on a nested key is a
 * string like any other.
 *
 * <p>Arrays go by their elements and structs by their members, from the first on. A map is the array of its entries in sorted
 * order, so the order in which it holds them does not matter. Within a value, NULL equals NULL.
 */
public final class NestedKeys {
    // A value starts with one of these bytes. That of a word also tells its sign and length, and lies around PRESENT.
    private static final int END = 0;
    private static final int LEAST_NULL = 1;
    private static final int PRESENT = 0x80;
    private static final int GREATEST_NULL = 0xFF;

    /** Goes before the bytes 0 and 1 of a string, so that none looks like its end. */
    private static final int ESCAPE = 1;

    private interface Speller {
        void spell(int row);
    }

    private final int ofNull;

    /** Absent in the first pass, which only measures. */
    private byte @Nullable [] data;

    private int length;

    private NestedKeys(boolean nullIsLeast) {
        ofNull = nullIsLeast ? LEAST_NULL : GREATEST_NULL;
    }

    /** NULL rows stay NULL. {@code nullIsLeast} places those within a value. */
    public static BytesVector of(Type type, Vector values, boolean nullIsLeast) {
        NestedKeys keys = new NestedKeys(nullIsLeast);
        Speller speller = keys.ofPresent(type, values);
        long[] slices = keys.spellAll(values, speller);
        byte[] data = new byte[keys.length];
        keys.data = data;
        keys.spellAll(values, speller);
        return new BytesVector(data, slices, values.nulls());
    }

    private long[] spellAll(Vector values, Speller speller) {
        long[] slices = new long[values.size()];
        length = 0;
        for (int row = 0; row < slices.length; row++) {
            int start = length;
            if (!values.isNull(row)) {
                speller.spell(row);
            }
            slices[row] = Slices.of(start, length - start);
        }
        return slices;
    }

    private Speller ofAny(Type type, Vector values) {
        Speller present = ofPresent(type, values);
        boolean[] nulls = values.nulls();
        return nulls == null
                ? present
                : row -> {
                    if (nulls[row]) {
                        put(ofNull);
                    } else {
                        present.spell(row);
                    }
                };
    }

    private Speller ofPresent(Type type, Vector values) {
        return switch (type.layout()) {
            case LONG -> {
                LongVector words = (LongVector) values;
                yield type.isFloatingPoint()
                        ? row -> putWord(SortKeys.flipNegative(Double.doubleToLongBits(words.doubleAt(row) + 0.0)))
                        : row -> putWord(words.values()[row]);
            }
            case PAIR -> {
                PairVector pairs = (PairVector) values;
                yield row -> {
                    putWord(pairs.high()[row]);
                    putBytes(pairs.low()[row], Long.BYTES);
                };
            }
            case BYTES -> row -> putString((BytesVector) values, row);
            case LIST -> ofLists(type, (ListVector) values);
            case STRUCT -> ofStructs(type, (StructVector) values);
        };
    }

    private Speller ofLists(Type type, ListVector lists) {
        Speller elements = ofAny(type.elementType(), lists.elements());
        boolean sorted = type.kind() == Type.Kind.MAP;
        return row -> {
            put(PRESENT);
            byte[] target = data;
            if (sorted && target != null && lists.length(row) > 1) {
                putSorted(elements, lists.start(row), lists.length(row), target);
            } else {
                for (int index = 0; index < lists.length(row); index++) {
                    elements.spell(lists.start(row) + index);
                }
            }
            put(END);
        };
    }

    private void putSorted(Speller entries, int first, int count, byte[] target) {
        int start = length;
        byte[][] spelled = new byte[count][];
        for (int index = 0; index < count; index++) {
            entries.spell(first + index);
            spelled[index] = Arrays.copyOfRange(target, start, length);
            length = start;
        }
        Arrays.sort(spelled, Arrays::compareUnsigned);
        for (byte[] entry : spelled) {
            System.arraycopy(entry, 0, target, length, entry.length);
            length += entry.length;
        }
    }

    private Speller ofStructs(Type type, StructVector structs) {
        List<Type> types = type.memberTypes();
        Speller[] members = new Speller[types.size()];
        Arrays.setAll(
                members, index -> ofAny(types.get(index), structs.members().get(index)));
        return row -> {
            put(PRESENT);
            for (Speller member : members) {
                member.spell(row);
            }
        };
    }

    /** Only the bytes that differ from the sign. More of them mean a number further from zero. */
    private void putWord(long word) {
        int bytes = Long.BYTES - Long.numberOfLeadingZeros(word < 0 ? ~word : word) / Byte.SIZE;
        put(word < 0 ? PRESENT - 1 - bytes : PRESENT + bytes);
        putBytes(word, bytes);
    }

    private void putBytes(long word, int count) {
        for (int index = count - 1; index >= 0; index--) {
            put((int) (word >>> (index * Byte.SIZE)));
        }
    }

    private void putString(BytesVector strings, int row) {
        put(PRESENT);
        int end = strings.start(row) + strings.length(row);
        for (int position = strings.start(row); position < end; position++) {
            int unit = Byte.toUnsignedInt(strings.data()[position]);
            if (unit <= ESCAPE) {
                put(ESCAPE);
            }
            put(unit);
        }
        put(END);
    }

    private void put(int unit) {
        if (data != null) {
            data[length] = (byte) unit;
        }
        length = Math.incrementExact(length);
    }
}
