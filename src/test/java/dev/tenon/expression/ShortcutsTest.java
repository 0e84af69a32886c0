package dev.tenon.expression;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.common.Settings;
import dev.tenon.function.text.LikePieces;
import dev.tenon.function.text.PatternFunctions;
import dev.tenon.value.Decimals;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.Type;
import dev.tenon.vector.Values;
import dev.tenon.vector.Vectors;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The quick ways to match, cast and compare give what the general ways do. */
class ShortcutsTest {
    private final Random random = new Random(41);

    private String randomText(int most, String... symbols) {
        return random.ints(random.nextInt(most + 1), 0, symbols.length)
                .mapToObj(index -> symbols[index])
                .collect(joining());
    }

    @Test
    void piecesAgreeWithTheGeneralMatcher() {
        List<String> texts = Stream.generate(() -> randomText(7, "a", "a", "b", "é", "%", "_", "\\"))
                .limit(300)
                .toList();
        BytesVector text = (BytesVector) Values.toVector(Type.STRING, texts);
        long matches = 0;
        for (int trial = 0; trial < 2000; trial++) {
            String pattern = randomText(6, "a", "a", "b", "é", "%", "%", "%", "\\%", "\\_", "\\");
            BytesVector patterns = (BytesVector) Vectors.repeat(Values.toRow(Type.STRING, pattern), text.size());
            long[] expected = PatternFunctions.like(text, patterns).values();
            assertThat(LikePieces.of(pattern).orElseThrow().match(text).values())
                    .as(pattern)
                    .isEqualTo(expected);
            matches += LongStream.of(expected).sum();
        }
        assertThat(matches).isGreaterThan(10_000);
        assertThat(LikePieces.of("a_%")).isEmpty();
    }

    @Test
    void integersBecomeTheirDigits() {
        List<Long> integers = new ArrayList<>(List.of(Long.MIN_VALUE, Long.MAX_VALUE));
        for (int exponent = 0; exponent <= 18; exponent++) {
            long power = Decimals.powerOfTen(exponent);
            integers.addAll(List.of(power, power - 1, -power, 1 - power, random.nextLong() / power));
        }
        BytesVector text = (BytesVector) Casts.cast(Values.toVector(Type.BIGINT, integers), Type.BIGINT, Type.STRING);
        assertThat(IntStream.range(0, text.size()).mapToObj(text::textAt))
                .containsExactlyElementsOf(
                        integers.stream().map(String::valueOf).toList());
    }

    @Test
    void onlyMidnightIsComparedAsADate() {
        Column day = new Column(0, "d", Type.DATE);
        LocalDate date = LocalDate.of(1969, 3, 4);
        Literal midnight = new Literal(Type.TIMESTAMP, date.atStartOfDay());
        Literal later = new Literal(Type.TIMESTAMP, date.atStartOfDay().plusNanos(1));
        assertThat(Coercions.comparable(day, midnight, Settings.DEFAULTS))
                .containsExactly(day, new Literal(Type.DATE, date));
        assertThat(Coercions.comparable(midnight, day, Settings.DEFAULTS))
                .containsExactly(new Literal(Type.DATE, date), day);
        assertThat(Coercions.comparable(day, later, Settings.DEFAULTS))
                .containsExactly(Coercions.cast(day, Type.TIMESTAMP), later);
    }
}
