package dev.tenon.storage.format.orc;

import dev.tenon.storage.table.RowId;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Field;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.StructVector;
import dev.tenon.vector.Type;
import dev.tenon.vector.Vector;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.apache.orc.TypeDescription;

/** Wraps the rows that are written to a transactional table in {@link OrcEvents events}, and gives the footer what Hive looks for. */
final class Inserts {
    private static final int INSERT = 0;

    private final RowId first;
    private long rows;

    Inserts(RowId first) {
        this.first = first;
    }

    static List<Field> around(List<Field> row) {
        Iterator<String> names = OrcEvents.ENVELOPE.iterator();
        return List.of(
                new Field(names.next(), Type.INT),
                new Field(names.next(), Type.BIGINT),
                new Field(names.next(), Type.INT),
                new Field(names.next(), Type.BIGINT),
                new Field(names.next(), Type.BIGINT),
                new Field("row", Type.struct(row)));
    }

    /** Hive knows the envelope only in its own spelling, whereas the names of columns are written in lower case. */
    static TypeDescription schemaOf(List<Field> events) {
        TypeDescription schema = TypeDescription.createStruct();
        events.forEach(field -> schema.addField(field.name(), OrcTypes.toOrc(field.type())));
        return schema;
    }

    /** The events for the next rows. */
    Batch wrap(Batch batch) {
        int size = batch.size();
        long firstRow = first.row() + rows;
        rows += size;
        Vector write = repeated(first.write(), size);
        return new Batch(
                size,
                List.of(
                        repeated(INSERT, size),
                        write,
                        repeated(first.writer(), size),
                        new LongVector(
                                LongStream.range(firstRow, firstRow + size).toArray(), null),
                        write,
                        new StructVector(size, batch.columns(), null)));
    }

    private static Vector repeated(long value, int size) {
        long[] values = new long[size];
        Arrays.fill(values, value);
        return new LongVector(values, null);
    }

    /** The index has the last id of each stripe. */
    Map<String, String> metadata(List<Long> stripeRows) {
        StringBuilder index = new StringBuilder();
        long indexed = 0;
        for (long count : stripeRows) {
            indexed += count;
            index.append(first.plus(indexed - 1).toText()).append(';');
        }
        return Map.of(
                "hive.acid.key.index", index.toString(), "hive.acid.stats", rows + ",0,0", "hive.acid.version", "2");
    }
}
