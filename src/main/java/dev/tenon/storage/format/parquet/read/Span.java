package dev.tenon.storage.format.parquet.read;

import dev.tenon.common.Units;
import dev.tenon.storage.format.FileContents;
import dev.tenon.storage.format.parquet.file.Tail;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.RowGroup;

/**
 * The bytes of a file that stand for a row group. Any range of them stands for the same share of its rows, so several tasks can read
 * a row group that is too large for one.
 */
record Span(RowGroup group, long start, long bytes) {
    private static final long PART_BYTES = 32 * Units.MB;

    /** For rows that compress so well that their bytes say nothing of the work. */
    private static final long PART_VALUES = 32_000_000;

    private static final long MOST_PARTS = 1024;

    /** In order, and never overlapping, wherever the writer put the columns. */
    static List<Span> allOf(Tail tail) {
        List<Span> spans = new ArrayList<>();
        long end = 0;
        for (RowGroup group : tail.rowGroups()) {
            long start =
                    Math.max(end, chunks(group).mapToLong(Tail::startOf).min().orElse(0));
            long bytes = Math.max(
                    1,
                    chunks(group)
                            .mapToLong(ColumnMetaData::getTotal_compressed_size)
                            .sum());
            spans.add(new Span(group, start, bytes));
            end = start + bytes;
        }
        return spans;
    }

    private static Stream<ColumnMetaData> chunks(RowGroup group) {
        return group.getColumns().stream().map(ColumnChunk::getMeta_data);
    }

    boolean holds(long offset, long length) {
        return offset >= start && offset + length <= start + bytes;
    }

    /** How many rows come before a place in the file. */
    long rowAt(long offset) {
        return BigInteger.valueOf(group.getNum_rows())
                .multiply(BigInteger.valueOf(offset - start))
                .divide(BigInteger.valueOf(bytes))
                .longValue();
    }

    Stream<FileContents.Part> parts() {
        long values = chunks(group).mapToLong(ColumnMetaData::getNum_values).sum();
        long count = Math.max(1, Math.min(MOST_PARTS, Math.max(bytes / PART_BYTES, values / PART_VALUES)));
        return LongStream.range(0, count)
                .mapToObj(index -> {
                    long from = start + bytes * index / count;
                    long to = start + bytes * (index + 1) / count;
                    return new FileContents.Part(from, to - from, rowAt(to) - rowAt(from));
                })
                .filter(part -> part.rows() > 0);
    }
}
