package dev.tenon.sql.script;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tenon.sql.parse.Parser;
import dev.tenon.sql.syntax.Statement;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ScriptTest {
    private static Statement parse(String sql, Map<String, String> hivevars) {
        return Parser.parse(Script.split("s.hql", sql).get(0), new Variables(hivevars, Map.of("a.b", "conf")));
    }

    @Test
    void splitsAFileAsPeopleSaveIt() {
        String script = "\uFEFF-- it's; a comment\r\nSELECT ';', `a;b`, \"\\\";\" /* ; ' */\r\nFROM t;;\r\n"
                + "SET glob=/data/*/a--b; -- done\r\nSELECT 2 -- no semicolon";
        assertThat(Script.split("s.hql", script))
                .extracting(RawStatement::text)
                .containsExactly("SELECT ';', `a;b`, \"\\\";\" /* ; ' */\nFROM t", "SET glob=/data/*/a--b", "SELECT 2");
    }

    @Test
    void pointsAtAQuoteThatIsNeverClosed() {
        assertThatThrownBy(() -> Script.split("s.hql", "SELECT 1;\nSELECT 'a;"))
                .hasMessageStartingWith("s.hql, line 2, column 8: This ' is never closed.");
    }

    @Test
    void replacesVariablesExceptInComments() {
        assertThat(parse(
                        "SET x=${a} ${hivevar:${b}} ${hiveconf:a.b} ${system:file.separator} ${ c} -- ${none}",
                        Map.of("a", "<${b}>", "b", "a")))
                .isEqualTo(new Statement.SetSetting("x", "<a> <a> conf / ${ c}"));
    }

    @Test
    void placesAnErrorInTheOriginalText() {
        assertThatThrownBy(() -> parse("-- first\nSELECT ${v},\n\t'😀', ${v} ) FROM t", Map.of("v", "1 +\n 2 + 3")))
                .hasMessage("""
                        s.hql, line 3, column 12: Syntax error at ). Look for a missing comma, keyword or semicolon before it.
                          \t'😀', ${v} ) FROM t
                          \t          ^""");
    }

    @Test
    void refusesVariablesThatAreUndefinedOrEndless() {
        assertThatThrownBy(() -> parse("SELECT ${day}", Map.of()))
                .hasMessageStartingWith("s.hql, line 1, column 8: The variable ${day} is not defined. Give --hivevar");
        assertThatThrownBy(() -> parse("SELECT ${a}", Map.of("a", "${a}"))).hasMessageContaining("refers to itself");
        Map<String, String> doubling = new HashMap<>(Map.of("v35", "x".repeat(100)));
        IntStream.range(0, 35).forEach(level -> doubling.put("v" + level, ("${v" + (level + 1) + "}").repeat(2)));
        assertThatThrownBy(() -> parse("SELECT ${v0}", doubling)).hasMessageContaining("past the limit");
    }
}
