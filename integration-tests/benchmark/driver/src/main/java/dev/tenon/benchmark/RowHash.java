package dev.tenon.benchmark;

import java.util.List;
import java.util.zip.CRC32C;
import org.apache.orc.TypeDescription;

/** Hashes a row a column at a time, in the same way whichever file format or function the values come from. */
final class RowHash {
    private RowHash() {}

    /** The hash before the first column. Engines widen a sum differently, so a long decimal counts by its scale alone. */
    static long start(List<TypeDescription> types) {
        return types.stream()
                .map(type -> type.getCategory() == TypeDescription.Category.DECIMAL
                                && type.getPrecision() > TypeDescription.MAX_DECIMAL64_PRECISION
                        ? "decimal(" + type.getScale() + ")"
                        : type.toString())
                .toList()
                .hashCode();
    }

    static long withNull(long hash) {
        return mix(hash);
    }

    static long withNumber(long hash, long number) {
        return mix(mix(hash + 1) + number);
    }

    static long withText(long hash, byte[] bytes, int start, int length) {
        CRC32C checksum = new CRC32C();
        if (length > 0) {
            checksum.update(bytes, start, length);
        }
        return withNumber(hash, (long) length << Integer.SIZE | checksum.getValue());
    }

    static long withText(long hash, byte[] bytes) {
        return withText(hash, bytes, 0, bytes.length);
    }

    /** A step of SplitMix64: one to one, with every bit of the result depending on every bit of the value. */
    static long mix(long value) {
        long mixed = value + 0x9e3779b97f4a7c15L;
        mixed = (mixed ^ (mixed >>> 30)) * 0xbf58476d1ce4e5b9L;
        mixed = (mixed ^ (mixed >>> 27)) * 0x94d049bb133111ebL;
        return mixed ^ (mixed >>> 31);
    }
}
