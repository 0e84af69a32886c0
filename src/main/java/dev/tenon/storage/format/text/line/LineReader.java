package dev.tenon.storage.format.text.line;

import dev.tenon.fs.InputFile;
import dev.tenon.storage.format.FormatReader;
import dev.tenon.storage.format.text.file.TextFile;
import dev.tenon.storage.table.Chunk;
import dev.tenon.storage.table.Oddities;
import dev.tenon.vector.Batch;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.compress.CompressionCodecFactory;
import org.jspecify.annotations.Nullable;

/** Reads adjacent ranges of one text file as columns of a table. */
final class LineReader implements FormatReader {
    private final Lines lines;
    private final Dialect.RowParser parser;

    private LineReader(Lines lines, Dialect.RowParser parser) {
        this.lines = lines;
        this.parser = parser;
    }

    static LineReader open(
            Dialect dialect, List<Integer> positions, List<Chunk> ranges, int batchRows, Configuration configuration)
            throws IOException {
        CompressionCodecFactory codecs = new CompressionCodecFactory(configuration);
        InputFile file = new InputFile(ranges.get(0).path(), ranges.get(0).fileLength(), configuration);
        TextFile text = new TextFile(file, codecs.getCodec(file.path()));
        long length = ranges.stream().mapToLong(Chunk::length).sum();
        return file.decodeOrClose(TextFile.FORMAT, () -> {
            Lines lines = new Lines(text, ranges.get(0).offset(), length, dialect);
            return new LineReader(lines, dialect.parser(lines, positions, batchRows));
        });
    }

    @Override
    public @Nullable Batch next() throws IOException {
        Batch batch = lines.file().file().decode(TextFile.FORMAT, parser::next);
        return batch.size() == 0 ? null : batch;
    }

    @Override
    public Oddities oddities() {
        return parser.oddities().plus(Oddities.blankLines(lines.file().path(), lines.skippedBlanks()));
    }

    @Override
    public void close() throws IOException {
        try (InputFile unused = lines.file().file()) {
            lines.close();
        }
    }
}
