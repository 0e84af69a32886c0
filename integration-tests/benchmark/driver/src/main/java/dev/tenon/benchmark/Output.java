package dev.tenon.benchmark;

/** What an engine wrote. */
interface Output {
    Digest digest();

    long bytes();

    /** Writing is much of the time, so times compare only if the codec is the same. Both formats say ZSTD for Zstandard. */
    boolean isCompressedWith(String codec);
}
