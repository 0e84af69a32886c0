package dev.tenon.storage.format.text.line;

import dev.tenon.fs.FileSystems;
import dev.tenon.fs.InputFile;
import dev.tenon.storage.format.text.file.TextFile;
import dev.tenon.vector.Batch;
import dev.tenon.vector.BytesVector;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.compress.CompressionCodecFactory;

/** Estimates a text table from the first lines of one of its files. */
final class TextSample {
    private static final int LINES = 1000;
    /** A guess at how much a compressed file grows. */
    private static final int EXPANSION = 5;

    private final CompressionCodecFactory codecs;
    private final double lineBytes;
    private final double[] valueBytes;

    private TextSample(CompressionCodecFactory codecs, BytesVector lines, Batch rows) {
        int count = Math.max(1, lines.size());
        this.codecs = codecs;
        this.lineBytes = (double) lines.data().length / count + 1;
        this.valueBytes = rows.columns().stream()
                .mapToDouble(column -> Math.max(Long.BYTES, (double) column.logicalBytes() / count))
                .toArray();
    }

    static TextSample take(Dialect format, String path, long length, Configuration configuration) throws IOException {
        CompressionCodecFactory codecs = new CompressionCodecFactory(configuration);
        try (InputFile file = new InputFile(path, length, configuration);
                Lines lines = file.decode(
                        TextFile.FORMAT,
                        () -> new Lines(new TextFile(file, codecs.getCodec(file.path())), 0, length, format))) {
            BytesVector text =
                    file.decode(TextFile.FORMAT, () -> lines.nextRows(BatchLimit.of(format.columns(), LINES)));
            return new TextSample(codecs, text, format.sample(text, path));
        }
    }

    boolean isCompressed(String path) {
        return codecs.getCodec(FileSystems.path(path)) != null;
    }

    /** The rows in {@code bytes} of a file: at least one. */
    long rows(String path, long bytes) {
        return Math.max(1, Math.round((isCompressed(path) ? EXPANSION * bytes : bytes) / lineBytes));
    }

    long columnBytes(int column, long rows) {
        return Math.round(valueBytes[column] * rows);
    }
}
