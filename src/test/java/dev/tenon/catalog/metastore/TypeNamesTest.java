package dev.tenon.catalog.metastore;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.vector.Type;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TypeNamesTest {
    @ParameterizedTest
    @CsvSource(delimiterString = " => ", textBlock = """
            INT => int
            decimal => decimal(10,0)
            Decimal(38, 18) => decimal(38,18)
            timestamp with local time zone('UTC') => timestamp with local time zone
            map<varchar(8), array<decimal(5,2)>> => map<varchar(8),array<decimal(5,2)>>
            struct<a b:int,$c.d:struct<e:char(2)>,select:uniontype<int,void>> => struct<a b:int,$c.d:struct<e:char(2)>,select:uniontype<int,void>>
            """)
    void readsWhatMetastoresHold(String text, String type) {
        assertThat(TypeNames.parse(text)).map(Type::toString).contains(type);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "interval_day_time",
                "array<int",
                "array<int>>",
                "map<int>",
                "struct<int>",
                "decimal(40,1)",
                "list<int>"
            })
    void knowsNoOtherText(String text) {
        assertThat(TypeNames.parse(text)).isEmpty();
    }
}
