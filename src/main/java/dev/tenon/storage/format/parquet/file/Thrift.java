package dev.tenon.storage.format.parquet.file;

import dev.tenon.common.Units;
import dev.tenon.storage.format.parquet.encoding.Malformed;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import shaded.parquet.org.apache.thrift.TBase;
import shaded.parquet.org.apache.thrift.TException;
import shaded.parquet.org.apache.thrift.protocol.TCompactProtocol;
import shaded.parquet.org.apache.thrift.protocol.TProtocolUtil;
import shaded.parquet.org.apache.thrift.transport.TIOStreamTransport;

/** Reads and writes Parquet's structures. The library's own way to read them allocates whatever a damaged length asks for. */
public final class Thrift {
    private static final long LONGEST_STRING = 32 * Units.MB;
    private static final long LONGEST_LIST = 1 << 20;
    private static final int DEEPEST_UNKNOWN_FIELD = 64;

    static {
        TProtocolUtil.setMaxSkipDepth(DEEPEST_UNKNOWN_FIELD);
    }

    private Thrift() {}

    /** Fills an empty structure from a stream that has at most so many bytes of it. */
    public static <T extends TBase<?, ?>> T read(T structure, InputStream in, long mostBytes) throws IOException {
        try {
            TIOStreamTransport transport = new TIOStreamTransport(in) {
                @Override
                public void checkReadBytesAvailable(long bytes) {
                    Malformed.unless(
                            bytes >= 0 && bytes <= Math.min(mostBytes, LONGEST_STRING),
                            "its metadata has an impossible length");
                }
            };
            structure.read(new TCompactProtocol(
                    transport, Math.min(mostBytes, LONGEST_STRING), Math.min(mostBytes, LONGEST_LIST)));
            return structure;
        } catch (TException unreadable) {
            throw new IOException(unreadable);
        }
    }

    public static byte[] bytesOf(TBase<?, ?> structure) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try {
            structure.write(new TCompactProtocol(new TIOStreamTransport(bytes)));
        } catch (TException incomplete) {
            throw new IllegalStateException(incomplete);
        }
        return bytes.toByteArray();
    }
}
