package dev.tenon.storage.format.parquet.file;

import com.fulcrumgenomics.jlibdeflate.DecompressionResult;
import com.fulcrumgenomics.jlibdeflate.LibdeflateCompressor;
import com.fulcrumgenomics.jlibdeflate.LibdeflateDecompressor;
import dev.tenon.storage.format.Libdeflate;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/** Whole pages as gzip, through libdeflate where it loads. */
final class Gzip {
    private static final int BUFFER_BYTES = 1 << 14;

    private Gzip() {}

    static byte[] compress(byte[] page, int size) throws IOException {
        if (Libdeflate.LOADS) {
            try (LibdeflateCompressor compressor = new LibdeflateCompressor(Libdeflate.SMALL)) {
                return compressor.gzipCompress(page, 0, size);
            }
        }
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream gzip = new GZIPOutputStream(bytes, BUFFER_BYTES)) {
            gzip.write(page, 0, size);
        }
        return bytes.toByteArray();
    }

    /** Returns the size only if the page holds exactly so many bytes. */
    static long decompress(byte[] source, int start, int length, byte[] target, int offset, int size)
            throws IOException {
        if (!Libdeflate.LOADS) {
            try (InputStream page =
                    new GZIPInputStream(new ByteArrayInputStream(source, start, length), BUFFER_BYTES)) {
                // Only the end of the stream checks its sum.
                return (long) page.readNBytes(target, offset, size) + (page.read() < 0 ? 0 : 1);
            }
        }
        try (LibdeflateDecompressor decompressor = new LibdeflateDecompressor()) {
            int taken = 0;
            int done = 0;
            // A page may be several members of gzip, and a call decodes one. Other readers pass over padding after the
            // last.
            do {
                DecompressionResult member = decompressor.gzipDecompressEx(
                        source, start + taken, length - taken, target, offset + done, size - done);
                taken += member.inputBytesConsumed();
                done += member.outputBytesProduced();
            } while (taken < length && source[start + taken] == (byte) GZIPInputStream.GZIP_MAGIC);
            return done;
        }
    }
}
