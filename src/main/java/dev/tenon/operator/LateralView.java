package dev.tenon.operator;

import dev.tenon.function.define.Generator;
import dev.tenon.function.define.TableCall;
import dev.tenon.vector.Batch;
import dev.tenon.vector.BatchSink;
import dev.tenon.vector.Field;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Type;
import dev.tenon.vector.Vector;
import dev.tenon.vector.Vectors;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Puts the rows that a table function makes beside those that they came from, in the order of those. Batches come in with the
 * columns to carry and then the arguments, and leave with the carried columns and then the function's.
 */
public final class LateralView implements BatchSink, Generator.Output {
    private final Generator generator;
    private final List<Type> resultTypes;
    private final boolean outer;
    private final int batchRows;
    private final BatchSink next;

    /** The carried columns of the batch in hand. Before the first, a row of NULLs. */
    private Batch carried;

    /** Measured once for each row, since a long array may be carried beside each of its own elements. */
    private long[] carriedBytes = new long[1];

    /** The rows before this one have been passed on, or had nothing to pass on. */
    private int done = 1;

    /** If it is {@code outer}, a row of which nothing is made is passed on once, with NULLs. */
    public LateralView(TableCall call, List<Type> carriedTypes, boolean outer, int batchRows, BatchSink next) {
        generator = call.function().generator().apply(call);
        resultTypes = call.results().stream().map(Field::type).toList();
        carried = nulls(carriedTypes, 1);
        this.outer = outer;
        this.batchRows = batchRows;
        this.next = next;
    }

    private static Batch nulls(List<Type> types, int size) {
        return new Batch(
                size, types.stream().map(type -> Vectors.allNull(type, size)).toList());
    }

    @Override
    public int batchRows() {
        return batchRows;
    }

    @Override
    public void accept(Batch batch) throws IOException {
        if (batch.size() == 0) {
            return;
        }
        List<Vector> columns = batch.columns();
        int width = carried.columns().size();
        carried = new Batch(batch.size(), columns.subList(0, width));
        carriedBytes = rowBytes(carried);
        done = 0;
        generator.generate(new Batch(batch.size(), columns.subList(width, columns.size())), this);
        if (outer && done < batch.size()) {
            emit(nulls(resultTypes, batch.size() - done), Rows.range(done, batch.size() - done));
        }
    }

    public void flush() throws IOException {
        int last = carried.size() - 1;
        carried = carried.slice(last, 1);
        carriedBytes = new long[] {carriedBytes[last]};
        done = 1;
        generator.finish(this);
    }

    @Override
    public void accept(Batch made, int[] sources) throws IOException {
        Cancellation.check();
        if (!outer) {
            emit(made, sources);
            return;
        }
        // The row of NULLs goes behind those that were made, and is picked for each source that was passed over.
        int[] rows = new int[sources.length + carried.size() - done];
        int[] allSources = new int[rows.length];
        int count = 0;
        for (int row = 0; row < sources.length; row++) {
            for (; done < sources[row]; done++) {
                rows[count] = sources.length;
                allSources[count++] = done;
            }
            rows[count] = row;
            allSources[count++] = sources[row];
            done = sources[row] + 1;
        }
        if (count == sources.length) {
            emit(made, sources);
        } else {
            emit(
                    Batch.concatenate(List.of(made.compact(), nulls(resultTypes, 1)))
                            .gather(rows, 0, count),
                    Arrays.copyOf(allSources, count));
        }
    }

    private void emit(Batch made, int[] sources) throws IOException {
        long[] madeBytes = rowBytes(made);
        int first = 0;
        while (first < sources.length) {
            int end = first;
            for (long bytes = 0; end < sources.length && end - first < batchRows; end++) {
                bytes += madeBytes[end] + carriedBytes[sources[end]];
                if (bytes > Batch.TARGET_BYTES && end > first) {
                    break;
                }
            }
            List<Vector> columns =
                    new ArrayList<>(carried.gather(sources, first, end - first).columns());
            columns.addAll(made.slice(first, end - first).columns());
            next.accept(new Batch(end - first, columns));
            first = end;
        }
    }

    private static long[] rowBytes(Batch batch) {
        long[] bytes = new long[batch.size()];
        batch.columns().forEach(column -> Vectors.addRowBytes(column, bytes));
        return bytes;
    }
}
