package dev.tenon.benchmark;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.orc.CompressionKind;
import org.apache.orc.OrcFile;
import org.apache.orc.Reader;
import org.apache.orc.TypeDescription;

/** A local directory of ORC files: an input table, or what an engine wrote. */
record OrcTable(Path directory) implements Output {
    private static final Configuration HADOOP = new Configuration();

    private interface FileFunction<T> {
        T apply(Reader file) throws IOException;
    }

    String name() {
        return directory.getFileName().toString();
    }

    String location() {
        return "file:" + directory;
    }

    boolean exists() {
        return Files.isDirectory(directory);
    }

    @Override
    public Digest digest() {
        return read(OrcDigest::of).reduce(Digest.EMPTY, Digest::plus);
    }

    @Override
    public boolean isCompressedWith(String codec) {
        return read(file -> file.getNumberOfRows() == 0 || file.getCompressionKind() == CompressionKind.valueOf(codec))
                .allMatch(Boolean::booleanValue);
    }

    @Override
    public long bytes() {
        return files().stream().mapToLong(file -> file.toFile().length()).sum();
    }

    long rows() {
        return read(Reader::getNumberOfRows).mapToLong(Long::longValue).sum();
    }

    /** The column list of a {@code CREATE TABLE}. */
    String columns() {
        TypeDescription schema = read(Reader::getSchema).findFirst().orElseThrow();
        StringJoiner columns = new StringJoiner(", ");
        for (String name : schema.getFieldNames()) {
            columns.add(name + " " + schema.findSubtype(name));
        }
        return columns.toString();
    }

    /** Spark would spend time verifying Hadoop's local checksum files, and Tenon would not. */
    void deleteChecksums() {
        try {
            for (Path file : files()) {
                Files.deleteIfExists(file.resolveSibling("." + file.getFileName() + ".crc"));
            }
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** Applies a function to every file, in parallel. */
    private <T> Stream<T> read(FileFunction<T> function) {
        return files().parallelStream().map(file -> {
            try (Reader reader = OrcFile.createReader(
                    new org.apache.hadoop.fs.Path(file.toUri()),
                    OrcFile.readerOptions(HADOOP)
                            .filesystem(FileSystem.getLocal(HADOOP).getRaw()))) {
                return function.apply(reader);
            } catch (IOException failure) {
                throw new RunFailure("Cannot read " + file + ": " + failure, failure);
            }
        });
    }

    List<Path> files() {
        try (Stream<Path> entries = Files.walk(directory)) {
            return entries.filter(file -> Files.isRegularFile(file)
                            && !file.getFileName().toString().matches("[._].*"))
                    .toList();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
