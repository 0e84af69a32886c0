package dev.tenon.storage.format.orc.decode;

import dev.tenon.vector.LongVector;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Vector;
import java.io.IOException;
import org.apache.orc.OrcProto;
import org.apache.orc.impl.PositionProvider;
import org.jspecify.annotations.Nullable;

/** Reads a column that has a word for each value. The values are decoded side by side, and only then picked, or moved apart for the NULLs. */
final class WordDecoder implements ColumnDecoder {
    /** The values that are not NULL. */
    interface Source {
        /** Fills the first words. */
        void read(long[] words, int count) throws IOException;

        void skip(long count) throws IOException;

        void seek(PositionProvider positions) throws IOException;

        default Vector vectorOf(LongVector words) {
            return words;
        }
    }

    private final Presence presence;
    private final Source values;
    private final Scratch scratch;

    WordDecoder(StripeData stripe, int column, Source values, Scratch scratch) throws IOException {
        presence = new Presence(stripe.open(column, OrcProto.Stream.Kind.PRESENT));
        this.values = values;
        this.scratch = scratch;
    }

    @Override
    public Vector read(int size, int @Nullable [] rows) throws IOException {
        PresentRows present = presence.next(size);
        long[] words = present == null && rows == null ? new long[size] : scratch.values(size);
        values.read(words, present == null ? size : present.count());
        if (present == null) {
            return values.vectorOf(
                    new LongVector(rows == null ? words : Rows.gather(words, rows, 0, rows.length), null));
        }
        return values.vectorOf(rows == null ? present.spread(words) : present.pick(words, rows));
    }

    @Override
    public void skip(long rows) throws IOException {
        values.skip(presence.skip(rows));
    }

    @Override
    public void seek(PositionProvider positions) throws IOException {
        presence.seek(positions);
        values.seek(positions);
    }
}
