package dev.tenon.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.api.Run;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Sums and means of integers and decimals are those of exact arithmetic, in whatever order the rows come. */
class ExactSumsTest {
    private static final BigInteger LIMIT = BigInteger.TEN.pow(38);

    @Test
    void anOverflowOnTheWayDoesNotCount(@TempDir Path folder) throws IOException {
        Random random = new Random(4);
        List<String> lines = new ArrayList<>();
        List<String> expected = new ArrayList<>();
        for (int group = 0; group < 200; group++) {
            BigInteger wide = BigInteger.ZERO;
            BigInteger narrow = BigInteger.ZERO;
            int count = 1 + random.nextInt(12);
            for (int row = 0; row < count; row++) {
                BigInteger decimal = LIMIT.subtract(BigInteger.valueOf(1 + random.nextInt(1000)))
                        .multiply(BigInteger.valueOf(random.nextBoolean() ? 1 : -1));
                long integer = (random.nextBoolean() ? 1 : -1) * (Long.MAX_VALUE - random.nextInt(1000));
                wide = wide.add(decimal);
                narrow = narrow.add(BigInteger.valueOf(integer));
                lines.add(group + "," + decimal + "," + integer);
            }
            expected.add(group + "\t" + (wide.abs().compareTo(LIMIT) < 0 ? wide : "\\N") + "\t"
                    + narrow.doubleValue() / count);
        }
        Collections.shuffle(lines, random);
        for (int file = 0; file < 3; file++) {
            Files.write(
                    folder.resolve("f" + file), lines.subList(lines.size() * file / 3, lines.size() * (file + 1) / 3));
        }
        String table = "CREATE EXTERNAL TABLE t (g INT, d DECIMAL(38,0), i BIGINT) ROW FORMAT DELIMITED"
                + " FIELDS TERMINATED BY ',' LOCATION '" + folder + "';";
        for (String way : QueryCasesTest.WAYS) {
            // With a DISTINCT beside them, they are sums of sums.
            for (String having : List.of("", " HAVING count(DISTINCT i > 0) > 0")) {
                assertThat(Run.withoutTables()
                                .set(way)
                                .run(table + "SELECT g, sum(d), avg(i) FROM t GROUP BY g" + having)
                                .rows())
                        .as(way + having)
                        .containsExactlyInAnyOrderElementsOf(expected);
            }
        }
    }
}
