package dev.tenon.report.html;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tenon.api.Run;
import dev.tenon.engine.TestTables;
import dev.tenon.vector.Field;
import dev.tenon.vector.Type;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HtmlReportTest {
    private static final String KEY = "</code><img id=key>&";
    private static final String JOIN =
            "SELECT count(*) AS `</pre><script id=sql>` FROM a `<b id=table>` LEFT JOIN b ON `<b id=table>`.k = b.k";

    @TempDir
    Path folder;

    private Run.Builder tenon() {
        List<Field> fields = List.of(new Field("k", Type.STRING));
        TestTables.write(
                folder.resolve("a"),
                fields,
                Stream.concat(Collections.nCopies(30, List.of(KEY)).stream(), Stream.of(List.of("cold")))
                        .toList(),
                1);
        TestTables.write(folder.resolve("b"), fields, List.of(List.of(KEY), List.of("cold")), 1);
        return Run.with(folder).set("tenon.join.strategy=shuffle hive.skewjoin.key=5");
    }

    @Test
    void thePageShowsTheJoinAndKeepsTextAsText() {
        assertThat(tenon().run(JOIN).page())
                .contains(
                        "1. scan a, shuffle",
                        "container 1",
                        "1 follow-up task",
                        "1 hot key",
                        "<td>30</td><td>1</td>",
                        "<meter")
                .contains("&lt;img id=key&gt;&amp;", "&lt;script id=sql&gt;")
                .doesNotContain("<img", "<script", "<b ", "http://", "https://", "refresh");
    }

    @Test
    void aLongKeyIsCutBetweenCharacters() {
        String page = tenon().run(
                        "SELECT count(*) FROM a JOIN a other ON concat(repeat('x', 59), '😀', a.k) = concat(repeat('x', 59), '😀', other.k)")
                .page();
        assertThat(page).contains("x".repeat(59) + "...");
        assertThat(UTF_8.newEncoder().canEncode(page)).isTrue();
    }

    @Test
    void redactedKeysShowNowhere() {
        Run run = tenon().set("tenon.report.redact.keys=true").run(JOIN);
        assertThat(run.hotKeys(0)).containsExactly("[\"redacted 1\"] 30 1");
        assertThat(run.page() + run.report() + run.messages()).doesNotContain("id=key");
        assertThat(run.rows()).containsExactly("31");
    }

    @Test
    void aFailedStatementIsOnThePageButNotInTheJson() {
        Run run = tenon().set("hive.cli.errors.ignore=true").run("SELECT (SELECT k FROM b) FROM a");
        assertThat(Run.objects(run.report(), "statements")).isEmpty();
        assertThat(run.page()).contains("Failed after", "class='error'", "failed attempt", "class='failed' x=");
    }

    @Test
    void aBrowserFindsTheChartsAndNoneOfTheUsersMarkup() throws Exception {
        Optional<Path> chromium = Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
                .flatMap(directory -> Stream.of("chromium", "chromium-browser").map(name -> Path.of(directory, name)))
                .filter(Files::isExecutable)
                .findFirst();
        assumeTrue(chromium.isPresent(), "Chromium is not on the PATH");
        Path page = Files.writeString(
                folder.resolve("report.html"), tenon().run(JOIN).page());
        List<String> command = new ArrayList<>(List.of(
                chromium.get().toString(),
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--user-data-dir=" + folder.resolve("profile"),
                "--dump-dom",
                page.toUri().toString()));
        // As root it refuses to start otherwise.
        if (System.getProperty("user.name").equals("root")) {
            command.add(1, "--no-sandbox");
        }
        Process browser = new ProcessBuilder(command)
                .redirectOutput(folder.resolve("dom").toFile())
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        try {
            assertThat(browser.waitFor(2, TimeUnit.MINUTES)).isTrue();
        } finally {
            browser.destroyForcibly();
        }
        assertThat(Files.readString(folder.resolve("dom")))
                .contains(
                        "<svg class=\"stages\"",
                        "<svg class=\"timeline\"",
                        "<svg class=\"tasks\"",
                        "<code>'&lt;/code&gt;&lt;img id=key&gt;&amp;'</code>")
                .doesNotContain("<img", "<script", "<b ");
    }
}
