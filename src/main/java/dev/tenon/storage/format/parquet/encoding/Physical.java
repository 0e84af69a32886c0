package dev.tenon.storage.format.parquet.encoding;

/** What a column's values are in a page. The narrow ones are decoded as words, and the others as byte strings. */
public enum Physical {
    BOOLEAN,
    INT32,
    INT64,
    INT96,
    FLOAT,
    DOUBLE,
    BYTE_ARRAY,
    FIXED_LEN_BYTE_ARRAY;

    /** The bytes of each value, or 0 if it is a bit or has a length of its own. */
    public int width(int declared) {
        return switch (this) {
            case BOOLEAN, BYTE_ARRAY -> 0;
            case INT32, FLOAT -> Integer.BYTES;
            case INT64, DOUBLE -> Long.BYTES;
            case INT96 -> Long.BYTES + Integer.BYTES;
            case FIXED_LEN_BYTE_ARRAY -> declared;
        };
    }

    public boolean isBytes() {
        return this == INT96 || this == BYTE_ARRAY || this == FIXED_LEN_BYTE_ARRAY;
    }
}
