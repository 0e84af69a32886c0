package dev.tenon.session;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.api.Listener;
import dev.tenon.api.Mode;
import dev.tenon.api.Tenon;
import dev.tenon.report.html.Entry;
import dev.tenon.report.html.HtmlReport;
import org.junit.jupiter.api.Test;

class StatementLogTest {
    @Test
    void olderStatementsKeepTheirFiguresButNotTheirAttempts() {
        StatementLog log = new StatementLog(3);
        try (Tenon tenon = Tenon.builder().mode(Mode.LOCAL).build()) {
            tenon.run("test", "SELECT 1;".repeat(6), new Listener() {});
            tenon.reports().forEach(report -> log.add(Entry.done(report)));
        }

        assertThat(log.entries()).extracting(entry -> entry.report().rows()).containsExactly(1L, 1L, 1L, 1L, 1L, 1L);
        assertThat(log.entries())
                .extracting(
                        entry -> entry.report().result().profile().attempts().size())
                .containsExactly(0, 0, 0, 1, 1, 1);
        assertThat(HtmlReport.of(log.entries(), false)).contains("Tasks by container");
    }
}
