package dev.tenon.function;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tenon.api.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.security.UserGroupInformation;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Where Hive fails, is wrong or has no fixed answer, and so left none to compare with. The manual states each rule. */
public class OwnFunctionRulesTest {
    private static final AtomicInteger CALLS = new AtomicInteger();

    /** For reflect. */
    public static int next() {
        return CALLS.incrementAndGet();
    }

    private static List<String> rows(String script) {
        return Run.withoutTables().run(script).rows();
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
            array_append(array_slice(array(1), 0, 0), 2.5) => [2.5]
            array_slice(array(1, 2), -1, 1) => \\N
            array_union(array(1), array(1L, 2L)) => [1,2]
            array_remove(array(0D, -0D, 1D), 0) => [1.0]
            field(1, 2L, 1L) => 2
            extract_union(create_union(1, 1, 'a'), 0) => \\N
            'ab' LIKE ANY ('a%', NULL) => true
            greatest('abc', -3) => \\N
            get_json_object('{"a":[1]}', '$.a[x]') => \\N
            width_bucket(1, 0, 0, 5) => \\N
            encode('€', 'ISO-8859-1') => \\N
            decode(unhex('FF61'), 'UTF-8') => \\N
            xpath_int('<a>', 'a') => \\N
            json_read('{"a":"x","z":1}', 'struct<a:int>') => {"a":null}
            json_read('{', 'array<int>') => \\N
            CAST('2023-53-01' AS DATE FORMAT 'IYYY-IW-ID') => \\N
            CASE WHEN 1 = 2 THEN assert_true(FALSE) END => \\N
            """)
    void gives(String call, String value) {
        assertThat(rows("SELECT " + call)).containsExactly(value);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
            SELECT assert_true(n < 2) FROM (VALUES (1), (2)) t (n) => assert_true found a row
            SELECT printf('%d', 'a') => printf cannot put its values into
            SELECT printf('%2000000000d', 1) => printf would make a text of over
            SELECT encode('a', 'nope') => a character set such as
            SELECT xpath('<a/>', 'a[') => an XPath such as
            SELECT format_number(1, -1) => from 0 to 340 places
            SELECT reflect('java.lang.Math', 'sqrt', 4) => no public static method sqrt(Integer)
            SELECT reflect('Math', 'sqrt', 4D) => There is no Java class
            SELECT CAST('1' AS DATE FORMAT 'YYYY-MM') => does not tell the day
            SELECT CAST('1' AS DATE FORMAT 'FXYYYY-MM-DD') => which is not supported
            SELECT json_read('1', 'array<') => must be a type in quotes
            SELECT percentile(1, 1.5) => a constant from 0 to 1
            SELECT sort_array_by(array(struct(1)), 'x') => one of the fields col1
            SELECT named_struct('a', 1, 'b', 2) = named_struct('b', 2, 'a', 1) => Cannot compare
            SELECT current_date + current_date => A time can be taken from another
            CREATE TEMPORARY TABLE t AS SELECT current_date - current_date AS d => no table can hold
            SELECT in_file('a', 'b') => The scalar function in_file is not supported.
            """)
    void refuses(String statement, String message) {
        assertThatThrownBy(() -> rows(statement)).hasMessageContaining(message);
    }

    @Test
    void xmlReadsNoFile(@TempDir Path folder) throws IOException {
        Path text = Files.writeString(folder.resolve("text"), "private");
        Path definitions = Files.writeString(folder.resolve("definitions"), "<!ENTITY e \"private\">");
        String entity = "<!DOCTYPE a [<!ENTITY e SYSTEM \"" + text.toUri() + "\">]><a>x&e;</a>";
        String doctype = "<!DOCTYPE a SYSTEM \"" + definitions.toUri() + "\"><a>x&e;</a>";
        assertThat(rows("SELECT xpath_string('" + entity + "', 'a'), xpath_string('" + doctype + "', 'a')"))
                .containsExactly("x\tx");
    }

    @Test
    void aJavaMethodIsCalledOnceForARowThoughItsValueIsRepeated() {
        String call = "reflect('" + getClass().getName() + "', 'next')";
        CALLS.set(0);
        assertThat(rows("SELECT nullif(" + call + ", 'x'), CASE " + call
                        + " WHEN 'x' THEN 1 WHEN 'y' THEN 2 ELSE 3 END, " + call
                        + " BETWEEN '0' AND '9' FROM (VALUES (1), (2)) t"))
                .hasSize(2)
                .allMatch(row -> row.matches("[1-6]\t3\ttrue"));
        assertThat(CALLS).hasValue(6);
    }

    @Test
    void eachRowGetsOneUuidOfItsOwn() {
        List<String> rows = rows(
                "SELECT u FROM (SELECT uuid() u FROM (SELECT explode(split(space(999), ' '))) e) t WHERE u = u AND u BETWEEN u AND u");
        assertThat(rows).hasSize(1000).doesNotHaveDuplicates().allSatisfy(text -> {
            UUID uuid = UUID.fromString(text);
            assertThat(List.of(uuid.toString(), uuid.version(), uuid.variant())).isEqualTo(List.of(text, 4, 2));
        });
    }

    @Test
    void theDatabaseAndTheUserAreThoseOfTheScript() throws IOException {
        String user = UserGroupInformation.getCurrentUser().getShortUserName();
        assertThat(rows("CREATE DATABASE shop; USE shop; SELECT current_database(), current_user, logged_in_user()"))
                .containsExactly("shop\t" + user + "\t" + user);
    }
}
