package dev.tenon.storage.format.text.line;

import dev.tenon.storage.table.Oddities;
import dev.tenon.vector.Batch;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.Field;
import java.io.IOException;
import java.util.List;

/** How one table spells a row as a line. */
public interface Dialect {
    List<Field> columns();

    LineFormat lines();

    /** Whether a line is skipped, for having nothing in it. */
    boolean isBlank(Line line);

    /** The most bytes of a file, unless it is compressed, that are sure to be read by one task from its start. */
    default long wholeFileBytes() {
        return lines().canSplit() ? 0 : Long.MAX_VALUE;
    }

    /** All the columns of some lines, as well as they can be made out. It is only for estimates. */
    Batch sample(BytesVector lines, String path);

    /** For the columns at some distinct positions. */
    RowParser parser(Lines lines, List<Integer> positions, int batchRows) throws IOException;

    RowSpelling spelling(LineBuffer line);

    /** The first line of a file, if its table skips one. */
    default byte[] header() {
        return new byte[0];
    }

    /** Makes rows of lines. */
    interface RowParser {
        /** Without rows at the end. */
        Batch next() throws IOException;

        Oddities oddities();
    }
}
