package dev.tenon.sql.script;

import dev.tenon.common.TenonException;
import java.util.ArrayList;
import java.util.List;

/** A statement with its variables replaced, which remembers where each character came from. */
public final class Substitution {
    /** The variable from {@code rawStart} to {@code rawEnd} became the text from {@code start} to {@code end}. */
    private record Replacement(int rawStart, int rawEnd, int start, int end) {}

    private final RawStatement raw;
    private final Variables variables;
    private final List<Replacement> replacements = new ArrayList<>();
    private final String text;
    private long charactersRead;

    public Substitution(RawStatement raw, Variables variables) {
        this.raw = raw;
        this.variables = variables;
        text = expand(raw.code(), 0);
    }

    private Substitution(RawStatement raw) {
        this.raw = raw;
        variables = Variables.NONE;
        text = raw.code();
    }

    /** For a text whose variables were replaced when it was first read. */
    public static Substitution none(RawStatement raw) {
        return new Substitution(raw);
    }

    public String text() {
        return text;
    }

    /** The place of a code point of {@link #text}. Within a variable's value, that is the variable. */
    public Position at(int codePoint) {
        return raw.at(() -> {
            int index = text.offsetByCodePoints(0, codePoint);
            int shift = 0;
            for (Replacement replacement : replacements) {
                if (index < replacement.start()) {
                    break;
                }
                if (index < replacement.end()) {
                    return replacement.rawStart();
                }
                shift = replacement.rawEnd() - replacement.end();
            }
            return index + shift;
        });
    }

    /** As in Hive, both the name and the value of a variable may hold others. */
    private String expand(String source, int depth) {
        charactersRead += source.length();
        if (charactersRead > Limits.SCRIPT_LENGTH) {
            throw TenonException.usage(Limits.passed(
                    "With its variables, the statement", Limits.SCRIPT_LENGTH, "character", "Shorten their values."));
        }
        StringBuilder result = new StringBuilder();
        int copied = 0;
        for (int start = source.indexOf("${"); start >= 0; start = source.indexOf("${", Math.max(copied, start + 1))) {
            int end = referenceEnd(source, start);
            if (end < 0) {
                continue;
            }
            String name = source.substring(start + 2, end - 1);
            result.append(source, copied, start);
            if (depth == 0) {
                String value = raw.at(start).blame(() -> valueOf(name, depth));
                replacements.add(new Replacement(start, end, result.length(), result.length() + value.length()));
                result.append(value);
            } else {
                result.append(valueOf(name, depth));
            }
            copied = end;
        }
        return result.append(source, copied, source.length()).toString();
    }

    private String valueOf(String name, int depth) {
        if (depth >= Limits.VARIABLE_DEPTH) {
            throw tooDeep();
        }
        return expand(variables.require(expand(name, depth + 1)), depth + 1);
    }

    /** The position after the closing brace, or -1 where a blank comes first, since then this is no variable. */
    private static int referenceEnd(String source, int start) {
        int open = 0;
        for (int index = start; index < source.length() && !Character.isWhitespace(source.charAt(index)); index++) {
            if (source.startsWith("${", index) && ++open > Limits.VARIABLE_DEPTH) {
                throw tooDeep();
            }
            if (source.charAt(index) == '}' && --open == 0) {
                return index + 1;
            }
        }
        return -1;
    }

    private static TenonException tooDeep() {
        return TenonException.usage(Limits.passed(
                "The nesting of variables", Limits.VARIABLE_DEPTH, "level", "Look for one that refers to itself."));
    }
}
