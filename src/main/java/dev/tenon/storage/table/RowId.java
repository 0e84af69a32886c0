package dev.tenon.storage.table;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Names a row of a transactional table within its partition. Files keep their rows in this order.
 *
 * @param write the one that inserted it
 * @param writer what Hive calls the bucket property: a bucket's number and a statement's in one word
 * @param row counts the rows of that write and writer
 */
public record RowId(long write, long writer, long row) implements Comparable<RowId> {
    /** There are twelve bits for each. */
    public static final int MOST_BUCKETS = 4096;

    public static final RowId LAST = new RowId(Long.MAX_VALUE, Long.MAX_VALUE, Long.MAX_VALUE);

    /** The property by which a writer of files learns the id of its first row. */
    private static final String FIRST = "tenon.first.row.id";

    private static final int VERSION = 1 << 29;

    public static RowId first(long write, int bucket, int statement) {
        return new RowId(write, VERSION | bucket << 16 | statement, 0);
    }

    public RowId plus(long rows) {
        return new RowId(write, writer, row + rows);
    }

    /** The properties of a file that is to start with this row. */
    public Map<String, String> asFirstIn(Map<String, String> properties) {
        Map<String, String> all = new HashMap<>(properties);
        all.put(FIRST, toText());
        return all;
    }

    public static Optional<RowId> firstIn(Map<String, String> properties) {
        return Optional.ofNullable(properties.get(FIRST))
                .filter(unused -> Transactions.areFull(properties))
                .map(text ->
                        Stream.of(text.split(",")).mapToLong(Long::parseLong).toArray())
                .map(parts -> new RowId(parts[0], parts[1], parts[2]));
    }

    /** As in Hive's index of a file's stripes. */
    public String toText() {
        return write + "," + writer + "," + row;
    }

    @Override
    public int compareTo(RowId other) {
        if (write != other.write) {
            return Long.compare(write, other.write);
        }
        return writer != other.writer ? Long.compare(writer, other.writer) : Long.compare(row, other.row);
    }
}
