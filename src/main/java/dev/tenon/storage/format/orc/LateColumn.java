package dev.tenon.storage.format.orc;

import dev.tenon.storage.format.orc.decode.ColumnDecoder;
import dev.tenon.vector.Vector;
import java.io.IOException;
import org.apache.orc.impl.PositionProvider;
import org.jspecify.annotations.Nullable;

/** A decoder that stays behind while nobody wants its values, and then catches up, by the index if that is shorter. */
final class LateColumn {
    /** The index of a stripe's row groups. */
    interface Index {
        long stride();

        PositionProvider positions(int column, int group) throws IOException;
    }

    private final int column;
    private final ColumnDecoder decoder;
    private final Index index;
    private long row;

    LateColumn(int column, ColumnDecoder decoder, Index index) {
        this.column = column;
        this.decoder = decoder;
        this.index = index;
    }

    Vector read(long first, int size, int @Nullable [] rows) throws IOException {
        if (first < row) {
            throw new IllegalStateException("These rows have been read already");
        }
        moveTo(first);
        row += size;
        return decoder.read(size, rows);
    }

    void moveTo(long first) throws IOException {
        long groupStart = index.stride() > 0 ? first - first % index.stride() : 0;
        if (groupStart > row) {
            decoder.seek(index.positions(column, (int) (first / index.stride())));
            row = groupStart;
        }
        skipTo(first);
    }

    /** Without the index, which would lose what the decoder has measured ahead. */
    void skipTo(long first) throws IOException {
        if (first > row) {
            decoder.skip(first - row);
            row = first;
        }
    }
}
