package dev.tenon.report.html;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.plan.job.Profile;
import dev.tenon.plan.stage.StageId;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TimelineChartTest {
    @Test
    void theContainerThatHeldUpTheJoinIsDrawnThoughManyFinishedLater() {
        List<Profile.Container> containers = IntStream.rangeClosed(1, 200)
                .mapToObj(worker -> new Profile.Container(worker, "host" + worker, ""))
                .toList();
        List<Profile.Span> attempts = IntStream.rangeClosed(1, 200)
                .mapToObj(worker -> worker == 1 ? span(false, 1, 0, 9000) : span(true, worker, 9000, 9000 + worker))
                .toList();
        Markup page = new Markup();

        TimelineChart.draw(new Profile(List.of(), containers, attempts, List.of()), page);

        assertThat(page.toString())
                .contains("container 1<", "container 200<", "Of 200 containers")
                .doesNotContain("container 2<");
    }

    private static Profile.Span span(boolean followUp, int worker, long start, long end) {
        return new Profile.Span(StageId.RESULT, followUp, worker, start, end, Profile.Fate.SUCCEEDED, "");
    }
}
