package dev.tenon.session;

import dev.tenon.common.TenonException;
import dev.tenon.plan.job.JobProgress;
import dev.tenon.vector.Batch;
import dev.tenon.vector.BatchSource;
import dev.tenon.vector.Field;
import dev.tenon.vector.Type;
import dev.tenon.vector.Values;
import dev.tenon.vector.Vector;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Hears what a script produces, on the thread that runs it. What it throws fails the statement. */
public interface Observer {
    /** The YARN application in which a job runs. */
    record Application(String id, String trackingUrl) {}

    /** The names that Hive would print above the next result. */
    default void header(List<String> names) {}

    default void result(List<Field> fields, BatchSource rows) throws IOException {}

    default void progress(long millis, @Nullable Application application, JobProgress progress) {}

    default void summary(String text) {}

    default void warning(String text) {}

    default void ignoredFailure(TenonException failure) {}

    /** The answer of a statement that runs no query. */
    default void texts(List<String> columns, List<List<String>> rows) throws IOException {
        List<Vector> vectors = IntStream.range(0, columns.size())
                .mapToObj(column -> Values.toVector(
                        Type.STRING, rows.stream().map(row -> row.get(column)).toList()))
                .toList();
        result(
                columns.stream().map(name -> new Field(name, Type.STRING)).toList(),
                sink -> sink.accept(new Batch(rows.size(), vectors)));
    }

    default void lines(String column, List<String> lines) throws IOException {
        texts(List.of(column), lines.stream().map(List::of).toList());
    }
}
