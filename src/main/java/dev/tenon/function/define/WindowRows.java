package dev.tenon.function.define;

import dev.tenon.vector.Vector;
import java.io.IOException;

/**
 * Some consecutive rows of a window, as one call sees them. All the window's rows lie in order, partition after partition, and
 * are known by their positions there, wherever they are stored. Each array has an entry for each of these rows. A start is
 * the position of a first row, and an end is one past a last row.
 */
public interface WindowRows {
    long[] positions();

    long[] partitionStarts() throws IOException;

    long[] partitionEnds() throws IOException;

    /** Peers are the rows of a partition that tie in its order. */
    long[] peerStarts() throws IOException;

    long[] peerEnds() throws IOException;

    /** How many groups of peers start at or before each position, in all partitions together. */
    long[] peerGroupsThrough(long[] positions) throws IOException;

    long[] frameStarts() throws IOException;

    long[] frameEnds() throws IOException;

    /** Its value in each of these rows. */
    Vector argument(int index);

    /** The first argument at each position, or NULL for a negative one. */
    Vector valuesAt(long[] positions) throws IOException;

    /** How many candidates lie before each position. Every row is one, but for those that IGNORE NULLS leaves out. */
    long[] candidatesBefore(long[] positions) throws IOException;

    /** The positions of the candidates with these numbers. A number that none has gives a position outside every partition. */
    long[] candidates(long[] numbers) throws IOException;
}
