package dev.tenon.function.aggregate;

import dev.tenon.common.Units;
import dev.tenon.expression.Input;
import dev.tenon.function.define.Accumulator;
import dev.tenon.value.Utf8;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Type;
import dev.tenon.vector.Vector;
import dev.tenon.vector.Vectors;
import dev.tenon.vector.key.GrowingColumn;
import dev.tenon.vector.key.NestedKeys;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** MIN and MAX of nested values. Each new best value is appended, and those that it displaced are dropped now and then. */
final class NestedExtremes extends Accumulator.Sized {
    private static final long SLACK_BYTES = 16 * Units.KB;

    /** A state is held as a value and as a key, and a value takes a word for what a key says in a byte or two. */
    private static final long KEY_TO_STATE = 4;

    private final Type type;
    private final int sign;
    private final boolean nullIsLeast;
    private GrowingColumn values;
    private GrowingColumn keys = new GrowingColumn(Type.BINARY);

    /** Where each group's value is. While a batch is merged, the complement of a row that has taken the lead. */
    private int[] places = new int[0];

    private long bytesWhenTidy;

    NestedExtremes(Type type, int sign, boolean nullIsLeast) {
        this.nullIsLeast = nullIsLeast;
        this.type = type;
        this.sign = sign;
        values = new GrowingColumn(type);
    }

    @Override
    protected void resize(int capacity) {
        places = Arrays.copyOf(places, capacity);
    }

    @Override
    protected void mergePresent(Vector states, int[] groups) {
        BytesVector added = NestedKeys.of(type, states, nullIsLeast);
        BytesVector kept = (BytesVector) keys.view();
        for (int row = 0; row < groups.length; row++) {
            int place = places[groups[row]];
            if (!seen[groups[row]] || (place < 0 ? beats(added, row, added, ~place) : beats(added, row, kept, place))) {
                places[groups[row]] = ~row;
                seen[groups[row]] = true;
            }
        }
        int[] winners = IntStream.range(0, groups.length)
                .filter(row -> places[groups[row]] == ~row)
                .toArray();
        keep(states, added, winners, Input.pick(groups, winners));
        if (bytes() > 2 * bytesWhenTidy + SLACK_BYTES) {
            tidy();
        }
    }

    private boolean beats(BytesVector one, int row, BytesVector other, int otherRow) {
        return sign
                        * Arrays.compareUnsigned(
                                one.data(),
                                one.start(row),
                                Utf8.end(one, row),
                                other.data(),
                                other.start(otherRow),
                                Utf8.end(other, otherRow))
                > 0;
    }

    private void keep(Vector source, Vector sourceKeys, int[] rows, int[] groups) {
        for (int index = 0; index < groups.length; index++) {
            places[groups[index]] = values.size() + index;
        }
        values.append(source.gather(rows, 0, rows.length));
        keys.append(sourceKeys.gather(rows, 0, rows.length));
    }

    private void tidy() {
        Vector oldValues = values.view();
        Vector oldKeys = keys.view();
        values = new GrowingColumn(type);
        keys = new GrowingColumn(Type.BINARY);
        int[] groups = Rows.where(seen, true);
        keep(oldValues, oldKeys, Input.pick(places, groups), groups);
        bytesWhenTidy = bytes();
    }

    @Override
    protected Vector statesOf(int from, int to) {

        // A group without rows gets the NULL that is put first.
        int[] present = IntStream.range(from, to).filter(group -> seen[group]).toArray();
        Vector best = values.view()
                .gather(Input.pick(places, present), 0, present.length)
                .compact();
        int[] rows = new int[to - from];
        for (int index = 0; index < present.length; index++) {
            rows[present[index] - from] = index + 1;
        }
        return Vectors.concatenate(List.of(Vectors.allNull(type, 1), best)).gather(rows, 0, rows.length);
    }

    @Override
    public long bytesOf(int group) {
        return seen[group] ? KEY_TO_STATE * ((BytesVector) keys.view()).length(places[group]) : 0;
    }

    @Override
    public long ceilingBytes() {
        return 0;
    }

    @Override
    public long bytes() {
        return (1L + Integer.BYTES) * places.length + values.bytes() + keys.bytes();
    }
}
