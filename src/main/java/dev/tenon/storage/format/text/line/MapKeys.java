package dev.tenon.storage.format.text.line;

import dev.tenon.vector.Batch;
import dev.tenon.vector.ListVector;
import dev.tenon.vector.Slices;
import dev.tenon.vector.StructVector;
import dev.tenon.vector.Type;
import dev.tenon.vector.Vector;
import dev.tenon.vector.key.KeyFormat;
import dev.tenon.vector.key.Keys;
import java.util.Arrays;
import java.util.List;

/** Hive's rule for the maps of a text file: one entry of each key counts, and one whose key is NULL does not. */
public final class MapKeys {
    /** Which of the values of a key. It stands where the first did. */
    public enum Winner {
        FIRST,
        LAST
    }

    private MapKeys() {}

    /** The given maps must not share entries. */
    public static ListVector distinct(Type type, ListVector maps, Winner winner) {
        Type keyType = type.children().get(0).type();

        Vector column = ((StructVector) maps.elements()).members().get(0);
        Keys keys = KeyFormat.leading(List.of(keyType)).keysOf(new Batch(column.size(), List.of(column)));
        long[] hashes = keys.hashes();
        int[] kept = new int[column.size()];
        long[] slices = new long[maps.size()];
        // Open addressing, at most half full. A slot holds one more than the place of an entry among those kept.
        int[] slots = new int[0];
        int count = 0;
        for (int row = 0; row < slices.length; row++) {
            int first = count;
            int size = Integer.highestOneBit(maps.length(row)) * 4;
            slots = slots.length < size ? new int[size] : slots;
            Arrays.fill(slots, 0, size, 0);
            for (int entry = maps.start(row); entry < maps.start(row) + maps.length(row); entry++) {
                int slot = (int) hashes[entry] & (size - 1);
                while (slots[slot] != 0 && !keys.equal(entry, keys, kept[slots[slot] - 1])) {
                    slot = (slot + 1) & (size - 1);
                }
                if (slots[slot] == 0 && !column.isNull(entry)) {
                    kept[count++] = entry;
                    slots[slot] = count;
                } else if (slots[slot] != 0 && winner == Winner.LAST) {
                    kept[slots[slot] - 1] = entry;
                }
            }
            slices[row] = Slices.of(first, count - first);
        }
        return count == kept.length
                ? maps
                : new ListVector(maps.elements().gather(kept, 0, count), slices, maps.nulls());
    }
}
