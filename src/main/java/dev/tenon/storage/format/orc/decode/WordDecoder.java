package dev.tenon.storage.format.orc.decode;

import dev.tenon.vector.LongVector;
import dev.tenon.vector.Vector;
import java.io.IOException;
import org.apache.orc.OrcProto;
import org.apache.orc.impl.PositionProvider;
import org.jspecify.annotations.Nullable;

/** Reads a column that has a word for each value. The values are decoded side by side, and only then moved apart for the NULLs. */
final class WordDecoder implements ColumnDecoder {
    /** The values that are not NULL. */
    interface Source {
        /** Fills the first words. */
        void read(long[] words, int count) throws IOException;

        void skip(long count) throws IOException;

        void seek(PositionProvider positions) throws IOException;

        default Vector vectorOf(long[] words, boolean @Nullable [] nulls) {
            return new LongVector(words, nulls);
        }
    }

    private final Presence presence;
    private final Source values;

    WordDecoder(StripeData stripe, int column, Source values) throws IOException {
        presence = new Presence(stripe.open(column, OrcProto.Stream.Kind.PRESENT));
        this.values = values;
    }

    @Override
    public Vector read(int size) throws IOException {
        boolean[] nulls = presence.nulls(size);
        int present = Presence.present(nulls, size);
        long[] words = new long[size];
        values.read(words, present);
        Presence.spread(words, present, nulls);
        return values.vectorOf(words, nulls);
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
