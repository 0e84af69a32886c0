package dev.tenon.function;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tenon.common.TenonException;
import dev.tenon.sql.Playground;
import dev.tenon.value.ValueText;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Field;
import dev.tenon.vector.Type;
import dev.tenon.vector.Values;
import dev.tenon.vector.Vector;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FunctionsTest {
    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '#', textBlock = """
            1 + 2 * 3 - 4 => 3 => int
            2 * 3 ^ 1 | 8 & 12 => 12 => int
            127Y + 1Y => -128 => tinyint
            2147483647 + 1 => -2147483648 => int
            2147483647 + 1L => 2147483648 => bigint
            7 / 2 => 3.5 => double
            7 / 0 => - => double
            -7 DIV 2 => -3 => bigint
            -7 % 3 => -1 => int
            7 % 0 => - => int
            pmod(-7, 3) => 2 => int
            pmod(-0.5, 100) => 99.5 => decimal(4,1)
            '1.5' + 1 => 2.5 => double
            CAST(0.1 AS FLOAT) + 1 => 1.1 => float
            ~5 => -6 => int
            1.50 => 1.5 => decimal(2,1)
            1e2 => 100.0 => double
            99999999999999999999 => 99999999999999999999 => decimal(20,0)
            -99999999999999999999 => -99999999999999999999 => decimal(20,0)
            CAST(1.5 AS DECIMAL(12,2)) * CAST(2 AS DECIMAL(12,2)) => 3.0000 => decimal(25,4)
            1 - CAST(0.04 AS DECIMAL(12,2)) => 0.96 => decimal(13,2)
            2.5 / 3 => 0.833333 => decimal(7,6)
            2.5 / 0 => - => decimal(7,6)
            99999999999999999999999999999999999999 + 1 => - => decimal(38,0)
            abs(-3Y) => 3 => int
            abs(-2.5) => 2.5 => decimal(2,1)
            round(2.5) => 3 => decimal(2,0)
            round(-2.345, 2) => -2.35 => decimal(4,2)
            round(2.675D, 2) => 2.68 => double
            round(1250, -2) => 1300 => int
            floor(-2.5) => -3 => decimal(2,0)
            ceil(2.1D) => 3 => bigint
            CAST('NaN' AS DOUBLE) = CAST('NaN' AS DOUBLE) => true => boolean
            CAST('NaN' AS DOUBLE) > CAST('Infinity' AS DOUBLE) => true => boolean
            -0D = 0D => true => boolean
            -2D < -1D => true => boolean
            '\\uFFFD' < '😀' => true => boolean
            '010' = 10 => true => boolean
            CAST('a' AS CHAR(3)) = 'a  ' => true => boolean
            'a' = 'a ' => false => boolean
            DATE '2024-01-02' = TIMESTAMP '2024-01-02 00:00:00' => true => boolean
            DATE '2024-01-02' < '2024-1-10' => true => boolean
            NULL = NULL => - => boolean
            NULL <=> NULL => true => boolean
            1 IS DISTINCT FROM NULL => true => boolean
            1 IS NOT DISTINCT FROM 1 => true => boolean
            NULL AND FALSE => false => boolean
            NULL OR FALSE => - => boolean
            NOT 1 = 2 AND 2 NOT BETWEEN 3 AND 4 => true => boolean
            NULL IS NOT FALSE => true => boolean
            NULL IS TRUE => false => boolean
            2 NOT IN (1, NULL) => - => boolean
            CASE 2 WHEN 1 THEN 'a' WHEN 2 THEN 5 END => 5 => string
            CASE WHEN NULL THEN 1 END => - => int
            if(1 > 2, 1, 2.5) => 2.5 => decimal(11,1)
            coalesce(NULL, NULL, 3L, 4) => 3 => bigint
            nullif(3, 3) => - => int
            'añb' LIKE 'a_b' => true => boolean
            'abcbd' LIKE '%b_' => true => boolean
            'abc' LIKE '%b' => false => boolean
            'a%' LIKE 'a\\%' AND 'ab' NOT LIKE 'a\\%' => true => boolean
            '' LIKE '%%' => true => boolean
            'foobar' RLIKE 'o+b' => true => boolean
            'a' || 1 + 2 || 'b' => a3b => string
            concat('a', NULL) => - => string
            substr('héllo', 2, 3) => éll => string
            substring('héllo', -4) => éllo => string
            length(substr('abc', -4)) => 0 => int
            substr('abc', 0, 2) => ab => string
            length(CAST('é' AS BINARY)) => 2 => int
            upper('aé') || lower('AZ[') => AÉaz[ => string
            concat('<', trim(' a '), ltrim(' b '), rtrim(' c '), '>') => <ab  c> => string
            hex(-1) || hex('é') => FFFFFFFFFFFFFFFFC3A9 => string
            hash('ab', 1, NULL) => 2983936 => int
            year('2024-02-29 10:00:00') * 100 + month(DATE '2024-02-29') => 202402 => int
            day(TIMESTAMP '1969-12-31 23:59:59.5') => 31 => int
            to_date('2023-02-29') => - => date
            CAST('off' AS BOOLEAN) OR NOT CAST('yes' AS BOOLEAN) => false => boolean
            CAST(TRUE AS STRING) => TRUE => string
            CAST(300 AS TINYINT) => 44 => tinyint
            CAST(300.5 AS TINYINT) => - => tinyint
            CAST(-2.9D AS INT) => -2 => int
            CAST(0.1F AS DECIMAL(12,10)) => 0.1000000000 => decimal(12,10)
            CAST('héllo' AS VARCHAR(2)) => hé => varchar(2)
            """)
    void givesHivesValueAndType(String expression, String value, String type) {
        Playground playground = new Playground();
        assertThat(playground.run("SELECT " + expression)).containsExactly(value);
        assertThat(playground.bind("SELECT " + expression).output().get(0).type())
                .hasToString(type);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '#', textBlock = """
            lenght('a') => There is no function lenght. Did you mean length?
            substr('a') => substr takes 2 to 3 arguments, not 1.
            TRUE + 1 => + needs a number, but is given TRUE (boolean).
            TRUE = DATE '2024-01-01' => Cannot compare TRUE (boolean) with
            if(TRUE, 1, FALSE) => goes with the int
            'a' RLIKE '(' => is not a regular expression
            CAST(1 AS DATE) => There is no cast from int to date.
            greatest(1, TRUE) => values that can be compared
            least(array(1), array(2)) => values that can be compared
            concat_ws(',', array(1)) => an array of strings
            split('a', '[') => is not a regular expression
            date_format('2024-01-01', 'yyyy-bb') => a date format
            add_interval('2024-01-01', 1, 'week') => 'year', 'month'
            date_add(1, 1) => a date or a timestamp
            named_struct('a', 1, 'A', 2) => a different constant name
            named_struct('a', 1, 'b') => in pairs
            map_keys(array(1)) => needs a map
            pi(1) => pi takes 0 arguments
            space(2000000000) => space would make a text of over
            repeat('ab', 9223372036854775807) => repeat would make a text of over
            lpad('a', 2000000000, 'xy') => lpad would make a text of over
            replace(space(5000), ' ', space(5000)) => replace would make a text of over
            regexp_replace(space(5000), ' ', space(5000)) => regexp_replace would make a text of over
            200Y => out of range
            """)
    void refusesWhatHasNoMeaning(String expression, String message) {
        assertThatThrownBy(() -> new Playground().bind("SELECT " + expression))
                .isInstanceOf(TenonException.class)
                .hasMessageContaining(message);
    }

    @Test
    void reachesIntoNestedValues() {
        Playground playground = new Playground()
                .table(
                        "t",
                        "i int, a array<struct<n:int>>, m map<int,string>, u uniontype<int,char(2)>",
                        types -> new Batch(
                                3,
                                List.of(
                                        Values.toVector(types.get(0), List.of(1L, 0L, 5L)),
                                        Values.toVector(
                                                types.get(1),
                                                Arrays.asList(List.of(List.of(7L), List.of(8L)), null, List.of())),
                                        Values.toVector(
                                                types.get(2),
                                                Arrays.asList(
                                                        List.of(List.of(1L, "x\"")), List.of(List.of(2L, "y")), null)),
                                        Values.toVector(
                                                types.get(3),
                                                Arrays.asList(List.of(0L, 4L), List.of(1L, "c"), null)))));
        assertThat(playground.run("SELECT a[i].n, t.a.n, size(a), m[i], m[2.0D], m[1.5], if(i = 1, m, NULL), u FROM t"))
                .containsExactly(
                        "8|[7,8]|2|x\"|-|-|{1:\"x\\\"\"}|{0:4}", "-|-|-1|-|y|-|-|{1:\"c \"}", "-|[]|0|-|-|-|-|-");
        assertThat(playground.run("SELECT map_keys(m), map_values(m), array_contains(a.n, i + 7), array(i, -i) FROM t"))
                .containsExactly("[1]|[\"x\\\"\"]|true|[1,-1]", "[2]|[\"y\"]|false|[0,0]", "[]|[]|false|[5,-5]");
    }

    @Test
    void writesValidJson() {
        Type type = Type.map(Type.INT, Type.struct(List.of(new Field("d", Type.DOUBLE), new Field("b", Type.BINARY))));
        Vector maps =
                Values.toVector(type, Arrays.asList(List.of(List.of(1L, List.of(Double.NaN, new byte[] {-1}))), null));
        assertThat(ValueText.json(type, maps, 0)).isEqualTo("{\"1\":{\"d\":\"NaN\",\"b\":\"/w==\"}}");
        assertThat(ValueText.json(type, maps, 1)).isEqualTo("null");
    }
}
