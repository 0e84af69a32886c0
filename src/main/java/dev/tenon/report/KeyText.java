package dev.tenon.report;

import static java.util.stream.Collectors.joining;

import dev.tenon.common.Spelling;
import dev.tenon.plan.job.JobResult;
import org.jspecify.annotations.Nullable;

/** A hot key as people read it: short, and unable to drive a terminal. */
public final class KeyText {
    private KeyText() {}

    public static String of(JobResult.HotKey key) {
        String columns = key.key().stream().map(KeyText::printable).collect(joining(", "));
        return key.key().size() == 1 ? columns : "(" + columns + ")";
    }

    static String printable(@Nullable String value) {
        if (value == null) {
            return "NULL";
        }
        return value.matches("-?[0-9.]{1,40}") ? value : Spelling.quoted(value);
    }
}
