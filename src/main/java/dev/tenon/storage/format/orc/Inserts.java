package dev.tenon.storage.format.orc;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tenon.storage.table.RowId;
import java.util.Iterator;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.StructColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.orc.OrcFile;
import org.apache.orc.TypeDescription;

/** Wraps the rows that are written to a transactional table in {@link OrcEvents events}, and gives the footer what Hive looks for. */
final class Inserts implements OrcFile.WriterCallback {
    static final String ROW = "row";

    private final RowId first;

    /** The last id of each stripe. */
    private final StringBuilder index = new StringBuilder();

    private long rows;
    private long indexedRows;

    Inserts(RowId first) {
        this.first = first;
    }

    static TypeDescription around(TypeDescription row) {
        Iterator<String> names = OrcEvents.ENVELOPE.iterator();
        return TypeDescription.createStruct()
                .addField(names.next(), TypeDescription.createInt())
                .addField(names.next(), TypeDescription.createLong())
                .addField(names.next(), TypeDescription.createInt())
                .addField(names.next(), TypeDescription.createLong())
                .addField(names.next(), TypeDescription.createLong())
                .addField(ROW, row);
    }

    /** Fills in the envelopes of the next rows, and returns the vectors for the rows' own columns. */
    ColumnVector[] wrap(VectorizedRowBatch events, int size) {
        // The operation 0 is an insert.
        repeat(events.cols[0], 0);
        repeat(events.cols[1], first.write());
        repeat(events.cols[2], first.writer());
        LongColumnVector ids = (LongColumnVector) events.cols[3];
        ids.ensureSize(size, false);
        for (int row = 0; row < size; row++) {
            ids.vector[row] = first.row() + rows + row;
        }
        repeat(events.cols[4], first.write());
        rows += size;
        return ((StructColumnVector) events.cols[5]).fields;
    }

    private static void repeat(ColumnVector column, long value) {
        ((LongColumnVector) column).fill(value);
    }

    @Override
    public void preStripeWrite(OrcFile.WriterContext context) {
        if (rows > indexedRows) {
            index.append(first.plus(rows - 1).toText()).append(';');
            indexedRows = rows;
        }
    }

    /** It comes before the last stripe is written. */
    @Override
    public void preFooterWrite(OrcFile.WriterContext context) {
        preStripeWrite(context);
        context.getWriter().addUserMetadata("hive.acid.key.index", UTF_8.encode(index.toString()));
        context.getWriter().addUserMetadata("hive.acid.stats", UTF_8.encode(rows + ",0,0"));
        context.getWriter().addUserMetadata("hive.acid.version", UTF_8.encode("2"));
    }
}
