package dev.tenon.storage;

import dev.tenon.fs.FileSystems;
import dev.tenon.storage.format.parquet.file.Tail;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.apache.log4j.Level;
import org.apache.log4j.Logger;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.Util;
import org.apache.parquet.hadoop.ParquetReader;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.hadoop.example.GroupReadSupport;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;

/** Apache's own reader and writer of Parquet. */
final class ApacheParquet {
    static {
        Logger.getLogger("org.apache.parquet").setLevel(Level.WARN);
    }

    private ApacheParquet() {}

    /** {@code columns} are in Parquet's language for schemas, and {@code filling} gets each row with its number. */
    static void write(
            Path file,
            String columns,
            int rows,
            UnaryOperator<ExampleParquetWriter.Builder> options,
            BiConsumer<Group, Integer> filling)
            throws IOException {
        MessageType schema = MessageTypeParser.parseMessageType("message m {" + columns + "}");
        Files.createDirectories(file.getParent());
        try (ParquetWriter<Group> writer = options.apply(ExampleParquetWriter.builder(new LocalOutputFile(file))
                        .withConf(Fixtures.CONFIGURATION)
                        .withType(schema))
                .build()) {
            for (int row = 0; row < rows; row++) {
                Group group = new SimpleGroup(schema);
                filling.accept(group, row);
                writer.write(group);
            }
        }
    }

    static ParquetReader.Builder<Group> reader(Path file) {
        return ParquetReader.builder(new GroupReadSupport(), FileSystems.path(Fixtures.qualified(file)))
                .withConf(Fixtures.CONFIGURATION)
                .usePageChecksumVerification();
    }

    static List<Group> read(ParquetReader.Builder<Group> builder) throws IOException {
        List<Group> rows = new ArrayList<>();
        try (ParquetReader<Group> reader = builder.build()) {
            for (Group row = reader.read(); row != null; row = reader.read()) {
                rows.add(row);
            }
        }
        return rows;
    }

    static int footerStart(byte[] file) {
        return file.length
                - 8
                - ByteBuffer.wrap(file).order(ByteOrder.LITTLE_ENDIAN).getInt(file.length - 8);
    }

    static FileMetaData footer(Path file) throws IOException {
        byte[] bytes = Files.readAllBytes(file);
        return Util.readFileMetaData(new ByteArrayInputStream(bytes, footerStart(bytes), bytes.length));
    }

    /** Makes a file look like that of another writer. */
    static void changeFooter(Path file, Consumer<FileMetaData> change) throws IOException {
        byte[] bytes = Files.readAllBytes(file);
        FileMetaData footer = footer(file);
        change.accept(footer);
        Files.write(file, Arrays.copyOf(bytes, footerStart(bytes)));
        Files.write(file, Tail.bytesOf(footer), StandardOpenOption.APPEND);
    }
}
