package dev.tenon.session;

import dev.tenon.report.html.Entry;
import java.util.ArrayList;
import java.util.List;

/** The queries so far: those that were done, and those that failed while their tasks ran. */
final class StatementLog {
    /** Older statements give up their timelines beyond this, so that a program that runs for months does not fill its heap. */
    private static final int MOST_ATTEMPTS = 100_000;

    private final int mostAttempts;
    private final List<Entry> entries = new ArrayList<>();
    private int firstWithTimeline;
    private long attempts;

    StatementLog() {
        this(MOST_ATTEMPTS);
    }

    StatementLog(int mostAttempts) {
        this.mostAttempts = mostAttempts;
    }

    void add(Entry entry) {
        entries.add(entry);
        attempts += attemptsOf(entry);
        for (; attempts > mostAttempts && firstWithTimeline < entries.size() - 1; firstWithTimeline++) {
            Entry old = entries.get(firstWithTimeline);
            attempts -= attemptsOf(old);
            entries.set(firstWithTimeline, new Entry(old.report().withoutAttempts(), old.state(), old.failure()));
        }
    }

    private static int attemptsOf(Entry entry) {
        return entry.report().result().profile().attempts().size();
    }

    List<Entry> entries() {
        return List.copyOf(entries);
    }
}
