package dev.tenon.cli;

import static java.util.stream.Collectors.joining;

import dev.tenon.api.Progress;
import dev.tenon.common.Units;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

/** Shows on standard error how a query is getting on. What is news is said once, and stays. */
final class ProgressDisplay {
    enum Style {
        AUTO,
        BARS,
        LINES,
        NONE
    }

    private static final long LINE_INTERVAL_MILLIS = 10_000;
    private static final long LONGEST_LINE_INTERVAL_MILLIS = 120_000;
    private static final int BAR_WIDTH = 14;
    private static final int TITLE_WIDTH = 24;

    /** Bars that have scrolled off the screen could not be erased. */
    private static final int MAX_BARS = 12;

    private static final String WRAPPING_OFF = "\033[?7l";
    private static final String WRAPPING_ON = "\033[?7h";

    private final Style style;
    private final PrintStream err;
    private final Set<String> announcedApplications = new HashSet<>();
    private final Set<String> announcedKeys = new HashSet<>();
    private long nextLineMillis = LINE_INTERVAL_MILLIS;
    private int linesDrawn;

    /** {@code AUTO} goes by this process's standard error. */
    ProgressDisplay(Style style, PrintStream err) {
        this.style = style == Style.AUTO ? suitingStandardError() : style;
        this.err = err;
    }

    /** Java knows only whether standard input and output are a terminal, so Linux is asked where there is one. */
    private static Style suitingStandardError() {
        boolean terminal;
        try {
            terminal = Files.readSymbolicLink(Path.of("/proc/self/fd/2"))
                    .toString()
                    .matches("/dev/(pts/|tty).*");
        } catch (IOException notLinux) {
            terminal = Options.onTerminal();
        }
        return terminal && !"dumb".equals(System.getenv("TERM")) ? Style.BARS : Style.LINES;
    }

    void show(Progress progress) {
        if (style == Style.NONE) {
            return;
        }
        // One write, so that the bars do not flicker.
        StringBuilder text = new StringBuilder(erasure());
        news(progress).forEach(line -> text.append(line).append('\n'));
        if (style == Style.BARS) {
            List<String> bars = bars(progress);
            text.append(WRAPPING_OFF)
                    .append(String.join("\n", bars))
                    .append('\n')
                    .append(WRAPPING_ON);
            linesDrawn = bars.size();
        } else if (progress.millis() >= nextLineMillis) {
            text.append(line(progress)).append('\n');
            nextLineMillis = progress.millis()
                    + Math.max(LINE_INTERVAL_MILLIS, Math.min(progress.millis() / 4, LONGEST_LINE_INTERVAL_MILLIS));
        }
        err.print(text);
        err.flush();
    }

    /** The query is over, and the screen is needed for something else. */
    void end() {
        err.print(erasure());
        err.flush();
        announcedKeys.clear();
        nextLineMillis = LINE_INTERVAL_MILLIS;
    }

    private String erasure() {
        String erasure = linesDrawn == 0 ? "" : "\033[" + linesDrawn + "A\r\033[J";
        linesDrawn = 0;
        return erasure;
    }

    private List<String> news(Progress progress) {
        List<String> news = new ArrayList<>();
        Progress.Application application = progress.application();
        if (application != null && announcedApplications.add(application.id())) {
            news.add("Running as " + application.id() + ". Watch it at " + application.trackingUrl());
        }
        for (Progress.HotKey key : progress.hotKeys()) {
            if (announcedKeys.add(key.join() + " " + key.key())) {
                news.add("Found the hot key " + key.key() + " in join " + key.join() + ", with "
                        + Units.count(key.rows(), "row") + " so far");
            }
        }
        return news;
    }

    private static String status(Progress progress) {
        String time = progress.millis() / 1000 + " s";
        if (progress.stages().isEmpty()) {
            return time + ", waiting for YARN to start the application";
        }
        if (progress.application() == null) {
            return time + ", locally";
        }
        return time + ", "
                + (progress.containers() == 0
                        ? "waiting for a container"
                        : Units.count(progress.containers(), "container"));
    }

    private static String line(Progress progress) {
        return status(progress)
                + progress.stages().stream()
                        .filter(ProgressDisplay::isUnderWay)
                        .map(stage -> "; stage " + stage.number() + " of "
                                + progress.stages().size() + " (" + title(stage) + "): " + stage.tasksDone() + " of "
                                + Units.count(stage.tasks(), "task") + ", " + Units.count(stage.rows(), "row"))
                        .collect(joining());
    }

    private static boolean isUnderWay(Progress.Stage stage) {
        return !stage.finished() && stage.tasks() > 0;
    }

    private static List<String> bars(Progress progress) {
        Stream<String> bars = progress.stages().stream()
                .sorted(Comparator.comparing((Progress.Stage stage) -> !isUnderWay(stage))
                        .thenComparing(Progress.Stage::finished))
                .limit(MAX_BARS)
                .sorted(Comparator.comparingInt(Progress.Stage::number))
                .map(stage -> bar(stage, progress.application() != null));
        return Stream.concat(bars, Stream.of(status(progress))).toList();
    }

    private static String bar(Progress.Stage stage, boolean onYarn) {
        int filled = stage.finished() ? BAR_WIDTH : BAR_WIDTH * stage.tasksDone() / Math.max(1, stage.tasks());
        String title = (title(stage) + " ".repeat(TITLE_WIDTH)).substring(0, TITLE_WIDTH);
        String figures = stage.finished() || isUnderWay(stage)
                ? " " + stage.tasksDone() + "/" + stage.tasks() + ", " + Units.count(stage.rows(), "row")
                : "";
        return String.format(
                Locale.ROOT,
                "%2d %s [%s%s]%s%s",
                stage.number(),
                title,
                "#".repeat(filled),
                ".".repeat(BAR_WIDTH - filled),
                figures,
                onYarn && stage.containers() > 0 ? ", " + Units.count(stage.containers(), "container") : "");
    }

    /** A table's name may hold any character. */
    private static String title(Progress.Stage stage) {
        return stage.title().replaceAll("\\p{Cc}", "?");
    }
}
