package dev.tenon.sql.script;

import dev.tenon.common.TenonException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** A script's text, and its division into statements at the semicolons that are outside quotes and comments. */
public final class Script {
    private static final char BYTE_ORDER_MARK = '\uFEFF';

    /** These take paths and other free text, in which the signs of a comment are often no comment. */
    private static final Pattern FREE_TEXT = Pattern.compile("(?i)(set|add|dfs|source)\\s");

    private final String name;
    private final String text;

    private Script(String name, String text) {
        this.name = name;
        this.text = text;
    }

    /** Splits a text, which messages will call {@code name}. Empty statements are left out. */
    public static List<RawStatement> split(String name, String text) {
        if (text.length() > Limits.SCRIPT_LENGTH) {
            throw TenonException.usage(
                    Limits.passed(name, Limits.SCRIPT_LENGTH, "character", "Divide it into several scripts."));
        }
        String unmarked = text.indexOf(BYTE_ORDER_MARK) == 0 ? text.substring(1) : text;
        return new Script(name, unmarked.replace("\r\n", "\n").replace('\r', '\n')).statements();
    }

    String name() {
        return name;
    }

    String text() {
        return text;
    }

    private List<RawStatement> statements() {
        List<RawStatement> statements = new ArrayList<>();
        int position = skipBlanks(0);
        while (position < text.length()) {
            int start = position;
            boolean freeText =
                    FREE_TEXT.matcher(text).region(start, text.length()).lookingAt();
            StringBuilder code = new StringBuilder();
            while (position < text.length() && text.charAt(position) != ';') {
                boolean mayBeComment =
                        !freeText || (position > start && Character.isWhitespace(text.charAt(position - 1)));
                int end = mayBeComment ? commentEnd(position) : position;
                if (end > position) {
                    code.append(" ".repeat(end - position));
                } else {
                    end = quoteEnd(position);
                    code.append(text, position, end);
                }
                position = end;
            }
            statements.add(new RawStatement(this, start, code.toString().stripTrailing()));
            position = skipBlanks(position);
        }
        return statements;
    }

    /** Passes what lies between statements, where files that were put end to end also leave byte-order marks. */
    private int skipBlanks(int start) {
        int position = start;
        while (position < text.length()) {
            char next = text.charAt(position);
            boolean blank = Character.isWhitespace(next) || next == ';' || next == BYTE_ORDER_MARK;
            int end = blank ? position + 1 : commentEnd(position);
            if (end == position) {
                break;
            }
            position = end;
        }
        return position;
    }

    /** The end of the comment that starts here, or {@code start} if none does. A hint is not a comment. */
    private int commentEnd(int start) {
        if (text.startsWith("--", start)) {
            int end = text.indexOf('\n', start);
            return end < 0 ? text.length() : end;
        }
        if (!text.startsWith("/*", start) || text.startsWith("/*+", start)) {
            return start;
        }
        int end = text.indexOf("*/", start + 2);
        if (end < 0) {
            throw new Position(this, () -> start).error("This comment is never closed. End it with */.");
        }
        return end + 2;
    }

    /** The end of the quoted text that starts here, or else of this one character. */
    private int quoteEnd(int start) {
        char quote = text.charAt(start);
        if (quote != '\'' && quote != '"' && quote != '`') {
            return start + 1;
        }
        for (int position = start + 1; position < text.length(); position++) {
            if (text.charAt(position) == quote) {
                return position + 1;
            }
            if (text.charAt(position) == '\\' && quote != '`') {
                position++;
            }
        }
        throw new Position(this, () -> start)
                .error("This " + quote + " is never closed. Look for a missing one here or earlier.");
    }
}
