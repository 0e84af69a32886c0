package dev.tenon.sql.script;

import dev.tenon.common.TenonException;
import java.util.function.IntSupplier;
import java.util.function.Supplier;

/** A place in a script. Its line and column are worked out only when an error needs them. */
public final class Position {
    /** How much of a long line is shown on either side of the caret. */
    private static final int CONTEXT = 60;

    private final Script script;
    private final IntSupplier offset;

    Position(Script script, IntSupplier offset) {
        this.script = script;
        this.offset = offset;
    }

    /** A mistake at this place: the message, then the script's line with a caret. */
    public TenonException error(String message) {
        String text = script.text();
        int caret = offset.getAsInt();
        int lineStart = text.lastIndexOf('\n', caret - 1) + 1;
        int lineEnd = text.indexOf('\n', caret) < 0 ? text.length() : text.indexOf('\n', caret);
        long line =
                1 + text.chars().limit(lineStart).filter(unit -> unit == '\n').count();
        int column = 1 + text.codePointCount(lineStart, caret);
        int first = Math.max(lineStart, caret - CONTEXT);
        int last = Math.min(lineEnd, caret + CONTEXT);
        String before = (first > lineStart ? "..." : "") + text.substring(first, caret);
        String after = text.substring(caret, last) + (last < lineEnd ? "..." : "");
        return new PlacedException(script.name() + ", line " + line + ", column " + column + ": " + message + "\n  "
                + before + after + "\n  " + before.replaceAll("[^\t]", " ") + "^");
    }

    public TenonException unsupported(String feature) {
        return error(feature + " is not supported.");
    }

    /** Runs an action, and gives this place to any mistake of the user's that it reports without one. */
    public <T> T blame(Supplier<T> action) {
        try {
            return action.get();
        } catch (TenonException failure) {
            boolean needsPlace =
                    failure.category() == TenonException.Category.USAGE && !(failure instanceof PlacedException);
            throw needsPlace ? error(failure.getMessage()) : failure;
        }
    }

    private static final class PlacedException extends TenonException {
        private static final long serialVersionUID = 1;

        PlacedException(String message) {
            super(Category.USAGE, message, null);
        }
    }
}
