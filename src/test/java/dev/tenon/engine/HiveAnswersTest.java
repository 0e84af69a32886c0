package dev.tenon.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.tenon.api.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Queries with the rows that Hive 4.1.0 gave. The folder's README says how to add one. */
class HiveAnswersTest {
    private static final Path ROOT = Path.of("src/test/resources/hive-answers").toAbsolutePath();
    private static final String END = "end.of.rows is undefined";

    @TestFactory
    Stream<DynamicTest> casesUnderEveryStrategy() throws IOException {
        return SqlCases.tests(ROOT.resolve("tables.hql"), ROOT, ROOT.resolve("cases"));
    }

    @TestFactory
    Stream<DynamicTest> rules() throws IOException {
        try (Stream<Path> files = Files.list(ROOT.resolve("rules"))) {
            return files.sorted().toList().stream()
                    .map(file -> dynamicTest(file.getFileName().toString(), () -> check(file)));
        }
    }

    /** One script for the whole file, in which a marker row ends each query's rows. */
    private static void check(Path file) throws IOException {
        List<List<String>> answers = Stream.of(Files.readString(file).split("\n\n", -1))
                .map(answer -> answer.lines().toList())
                .toList();
        StringBuilder script = new StringBuilder();
        answers.forEach(answer -> script.append("RESET;").append(answer.get(0)).append("SET end.of.rows;\n"));
        List<String> rows = tables().set("hive.strict.checks.type.safety=false")
                .run(Files.readString(ROOT.resolve("tables.hql")) + script)
                .rows();
        for (List<String> answer : answers) {
            int end = rows.indexOf(END);
            assertThat(rows.subList(0, end))
                    .as(answer.get(0))
                    .containsExactlyInAnyOrderElementsOf(answer.subList(1, answer.size()));
            rows = rows.subList(end + 1, rows.size());
        }
    }

    private static Run.Builder tables() {
        return Run.withoutTables().variable("root", ROOT.toString());
    }
}
