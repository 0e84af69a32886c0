package dev.tenon.plan.stage;

import dev.tenon.storage.layout.Layout;
import dev.tenon.storage.table.Chunk;
import dev.tenon.storage.table.TableScan;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * One task of a bucket join: part of one bucket of the streamed table, and what its partners hold for that bucket.
 *
 * @param partners the tables among them, by join
 * @param range which of the bucket's key ranges to join, if any partner is merged
 * @param line more rows or pairs than this for one key make the task give up, in favour of a shuffle join
 */
public record BucketTask(int bucket, Input stream, Map<Integer, Input> partners, KeyRange range, long line) {
    /**
     * The files of one table that may hold rows of the bucket.
     *
     * @param keepsNulls whether rows whose sort column is NULL can reach the result
     */
    public record Input(TableScan scan, Layout layout, List<Chunk> chunks, boolean keepsNulls) {
        /** The chunks of each file. */
        public Collection<List<Chunk>> files() {
            return chunks.stream()
                    .collect(Collectors.groupingBy(Chunk::path, LinkedHashMap::new, Collectors.toList()))
                    .values();
        }
    }

    /** One of {@code of} ranges of the sort column, which hold about equal parts of the bucket's largest file. */
    public record KeyRange(int number, int of) {
        public static final KeyRange ALL = new KeyRange(0, 1);
    }
}
