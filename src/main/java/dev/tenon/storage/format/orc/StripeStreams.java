package dev.tenon.storage.format.orc;

import dev.tenon.common.Units;
import dev.tenon.fs.InputFile;
import dev.tenon.storage.format.Libdeflate;
import dev.tenon.storage.format.orc.codec.Deflate;
import dev.tenon.storage.format.orc.decode.StripeData;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.hive.common.io.DiskRangeList;
import org.apache.orc.DataReader;
import org.apache.orc.OrcProto;
import org.apache.orc.StripeInformation;
import org.apache.orc.impl.InStream;
import org.apache.orc.impl.OrcIndex;
import org.apache.orc.impl.ReaderImpl;
import org.apache.orc.impl.StreamName;
import org.apache.orc.impl.reader.StripePlanner;
import org.apache.orc.impl.reader.tree.TypeReader;
import org.jspecify.annotations.Nullable;

/**
 * Gives the decoders the streams of one stripe. They differ from ORC's own in two ways. They fetch a piece at a time, so a
 * stripe may be larger than the heap. And reading past their end fails, where the decoders would spin or make up values.
 */
final class StripeStreams extends StripePlanner implements StripeData {
    private static final long PIECE_BYTES = Units.MB;

    private final InputFile file;
    private final InStream.StreamOptions compression;
    private final OrcProto.StripeFooter footer;
    private final Map<StreamName, Extent> extents = new HashMap<>();
    private final boolean encrypted;
    private final int columns;
    private long bufferBytes;
    private @Nullable OrcIndex index;

    StripeStreams(InputFile file, ReaderImpl reader, DataReader data, StripeInformation stripe, boolean[] included)
            throws IOException {
        super(reader.getSchema(), reader.getEncryption(), data, reader.getWriterVersion(), false, Units.GB);
        this.file = file;
        columns = included.length;
        InStream.StreamOptions stock = data.getCompressionOptions();
        compression = Deflate.replacing(stock.getCodec(), Libdeflate.FAST)
                .map(codec -> stock.clone().withCodec(codec))
                .orElse(stock);
        footer = data.readStripeFooter(stripe);
        parseStripe(stripe, included);
        // Only ORC's own streams can decrypt.
        encrypted = reader.getEncryption().getVariants().length > 0;
        if (encrypted) {
            readData(null, null, false, TypeReader.ReadPhase.ALL);
        }
        long offset = stripe.getOffset();
        for (OrcProto.Stream stream : footer.getStreamsList()) {
            if (stream.hasKind()) {
                extents.put(
                        new StreamName(stream.getColumn(), stream.getKind()), new Extent(offset, stream.getLength()));
            }
            offset += stream.getLength();
        }
    }

    OrcProto.StripeFooter footer() {
        return footer;
    }

    /** With the Bloom filters of some columns. */
    OrcIndex readIndex(boolean[] searched) throws IOException {
        OrcIndex read = readRowIndex(searched, null);
        index = read;
        return read;
    }

    /** For each column. They are read when they are first needed. */
    OrcProto.RowIndex[] rowGroups() throws IOException {
        return (index == null ? readIndex(new boolean[columns]) : index).getRowGroupIndex();
    }

    boolean isCompressed() {
        return compression.getCodec() != null;
    }

    boolean hasDictionary(int column) {
        OrcProto.ColumnEncoding.Kind encoding = getEncoding(column).getKind();
        return encoding == OrcProto.ColumnEncoding.Kind.DICTIONARY
                || encoding == OrcProto.ColumnEncoding.Kind.DICTIONARY_V2;
    }

    /** The most that the streams given out so far hold. */
    long bufferBytes() {
        return bufferBytes;
    }

    @Override
    public long storedBytes(int column, OrcProto.Stream.Kind kind) {
        Extent extent = extents.get(new StreamName(column, kind));
        return extent == null ? 0 : extent.length;
    }

    @Override
    public @Nullable InStream open(int column, OrcProto.Stream.Kind kind) throws IOException {
        return getStream(new StreamName(column, kind));
    }

    /** Each call gives a stream of its own, which stands at the start. */
    @Override
    public @Nullable InStream getStream(StreamName name) throws IOException {
        if (encrypted) {
            return super.getStream(name);
        }
        Extent extent = extents.get(name);
        if (extent == null) {
            return null;
        }
        bufferBytes += Math.min(extent.length, PIECE_BYTES) + (isCompressed() ? compression.getBufferSize() : 0);
        return isCompressed() ? new Compressed(name, extent, compression) : new Plain(name, extent);
    }

    private static int beforeEnd(int result, Object stream) {
        if (result < 0) {
            throw new UncheckedIOException(new EOFException("the stream of " + stream + " ends too soon"));
        }
        return result;
    }

    /** Where a stream lies. It keeps the piece that was fetched last, since a stream may have two readers. */
    private final class Extent {
        private final long offset;
        private final long length;
        private long heldOffset = -1;
        private byte[] held = {};

        Extent(long offset, long length) {
            this.offset = offset;
            this.length = length;
        }

        @Nullable
        DiskRangeList pieces() {
            DiskRangeList first = null;
            for (long piece = (length + PIECE_BYTES - 1) / PIECE_BYTES - 1; piece >= 0; piece--) {
                long start = offset + piece * PIECE_BYTES;
                DiskRangeList range = new DiskRangeList(start, Math.min(start + PIECE_BYTES, offset + length)) {
                    @Override
                    public ByteBuffer getData() {
                        return fetch(getOffset(), getLength());
                    }
                };
                range.next = first;
                first = range;
            }
            return first;
        }

        private ByteBuffer fetch(long start, int count) {
            if (start != heldOffset) {
                byte[] piece = new byte[count];
                try {
                    file.readFully(start, piece);
                } catch (IOException failure) {
                    throw new UncheckedIOException(failure);
                }
                held = piece;
                heldOffset = start;
            }
            return ByteBuffer.wrap(held);
        }
    }

    private static final class Plain extends InStream.UncompressedStream {
        Plain(StreamName name, Extent extent) {
            super(name, extent.pieces(), extent.offset, extent.length);
        }

        @Override
        public int read() {
            return beforeEnd(super.read(), name);
        }

        @Override
        public int read(byte[] data, int start, int count) {
            return count == 0 ? 0 : beforeEnd(super.read(data, start, count), name);
        }
    }

    private static final class Compressed extends InStream.CompressedStream {
        Compressed(StreamName name, Extent extent, InStream.StreamOptions compression) {
            super(name, extent.pieces(), extent.offset, extent.length, compression);
        }

        @Override
        public int read() throws IOException {
            return beforeEnd(super.read(), name);
        }

        @Override
        public int read(byte[] data, int start, int count) throws IOException {
            return count == 0 ? 0 : beforeEnd(super.read(data, start, count), name);
        }
    }
}
