package dev.tenon.storage.table;

import dev.tenon.expression.Expression;
import dev.tenon.storage.layout.Layout;
import dev.tenon.vector.Vector;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What a table holds at one moment.
 *
 * @param chunks in order of path and offset
 * @param columnBytes per column of {@link Table#allColumns}, the estimated {@link Vector#logicalBytes} of all its rows
 * @param layout the one that the table claims, if the names of its files allow it
 * @param layoutIsProven whether every file is stamped with it
 * @param layoutNote why a claimed layout is of no use; otherwise empty
 * @param statistics by place in {@link Table#allColumns}
 */
public record TableFiles(
        List<Chunk> chunks,
        List<Long> columnBytes,
        @Nullable Layout layout,
        boolean layoutIsProven,
        String layoutNote,
        Map<Integer, ColumnSummary> statistics) {
    /** The property by which a query asks for only so many bytes of a table's files. */
    public static final String SAMPLE_BYTES = "tenon.sample.bytes";

    public TableFiles(List<Chunk> chunks, List<Long> columnBytes) {
        this(chunks, columnBytes, null, false, "", Map.of());
    }

    public TableFiles with(Map<Integer, ColumnSummary> known) {
        return new TableFiles(chunks, columnBytes, layout, layoutIsProven, layoutNote, known);
    }

    /** For files that are not all laid out as their table declares. */
    public TableFiles withoutLayout(String note) {
        return new TableFiles(chunks, columnBytes, null, false, note, statistics);
    }

    public ColumnSummary statisticsOf(int position) {
        return statistics.getOrDefault(position, ColumnSummary.UNKNOWN);
    }

    public long rows() {
        return chunks.stream().mapToLong(Chunk::rows).sum();
    }

    public boolean rowsAreExact() {
        return chunks.stream().allMatch(Chunk::rowsAreExact);
    }

    /** The root of each file system that holds any of the files. */
    public Set<String> fileSystems() {
        return chunks.stream().map(chunk -> rootOf(chunk.path())).collect(Collectors.toCollection(TreeSet::new));
    }

    private static String rootOf(String qualified) {
        int scheme = qualified.indexOf(':') + 1;
        return qualified.substring(
                0, qualified.indexOf('/', qualified.startsWith("//", scheme) ? scheme + 2 : scheme) + 1);
    }

    public long fileBytes() {
        return chunks.stream().mapToLong(Chunk::length).sum();
    }

    public long fileCount() {
        return chunks.stream().map(Chunk::path).distinct().count();
    }

    /** Leaves out the partitions and buckets that cannot meet a filter as in {@link TableScan}. Unproven buckets are only marked. */
    public TableFiles matching(Table table, Expression filter) {
        PartitionFilter partitions = new PartitionFilter(table, filter);
        IntPredicate wanted = layout == null ? bucket -> true : BucketFilter.of(table, layout, filter);
        List<Chunk> kept = chunks.stream()
                .filter(chunk ->
                        partitions.admits(chunk.partitionValues()) && (!layoutIsProven || wanted.test(chunk.bucket())))
                .map(chunk -> wanted.test(chunk.bucket()) ? chunk : chunk.asUnlikely())
                .toList();
        return only(kept);
    }

    /** The first chunks that together have the bytes which the table's {@link #SAMPLE_BYTES} asks for, or all. */
    public TableFiles sampled(Table table) {
        String bytes = table.properties().get(SAMPLE_BYTES);
        if (bytes == null) {
            return this;
        }
        int count = 0;
        for (long wanted = Long.parseLong(bytes); wanted > 0 && count < chunks.size(); count++) {
            wanted -= chunks.get(count).length();
        }
        return only(List.copyOf(chunks.subList(0, count)));
    }

    private TableFiles only(List<Chunk> kept) {
        double share = kept.stream().mapToDouble(Chunk::rows).sum() / Math.max(1, rows());
        return new TableFiles(
                kept,
                columnBytes.stream().map(bytes -> Math.round(bytes * share)).toList(),
                layout,
                layoutIsProven,
                layoutNote,
                statistics);
    }
}
