package dev.tenon.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.api.Run;
import dev.tenon.common.TenonException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Scripts after faults that people reported of other engines. The folder's README gives the form of a case. */
class ReportedCasesTest {
    private static final Path ROOT = Path.of("src/test/resources/reported").toAbsolutePath();

    static List<String> names() throws IOException {
        try (Stream<Path> files = Files.list(ROOT)) {
            return files.map(file -> file.getFileName().toString())
                    .filter(name -> name.endsWith(".hql"))
                    .map(name -> name.replaceFirst("\\.hql$", ""))
                    .sorted()
                    .toList();
        }
    }

    @ParameterizedTest
    @MethodSource("names")
    void givesTheRightRowsOrTheRightError(String name, @TempDir Path work) throws IOException {
        check(name, work, "");
    }

    static Stream<String> namesAboutTheLanguage() throws IOException {
        return names().stream().filter(name -> name.startsWith("subquery-") || name.startsWith("boolean-"));
    }

    @ParameterizedTest
    @MethodSource("namesAboutTheLanguage")
    void givesThemWithShufflesAndHotKeysToo(String name, @TempDir Path work) throws IOException {
        check(name, work, "tenon.join.strategy=shuffle hive.skewjoin.key=2 tenon.hashtable.budget=256k");
    }

    private static void check(String name, Path work, String settings) throws IOException {
        // A JVM cannot change its working directory.
        String script = Files.readString(ROOT.resolve(name + ".hql"))
                .replaceAll("LOCATION '(?!\\$)", Matcher.quoteReplacement("LOCATION '${work}/"));
        Path error = ROOT.resolve(name + ".error");
        try {
            Run run = Run.withoutTables()
                    .set(settings)
                    .variable("root", ROOT.toString())
                    .variable("work", work.toString())
                    .run("SET hive.metastore.warehouse.dir=${work}/warehouse;\n" + script);
            assertThat(run.rows()).containsExactlyInAnyOrderElementsOf(Files.readAllLines(ROOT.resolve(name + ".tsv")));
        } catch (TenonException failure) {
            if (!Files.exists(error)) {
                throw failure;
            }
            assertThat(failure.getMessage())
                    .containsPattern(Files.readString(error).strip());
        }
    }
}
