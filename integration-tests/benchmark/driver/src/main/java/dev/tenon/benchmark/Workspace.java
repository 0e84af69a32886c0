package dev.tenon.benchmark;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.hadoop.fs.FileUtil;

/**
 * Where things are.
 *
 * @param project the top of the checkout
 * @param directory holds the tables, which are kept, and the logs and scratch files of the latest runs
 * @param scale the size of the tables, as a fraction of the full size
 */
record Workspace(Path project, Path directory, double scale) {
    String script(String name) {
        return project.resolve("bin").resolve(name).toString();
    }

    Path data() {
        return directory.resolve("data-" + scaleText());
    }

    String scaleText() {
        return BigDecimal.valueOf(scale).stripTrailingZeros().toPlainString();
    }

    OrcTable table(String name) {
        return new OrcTable(data().resolve(name));
    }

    List<OrcTable> tables(Workload workload) {
        return workload.tables().stream().map(this::table).toList();
    }

    /** A threshold in rows or bytes that shrinks with the tables, so that a trial behaves like the real thing. */
    long scaled(long full) {
        return Math.max(1, Math.round(full * Math.min(scale, 1)));
    }

    /** A path where nothing is, in a folder that exists. */
    Path fresh(String name) {
        try {
            Path path = Files.createDirectories(directory.resolve("runs")).resolve(name);
            FileUtil.fullyDelete(path.toFile());
            return path;
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    static void write(Path file, String text) {
        try {
            Files.createDirectories(file.getParent());
            Files.writeString(file, text);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    static String read(Path file) {
        try {
            return Files.readString(file);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
