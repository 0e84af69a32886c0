package dev.tenon.report;

import static java.util.stream.Collectors.joining;

import dev.tenon.common.Spelling;
import dev.tenon.plan.job.JobResult;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A hot key as people read it: short, and unable to drive a terminal. */
public final class KeyText {
    private KeyText() {}

    public static String of(JobResult.HotKey key) {
        return of(key.key());
    }

    static String of(List<@Nullable String> key) {
        String columns = key.stream().map(KeyText::printable).collect(joining(", "));
        return key.size() == 1 ? columns : "(" + columns + ")";
    }

    static String printable(@Nullable String value) {
        if (value == null) {
            return "NULL";
        }
        return value.matches("-?[0-9.]{1,40}") ? value : Spelling.quoted(value);
    }
}
