package dev.tenon.storage.format;

import dev.tenon.bridge.Bridge;
import dev.tenon.bridge.Hive;
import dev.tenon.common.TenonException;
import dev.tenon.common.Units;
import dev.tenon.fs.FileSystems;
import dev.tenon.storage.table.DataFile;
import dev.tenon.storage.table.Table;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Field;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** The files of one table, as its SerDe and its input format see them. */
final class BridgedFiles {
    static final String HEADER = "skip.header.line.count";
    static final String FOOTER = "skip.footer.line.count";

    /** Reading through a SerDe is slow, so these are small. */
    private static final long CHUNK_BYTES = 8 * Units.MB;

    private static final int MOST_CHUNKS = 1024;
    private static final int SAMPLE_ROWS = 1000;
    private static final long SAMPLE_BYTES = 256 * Units.KB;
    private static final int MOST_COUNTED_ROWS = 1_000_000;

    /** Of the start of a file: how many rows so many bytes hold, and the first of them. */
    private record Sample(long rows, long bytes, Batch first) {}

    final Table table;
    final Configuration configuration;
    final Bridge bridge;
    final Hive.SerDe serDe;

    BridgedFiles(Table table, Configuration configuration) {
        this.table = table;
        this.configuration = configuration;
        FormatNames names = Formats.named(table.format()).names();
        Hive.Classes classes = new Hive.Classes(
                table.properties().getOrDefault(Table.SERDE, names.serDes().get(0)),
                names.inputFormat(),
                Collections.min(names.outputFormats()),
                table.name(),
                table.columns(),
                table.properties());
        bridge = Bridge.of(configuration, subject());
        serDe = bridge.call(hive -> hive.serDe(classes, configuration), this::unusable);
    }

    private String subject() {
        return table.location().isEmpty()
                ? "The format " + table.format()
                : "Table " + table.name() + ", which is stored as " + table.format() + ",";
    }

    private TenonException unusable(String problem, Throwable cause) {
        return new TenonException(TenonException.Category.USAGE, subject() + " cannot be used: " + problem, cause);
    }

    List<Field> columns() {
        return bridge.call(hive -> serDe.columns(), this::unusable);
    }

    String extension() {
        return bridge.call(hive -> serDe.extension(), this::unusable);
    }

    static boolean hasExtraLines(Map<String, String> properties) {
        return count(properties, HEADER) + count(properties, FOOTER) > 0;
    }

    static long count(Map<String, String> properties, String name) {
        String value = properties.getOrDefault(name, "0").strip();
        if (!value.matches("\\d{1,9}")) {
            throw TenonException.usage(name + " cannot be '" + value + "'. Give a number of lines.");
        }
        return Long.parseLong(value);
    }

    /** For each of the table's columns, the place of the SerDe's, or -1. They go by name, unless no name is shared. */
    List<Integer> placesAmong(List<Field> made) {
        List<String> names = made.stream().map(Field::name).toList();
        List<Integer> byName = table.columns().stream()
                .map(column -> names.indexOf(column.name()))
                .toList();
        return byName.stream().anyMatch(place -> place >= 0)
                ? byName
                : IntStream.range(0, byName.size())
                        .mapToObj(place -> place < made.size() ? place : -1)
                        .toList();
    }

    /** Hive's readers throw an IOException for damage too, so the bytes are read again to see whose fault it is. */
    <T> T reading(String file, Hive.@Nullable Range part, Bridge.Action<T> action) throws IOException {
        try {
            return bridge.call(action, (problem, cause) -> {
                requireReadable(file, part);
                return TenonException.data(
                        "Cannot read " + file + " as " + table.format() + ": " + problem
                                + " Replace the file, or correct the definition of " + table.name() + ".",
                        cause);
            });
        } catch (UncheckedIOException failure) {
            throw failure.getCause();
        }
    }

    private void requireReadable(String file, Hive.@Nullable Range part) {
        Path path = FileSystems.path(file);
        try (FSDataInputStream in = FileSystems.of(path, configuration).open(path)) {
            in.seek(part == null ? 0 : part.offset());
            byte[] buffer = new byte[(int) SAMPLE_BYTES];
            long left = part == null ? Long.MAX_VALUE : part.length();
            while (left > 0) {
                int count = in.read(buffer);
                left = count < 0 ? 0 : left - count;
            }
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    List<FileContents> inspect(List<DataFile> files) throws IOException {
        List<Field> made = columns();
        List<Integer> places = placesAmong(made);
        DataFile largest = Collections.max(files, Comparator.comparingLong(DataFile::length));
        Sample sample = reading(largest.path(), new Hive.Range(0, CHUNK_BYTES), hive -> sample(largest, made.size()));
        List<FileContents> contents = new ArrayList<>();
        for (DataFile file : files) {
            List<FileContents.Part> parts = cut(file).stream()
                    .map(range -> new FileContents.Part(
                            range.offset(),
                            range.length(),
                            1 + (long) ((double) range.length() * sample.rows / sample.bytes)))
                    .toList();
            long rows = parts.stream().mapToLong(FileContents.Part::rows).sum();
            List<Long> columnBytes = IntStream.range(0, places.size())
                    .mapToObj(column -> places.get(column) < 0 || sample.first.size() == 0
                            ? FileContents.bytesOfNulls(table.columns().get(column), rows)
                            : sample.first.column(places.get(column)).logicalBytes() * rows / sample.first.size())
                    .toList();
            contents.add(new FileContents(file, parts, false, columnBytes, List.of(), null));
        }
        return contents;
    }

    private List<Hive.Range> cut(DataFile file) throws IOException {
        int parts = (int) Math.min(MOST_CHUNKS, Units.divideRoundingUp(file.length(), CHUNK_BYTES));
        return parts == 1 || hasExtraLines(table.properties())
                ? List.of(new Hive.Range(0, file.length()))
                : reading(
                        file.path(),
                        new Hive.Range(0, 1),
                        hive -> serDe.cut(FileSystems.path(file.path()), file.length(), parts));
    }

    /** A reader fetches a block at a time, so its position tells of the rows so far only just before it moves. */
    private Sample sample(DataFile file, int columns) throws Exception {
        Hive.Records records = serDe.read(
                FileSystems.path(file.path()),
                null,
                IntStream.range(0, columns).boxed().toList());
        try {
            for (long line = count(table.properties(), HEADER); line > 0; line--) {
                records.skip();
            }
            // A footer need be no row that the SerDe can read.
            Batch first = records.next(count(table.properties(), FOOTER) > 0 ? 0 : SAMPLE_ROWS);
            long rows = first.size();
            long position = records.position();
            while (records.skip()) {
                long next = records.position();
                if ((next != position && position >= SAMPLE_BYTES) || rows == MOST_COUNTED_ROWS) {
                    return new Sample(rows, Math.max(1, position), first);
                }
                position = next;
                rows++;
            }
            return new Sample(rows, file.length(), first);
        } finally {
            records.close();
        }
    }
}
