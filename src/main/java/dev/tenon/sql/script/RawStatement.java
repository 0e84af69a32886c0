package dev.tenon.sql.script;

import java.util.function.IntSupplier;

/** One statement of a script, before its variables are replaced. */
public final class RawStatement {
    private final Script script;
    private final int start;
    private final String code;

    RawStatement(Script script, int start, String code) {
        this.script = script;
        this.start = start;
        this.code = code;
    }

    /** As the user wrote it, without the semicolon and the comments around it. */
    public String text() {
        return script.text().substring(start, start + code.length());
    }

    public Position position() {
        return at(0);
    }

    /** The text with blanks in place of its comments. */
    String code() {
        return code;
    }

    Position at(int index) {
        return at(() -> index);
    }

    Position at(IntSupplier index) {
        return new Position(script, () -> start + index.getAsInt());
    }
}
