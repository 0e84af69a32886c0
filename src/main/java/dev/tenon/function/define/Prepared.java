package dev.tenon.function.define;

import dev.tenon.expression.Implementation;
import dev.tenon.value.Utf8;
import dev.tenon.vector.BytesVector;
import java.util.Arrays;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What an argument such as a pattern means, worked out again only when its bytes differ from the previous row's. */
public final class Prepared<T> {
    public interface Preparation<T> {
        /** Null if the text means nothing. */
        @Nullable
        T apply(String text);
    }

    private final Preparation<T> preparation;
    private byte @Nullable [] source;
    private @Nullable T meaning;

    public Prepared(Preparation<T> preparation) {
        this.preparation = preparation;
    }

    /** Gives each kernel its own, since a kernel belongs to one thread. */
    public static <T> Implementation using(
            Preparation<T> preparation, Function<Prepared<T>, Implementation> implementation) {
        return (call, arguments) ->
                implementation.apply(new Prepared<>(preparation)).compile(call, arguments);
    }

    public @Nullable T get(BytesVector texts, int row) {
        if (source == null
                || !Arrays.equals(source, 0, source.length, texts.data(), texts.start(row), Utf8.end(texts, row))) {
            meaning = preparation.apply(texts.textAt(row));
            source = texts.bytesAt(row);
        }
        return meaning;
    }
}
