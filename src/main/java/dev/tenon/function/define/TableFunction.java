package dev.tenon.function.define;

import java.util.function.Function;

/**
 * The part of a table function that a plan carries. Only its name travels between processes.
 *
 * @param independent whether what it makes of a row follows from that row alone, so that rows may be dropped before it
 */
public record TableFunction(String name, boolean independent, Fanout fanout, Function<TableCall, Generator> generator) {
    /** For estimates. */
    public interface Fanout {
        /** How many rows a call makes of one whose arguments take so many bytes. */
        double rows(TableCall call, double argumentBytes);
    }

    @Override
    public String toString() {
        return name;
    }
}
