package dev.tenon.report.html;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tenon.common.Spelling;
import dev.tenon.common.Units;
import dev.tenon.plan.Counters;
import dev.tenon.plan.WorkerSize;
import dev.tenon.plan.job.JobResult;
import dev.tenon.plan.job.Profile;
import dev.tenon.report.Advice;
import dev.tenon.report.KeyText;
import dev.tenon.report.StatementReport;
import dev.tenon.report.Summary;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The page: a section for each statement. */
public final class HtmlReport {
    private static final int MAX_SQL_LENGTH = 20_000;
    private static final int MAX_FAILURES = 100;
    private static final int MAX_OPEN_KEYS = 10;

    private final Markup page = new Markup();

    private HtmlReport() {}

    /** A {@code live} page reloads itself. */
    public static String of(List<Entry> entries, boolean live) {
        HtmlReport report = new HtmlReport();
        report.head(live);
        if (entries.isEmpty()) {
            report.page.add("<p>No statement has run a query.</p>");
        }
        entries.forEach(report::statement);
        return report.page + "</body></html>\n";
    }

    private void head(boolean live) {
        page.add("<!DOCTYPE html><html lang='en'><head><meta charset='utf-8'><title>Tenon report</title>"
                + "<meta http-equiv='Content-Security-Policy' content=\"default-src 'none'; style-src 'unsafe-inline'\">"
                + "<meta name='viewport' content='width=device-width'>");
        if (live) {
            page.add("<meta http-equiv='refresh' content='5'>");
        }
        try (InputStream style = requireNonNull(HtmlReport.class.getResourceAsStream("report.css"))) {
            page.add(
                    "<style>" + new String(style.readAllBytes(), UTF_8) + "</style></head><body><h1>Tenon report</h1>");
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private void statement(Entry entry) {
        StatementReport statement = entry.report();
        JobResult result = statement.result();
        String time = Units.duration(statement.millis()) + ", " + Summary.place(statement);
        page.add(
                "\n<section><h2>{}</h2><pre>{}</pre>",
                switch (entry.state()) {
                    case RUNNING -> "Running for " + time;
                    case DONE -> Summary.headline(statement);
                    case FAILED -> "Failed after " + time;
                },
                Spelling.shortened(statement.sql().strip(), MAX_SQL_LENGTH));
        if (entry.state() == Entry.State.FAILED) {
            page.add("<p class='error'>{}</p>", entry.failure());
        }
        Stream.of(
                        result.warnings(),
                        statement.outcome().notes(),
                        entry.state() == Entry.State.DONE ? Advice.of(statement) : List.<String>of())
                .flatMap(List::stream)
                .forEach(sentence -> page.add("<p class='advice'>{}</p>", sentence));
        figures(statement);
        StageChart.draw(result.profile().stages(), page);
        TimelineChart.draw(result.profile(), page);
        for (int index = 0; index < result.joins().size(); index++) {
            join(index + 1, result.joins().get(index));
        }
        failedAttempts(result.profile());
        page.add("</section>");
    }

    private void figures(StatementReport statement) {
        Counters counters = statement.result().counters();
        WorkerSize worker = statement.result().worker();
        page.add("<dl>");
        figure("Rows scanned", Markup.number(counters.rowsScanned()));
        figure("Shuffled", Units.bytes((double) counters.shuffleBytes()));
        figure("Rows of hot keys", Units.bytes((double) counters.skewSpillBytes()));
        figure("Spilled to local disk", Units.bytes((double) counters.localSpillBytes()));
        page.add(
                "<div><dt>Hash tables at their peak</dt><dd>{} of {} <meter value='{}' max='{}'></meter></dd></div>",
                Units.bytes((double) counters.peakHashTableBytes()),
                Units.bytes((double) worker.hashTableBudget()),
                counters.peakHashTableBytes(),
                worker.hashTableBudget());
        figure(statement.onYarn() ? "Container" : "Heap", worker.memoryMb() + " MB");
        page.add("</dl>");
    }

    private void figure(String name, String value) {
        page.add("<div><dt>{}</dt><dd>{}</dd></div>", name, value);
    }

    private void join(int number, JobResult.JoinSummary join) {
        page.add(
                "<h3>Join {}: {} {} join</h3><p class='note'>Because {}.</p>",
                number,
                join.strategy(),
                join.type(),
                join.reason());
        TaskChart.draw(join, page);
        if (join.hotKeys().isEmpty()) {
            return;
        }
        page.add(join.hotKeys().size() <= MAX_OPEN_KEYS ? "<details open>" : "<details>");
        page.add(
                "<summary>{}</summary><table class='keys'><tr><th>Key</th><th>Rows on the left</th><th>Rows on the right</th><th>Shuffled before it was known</th></tr>",
                Units.count(join.hotKeys().size(), "hot key"));
        for (JobResult.HotKey key : join.hotKeys()) {
            page.add(
                    "<tr><td><code>{}</code></td><td>{}</td><td>{}</td><td>{}</td></tr>",
                    KeyText.of(key),
                    Markup.number(key.leftRows()),
                    Markup.number(key.rightRows()),
                    Markup.number(key.shuffledRows()));
        }
        page.add("</table></details>");
    }

    private void failedAttempts(Profile profile) {
        List<Profile.Span> failed = profile.attempts().stream()
                .filter(span -> span.fate() == Profile.Fate.FAILED)
                .toList();
        if (failed.isEmpty()) {
            return;
        }
        Map<Integer, Profile.Container> containers = profile.containers().stream()
                .collect(Collectors.toMap(Profile.Container::worker, container -> container));
        page.add(
                "<h3>{}{}</h3><table><tr><th>After</th><th>Where</th><th>Cause</th></tr>",
                Units.count(failed.size(), "failed attempt"),
                failed.size() > MAX_FAILURES ? ", of which the last " + MAX_FAILURES : "");
        for (Profile.Span span : failed.subList(Math.max(0, failed.size() - MAX_FAILURES), failed.size())) {
            Profile.Container container = requireNonNull(containers.get(span.worker()));
            page.add("<tr><td>{}</td><td>{}", Units.duration(span.endMillis()), container.name());
            if (container.logs().matches("https?://.*")) {
                page.add(" <a href='{}'>logs</a>", container.logs());
            }
            page.add("</td><td>{}</td></tr>", span.failure());
        }
        page.add("</table>");
    }
}
