package dev.tenon.storage.format.orc;

import dev.tenon.vector.Vector;
import java.io.IOException;

/** Some rows of a file, whose columns are decoded only when they are asked for. That must be before the reader goes on. */
interface Decoded {
    int size();

    /** By its place among the columns that are read, in the order of the file. */
    Vector column(int place) throws IOException;
}
