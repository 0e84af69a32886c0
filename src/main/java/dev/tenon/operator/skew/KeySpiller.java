package dev.tenon.operator.skew;

import dev.tenon.operator.exchange.BlockFile;
import dev.tenon.operator.exchange.GroupedFile;
import dev.tenon.plan.Side;
import dev.tenon.plan.task.SpilledKey;
import dev.tenon.value.ValueText;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Rows;
import dev.tenon.vector.key.KeyFormat;
import dev.tenon.vector.key.Keys;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes one side's rows of hot keys to a file on the shared file system, grouped by whole key. */
public final class KeySpiller {
    /** A key by one of its rows. {@code next} is another key with the same hash. */
    private record Key(
            int number,
            long hash,
            Batch row,
            Keys keys,
            @Nullable Key next) {}

    private final Side side;
    private final KeyFormat format;
    private final GroupedFile file;
    private final HashIndex hashNumbers = new HashIndex();
    private final List<Key> keysByHash = new ArrayList<>();
    private final List<Key> spilled = new ArrayList<>();

    public KeySpiller(Side side, KeyFormat format, GroupedFile file) {
        this.side = side;
        this.format = format;
        this.file = file;
    }

    /** Spills the matchable rows whose hash is hot, and returns a flag for each row that it took. */
    public boolean[] spill(Batch batch, Keys keys, long[] hashes, HashIndex hot) throws IOException {
        boolean[] unmatchable = keys.unmatchable();
        boolean[] taken = new boolean[batch.size()];
        for (int row = 0; row < taken.length; row++) {
            taken[row] = hot.contains(hashes[row]) & (unmatchable == null || !unmatchable[row]);
        }
        int[] rows = Rows.where(taken, true);
        if (rows.length > 0) {
            int[] groups = new int[rows.length];
            for (int index = 0; index < rows.length; index++) {
                groups[index] = numberOf(batch, keys, rows[index], hashes[rows[index]]);
            }
            file.add(batch.select(rows), groups);
        }
        return taken;
    }

    private int numberOf(Batch batch, Keys keys, int row, long hash) {
        int hashNumber = hashNumbers.numberOf(hash);
        Key first = hashNumber == HashIndex.ABSENT ? null : keysByHash.get(hashNumber);
        for (Key key = first; key != null; key = key.next()) {
            if (keys.hashIsKey() || keys.equal(row, key.keys(), 0)) {
                return key.number();
            }
        }
        Batch keyRow = format.keyColumns(batch).slice(row, 1).compact();
        Key key = new Key(spilled.size(), hash, keyRow, format.ofKeyColumns().keysOf(keyRow), first);
        spilled.add(key);
        if (first == null) {
            hashNumbers.add(hash);
            keysByHash.add(key);
        } else {
            keysByHash.set(hashNumber, key);
        }
        return key.number();
    }

    /** Completes the file and lists what is in it. */
    public List<SpilledKey> finish() throws IOException {
        BlockFile written = file.finish();
        return spilled.stream()
                .map(key -> new SpilledKey(
                        side, key.hash(), key.keys().identity(0), text(key.row()), written.ranges(key.number())))
                .toList();
    }

    private List<@Nullable String> text(Batch keyRow) {
        return ValueText.ofRow(format.parts().stream().map(KeyFormat.Part::type).toList(), keyRow.columns());
    }
}
