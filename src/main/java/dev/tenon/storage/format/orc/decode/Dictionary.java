package dev.tenon.storage.format.orc.decode;

import static org.apache.orc.OrcProto.Stream.Kind.DATA;
import static org.apache.orc.OrcProto.Stream.Kind.DICTIONARY_DATA;
import static org.apache.orc.OrcProto.Stream.Kind.LENGTH;

import dev.tenon.vector.Batch;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Slices;
import dev.tenon.vector.Vector;
import java.io.EOFException;
import java.io.IOException;
import java.util.Arrays;
import org.apache.orc.FileFormatException;
import org.apache.orc.impl.InStream;
import org.apache.orc.impl.PositionProvider;

/** Strings by their numbers in a dictionary. All the batches of a stripe point into its one array, so no string is copied. */
final class Dictionary implements WordDecoder.Source {
    private static final int FIRST_ENTRIES = 4096;
    /** A dictionary that claims more than this many times its stored size is looked at before it is believed. */
    private static final int PLAUSIBLE_COMPRESSION = 8;

    private final Integers numbers;
    private final long[] slices;
    private final byte[] data;

    Dictionary(StripeData stripe, int column, long stripeRows) throws IOException {
        numbers = new Integers(stripe.open(column, DATA), false);
        int size = stripe.getEncoding(column).getDictionarySize();
        if (size < 0 || size > stripeRows) {
            throw new FileFormatException("a dictionary has more entries than its stripe has rows");
        }
        slices = lengthsOf(new Integers(stripe.open(column, LENGTH), false), size);
        int bytes = 0;
        for (int entry = 0; entry < size; entry++) {
            int length = DirectStrings.checked(slices[entry]);
            slices[entry] = Slices.of(bytes, length);
            bytes = Math.addExact(bytes, length);
        }
        if (bytes > Batch.TARGET_BYTES + PLAUSIBLE_COMPRESSION * stripe.storedBytes(column, DICTIONARY_DATA)) {
            new Input(stripe.open(column, DICTIONARY_DATA)).skip(bytes);
        }
        data = new byte[bytes];
        InStream entries = stripe.open(column, DICTIONARY_DATA);
        if (bytes > 0 && (entries == null || entries.readNBytes(data, 0, bytes) < bytes)) {
            throw new EOFException("a dictionary ends too soon");
        }
    }

    /** The array grows as the stream bears out the size. */
    private static long[] lengthsOf(Integers stream, int size) throws IOException {
        long[] lengths = new long[0];
        while (lengths.length < size) {
            int known = lengths.length;
            lengths = Arrays.copyOf(lengths, (int) Math.min(size, Math.max(FIRST_ENTRIES, 4L * known)));
            stream.read(lengths, known, lengths.length);
        }
        return lengths;
    }

    @Override
    public void read(long[] words, int count) throws IOException {
        numbers.read(words, 0, count);
        for (int index = 0; index < count; index++) {
            words[index] = slices[Math.toIntExact(words[index])];
        }
    }

    @Override
    public Vector vectorOf(LongVector words) {
        return new BytesVector(data, words.values(), words.nulls());
    }

    @Override
    public void skip(long count) throws IOException {
        numbers.skip(count);
    }

    @Override
    public void seek(PositionProvider positions) throws IOException {
        numbers.seek(positions);
    }
}
