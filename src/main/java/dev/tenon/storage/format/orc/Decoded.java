package dev.tenon.storage.format.orc;

import dev.tenon.vector.Vector;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Some rows of a file, whose columns are decoded only when they are asked for. That must be before the reader goes on. */
interface Decoded {
    int size();

    /** By its place among the columns that are read, in the order of the file, and once at most. Gives the named rows, or else all. */
    Vector column(int place, int @Nullable [] rows) throws IOException;
}
