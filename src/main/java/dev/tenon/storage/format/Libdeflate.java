package dev.tenon.storage.format;

import com.fulcrumgenomics.jlibdeflate.LibdeflateDecompressor;
import org.slf4j.LoggerFactory;

/** The native library for ORC's ZLIB and Parquet's GZIP. Hardened hosts let no library run from their temporary folder. */
public final class Libdeflate {
    public static final boolean LOADS = load();

    /** Smaller than ORC's own choice for speed, which is the JDK's level 2. */
    public static final int FAST = 1;

    /** The JDK's default. */
    public static final int SMALL = 6;

    private Libdeflate() {}

    private static boolean load() {
        try {
            new LibdeflateDecompressor().close();
            return true;
        } catch (LinkageError failure) {
            LoggerFactory.getLogger(Libdeflate.class)
                    .info("ZLIB and GZIP are slower here, since libdeflate does not load: {}", failure.toString());
            return false;
        }
    }
}
