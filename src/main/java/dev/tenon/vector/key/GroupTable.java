package dev.tenon.vector.key;

import dev.tenon.vector.Batch;
import dev.tenon.vector.Hashing;
import dev.tenon.vector.Nulls;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Type;
import dev.tenon.vector.Vector;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Numbers distinct keys in order of arrival.
 *
 * <p>A slot is one word: half of a key's hash, and its group. A batch is looked up by hashes alone, and its keys are then
 * compared with those of the groups, a column at a time. The rare row that landed in a stranger's group scrambles its hash
 * and goes round again. Groups are never removed, so every row with that key takes the same detour.
 */
public final class GroupTable {
    private static final int SLOTS_PER_GROUP = 2;

    private final KeyFormat format;
    /** One for each part of the key, as {@link Keys} compares it, and then one for each nested part, as it is. */
    private final List<GrowingColumn> columns;

    private final List<KeyFormat.Part> nested;
    private final @Nullable RecentKeys recent;

    /** The hash's low half above the group's number plus one, or zero. */
    private long[] slots = new long[0];

    private int size;

    public GroupTable(KeyFormat format) {
        this.format = format;
        nested = format.parts().stream().filter(part -> part.type().isNested()).toList();
        columns = Stream.concat(
                        format.parts().stream().map(part -> part.type().isNested() ? Type.BINARY : part.type()),
                        nested.stream().map(KeyFormat.Part::type))
                .map(GrowingColumn::new)
                .toList();
        boolean anyStrings =
                format.parts().stream().anyMatch(part -> part.type().layout() == Type.Layout.BYTES);
        recent = anyStrings && nested.isEmpty() ? new RecentKeys(columns.size()) : null;
    }

    public int size() {
        return size;
    }

    /** The group of each row. */
    public int[] groupsOf(Batch batch) {
        if (columns.isEmpty()) {
            size = 1;
            return new int[batch.size()];
        }
        if (recent == null) {
            return lookUp(format, batch);
        }
        Batch keys = format.keyColumns(batch);
        return recent.groupsOf(keys, size, rows -> lookUp(format.ofKeyColumns(), keys.select(rows)));
    }

    private int[] lookUp(KeyFormat layout, Batch batch) {
        Keys keys = layout.keysOf(batch);
        return groupsOf(
                new Batch(
                        batch.size(),
                        Stream.concat(
                                        IntStream.range(0, format.parts().size())
                                                .mapToObj(keys::column),
                                        nested.stream().map(part -> batch.column(part.position())))
                                .toList()),
                keys.hashes());
    }

    public int[] groupsOf(Batch keys, long[] hashes) {
        makeRoom(size + hashes.length);
        int[] groups = new int[hashes.length];
        int[] founders = findOrAdd(hashes, groups);
        boolean[] differs = new boolean[hashes.length];
        for (int index = 0; index < columns.size(); index++) {
            columns.get(index).append(keys.column(index).gather(founders, 0, founders.length));
        }
        for (int index = 0; index < format.parts().size(); index++) {
            Keys.markUnequal(keys.column(index), columns.get(index).view(), groups, differs);
        }
        if (Nulls.ifAny(differs) != null) {
            int[] strays = Rows.where(differs, true);
            long[] scrambled = Arrays.stream(strays)
                    .mapToLong(row -> Hashing.mix(hashes[row]))
                    .toArray();
            int[] own = groupsOf(keys.select(strays), scrambled);
            for (int index = 0; index < strays.length; index++) {
                groups[strays[index]] = own[index];
            }
        }
        return groups;
    }

    /** Returns the rows that began a group. */
    private int[] findOrAdd(long[] hashes, int[] groups) {
        findAtHome(hashes, groups);
        int[] rest = Rows.whereNegative(groups);
        int[] founders = new int[rest.length];
        int before = size;
        for (int row : rest) {
            int slot = slotOf((int) hashes[row]);
            if (slots[slot] == 0) {
                founders[size - before] = row;
                slots[slot] = (hashes[row] << Integer.SIZE) | ++size;
            }
            groups[row] = (int) slots[slot] - 1;
        }
        return Arrays.copyOf(founders, size - before);
    }

    /**
     * Finds the rows whose hash is in the first slot that it may be in, which most are, and gives -1 for the others. No branch depends on a slot, so
     * cache misses overlap, and the slots of the other rows are in the cache afterwards.
     */
    private void findAtHome(long[] hashes, int[] groups) {
        for (int row = 0; row < hashes.length; row++) {
            long entry = slots[Hashing.slot(hashes[row], slots.length)];
            long difference = Integer.toUnsignedLong((int) (entry >>> Integer.SIZE) ^ (int) hashes[row]);
            groups[row] = ((int) entry - 1) | (int) (-difference >> 63);
        }
    }

    private int slotOf(int hash) {
        int slot = Hashing.slot(hash, slots.length);
        while (slots[slot] != 0 && (int) (slots[slot] >>> Integer.SIZE) != hash) {
            slot = slot + 1 == slots.length ? 0 : slot + 1;
        }
        return slot;
    }

    private void makeRoom(int groups) {
        if (groups * SLOTS_PER_GROUP > slots.length) {
            long[] old = slots;
            slots = new long[Math.max(groups * SLOTS_PER_GROUP, 2 * old.length)];
            for (long entry : old) {
                if (entry != 0) {
                    slots[slotOf((int) (entry >>> Integer.SIZE))] = entry;
                }
            }
        }
    }

    public Stream<Vector> keys(int from, int to) {
        List<KeyFormat.Part> parts = format.parts();
        return IntStream.range(0, parts.size())
                .map(index ->
                        parts.get(index).type().isNested() ? parts.size() + nested.indexOf(parts.get(index)) : index)
                .mapToObj(index -> columns.get(index).slice(from, to));
    }

    public long bytes() {
        return (long) Long.BYTES * slots.length
                + (recent == null ? 0 : recent.bytes())
                + columns.stream().mapToLong(GrowingColumn::bytes).sum();
    }
}
