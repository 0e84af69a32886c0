package dev.tenon.sql;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tenon.common.TenonException;
import dev.tenon.sql.script.Limits;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class LimitsTest {
    private final Playground playground = new Playground().table("t", "k int", "1", "-", "70000");

    private static String repeat(int count, String separator, IntFunction<String> part) {
        return IntStream.range(0, count).mapToObj(part).collect(joining(separator));
    }

    @Test
    void longListsWork() {
        assertThat(playground.run("SELECT k FROM t WHERE k IN (" + repeat(50_000, ",", n -> "-" + n) + ", 1)"))
                .containsExactly("1");
        assertThat(playground.run("SELECT k FROM t WHERE " + repeat(2000, " OR ", n -> "k = " + n)))
                .containsExactly("1");
    }

    @Test
    void depthJustWithinTheLimitsWorks() {
        assertThat(playground.run("SELECT k" + " + 1".repeat(399) + " FROM t LIMIT 1"))
                .containsExactly("400");
        assertThat(playground.run("SELECT " + "abs(".repeat(98) + "k" + ")".repeat(98) + " FROM t LIMIT 1"))
                .containsExactly("1");
        assertThat(playground.run("SELECT * FROM (".repeat(98) + "SELECT k FROM t LIMIT 1" + ") s".repeat(98)))
                .containsExactly("1");
    }

    static Stream<String> excesses() {
        int many = 20_000;
        return Stream.of(
                "SELECT " + "(".repeat(many) + "1" + ")".repeat(many),
                "SELECT " + "CASE WHEN TRUE THEN ".repeat(many) + "1" + " END".repeat(many),
                "SELECT " + "NOT ".repeat(many) + "TRUE",
                "SELECT " + "- ".repeat(many) + "1",
                "SELECT k" + " + k".repeat(many) + " FROM t",
                "SELECT t" + ".k".repeat(many) + " FROM t",
                "SELECT CAST(1 AS " + "array<".repeat(many) + "int" + ">".repeat(many) + ")",
                "SELECT " + "nullif(".repeat(60) + "k" + ", 1)".repeat(60) + " FROM t",
                "SELECT " + "CASE ".repeat(60) + "k" + " WHEN 1 THEN 2 WHEN 2 THEN 1 END".repeat(60) + " FROM t",
                "SELECT 1 FROM " + "(".repeat(many) + "t" + ")".repeat(many),
                "SELECT 1 FROM " + repeat(many, ", ", n -> "t t" + n),
                "WITH a AS (".repeat(many) + "SELECT 1" + ") SELECT 1".repeat(many),
                "WITH w60 AS (SELECT 1), "
                        + repeat(60, ", ", n -> "w%d AS (SELECT 1 FROM w%d a, w%d b)".formatted(n, n + 1, n + 1))
                        + " SELECT * FROM w0",
                ("SELECT k" + " + 1".repeat(50) + " k FROM (").repeat(10) + "SELECT k FROM t" + ") s".repeat(10),
                "SELECT 1" + ",1".repeat(Limits.TOKENS),
                " ".repeat(Limits.SCRIPT_LENGTH) + "SELECT 1");
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("excesses")
    void refusesWhatIsPastThem(String sql) {
        assertThatThrownBy(() -> playground.bind(sql))
                .isInstanceOf(TenonException.class)
                .hasMessageContaining("past the limit")
                .satisfies(refusal -> assertThat(refusal.getMessage()).hasSizeLessThan(500));
    }
}
