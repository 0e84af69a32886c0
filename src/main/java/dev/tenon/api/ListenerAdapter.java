package dev.tenon.api;

import dev.tenon.common.TenonException;
import dev.tenon.plan.job.JobProgress;
import dev.tenon.report.KeyText;
import dev.tenon.session.Observer;
import dev.tenon.value.ValueText;
import dev.tenon.vector.Batch;
import dev.tenon.vector.BatchSource;
import dev.tenon.vector.Field;
import dev.tenon.vector.Vector;
import dev.tenon.yarn.client.Application;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gives a listener what a session produces, in the API's own types. */
record ListenerAdapter(Listener listener) implements Observer {
    @Override
    public void header(List<String> names) {
        listener.header(names);
    }

    @Override
    public void result(List<Field> fields, BatchSource rows) throws IOException {
        listener.begin(fields.stream().map(Field::name).toList());
        rows.readInto(batch -> {
            for (int row = 0; row < batch.size(); row++) {
                listener.row(new BatchRow(fields, batch, row));
            }
        });
        listener.end();
    }

    @Override
    public void progress(long millis, @Nullable Application application, JobProgress progress) {
        listener.progress(new Progress(
                millis,
                application == null ? null : new Progress.Application(application.id(), application.trackingUrl()),
                progress.workers(),
                progress.stages().stream()
                        .map(stage -> new Progress.Stage(
                                stage.number(),
                                stage.title(),
                                stage.finished(),
                                stage.tasks(),
                                stage.tasksDone(),
                                stage.output().rows(),
                                stage.workers()))
                        .toList(),
                progress.hotKeys().stream()
                        .map(found -> new Progress.HotKey(
                                found.join(),
                                KeyText.of(found.key()),
                                found.key().leftRows() + found.key().rightRows()))
                        .toList()));
    }

    @Override
    public void summary(String text) {
        listener.summary(text);
    }

    @Override
    public void warning(String text) {
        listener.warning(text);
    }

    @Override
    public void ignoredFailure(TenonException failure) {
        listener.ignoredFailure(failure);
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
