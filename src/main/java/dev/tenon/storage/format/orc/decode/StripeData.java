package dev.tenon.storage.format.orc.decode;

import java.io.IOException;
import org.apache.orc.OrcProto;
import org.apache.orc.impl.InStream;
import org.jspecify.annotations.Nullable;

/** What a decoder needs of a stripe. */
public interface StripeData {
    /** Each call gives a stream of its own, which stands at the start. */
    @Nullable
    InStream open(int column, OrcProto.Stream.Kind kind) throws IOException;

    OrcProto.ColumnEncoding getEncoding(int column);

    /** The bytes that a stream takes in the file. */
    long storedBytes(int column, OrcProto.Stream.Kind kind);
}
