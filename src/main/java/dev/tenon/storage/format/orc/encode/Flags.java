package dev.tenon.storage.format.orc.encode;

import dev.tenon.vector.Rows;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.apache.orc.impl.OutStream;
import org.apache.orc.impl.RunLengthByteWriter;

/**
 * A flag for each value of a stripe. They are kept as bits and encoded only at its end, because those that say which values are
 * present are mostly not needed at all.
 */
final class Flags {
    private final BitSet unset = new BitSet();
    private final List<Integer> groupStarts = new ArrayList<>();
    private int size;

    void addSet(int count) {
        size = Math.addExact(size, count);
    }

    /** Adds a flag for each, which is set where this one is not. */
    void addInverse(boolean[] flags) {
        for (int row : Rows.where(flags, true)) {
            unset.set(size + row);
        }
        addSet(flags.length);
    }

    void startGroup() {
        groupStarts.add(size);
    }

    boolean areAllSet() {
        return unset.isEmpty();
    }

    long bytes() {
        return unset.size() / Byte.SIZE;
    }

    /** Adds to each group's positions. */
    void writeTo(OutStream out, List<Positions> groups) throws IOException {
        RunLengthByteWriter runs = new RunLengthByteWriter(out);
        byte[] inverse = unset.toByteArray();
        int written = 0;
        for (int group = 0; group <= groupStarts.size(); group++) {
            int end = group < groupStarts.size() ? groupStarts.get(group) / Byte.SIZE : (int) ((size + 7L) / Byte.SIZE);
            for (; written < end; written++) {
                // ORC counts bits from the highest.
                runs.write((byte) ~(written < inverse.length ? Integer.reverse(inverse[written]) >>> 24 : 0));
            }
            if (group < groupStarts.size()) {
                runs.getPosition(groups.get(group));
                groups.get(group).addPosition(groupStarts.get(group) % Byte.SIZE);
            }
        }
        runs.flush();
    }
}
