package dev.tenon.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.fail;

import dev.tenon.common.TenonException;
import dev.tenon.engine.TestTables;
import dev.tenon.vector.Field;
import dev.tenon.vector.Type;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What {@code docs/api.md} promises. */
class ApiTest {
    @TempDir
    Path folder;

    @Test
    void theManualsExampleCompilesAndRuns() throws Exception {
        String manual = Files.readString(Path.of("docs/api.md"));
        Path source = Files.writeString(
                folder.resolve("Example.java"), manual.split("```java\n", 2)[1].split("```", 2)[0]);
        assertThat(ToolProvider.getSystemJavaCompiler()
                        .run(
                                null,
                                null,
                                null,
                                "-proc:none",
                                "-cp",
                                System.getProperty("java.class.path"),
                                source.toString()))
                .isZero();
        TestTables.write(
                folder.resolve("events"),
                List.of(new Field("user_id", Type.BIGINT)),
                List.of(List.of(7L), List.of(7L), List.of(8L)),
                1);
        TestTables.write(
                folder.resolve("users"),
                List.of(new Field("id", Type.BIGINT), new Field("name", Type.STRING)),
                List.of(List.of(7L, "Ada")),
                1);

        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        PrintStream out = System.out;
        System.setOut(new PrintStream(printed, true, UTF_8));
        try (URLClassLoader loader = new URLClassLoader(
                new URL[] {folder.toUri().toURL()}, getClass().getClassLoader())) {
            String[] arguments = Stream.of("events", "users", "report.html")
                    .map(name -> folder.resolve(name).toString())
                    .toArray(String[]::new);
            loader.loadClass("Example").getMethod("main", String[].class).invoke(null, (Object) arguments);
        } finally {
            System.setOut(out);
        }

        assertThat(printed.toString(UTF_8).lines()).containsExactly("Ada: 2", "null: 1");
        assertThat(folder.resolve("report.html")).content().contains("Join 1: broadcast left join");
    }

    @Test
    void anotherThreadCancelsAQueryWhoseProgressItHasSeen() throws Exception {
        TestTables.writeKeys(
                folder.resolve("t"), IntStream.range(0, 10_000).boxed().toList(), 1);
        CompletableFuture<Progress> seen = new CompletableFuture<>();
        Listener listener = new Listener() {
            @Override
            public void progress(Progress progress) {
                seen.complete(progress);
            }
        };
        CompletableFuture<Void> running;
        try (Tenon tenon = Tenon.builder()
                .mode(Mode.LOCAL)
                .table("t", folder.resolve("t").toString())
                .setting("hive.exec.scratchdir", folder.resolve("scratch").toString())
                .build()) {
            running = CompletableFuture.runAsync(
                    () -> tenon.run("endless", "SELECT max(a.k + b.k + c.k) FROM t a, t b, t c", listener));
            Progress progress = seen.get(2, TimeUnit.MINUTES);
            assertThat(progress.application()).isNull();
            assertThat(progress.stages()).anyMatch(stage -> !stage.finished() && stage.tasksDone() < stage.tasks());
        }
        assertThatThrownBy(() -> running.get(2, TimeUnit.MINUTES))
                .cause()
                .isInstanceOf(TenonException.class)
                .hasMessageContaining("stopped");
        assertThat(folder.resolve("scratch")).isEmptyDirectory();
    }

    @Test
    void aCancelledScriptRunsNoFurtherThoughItIgnoresErrors() {
        Tenon tenon = Tenon.builder()
                .mode(Mode.LOCAL)
                .setting("hive.cli.errors.ignore", "true")
                .setting("hive.metastore.warehouse.dir", folder.toString())
                .build();
        Listener cancelling = new Listener() {
            @Override
            public void row(Row row) {
                tenon.close();
            }
        };
        assertThatThrownBy(
                        () -> tenon.run("script", "CREATE TABLE kept (k INT); SELECT 1; DROP TABLE kept", cancelling))
                .hasMessageContaining("stopped");
        assertThat(folder.resolve("kept")).isDirectory();
    }

    @Test
    void cancellingEndsTheRowsOfAFinishedQuery() {
        TestTables.writeKeys(
                folder.resolve("t"), IntStream.range(0, 10_000).boxed().toList(), 1);
        Tenon tenon = Tenon.builder()
                .mode(Mode.LOCAL)
                .table("t", folder.resolve("t").toString())
                .build();
        Listener cancelling = new Listener() {
            @Override
            public void begin(List<String> columns) {
                tenon.close();
            }

            @Override
            public void row(Row row) {
                fail("A row came after the script was cancelled");
            }
        };
        assertThatThrownBy(() -> tenon.run("script", "SELECT * FROM t", cancelling))
                .hasMessageContaining("stopped");
    }
}
