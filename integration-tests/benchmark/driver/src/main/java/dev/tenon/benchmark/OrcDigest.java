package dev.tenon.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.Arrays;
import org.apache.hadoop.hive.ql.exec.vector.BytesColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DecimalColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.orc.Reader;
import org.apache.orc.RecordReader;
import org.apache.orc.TypeDescription;

/** Reads an ORC file with Apache ORC's own reader, which Tenon has no part in. */
final class OrcDigest {
    private static final long BATCH_BYTES = 16 << 20;

    private OrcDigest() {}

    static Digest of(Reader file) throws IOException {
        long start = RowHash.start(file.getSchema().getChildren());
        long[] hashes = new long[batchRows(file)];
        // With this version decimals of up to 18 digits are read as longs.
        VectorizedRowBatch batch =
                file.getSchema().createRowBatch(TypeDescription.RowBatchVersion.USE_DECIMAL64, hashes.length);
        Digest digest = Digest.EMPTY;
        try (RecordReader reader = file.rows()) {
            while (reader.nextBatch(batch)) {
                Arrays.fill(hashes, start);
                for (ColumnVector column : batch.cols) {
                    for (int row = 0; row < batch.size; row++) {
                        hashes[row] = fold(hashes[row], column, column.isRepeating ? 0 : row);
                    }
                }
                digest = digest.plus(Digest.ofHashes(hashes, batch.size));
            }
        }
        return digest;
    }

    /** Few enough to fit the heap when each row holds megabytes. */
    private static int batchRows(Reader file) {
        long rowBytes = 1 + file.getRawDataSize() / Math.max(1, file.getNumberOfRows());
        return (int) Math.min(VectorizedRowBatch.DEFAULT_SIZE, 1 + BATCH_BYTES / rowBytes);
    }

    private static long fold(long hash, ColumnVector column, int row) {
        if (!column.noNulls && column.isNull[row]) {
            return RowHash.withNull(hash);
        }
        if (column instanceof LongColumnVector numbers) {
            return RowHash.withNumber(hash, numbers.vector[row]);
        }
        if (column instanceof BytesColumnVector texts) {
            return RowHash.withText(hash, texts.vector[row], texts.start[row], texts.length[row]);
        }
        if (column instanceof DecimalColumnVector decimals) {
            return RowHash.withText(hash, decimals.vector[row].toString().getBytes(UTF_8));
        }
        throw new RunFailure("The digest does not cover " + column.type + " columns.");
    }
}
