package dev.tenon.value;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class Utf8Test {
    @Test
    void skipsCodePointsAsStringDoes() {
        Random random = new Random(1);
        List<String> wide = List.of("é", "€", "😀");
        for (int round = 0; round < 300; round++) {
            StringBuilder text = new StringBuilder();
            int length = random.nextInt(40);
            for (int index = 0; index < length; index++) {
                text.append(random.nextInt(12) == 0 ? wide.get(random.nextInt(wide.size())) : "a");
            }
            byte[] padded = ("<" + text + "and what follows").getBytes(UTF_8);
            int end = 1 + text.toString().getBytes(UTF_8).length;
            for (int count = 0; count < length + 10; count++) {
                String skipped = text.substring(0, text.offsetByCodePoints(0, Math.min(count, length)));
                assertThat(Utf8.skip(padded, 1, end, count)).isEqualTo(1 + skipped.getBytes(UTF_8).length);
            }
        }
    }
}
