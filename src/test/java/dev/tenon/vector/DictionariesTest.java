package dev.tenon.vector;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class DictionariesTest {
    private static final int STRIPES = 40;
    private static final int WORDS = 1_000;
    private static final int ROWS = 1_200;

    private final Random random = new Random(7);

    @Test
    void stripesOfTheSameStringsGetOneDictionary() {
        List<Batch> batches = stripes(0);

        Batch merged = Dictionaries.concatenate(batches);

        assertThat(rows(List.of(merged))).isEqualTo(rows(batches));
        assertThat(dictionaryBytes(merged)).isLessThan(2 * dictionaryBytes(batches.get(0)));
    }

    @Test
    void stripesThatShareSomeStringsKeepTheOthers() {
        List<Batch> batches = stripes(50);

        Batch merged = Dictionaries.concatenate(batches);

        assertThat(rows(List.of(merged))).isEqualTo(rows(batches));
        assertThat(dictionaryBytes(merged)).isLessThan(6 * dictionaryBytes(batches.get(0)));
    }

    @Test
    void stripesThatShareNothingAreOnlyCopied() {
        List<Batch> batches = stripes(WORDS);

        Batch merged = Dictionaries.concatenate(batches);

        assertThat(rows(List.of(merged))).isEqualTo(rows(batches));
        assertThat(dictionaryBytes(merged)).isEqualTo(dictionaryBytes(Batch.concatenate(batches)));
    }

    /** Each stripe has four batches, and its words in an order of its own. They start {@code shift} after the last one's. */
    private List<Batch> stripes(int shift) {
        List<Batch> batches = new ArrayList<>();
        for (int stripe = 0; stripe < STRIPES; stripe++) {
            List<Integer> words = new ArrayList<>(IntStream.range(stripe * shift, stripe * shift + WORDS)
                    .boxed()
                    .toList());
            Collections.shuffle(words, random);
            ByteArrayOutputStream data = new ByteArrayOutputStream();
            long[] slices = new long[WORDS];
            for (int index = 0; index < WORDS; index++) {
                byte[] word = ("the description of item " + words.get(index)).getBytes(UTF_8);
                slices[index] = Slices.of(data.size(), word.length);
                data.writeBytes(word);
            }
            byte[] dictionary = data.toByteArray();
            for (int batch = 0; batch < 4; batch++) {
                batches.add(batch(dictionary, slices, batch % 2 == 0));
            }
        }
        return batches;
    }

    /** Some rows are empty or a prefix, and so start where another string does. */
    private Batch batch(byte[] dictionary, long[] words, boolean withNulls) {
        long[] slices = new long[ROWS];
        boolean[] nulls = new boolean[ROWS];
        for (int row = 0; row < ROWS; row++) {
            long word = words[random.nextInt(WORDS)];
            slices[row] = random.nextInt(10) == 0 ? Slices.of(Slices.start(word), random.nextInt(5)) : word;
            nulls[row] = random.nextInt(10) == 0;
        }
        return new Batch(
                ROWS,
                List.of(
                        new LongVector(random.longs(ROWS).toArray(), null),
                        new BytesVector(dictionary, slices, withNulls ? nulls : null)));
    }

    private static int dictionaryBytes(Batch batch) {
        return ((BytesVector) batch.column(1)).data().length;
    }

    private static List<String> rows(List<Batch> batches) {
        List<String> rows = new ArrayList<>();
        for (Batch batch : batches) {
            BytesVector strings = (BytesVector) batch.column(1);
            for (int row = 0; row < batch.size(); row++) {
                rows.add(((LongVector) batch.column(0)).values()[row] + " "
                        + (strings.isNull(row) ? "NULL" : strings.textAt(row)));
            }
        }
        return rows;
    }
}
