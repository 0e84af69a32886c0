package dev.tenon.storage.format.orc.decode;

import static org.apache.orc.OrcProto.ColumnEncoding.Kind.DICTIONARY_V2;
import static org.apache.orc.OrcProto.ColumnEncoding.Kind.DIRECT_V2;
import static org.apache.orc.OrcProto.Stream.Kind.DATA;
import static org.apache.orc.OrcProto.Stream.Kind.LENGTH;

import dev.tenon.vector.Type;
import dev.tenon.vector.Vector;
import java.io.IOException;
import java.util.Optional;
import org.apache.orc.OrcProto;
import org.apache.orc.TypeDescription;
import org.apache.orc.impl.PositionProvider;
import org.jspecify.annotations.Nullable;

/** Reads one column of a stripe, whose parent is never NULL. */
public sealed interface ColumnDecoder permits WordDecoder, DirectStrings {
    /** About what one holds, apart from its streams and its dictionary. */
    long BUFFER_BYTES = 3L * Input.WINDOW_BYTES;

    /** Passes over {@code size} rows, and gives those that are named, or else all. */
    Vector read(int size, int @Nullable [] rows) throws IOException;

    void skip(long rows) throws IOException;

    /** Moves on to a row group, given the column's entry for it in the index. */
    void seek(PositionProvider positions) throws IOException;

    /**
     * There is none for rare types and encodings, nor for a column without values.
     *
     * @param proleptic whether the file counts days in the Gregorian calendar even before 1582
     */
    static Optional<ColumnDecoder> of(
            TypeDescription type, StripeData stripe, long stripeRows, boolean proleptic, Scratch scratch)
            throws IOException {
        int column = type.getId();
        if (stripe.storedBytes(column, DATA) == 0) {
            return Optional.empty();
        }
        OrcProto.ColumnEncoding.Kind encoding = stripe.getEncoding(column).getKind();
        boolean direct = encoding == DIRECT_V2;
        WordDecoder.Source values = switch (type.getCategory()) {
            case SHORT, INT, LONG -> direct ? new Numbers.Whole(stripe, column) : null;
            case DATE -> direct ? new Numbers.Days(stripe, column, proleptic) : null;
            case FLOAT -> new Numbers.Floating(stripe, column, Float.BYTES);
            case DOUBLE -> new Numbers.Floating(stripe, column, Double.BYTES);
            case DECIMAL ->
                direct
                                && type.getPrecision() <= Type.MAX_SHORT_PRECISION
                                && stripe.storedBytes(column, OrcProto.Stream.Kind.SECONDARY) > 0
                        ? new Numbers.Scaled(stripe, column, type.getScale(), scratch)
                        : null;
            case STRING -> encoding == DICTIONARY_V2 ? new Dictionary(stripe, column, stripeRows) : null;
            default -> null;
        };
        if (values != null) {
            return Optional.of(new WordDecoder(stripe, column, values, scratch));
        }
        return direct && type.getCategory() == TypeDescription.Category.STRING && stripe.storedBytes(column, LENGTH) > 0
                ? Optional.of(new DirectStrings(stripe, column))
                : Optional.empty();
    }
}
