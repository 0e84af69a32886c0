package dev.tenon.engine;

import dev.tenon.common.Units;
import dev.tenon.fs.FileSystems;
import dev.tenon.storage.format.OutputFormat;
import dev.tenon.storage.format.TableWriter;
import dev.tenon.storage.format.orc.OrcFileFormat;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Field;
import dev.tenon.vector.Type;
import dev.tenon.vector.Values;
import dev.tenon.vector.Vector;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileUtil;
import org.apache.orc.OrcFile;
import org.apache.orc.TypeDescription;

/** Writes small ORC tables. */
public final class TestTables {
    private static final Configuration HADOOP = new Configuration();

    private TestTables() {}

    /** Replaces the folder's content with the rows, cut in order into as many files. */
    public static void write(Path folder, List<Field> fields, List<? extends List<?>> rows, int files) {
        Map<String, List<List<?>>> contents = new TreeMap<>();
        for (int file = 0; file < files; file++) {
            List<List<?>> part =
                    new ArrayList<>(rows.subList(rows.size() * file / files, rows.size() * (file + 1) / files));
            if (!part.isEmpty()) {
                contents.put("%06d_0".formatted(contents.size()), part);
            }
        }
        writeFiles(folder, fields, contents);
    }

    /** Replaces the folder's content with files of these names. A table with no rows still gets a file with its columns. */
    public static void writeFiles(Path folder, List<Field> fields, Map<String, List<List<?>>> files) {
        OutputFormat format = new OutputFormat(fields, OrcFileFormat.NAME, Map.of("orc.compress", "NONE"));
        try {
            FileUtil.fullyDelete(folder.toFile());
            Files.createDirectories(folder);
            for (Map.Entry<String, List<List<?>>> file : files.entrySet()) {
                try (TableWriter writer = TableWriter.open(
                        format, null, "file:" + folder.resolve(file.getKey()), 64 * Units.MB, HADOOP)) {
                    toBatch(fields, file.getValue()).forEachPiece(Batch.TARGET_BYTES, writer);
                    writer.finish();
                }
            }
            if (files.isEmpty()) {
                TypeDescription schema =
                        TypeDescription.fromString(Type.struct(fields).toString());
                org.apache.hadoop.fs.Path empty = FileSystems.path("file:" + folder.resolve("000000_0"));
                OrcFile.createWriter(
                                empty,
                                OrcFile.writerOptions(HADOOP)
                                        .fileSystem(FileSystems.of(empty, HADOOP))
                                        .setSchema(schema))
                        .close();
            }
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    public static Batch toBatch(List<Field> fields, List<? extends List<?>> rows) {
        List<Vector> columns = IntStream.range(0, fields.size())
                .mapToObj(column -> Values.toVector(
                        fields.get(column).type(),
                        rows.stream().map(row -> row.get(column)).toList()))
                .toList();
        return new Batch(rows.size(), columns);
    }

    /** A table of {@code id}, counting from 0, and {@code k}. */
    public static void writeKeys(Path folder, List<Integer> keys, int files) {
        List<List<Long>> rows = IntStream.range(0, keys.size())
                .mapToObj(id -> List.of((long) id, (long) keys.get(id)))
                .toList();
        write(folder, List.of(new Field("id", Type.INT), new Field("k", Type.INT)), rows, files);
    }

    /** A table of one or two integer columns, k and v, from text such as {@code "7,7,N"} or {@code "7:1,7:2"}. */
    public static void writeIntegers(Path folder, String rows) {
        List<List<Long>> parsed = Arrays.stream(rows.split(",", -1))
                .map(row -> Arrays.stream(row.split(":", -1))
                        .map(value -> value.equals("N") ? null : Long.valueOf(value))
                        .toList())
                .toList();
        List<Field> fields = List.of(new Field("k", Type.INT), new Field("v", Type.INT));
        write(folder, fields.subList(0, parsed.get(0).size()), parsed, 2);
    }
}
