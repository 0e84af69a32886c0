package dev.tenon.storage.format;

import dev.tenon.bridge.Bridge;
import dev.tenon.bridge.Hive;
import dev.tenon.common.TenonException;
import dev.tenon.expression.Casts;
import dev.tenon.fs.FileSystems;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Field;
import dev.tenon.vector.Vector;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** Writes through a SerDe and an output format, which makes the file anew. */
final class BridgedWriter implements FormatWriter {
    private final BridgedFiles files;
    private final Path file;
    private final FileSystem fileSystem;
    private final List<Field> wanted;
    private final Hive.Writer writer;

    /** The size of the rows stands for that of the file, until that is closed. */
    private long length;

    BridgedWriter(BridgedFiles files, Path file) throws IOException {
        this.files = files;
        this.file = file;
        wanted = files.columns();
        if (wanted.size() != files.table.columns().size()) {
            throw TenonException.usage("The SerDe takes " + wanted.size() + " columns, and the query gives "
                    + files.table.columns().size() + ". Select as many as its schema has.");
        }
        fileSystem = FileSystems.of(file, files.configuration);
        fileSystem.delete(file, false);
        writer = files.bridge.call(hive -> files.serDe.write(file), this::failure);
    }

    private TenonException failure(String problem, Throwable cause) {
        String message = "Cannot write " + file + " as " + files.table.format() + ": " + problem;
        return Bridge.rootOf(cause) instanceof IOException
                ? TenonException.environment(message, cause)
                : TenonException.data(message, cause);
    }

    /** Avro, for one, has no integers below INT. */
    @Override
    public void accept(Batch batch) {
        List<Vector> columns = IntStream.range(0, wanted.size())
                .mapToObj(index -> Casts.cast(
                        batch.column(index),
                        files.table.columns().get(index).type(),
                        wanted.get(index).type()))
                .toList();
        files.bridge.run(() -> writer.write(new Batch(batch.size(), columns)), this::failure);
        length += batch.logicalBytes();
    }

    @Override
    public void finish() throws IOException {
        files.bridge.run(() -> writer.close(false), this::failure);
        length = fileSystem.getFileStatus(file).getLen();
    }

    @Override
    public long length(FSDataOutputStream unused) {
        return length;
    }

    @Override
    public void abandon() {
        files.bridge.run(() -> writer.close(true), this::failure);
    }
}
