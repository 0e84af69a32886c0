package dev.tenon.benchmark;

import java.io.File;
import java.nio.file.Path;
import java.util.stream.Stream;

/** A result of Tenon's in Parquet. */
record ParquetFolder(Path folder) implements Output {
    private Stream<ParquetFile> files() {
        return Stream.of(folder.toFile().listFiles((parent, name) -> !name.matches("[._].*")))
                .map(File::toPath)
                .map(ParquetFile::new);
    }

    @Override
    public Digest digest() {
        return files().map(ParquetFile::digest).reduce(Digest.EMPTY, Digest::plus);
    }

    @Override
    public long bytes() {
        return files().mapToLong(ParquetFile::bytes).sum();
    }

    @Override
    public boolean isCompressedWith(String codec) {
        return files().allMatch(file -> file.isCompressedWith(codec));
    }
}
