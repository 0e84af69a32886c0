package dev.tenon.report.html;

import dev.tenon.common.Spelling;
import dev.tenon.common.Units;
import dev.tenon.plan.job.StageFigures;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The stage graph, from left to right: each stage stands one column beyond the last that it waits for. */
final class StageChart {
    private static final int COLOURS = 5;
    private static final int WIDTH = 250;
    private static final int HEIGHT = 58;
    private static final int COLUMN = WIDTH + 56;
    private static final int ROW = HEIGHT + 14;
    private static final int MAX_TITLE_LENGTH = 31;

    private record Place(int column, int row) {}

    private StageChart() {}

    /** The style class that a stage has in every chart. */
    static String colour(StageFigures stage) {
        return "stage" + (stage.number() - 1) % COLOURS;
    }

    static void draw(List<StageFigures> stages, Markup page) {
        List<Place> places = new ArrayList<>();
        Map<Integer, Integer> heights = new HashMap<>();
        for (StageFigures stage : stages) {
            int column = stage.after().stream()
                    .mapToInt(before -> places.get(before - 1).column() + 1)
                    .max()
                    .orElse(0);
            places.add(new Place(column, heights.merge(column, 1, Integer::sum) - 1));
        }
        page.add(
                "<h3>Stages</h3><div class='wide'><svg class='stages' width='{}' height='{}'>",
                (heights.size() - 1) * COLUMN + WIDTH + 2,
                Collections.max(heights.values()) * ROW);
        for (StageFigures stage : stages) {
            stage.after().forEach(before -> edge(places.get(before - 1), places.get(stage.number() - 1), page));
        }
        stages.forEach(stage -> box(stage, places.get(stage.number() - 1), page));
        page.add("</svg></div>");
    }

    private static void edge(Place from, Place to, Markup page) {
        int startX = from.column() * COLUMN + WIDTH;
        int startY = from.row() * ROW + HEIGHT / 2;
        int endX = to.column() * COLUMN;
        int endY = to.row() * ROW + HEIGHT / 2;
        int middleX = (startX + endX) / 2;
        page.add(
                "<path class='edge' d='M{} {}C{} {} {} {} {} {}m-6 -4l6 4l-6 4'/>",
                startX,
                startY,
                middleX,
                startY,
                middleX,
                endY,
                endX,
                endY);
    }

    private static void box(StageFigures stage, Place place, Markup page) {
        page.add(
                "<g transform='translate({} {})'><title>{}</title>",
                place.column() * COLUMN + 1,
                place.row() * ROW + 1,
                stage.title());
        page.add("<rect class='box' width='{}' height='{}' rx='4'/>", WIDTH, HEIGHT);
        double done = stage.finished() ? 1 : stage.tasksDone() / Math.max(1.0, stage.tasks());
        page.add("<rect class='{}' y='{}' width='{}' height='5'/>", colour(stage), HEIGHT - 5, done * WIDTH);
        page.add(
                "<text class='name' x='10' y='21'>{}. {}</text>",
                stage.number(),
                Spelling.shortened(stage.title(), MAX_TITLE_LENGTH));
        page.add("<text x='10' y='41'>{}</text></g>", figures(stage));
    }

    private static String figures(StageFigures stage) {
        if (stage.tasks() == 0 && !stage.finished()) {
            return "not started";
        }
        return (stage.finished()
                        ? Units.count(stage.tasksDone(), "task")
                        : Markup.number(stage.tasksDone()) + " of " + Units.count(stage.tasks(), "task"))
                + ", " + Units.count(stage.output().rows(), "row");
    }
}
