package dev.tenon.storage.format.orc.encode;

import dev.tenon.vector.Vector;
import java.io.IOException;
import java.util.List;
import org.apache.orc.OrcProto;

/** Encodes the values of one column that are not NULL, for one stripe. */
interface ValueEncoder {
    /** Makes the encoder of each stripe. */
    interface Factory {
        ValueEncoder open(Streams streams, int column) throws IOException;
    }

    /** Notes where the next value will lie. */
    void startGroup(Positions positions) throws IOException;

    /** Takes at least one value, and tells {@code group} about them. */
    void write(Vector values, Statistics group) throws IOException;

    /** Writes out all that it holds. */
    OrcProto.ColumnEncoding.Builder finishStripe(List<Positions> groups) throws IOException;

    /** What it holds apart from its streams. */
    default long bytes() {
        return 0;
    }

    static OrcProto.ColumnEncoding.Builder encoding(OrcProto.ColumnEncoding.Kind kind) {
        return OrcProto.ColumnEncoding.newBuilder().setKind(kind);
    }
}
