package dev.tenon.storage.format.text.file;

import com.github.luben.zstd.ZstdInputStream;
import com.github.luben.zstd.ZstdOutputStream;
import dev.tenon.common.Settings;
import dev.tenon.common.TenonException;
import io.airlift.compress.lz4.Lz4Decompressor;
import io.airlift.compress.snappy.SnappyDecompressor;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.compress.BZip2Codec;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.CompressionCodecFactory;
import org.apache.hadoop.io.compress.Lz4Codec;
import org.apache.hadoop.io.compress.SnappyCodec;
import org.apache.hadoop.io.compress.ZStandardCodec;

/**
 * The streams of Hadoop's codecs. Its own readers of Snappy, LZ4 and bzip2 take a file that is cut short for a whole one, and its
 * Zstandard needs a native Hadoop, so other libraries do that work.
 */
public final class Compression {
    private static final int BUFFER_BYTES = 1 << 16;

    private Compression() {}

    /** The codec of a class name, if it can write here. */
    public static CompressionCodec forWriting(String name, Configuration configuration) {
        CompressionCodec codec = new CompressionCodecFactory(configuration).getCodecByName(name);
        if (codec == null) {
            throw TenonException.usage(Settings.OUTPUT_CODEC.name() + " cannot be '" + name
                    + "', which is not installed. Give a class such as org.apache.hadoop.io.compress.GzipCodec.");
        }
        try {
            compress(codec, OutputStream.nullOutputStream()).close();
        } catch (IOException | RuntimeException | LinkageError unavailable) {
            throw TenonException.usage("This Hadoop cannot compress with " + name + remedy(unavailable));
        }
        return codec;
    }

    static OutputStream compress(CompressionCodec codec, OutputStream file) throws IOException {
        return codec instanceof ZStandardCodec
                ? new ZstdOutputStream(file).setChecksum(true)
                : codec.createOutputStream(file);
    }

    static InputStream decompress(CompressionCodec codec, InputStream file, String path) throws IOException {
        InputStream buffered = new BufferedInputStream(file, BUFFER_BYTES);
        if (codec instanceof SnappyCodec) {
            return new BlockStream(buffered, new SnappyDecompressor());
        }
        if (codec instanceof Lz4Codec) {
            return new BlockStream(buffered, new Lz4Decompressor());
        }
        if (codec instanceof BZip2Codec) {
            return new BZip2CompressorInputStream(buffered, true);
        }
        try {
            return codec instanceof ZStandardCodec ? new ZstdInputStream(buffered) : codec.createInputStream(buffered);
        } catch (RuntimeException | LinkageError unavailable) {
            throw TenonException.data("This Hadoop cannot decompress " + path + remedy(unavailable), unavailable);
        }
    }

    private static String remedy(Throwable unavailable) {
        return ": " + TenonException.firstLine(unavailable) + ". Install its native library, or use gzip.";
    }
}
