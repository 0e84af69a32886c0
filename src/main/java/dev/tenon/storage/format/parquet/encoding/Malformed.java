package dev.tenon.storage.format.parquet.encoding;

/** What a file says cannot be so. Whoever reads the file adds its name. */
public final class Malformed extends RuntimeException {
    private static final long serialVersionUID = 1;

    public Malformed(String trouble) {
        super(trouble);
    }

    public static void unless(boolean condition, String trouble) {
        if (!condition) {
            throw new Malformed(trouble);
        }
    }
}
