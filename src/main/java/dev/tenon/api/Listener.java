package dev.tenon.api;

import dev.tenon.common.TenonException;
import java.io.IOException;
import java.util.List;

/** Hears what a script produces. All calls come on the thread that runs it, and what they throw fails the statement. */
public interface Listener {
    /** With {@code hive.cli.print.header}, the names that Hive prints above the result that begins next, unless its statement fails. */
    default void header(List<String> names) {}

    /** A result begins, with these columns. */
    default void begin(List<String> columns) throws IOException {}

    default void row(Row row) throws IOException {}

    /** The result is complete. */
    default void end() throws IOException {}

    /** Comes a few times a second while a query runs, and not at all for one that ends at once. */
    default void progress(Progress progress) {}

    /** A few lines on how a query ran. */
    default void summary(String text) {}

    default void warning(String text) {}

    /** A statement failed, and {@code hive.cli.errors.ignore} lets the script go on. */
    default void ignoredFailure(TenonException failure) {}
}
