package dev.tenon.value;

import dev.tenon.vector.BytesVector;
import dev.tenon.vector.Slices;
import java.util.BitSet;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Makes a {@link BytesVector} of texts whose number is not known beforehand, as the elements of lists are not. */
public final class TextsBuilder {
    private final BytesBuilder data = new BytesBuilder(0);
    private final LongStream.Builder slices = LongStream.builder();
    private final BitSet missing = new BitSet();
    private int size;

    public void add(@Nullable String text) {
        if (text == null) {
            missing.set(size);
        }
        slices.add(text == null ? Slices.EMPTY : data.appendSlice(text));
        size++;
    }

    public int size() {
        return size;
    }

    public BytesVector build() {
        NullFlags nulls = new NullFlags(size, null);
        missing.stream().forEach(nulls::set);
        return new BytesVector(data.build(null).data(), slices.build().toArray(), nulls.toArray());
    }
}
