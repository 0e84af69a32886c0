package dev.tenon.function;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.common.Settings;
import dev.tenon.expression.Column;
import dev.tenon.expression.Evaluator;
import dev.tenon.expression.Expression;
import dev.tenon.plan.logical.Project;
import dev.tenon.sql.Playground;
import dev.tenon.value.ValueText;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Values;
import dev.tenon.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each call is made on constants, then on columns, then with each column NULL in turn. */
class ScalarFunctionsTest {
    private static final Set<String> ANSWER_FOR_NULL =
            Set.of("nvl2", "ifnull", "concat_ws", "locate", "array", "array_contains", "named_struct");
    private static final Set<String> CONSTANT_LAST = Set.of("sha2", "round", "bround", "add_interval");

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '#', textBlock = """
            greatest(1, 3L, 2) => 3 => bigint
            greatest(1, NULL) => - => int
            greatest('b', 'é', 'a') => é => string
            greatest(1D, CAST('NaN' AS DOUBLE)) => NaN => double
            greatest(9, '10') => 10.0 => double
            least(2, 1.5, 7) => 1.5 => decimal(11,1)
            least(DATE '2024-01-02', TIMESTAMP '2024-01-01 10:00:00') => 2024-01-01 10:00:00 => timestamp
            nvl2('', 1, 2) => 1 => int
            nvl2(NULL, 1, 2) => 2 => int
            ifnull(NULL, 'b') => b => string
            """)
    void choosesAmongValues(String call, String value, String type) {
        check(call, value, type);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '#', textBlock = """
            concat_ws('-', 'a', NULL, '', 'b') => a--b => string
            concat_ws(NULL, 'a') => - => string
            concat_ws('.', 'www', array('a', NULL, 'b')) => www.a.null.b => string
            instr('héllo', 'l') => 3 => int
            instr('abc', 'cd') => 0 => int
            instr('', '') => 1 => int
            locate('é', 'éaé', 2) => 3 => int
            locate('a', 'ba') => 2 => int
            locate('a', 'a', 0) => 0 => int
            locate('', 'a', 3) => 0 => int
            locate('a', 'a', NULL) => 0 => int
            lpad('hé', 5, 'ñx') => ñxñhé => string
            lpad('héllo', 2, 'x') => hé => string
            lpad(7, 3, 0) => 007 => string
            lpad('a', 3, '') => - => string
            rpad('a', 4, 'xy') => axyx => string
            rpad('a', -1, 'x') => - => string
            repeat('é', 3) => ééé => string
            repeat('a', -1) => ## => string
            repeat('', 9223372036854775807) => ## => string
            space(2) => #  # => string
            space(-2) => ## => string
            reverse('a😀é') => é😀a => string
            replace('aaa.aa', 'aa', 'é') => éa.é => string
            replace('ab', '', 'x') => ab => string
            translate('abcdé', 'éaac', '1ñ3') => ñbd1 => string
            initcap('éLAN o-NEIL  x') => Élan O-neil  X => string
            ascii('Az') => 65 => int
            ascii('') => 0 => int
            chr(321) => A => string
            chr(233.9) => é => string
            chr(-1) => ## => string
            substring_index('a.b.c', '.', 2) => a.b => string
            substring_index('a::b::c', '::', -2) => b::c => string
            substring_index('a.b', '.', -5) => a.b => string
            substring_index('a.b', '.', 0) => ## => string
            find_in_set('ab', 'abc,b,ab') => 3 => int
            find_in_set('', 'a,') => 2 => int
            find_in_set('a,b', 'a,b') => 0 => int
            char_length('é😀') => 2 => int
            character_length('') => 0 => int
            octet_length('é😀') => 6 => int
            """)
    void worksOnText(String call, String value, String type) {
        check(call, value, type);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '#', textBlock = """
            unhex('4dC3A9') => Mé => binary
            hex(unhex('941')) => 0941 => string
            unhex('4G') => - => binary
            base64('é?') => w6k/ => string
            unbase64('w6k_') => é? => binary
            unbase64('YQ') => a => binary
            unbase64('Y') => - => binary
            sha2('abc', 100) => - => string
            md5('abc') => 900150983cd24fb0d6963f7d28e17f72 => string
            sha('abc') => a9993e364706816aba3e25717850c26c9cd0d89d => string
            sha2('abc', 224) => 23097d223405d8228642a477bda255b32aadbce4bda0b3f7e36c9da7 => string
            sha2('abc', 0) => ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad => string
            sha2('abc', 384) => cb00753f45a35e8bb5a03d699ac65007272c32ab0eded1631a8b605a43ff5bed8086072ba1e7cc2358baeca134c825a7 => string
            crc32('abc') => 891568578 => bigint
            """)
    void encodesAndDigests(String call, String value, String type) {
        check(call, value, type);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '#', textBlock = """
            get_json_object('{"a":{"b":[7,"x"]}}', '$.a.b[1]') => x => string
            get_json_object('{"a": {"b": [7, null]}}', '$.a') => {"b":[7,null]} => string
            get_json_object('{"a":[{"b":1},{"c":2},{"b":[3]}]}', '$.a[*].b') => [1,3] => string
            get_json_object('[[true]]', '$[0][0]') => true => string
            get_json_object('{"a":null}', '$.a') => - => string
            get_json_object('{"a":[1]}', '$.a[1]') => - => string
            get_json_object('{"a":1}', 'a') => - => string
            get_json_object('{"a":1', '$.a') => - => string
            get_json_object('word', '$') => - => string
            get_json_object('', '$') => - => string
            get_json_object(concat(repeat('[', 50000), repeat(']', 50000)), '$') => - => string
            """)
    void readsJson(String call, String value, String type) {
        check(call, value, type);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '#', textBlock = """
            regexp_extract('foothebar', 'foo(.*?)(bar)', 2) => bar => string
            regexp_extract('a12', '([0-9]+)') => 12 => string
            regexp_extract('a', '(b)', 1) => ## => string
            regexp_extract('a', 'a(b)?', 1) => - => string
            regexp_extract('a', 'a', 1) => - => string
            regexp_replace('a1b22c', '([0-9]+)', '<$1>') => a<1>b<22>c => string
            regexp_replace('a', 'a', '$2') => - => string
            regexp_replace('a', 'a', '$') => - => string
            split(',a,,é,', ',') => ["","a","","é",""] => array<string>
            split('', ',') => [""] => array<string>
            split('a1b22c', '[0-9]+') => ["a","b","c"] => array<string>
            """)
    void matchesRegularExpressions(String call, String value, String type) {
        check(call, value, type);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '#', textBlock = """
            sqrt('6.25') => 2.5 => double
            sqrt(-1) => - => double
            cbrt(-27) => -3.0 => double
            exp(0) => 1.0 => double
            ln(e()) => 1.0 => double
            ln(0) => - => double
            log(1) => 0.0 => double
            log(2, 4) => 2.0 => double
            log(1, 4) => - => double
            log2(0.5) => -1.0 => double
            log10(1000) => 3.0 => double
            pow(2, -2) => 0.25 => double
            power(-8, 0.5) => NaN => double
            sign(-3) => -1.0 => double
            sign(0.01) => 1 => int
            sign(-0D) => 0.0 => double
            bround(2.5) => 2 => decimal(2,0)
            bround(-8.35, 1) => -8.4 => decimal(3,1)
            bround(8.25D, 1) => 8.2 => double
            bround(250, -2) => 200 => int
            trunc(-8.39D, 1) => -8.3 => double
            trunc(199, -2) => 100 => int
            sin(pi() / 2) => 1.0 => double
            cos(pi()) => -1.0 => double
            round(tan(1), 4) => 1.5574 => double
            asin(1) => 1.5707963267948966 => double
            asin(2) => - => double
            acos(-1) => 3.141592653589793 => double
            acos(-1.1) => - => double
            atan(1) => 0.7853981633974483 => double
            degrees(pi()) => 180.0 => double
            radians(90) => 1.5707963267948966 => double
            shiftleft(1Y, 31) => -2147483648 => int
            shiftleft(1, 33) => 2 => int
            shiftleft(1L, 33) => 8589934592 => bigint
            shiftright(-8, 1) => -4 => int
            shiftrightunsigned(-1, 28) => 15 => int
            shiftrightunsigned(-1L, 60) => 15 => bigint
            """)
    void computes(String call, String value, String type) {
        check(call, value, type);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '#', textBlock = """
            hour('1969-12-31 23:58:57.5') => 23 => int
            hour(DATE '2024-01-01') => 0 => int
            minute('1969-12-31 23:58:57.5') => 58 => int
            second('1969-12-31 23:58:57.5') => 57 => int
            second('soon') => - => int
            quarter('2024-09-30') => 3 => int
            weekofyear('2021-01-03') => 53 => int
            dayofweek('2024-03-03') => 1 => int
            dayofweek('2024-03-02') => 7 => int
            date_add('2024-02-28 23:00:00', 2) => 2024-03-01 => date
            date_add('9999-12-31', 1) => +10000-01-01 => date
            date_sub(DATE '2023-03-01', 1) => 2023-02-28 => date
            date_sub('2023-03-01', 9223372036854775807) => - => date
            datediff('2024-01-01 23:59:59', '2024-03-01') => -60 => int
            add_months('2023-02-28', 1) => 2023-03-31 => string
            add_months('2024-03-30', -1) => 2024-02-29 => string
            add_months('2017-12-31 14:15:16', 2, 'yyyy-MM-dd HH:mm') => 2018-02-28 14:15 => string
            add_months('2024-03-30', 9223372036854775807) => - => string
            months_between('1997-02-28 10:30:00', '1996-10-30') => 3.94959677 => double
            months_between('2024-02-29', '2024-03-31 10:00:00') => -1.0 => double
            last_day('2024-02-03') => 2024-02-29 => string
            next_day('2024-03-04', 'mo') => 2024-03-11 => string
            next_day('2024-03-04', 'Tuesday') => 2024-03-05 => string
            next_day('2024-03-04', 'TUES') => - => string
            trunc('2024-08-17', 'MM') => 2024-08-01 => string
            trunc('2024-09-17', 'Q') => 2024-07-01 => string
            trunc(DATE '2024-12-17', 'YEAR') => 2024-01-01 => string
            trunc('2024-08-17', 'DAY') => - => string
            date_format('2024-03-04 15:06:07.89', 'EEE d MMM yy h:mm:ss.SSS a z') => Mon 4 Mar 24 3:06:07.890 PM UTC => string
            unix_timestamp('2001-09-09 01:46:40') => 1000000000 => bigint
            unix_timestamp('02/jan/1970', 'dd/MMM/yyyy') => 86400 => bigint
            unix_timestamp('1970-01-01 00:00 +0100', 'yyyy-MM-dd HH:mm Z') => -3600 => bigint
            unix_timestamp('soon') => - => bigint
            to_unix_timestamp(DATE '1969-12-31') => -86400 => bigint
            from_unixtime(1000000000) => 2001-09-09 01:46:40 => string
            from_unixtime(-1, 'yyyyMMdd') => 19691231 => string
            from_unixtime(9223372036854775807) => - => string
            from_utc_timestamp('2024-07-01 12:00:00.5', 'America/New_York') => 2024-07-01 08:00:00.5 => timestamp
            from_utc_timestamp('1970-01-01 08:00:00', 'PST') => 1970-01-01 00:00:00 => timestamp
            to_utc_timestamp('2024-01-01 00:00:00', 'Asia/Kolkata') => 2023-12-31 18:30:00 => timestamp
            add_interval(DATE '2024-02-29', 1, 'year') => 2025-02-28 => date
            add_interval(DATE '2023-02-28', -1, 'month') => 2023-01-28 => date
            add_interval(DATE '2024-02-29', 1, 'day') => 2024-03-01 00:00:00 => timestamp
            add_interval('2024-01-31', 1, 'month') => 2024-02-29 00:00:00 => timestamp
            add_interval(TIMESTAMP '2024-01-01 00:00:00.25', -1, 'second') => 2023-12-31 23:59:59.25 => timestamp
            add_interval('2024-01-01', 25, 'hour') => 2024-01-02 01:00:00 => timestamp
            add_interval('2024-01-01', 61L, 'minute') => 2024-01-01 01:01:00 => timestamp
            add_interval('2024-01-01', 9223372036854775807, 'day') => - => timestamp
            add_interval(DATE '2024-01-01', 8000, 'year') => +10024-01-01 => date
            """)
    void worksOnTimes(String call, String value, String type) {
        check(call, value, type);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '#', textBlock = """
            array(1, NULL, 3L) => [1,null,3] => array<bigint>
            array(array('a'), array('b', 'c')) => [["a"],["b","c"]] => array<array<string>>
            array() => [] => array<string>
            array_contains(array('a', NULL, 'b'), 'b') => true => boolean
            array_contains(array(1, 2), 1.5) => false => boolean
            array_contains(array(0, NULL), NULL) => false => boolean
            array_contains(array(1, NULL), 0) => false => boolean
            named_struct('A', 1, 'b', 'x') => {"a":1,"b":"x"} => struct<a:int,b:string>
            """)
    void buildsNestedValues(String call, String value, String type) {
        check(call, value, type);
    }

    @Test
    void patternsMayDifferFromRowToRow() {
        Playground playground =
                new Playground().table("t", "s string, p string", "a1|[a-z]", "a1|(", "a1|[0-9]", "b2|[0-9]", "a|-");
        assertThat(playground.run(
                        "SELECT regexp_replace(s, p, '_'), split(s, p), regexp_extract(s, p, 0), s RLIKE p FROM t"))
                .containsExactly(
                        "_1|[\"\",\"1\"]|a|true",
                        "-|-|-|-",
                        "a_|[\"a\",\"\"]|1|true",
                        "b_|[\"b\",\"\"]|2|true",
                        "-|-|-|-");
        assertThat(new Playground().table("t", "f string", "yyyy", "bb", "MM").run("SELECT from_unixtime(0, f) FROM t"))
                .containsExactly("1970", "-", "01");
    }

    @Test
    void eachRowHasItsOwnExtreme() {
        Playground playground =
                new Playground().table("t", "a string, b string, c string", "x|y|z", "z|x|y", "y|-|x", "y|z|x");
        assertThat(playground.run("SELECT greatest(a, b, c), least(a, b, c) FROM t"))
                .containsExactly("z|x", "z|x", "-|-", "z|x");
    }

    private static void check(String call, String value, String type) {
        Playground playground = new Playground();
        assertThat(playground.run("SELECT " + call)).containsExactly(value);
        assertThat(playground.bind("SELECT " + call).output().get(0).type()).hasToString(type);

        String name = call.substring(0, call.indexOf('('));
        String list = call.substring(name.length() + 1, call.length() - 1);
        List<Expression> arguments = new ArrayList<>();
        if (!list.isEmpty()) {
            arguments.addAll(((Project) playground.bind("SELECT " + list).root()).expressions());
        }
        // Row i has a NULL in argument i, and the last row has none.
        int last = arguments.size();
        List<Column> layout = new ArrayList<>();
        List<Vector> vectors = new ArrayList<>();
        for (int index = 0; index < last; index++) {
            if (!mustBeConstant(name, index, arguments)) {
                Column column =
                        new Column(index, "c" + index, arguments.get(index).type());
                vectors.add(repeatedWithNull(arguments.get(index), last + 1, index));
                layout.add(column);
                arguments.set(index, column);
            }
        }
        Expression onColumns = Functions.call(name, arguments, Settings.DEFAULTS);
        Vector result = Evaluator.compile(onColumns, layout).evaluate(new Batch(last + 1, vectors));
        assertThat(onColumns.type()).hasToString(type);
        assertThat(result.isNull(last) ? "-" : ValueText.format(onColumns.type(), result, last))
                .isEqualTo(value);
        for (int row = 0; row < last && !ANSWER_FOR_NULL.contains(name); row++) {
            assertThat(result.isNull(row) || !(arguments.get(row) instanceof Column))
                    .as("NULL for argument %d", row)
                    .isTrue();
        }
    }

    private static boolean mustBeConstant(String name, int index, List<Expression> arguments) {
        boolean constantLast = CONSTANT_LAST.contains(name)
                || (name.equals("trunc") && arguments.get(0).type().isNumeric());
        return (constantLast && index > 0 && index == arguments.size() - 1)
                || (name.equals("named_struct") && index % 2 == 0);
    }

    private static Vector repeatedWithNull(Expression constant, int size, int nullRow) {
        Vector one = Evaluator.compile(constant, List.of()).evaluate(new Batch(1, List.of()));
        List<@Nullable Object> values = new ArrayList<>();
        for (int row = 0; row < size; row++) {
            values.add(row == nullRow ? null : Values.get(constant.type(), one, 0));
        }
        return Values.toVector(constant.type(), values);
    }
}
