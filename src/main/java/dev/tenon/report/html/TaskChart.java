package dev.tenon.report.html;

import dev.tenon.common.Units;
import dev.tenon.plan.job.JobResult;
import java.util.Comparator;
import java.util.List;

/** The rows of each task of a join, heaviest first, with the follow-up's tasks apart but on the same scale. */
final class TaskChart {
    private static final int LEFT = 110;
    private static final int WIDTH = 880;
    private static final int HEIGHT = 110;
    private static final int GAP = 40;
    private static final int MAX_BARS = 100;

    /** Room for a caption, however few the bars. */
    private static final double LEAST_SHARE = 0.3;

    private TaskChart() {}

    static void draw(JobResult.JoinSummary join, Markup page) {
        if (join.tasks().isEmpty()) {
            return;
        }
        List<JobResult.JoinTask> ordinary = heaviestFirst(join, false);
        List<JobResult.JoinTask> followUp = heaviestFirst(join, true);
        long most = Math.max(
                1, join.tasks().stream().mapToLong(TaskChart::rows).max().orElse(0));
        page.add("<svg class='tasks' viewBox='0 0 {} {}'>", LEFT + WIDTH + 10, HEIGHT + 22);
        page.add(
                "<text y='11'>{}</text><text y='27'>rows in and out</text><path class='grid' d='M{} 0.5h{}M{} {}h{}'/>",
                Markup.number(most),
                LEFT,
                WIDTH,
                LEFT,
                HEIGHT,
                WIDTH);
        double share = Math.max(
                LEAST_SHARE,
                Math.min(
                        1 - LEAST_SHARE, (double) ordinary.size() / join.tasks().size()));
        double width = followUp.isEmpty() ? WIDTH : (WIDTH - GAP) * share;
        bars(ordinary, "join", LEFT, width, most, page);
        bars(followUp, "follow-up", LEFT + width + GAP, WIDTH - GAP - width, most, page);
        page.add("</svg>");
    }

    private static List<JobResult.JoinTask> heaviestFirst(JobResult.JoinSummary join, boolean followUp) {
        return join.tasks().stream()
                .filter(task -> task.followUp() == followUp)
                .sorted(Comparator.comparingLong(TaskChart::rows).reversed())
                .toList();
    }

    private static long rows(JobResult.JoinTask task) {
        return task.rowsIn() + task.rowsOut();
    }

    /** Where there are more tasks than bars, a bar shows the heaviest of its run, so that no straggler is hidden. */
    private static void bars(
            List<JobResult.JoinTask> tasks, String phase, double left, double width, long most, Markup page) {
        if (tasks.isEmpty()) {
            return;
        }
        int bars = Math.min(MAX_BARS, tasks.size());
        for (int bar = 0; bar < bars; bar++) {
            JobResult.JoinTask task = tasks.get((int) ((long) bar * tasks.size() / bars));
            double height = Math.max(1.0, (double) HEIGHT * rows(task) / most);
            page.add(
                    "<rect class='{}' x='{}' y='{}' width='{}' height='{}'><title>{} in, {} out, {}</title></rect>",
                    phase,
                    left + width * bar / bars,
                    HEIGHT - height,
                    width / bars * 0.85,
                    height,
                    Units.count(task.rowsIn(), "row"),
                    Markup.number(task.rowsOut()),
                    Units.duration(task.millis()));
        }
        page.add(
                "<text x='{}' y='{}'>{}{}</text>",
                left,
                HEIGHT + 16,
                Units.count(tasks.size(), phase + " task"),
                bars < tasks.size() ? ", in " + bars + " bars" : "");
    }
}
