package dev.tenon.storage.publish;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tenon.api.Run;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A publication comes at a chosen moment of a query. */
class OverlapTest {
    @TempDir
    Path folder;

    private final Bench bench = Bench.onLocalFiles(false);

    private String define(String format) {
        return "CREATE EXTERNAL TABLE t (v STRING) PARTITIONED BY (month INT, day INT) STORED AS " + format
                + " LOCATION 'simulated:" + folder + "/t';";
    }

    private static String insert(String kind, String value) {
        return "INSERT " + kind
                + " TABLE t PARTITION (month, day) VALUES ('%1$s', 1, 1), ('%1$s', 2, 1), ('%1$s', 3, 1);"
                        .formatted(value);
    }

    private Run run(Configuration process, String script) {
        return Run.withoutTables()
                .hadoop(process)
                .set("tenon.container.vcores=1")
                .run(script);
    }

    /** A process before one of whose reads, by its number, something else happens. */
    private Configuration interrupted(AtomicInteger readsLeft, Runnable meanwhile) {
        Simulated.Fate fate = new Simulated.Fate();
        fate.beforeReading(read -> {
            synchronized (fate) {
                if (read.contains(folder + "/t") && !read.contains(".tenon") && readsLeft.getAndDecrement() == 0) {
                    meanwhile.run();
                }
            }
        });
        return bench.process(fate);
    }

    @ParameterizedTest
    @CsvSource({"TEXTFILE, INTO", "TEXTFILE, OVERWRITE", "ORC, OVERWRITE"})
    void beforeAnyReadItGivesAllTheOldRowsOrAllTheNew(String format, String kind) {
        List<String> old = List.of("old\t3");
        List<String> changed = kind.equals("INTO") ? List.of("new\t3", "old\t3") : List.of("new\t3");
        Set<List<String>> outcomes = new HashSet<>();
        AtomicInteger readsLeft = new AtomicInteger(-1);
        for (int read = 0; readsLeft.get() < 0; read++) {
            run(bench.process(), define(format) + insert("OVERWRITE", "old"));
            readsLeft.set(read);
            Configuration reader =
                    interrupted(readsLeft, () -> run(bench.process(), define(format) + insert(kind, "new")));
            outcomes.add(run(reader, define(format) + "SELECT v, count(*) FROM t GROUP BY v")
                    .sortedRows());
        }
        assertThat(outcomes).containsExactlyInAnyOrder(old, changed);
    }

    @Test
    void anAppendIsNotLostToAStatementThatRewritesTheTableFromItself() {
        String define = define("TEXTFILE");
        run(bench.process(), define + insert("OVERWRITE", "old"));
        Simulated.Fate fate = new Simulated.Fate();
        fate.suspendAfter(0, () -> run(bench.process(), define + insert("INTO", "new")));

        Run run = run(
                bench.process(fate),
                define
                        + "INSERT OVERWRITE TABLE t PARTITION (month, day) SELECT upper(v), month, day FROM t; SELECT v, count(*) FROM t GROUP BY v");
        assertThat(run.sortedRows()).containsExactly("NEW\t3", "OLD\t3");
        assertThat(run.messages()).anyMatch(message -> message.contains("starts again"));
    }

    @Test
    void norToAMultiInsertThatHasStoredItsSource() {
        String define = define("TEXTFILE");
        run(bench.process(), define + insert("OVERWRITE", "old"));
        Simulated.Fate fate = new Simulated.Fate();
        fate.suspendAfter(0, () -> run(bench.process(), define + insert("INTO", "new")));

        assertThatThrownBy(() -> run(bench.process(fate), define + """
                        FROM (SELECT DISTINCT * FROM t) s
                        INSERT OVERWRITE TABLE t PARTITION (month = 1, day) SELECT v, day WHERE month = 1
                        INSERT OVERWRITE TABLE t PARTITION (month = 2, day) SELECT v, day WHERE month = 2"""))
                .hasMessageContainingAll("would lose that change", "Nothing was published");
        assertThat(run(bench.process(), define + "SELECT count(*) FROM t").rows())
                .containsExactly("6");
    }

    @Test
    void aLoggerThatKeepsWritingDoesNotHoldAQueryUp() throws IOException {
        Path log = Files.createDirectories(folder.resolve("t/month=1/day=1")).resolve("events.log");
        Files.writeString(log, "first\n");
        Simulated.Fate fate = new Simulated.Fate();
        fate.beforeReading(read -> {
            try {
                Files.writeString(log, "more\n", StandardOpenOption.APPEND);
                Files.writeString(
                        log.resolveSibling(UUID.randomUUID() + ".log"), read.startsWith("list") ? "more\n" : "");
            } catch (IOException failure) {
                throw new UncheckedIOException(failure);
            }
        });

        assertThat(run(bench.process(fate), define("TEXTFILE") + "SELECT min(v) FROM t")
                        .rows())
                .containsExactly("first");
    }

    @Test
    void aTableThatNeverRestsGivesAnErrorAndNoMixture() {
        String define = define("TEXTFILE");
        run(bench.process(), define + insert("OVERWRITE", "old"));
        Simulated.Fate fate = new Simulated.Fate();
        fate.beforeReading(read -> {
            if (read.startsWith("open") && read.endsWith("month=3/day=1/000000_0")) {
                run(bench.process(), define + insert("OVERWRITE", "new"));
            }
        });

        assertThatThrownBy(() -> run(bench.process(fate), define + "SELECT v FROM t"))
                .hasMessageContainingAll("Table t was", "each of the");
    }
}
