package dev.tenon.report.html;

import dev.tenon.common.Units;
import dev.tenon.plan.job.Profile;
import dev.tenon.plan.job.StageFigures;
import dev.tenon.plan.stage.StageId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Attempts over time, with a lane for each busy slot of a container. Those too short to be seen are drawn together. */
final class TimelineChart {
    private static final int LEFT = 110;
    private static final int WIDTH = 880;
    private static final int LANE = 13;
    private static final int MAX_LANES = 80;
    private static final int LEAST_WIDTH = 8;
    private static final int TICKS = 4;

    private record Phase(StageId stage, boolean followUp) {}

    private final Profile profile;
    private final Map<StageId, StageFigures> stages;
    private final long endMillis;
    private final Markup page;

    private TimelineChart(Profile profile, Markup page) {
        this.profile = profile;
        this.page = page;
        stages = profile.stages().stream().collect(Collectors.toMap(StageFigures::id, stage -> stage));
        endMillis = Math.max(1, lastEnd(profile.attempts()));
    }

    static void draw(Profile profile, Markup page) {
        if (!profile.attempts().isEmpty()) {
            new TimelineChart(profile, page).draw();
        }
    }

    private void draw() {
        Map<Integer, List<Profile.Span>> byWorker =
                profile.attempts().stream().collect(Collectors.groupingBy(Profile.Span::worker));
        Map<Integer, List<List<Profile.Span>>> shown = lastToFinish(byWorker);
        int height = shown.values().stream()
                .mapToInt(lanes -> lanes.size() * LANE + 4)
                .sum();
        page.add(
                "<h3>Tasks by container</h3><svg class='timeline' viewBox='0 0 {} {}'>",
                LEFT + WIDTH + 10,
                height + 20);
        for (int tick = 0; tick <= TICKS; tick++) {
            int x = LEFT + WIDTH * tick / TICKS;
            page.add(
                    "<path class='grid' d='M{} 0V{}'/><text x='{}' y='{}' text-anchor='{}'>{}</text>",
                    x,
                    height + 2,
                    x,
                    height + 16,
                    tick == TICKS ? "end" : "middle",
                    Units.duration(endMillis * tick / TICKS));
        }
        int top = 0;
        for (Profile.Container container : profile.containers()) {
            List<List<Profile.Span>> lanes = shown.get(container.worker());
            if (lanes != null) {
                page.add(
                        "<text y='{}'>container {}<title>{}</title></text>",
                        top + LANE - 2,
                        container.worker(),
                        container.name());
                for (List<Profile.Span> lane : lanes) {
                    drawLane(lane, top);
                    top += LANE;
                }
                top += 4;
            }
        }
        page.add("</svg><p class='legend'>");
        profile.stages()
                .forEach(stage -> page.add("<i class='{}'></i>stage {} ", StageChart.colour(stage), stage.number()));
        page.add(
                "<i class='follow-up'></i>follow-up <i class='failed'></i>failed <i class='dropped'></i>cancelled</p>");
        if (shown.size() < byWorker.size()) {
            page.add(
                    "<p class='note'>Of {}, these {} finished last, in a stage or in all.</p>",
                    Units.count(byWorker.size(), "container"),
                    shown.size());
        }
    }

    /** The lanes of as many workers as fit. First come those that held up a stage or a follow-up, by ending it. */
    private Map<Integer, List<List<Profile.Span>>> lastToFinish(Map<Integer, List<Profile.Span>> byWorker) {
        Map<Phase, Profile.Span> lastOfPhase = new HashMap<>();
        for (Profile.Span span : profile.attempts()) {
            lastOfPhase.merge(
                    new Phase(span.stage(), span.followUp()),
                    span,
                    BinaryOperator.maxBy(Comparator.comparingLong(Profile.Span::endMillis)));
        }
        Set<Integer> stragglers =
                lastOfPhase.values().stream().map(Profile.Span::worker).collect(Collectors.toSet());
        Map<Integer, Long> ends = new HashMap<>();
        byWorker.forEach(
                (worker, spans) -> ends.put(worker, stragglers.contains(worker) ? Long.MAX_VALUE : lastEnd(spans)));
        List<Map.Entry<Integer, List<Profile.Span>>> workers = new ArrayList<>(byWorker.entrySet());
        workers.sort(Comparator.comparingLong(worker -> -ends.getOrDefault(worker.getKey(), 0L)));
        Map<Integer, List<List<Profile.Span>>> shown = new HashMap<>();
        int lanes = 0;
        for (int index = 0; index < workers.size() && lanes < MAX_LANES; index++) {
            List<List<Profile.Span>> own = lanes(workers.get(index).getValue());
            shown.put(workers.get(index).getKey(), own);
            lanes += own.size();
        }
        return shown;
    }

    private static long lastEnd(List<Profile.Span> spans) {
        return spans.stream().mapToLong(Profile.Span::endMillis).max().orElse(0);
    }

    private static List<List<Profile.Span>> lanes(List<Profile.Span> spans) {
        List<Profile.Span> ordered = new ArrayList<>(spans);
        ordered.sort(Comparator.comparingLong(Profile.Span::startMillis).thenComparingLong(Profile.Span::endMillis));
        List<List<Profile.Span>> lanes = new ArrayList<>();
        for (Profile.Span span : ordered) {
            lanes.stream()
                    .filter(lane -> lane.get(lane.size() - 1).endMillis() <= span.startMillis())
                    .findFirst()
                    .ifPresentOrElse(lane -> lane.add(span), () -> lanes.add(new ArrayList<>(List.of(span))));
        }
        return lanes;
    }

    private void drawLane(List<Profile.Span> lane, int top) {
        int first = 0;
        while (first < lane.size()) {
            double limit = x(lane.get(first).startMillis()) + LEAST_WIDTH;
            int end = first + 1;
            while (end < lane.size() && x(lane.get(end).endMillis()) <= limit) {
                end++;
            }
            drawTogether(lane.subList(first, end), top);
            first = end;
        }
    }

    /** In the colour of a failure among them, if there is one, and otherwise of the longest. */
    private void drawTogether(List<Profile.Span> spans, int top) {
        Profile.Span leader = Collections.max(
                spans,
                Comparator.comparing((Profile.Span span) -> span.fate() == Profile.Fate.FAILED)
                        .thenComparingLong(span -> span.endMillis() - span.startMillis()));
        long start = spans.get(0).startMillis();
        long end = lastEnd(spans);
        StageFigures stage = stages.get(leader.stage());
        page.add(
                "<rect class='{}' x='{}' y='{}' width='{}' height='{}'><title>{}{}, {}{}</title></rect>",
                colour(leader, stage),
                x(start),
                top,
                Math.max(1.0, x(end) - x(start) - 0.5),
                LANE - 1,
                stage == null ? "an earlier plan" : "stage " + stage.number(),
                leader.followUp() ? " follow-up" : "",
                spans.size() == 1 ? "" : spans.size() + " attempts, ",
                Units.duration(end - start));
    }

    private static String colour(Profile.Span span, @Nullable StageFigures stage) {
        if (span.fate() == Profile.Fate.FAILED) {
            return "failed";
        }
        if (span.fate() == Profile.Fate.CANCELLED || stage == null) {
            return "dropped";
        }
        return (span.followUp() ? "follow-up" : StageChart.colour(stage))
                + (span.fate() == Profile.Fate.RUNNING ? " unfinished" : "");
    }

    private double x(long millis) {
        return LEFT + (double) WIDTH * millis / endMillis;
    }
}
