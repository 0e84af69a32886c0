package dev.tenon.api;

import dev.tenon.expression.ValueText;
import dev.tenon.vector.Batch;
import dev.tenon.vector.BatchSink;
import dev.tenon.vector.BatchSource;
import dev.tenon.vector.Field;
import dev.tenon.vector.Type;
import dev.tenon.vector.Values;
import dev.tenon.vector.Vector;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Delivers batches to a listener a row at a time. */
final class ResultStream implements BatchSink {
    private final List<Field> fields;
    private final Listener listener;

    private ResultStream(List<Field> fields, Listener listener) {
        this.fields = fields;
        this.listener = listener;
    }

    static void deliver(List<Field> fields, BatchSource rows, Listener listener) throws IOException {
        listener.begin(fields.stream().map(Field::name).toList());
        rows.readInto(new ResultStream(fields, listener));
        listener.end();
    }

    /** For the answers of statements that run no query. */
    static void deliverTexts(List<String> columns, List<List<String>> rows, Listener listener) throws IOException {
        List<Vector> vectors = IntStream.range(0, columns.size())
                .mapToObj(column -> Values.toVector(
                        Type.STRING, rows.stream().map(row -> row.get(column)).toList()))
                .toList();
        List<Field> fields =
                columns.stream().map(name -> new Field(name, Type.STRING)).toList();
        deliver(fields, sink -> sink.accept(new Batch(rows.size(), vectors)), listener);
    }

    static void deliverLines(String column, List<String> lines, Listener listener) throws IOException {
        deliverTexts(List.of(column), lines.stream().map(List::of).toList(), listener);
    }

    @Override
    public void accept(Batch batch) throws IOException {
        for (int row = 0; row < batch.size(); row++) {
            listener.row(new BatchRow(fields, batch, row));
        }
    }

    private record BatchRow(List<Field> fields, Batch batch, int row) implements Row {
        @Override
        public int size() {
            return fields.size();
        }

        @Override
        public @Nullable String text(int column) {
            Vector vector = batch.column(column);
            return vector.isNull(row) ? null : ValueText.show(fields.get(column).type(), vector, row);
        }

        @Override
        public String json(int column) {
            return ValueText.json(fields.get(column).type(), batch.column(column), row);
        }
    }
}
