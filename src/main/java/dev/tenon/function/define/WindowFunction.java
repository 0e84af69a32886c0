package dev.tenon.function.define;

import dev.tenon.vector.Vector;
import java.io.IOException;

/** The part of a window function that a plan carries. Only its name travels between processes. */
public record WindowFunction(String name, Kind kind, Code code) {
    /** Gives the value of each of some rows. */
    public interface Code {
        Vector compute(WindowRows rows) throws IOException;
    }

    /** What a row's value follows from. */
    public enum Kind {
        /** The number of rows before it. */
        ROWS_BEFORE,
        /** The number of rows before its peers. */
        ROWS_BEFORE_PEERS,
        /** The number of groups of peers before its own. */
        GROUPS_BEFORE,
        /** Where its peers lie in the whole partition. */
        PLACE_OF_PEERS,
        /** Where it lies in the whole partition. */
        PLACE_OF_ROW,
        /** The row at some distance. */
        NEIGHBOUR,
        /** One of the rows of its frame. */
        ROW_OF_FRAME;

        /** Whether it counts up from 1 along the order, whatever rows follow. */
        public boolean isRank() {
            return this == ROWS_BEFORE || this == ROWS_BEFORE_PEERS || this == GROUPS_BEFORE;
        }

        /** Whether the order among peers, which no query decides, can change it. */
        public boolean tellsPeersApart() {
            return this != ROWS_BEFORE_PEERS && this != GROUPS_BEFORE && this != PLACE_OF_PEERS;
        }
    }

    @Override
    public String toString() {
        return name;
    }
}
