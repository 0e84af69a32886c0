package dev.tenon.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.catalog.script.ScriptCatalog;
import dev.tenon.common.Settings;
import dev.tenon.common.TenonException;
import dev.tenon.function.Functions;
import dev.tenon.sql.bind.Binder;
import dev.tenon.sql.bind.Namespace;
import dev.tenon.sql.parse.Parser;
import dev.tenon.sql.script.Script;
import dev.tenon.sql.script.Variables;
import dev.tenon.sql.syntax.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Whatever a function or an operator is given, it has an answer or says what is wrong. */
class WrongCallsTest {
    private static final List<String> OPERANDS = List.of(
            "NULL",
            "TRUE",
            "1Y",
            "-1",
            "0",
            "2147483647",
            "9223372036854775807",
            "1.5",
            "1e308",
            "1.5F",
            "99999999999999999999999999999999999999",
            "0.00000000000000000000000000000000000001",
            "CAST('NaN' AS DOUBLE)",
            "''",
            "'a'",
            "'('",
            "'day'",
            "'9999999-12-31 23:59:59'",
            "CAST('a' AS CHAR(3))",
            "CAST('a' AS BINARY)",
            "CAST(NULL AS STRING)",
            "CAST(NULL AS INT)",
            "DATE '9999-12-31'",
            "TIMESTAMP '2024-01-31 10:20:30'",
            "TIMESTAMPLOCALTZ '2024-01-31 10:20:30 UTC'",
            "array(1)",
            "array(NULL)",
            "array('a')",
            "named_struct('a', 1)",
            "CAST(NULL AS MAP<STRING,INT>)",
            "INTERVAL '1' DAY",
            "(1, 2)",
            "rand()",
            "count(*)",
            "(SELECT 1)");

    @Test
    void noCallEndsInAnInternalError() {
        Random random = new Random(1);
        Map<String, String> failures = new TreeMap<>();
        for (String name : Stream.concat(
                        Functions.CATALOG.descriptions().keySet().stream(),
                        Stream.of("cast", "date", "grouping__id", "rescale", "epoch", "extract", "rollup"))
                .toList()) {
            List<String> lists = new ArrayList<>(List.of("", "*", "DISTINCT 1"));
            lists.addAll(OPERANDS);
            for (int count = 0; count < 120; count++) {
                lists.add(String.join(
                        ", ",
                        random.ints(2 + count % 5 / 2, 0, OPERANDS.size())
                                .mapToObj(OPERANDS::get)
                                .toList()));
            }
            for (String list : lists) {
                String query = "SELECT `" + name + "`(" + list + ")";
                try {
                    bind(query);
                } catch (RuntimeException thrown) {
                    if (TenonException.from(thrown).category() == TenonException.Category.INTERNAL) {
                        failures.putIfAbsent(name, query + ": " + thrown);
                    }
                }
            }
        }
        assertThat(failures.values()).isEmpty();
    }

    /** Binding computes constants, so this runs the kernels too. */
    private static void bind(String query) {
        Statement statement =
                Parser.parse(Script.split("test", query).iterator().next(), new Variables(Map.of(), Map.of()));
        Binder.bind(((Statement.Execution) statement).query(), new Namespace(new ScriptCatalog()), Settings.DEFAULTS);
    }
}
