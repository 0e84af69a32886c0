package dev.tenon.storage.format.text.line;

import dev.tenon.common.Units;
import dev.tenon.storage.format.FileContents;
import dev.tenon.storage.table.DataFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;

/** Cuts the files of a text table into the ranges that tasks read. */
final class TextChunks {
    private static final long TEXT_CHUNK_BYTES = 4 * Units.MB;
    private static final int MOST_CHUNKS_PER_TEXT_FILE = 1024;

    private TextChunks() {}

    static List<FileContents> of(Dialect format, List<DataFile> files, Configuration configuration) throws IOException {
        if (files.isEmpty()) {
            return List.of();
        }
        DataFile largest = Collections.max(files, Comparator.comparingLong(DataFile::length));
        TextSample sample = TextSample.take(format, largest.path(), largest.length(), configuration);
        return files.stream().map(file -> cut(file, format, sample)).toList();
    }

    private static FileContents cut(DataFile file, Dialect format, TextSample sample) {
        long step = sample.isCompressed(file.path()) || file.length() <= format.wholeFileBytes()
                ? file.length()
                : Math.max(TEXT_CHUNK_BYTES, Units.divideRoundingUp(file.length(), MOST_CHUNKS_PER_TEXT_FILE));
        List<FileContents.Part> parts = new ArrayList<>();
        for (long offset = 0; offset < file.length(); offset += step) {
            long length = Math.min(step, file.length() - offset);
            parts.add(new FileContents.Part(offset, length, sample.rows(file.path(), length)));
        }
        long rows = parts.stream().mapToLong(FileContents.Part::rows).sum();
        List<Long> columnBytes = IntStream.range(0, format.columns().size())
                .mapToObj(column -> sample.columnBytes(column, rows))
                .toList();
        return new FileContents(file, parts, false, columnBytes, List.of(), null);
    }
}
