package dev.tenon.expression;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.plan.logical.Project;
import dev.tenon.sql.Playground;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EvaluatorTest {
    private static final List<String> INTEGERS =
            List.of("NULL", "-9223372036854775807", "0", "2", "9223372036854775807");
    private static final List<String> DOUBLES = List.of("NULL", "'NaN'", "'-0.0'", "'2'");
    private static final List<String> TEXTS = List.of("NULL", "''", "'a'", "'éa'");

    private final Playground playground = new Playground().table("t", "i bigint, d double, s string", rows());

    private static List<List<String>> combinations() {
        return INTEGERS.stream()
                .flatMap(i -> DOUBLES.stream().flatMap(d -> TEXTS.stream().map(s -> List.of(i, d, s))))
                .toList();
    }

    private static String[] rows() {
        return combinations().stream()
                .map(row -> String.join("|", row).replace("'", "").replace("NULL", "-"))
                .toArray(String[]::new);
    }

    /** A batch takes other paths than a single constant row: narrowed rows, sets, and literals on either side. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "i > 0 AND d <= 2 AND s <> 'a'",
                "2 <= i OR 'a' < s OR 0 = d",
                "NOT (i <=> 2 OR s IS NULL)",
                "i IN (0, 2, 2.5) AND d NOT IN (0, CAST('NaN' AS DOUBLE))",
                "s IN ('a', NULL, substr(s, 2))",
                "(CASE WHEN i < 0 THEN s WHEN d = 0 THEN 'a' WHEN i = 2 THEN NULL ELSE upper(s) END) LIKE '%a'",
                "i <> 2 AND coalesce(nullif(s, 'a'), CAST(i AS STRING), 'x') RLIKE '^[0x]'",
                "(i % 2 = 0) IS NOT FALSE AND 1 / d IS NULL"
            })
    void aBatchAgreesWithItsRowsOneByOne(String condition) {
        List<String> expected = combinations().stream()
                .map(row -> playground
                        .run("SELECT "
                                + condition
                                        .replaceAll("\\bi\\b", "CAST(" + row.get(0) + " AS BIGINT)")
                                        .replaceAll("\\bd\\b", "CAST(" + row.get(1) + " AS DOUBLE)")
                                        .replaceAll("\\bs\\b", "CAST(" + row.get(2) + " AS STRING)"))
                        .get(0))
                .toList();
        List<String> all = playground.run("SELECT * FROM t");
        assertThat(expected).contains("true");
        assertThat(playground.run("SELECT " + condition + " FROM t")).isEqualTo(expected);
        assertThat(playground.run("SELECT * FROM t WHERE " + condition))
                .isEqualTo(IntStream.range(0, all.size())
                        .filter(row -> expected.get(row).equals("true"))
                        .mapToObj(all::get)
                        .toList());
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '#', textBlock = """
            i = '12' AND (1 < 2 AND s = 'a' || 'b') => i = 12 AND s = 'ab'
            i > 1 OR 1 = 1 => TRUE
            i = 2.5 => CAST(i AS decimal(20,1)) = 2.5
            s = 1 OR NULL => CAST(s AS double) = 1.0 OR NULL
            (i + 1) * 2 NOT IN (1, 2) => NOT ((i + 1) * 2 IN (1, 2))
            """)
    void foldsAndPrints(String written, String folded) {
        var project = (Project) playground.bind("SELECT " + written + " FROM t").root();
        assertThat(Expressions.toSql(Evaluator.fold(project.expressions().get(0)))
                        .replace("t.", ""))
                .isEqualTo(folded);
    }
}
