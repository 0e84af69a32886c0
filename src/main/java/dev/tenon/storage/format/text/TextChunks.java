package dev.tenon.storage.format.text;

import dev.tenon.common.Units;
import dev.tenon.expression.Literal;
import dev.tenon.storage.table.Chunk;
import dev.tenon.storage.table.DataFile;
import dev.tenon.storage.table.Partitions;
import dev.tenon.storage.table.Table;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.apache.hadoop.conf.Configuration;

/** Cuts the files of a text table into the ranges that tasks read. */
public final class TextChunks {
    private static final long TEXT_CHUNK_BYTES = 4 * Units.MB;
    private static final int MOST_CHUNKS_PER_TEXT_FILE = 1024;

    private TextChunks() {}

    public static List<Chunk> of(Table table, List<DataFile> files, long[] columnBytes, Configuration configuration)
            throws IOException {
        TextFormat format = TextFormat.of(table.columns(), table.properties()).forReading(configuration);
        List<Chunk> chunks = new ArrayList<>();
        if (files.isEmpty()) {
            return chunks;
        }
        DataFile largest = Collections.max(files, Comparator.comparingLong(DataFile::length));
        TextSample sample = TextSample.take(format, largest.path(), largest.length(), configuration);
        for (DataFile file : files) {
            List<Literal> partition = Partitions.values(table.partitionColumns(), file);
            long step = sample.isCompressed(file.path()) || file.length() <= format.wholeFileBytes()
                    ? file.length()
                    : Math.max(TEXT_CHUNK_BYTES, Units.divideRoundingUp(file.length(), MOST_CHUNKS_PER_TEXT_FILE));
            for (long offset = 0; offset < file.length(); offset += step) {
                long length = Math.min(step, file.length() - offset);
                chunks.add(file.chunk(offset, length, sample.rows(file.path(), length), partition));
            }
        }
        long rows = chunks.stream().mapToLong(Chunk::rows).sum();
        Arrays.setAll(columnBytes, column -> sample.columnBytes(column, rows));
        return chunks;
    }
}
