package dev.tenon.storage.format.text;

import dev.tenon.common.TenonException;
import dev.tenon.fs.InputFile;
import dev.tenon.storage.format.FormatReader;
import dev.tenon.storage.format.text.file.TextFile;
import dev.tenon.storage.table.Chunk;
import dev.tenon.storage.table.Oddities;
import dev.tenon.vector.Batch;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.compress.CompressionCodecFactory;
import org.jspecify.annotations.Nullable;

/** Reads adjacent ranges of one text file as columns of a table. */
public final class TextReader implements FormatReader {
    private static final Map<Character, String> USUAL_SEPARATORS =
            new TreeMap<>(Map.of('\t', "\\t", ',', ",", ';', ";", '|', "|", '\1', "\\001"));

    private final TextFormat format;
    private final List<Integer> positions;
    /** The columns up to the last that is wanted. */
    private final int leading;

    private final BatchLimit limit;
    private final TextFile text;
    private final Lines lines;
    private final LineParser parser;
    private final @Nullable CsvRecords records;

    private TextReader(TextFormat format, List<Integer> positions, List<Chunk> ranges, int batchRows, TextFile text)
            throws IOException {
        this.format = format;
        this.positions = positions;
        this.text = text;
        leading = 1 + positions.stream().mapToInt(position -> position).max().orElse(0);
        limit = BatchLimit.of(format.columns().subList(0, leading), batchRows);
        // Whoever reads the start of a file checks it.
        if (ranges.get(0).offset() == 0 && format.columns().size() > 1) {
            requireSeparator();
        }
        long length = ranges.stream().mapToLong(Chunk::length).sum();
        lines = new Lines(text, ranges.get(0).offset(), length, format);
        parser = new LineParser(format, text.path());
        boolean whole = ranges.get(0).length() == text.file().length();
        records = format.csv() == null
                ? null
                : new CsvRecords(format.csv(), format.columns().size(), lines, text.path(), whole);
    }

    /** Gives the columns at some distinct positions in {@link TextFormat#columns}. */
    public static TextReader open(
            TextFormat format, List<Integer> positions, List<Chunk> ranges, int batchRows, Configuration configuration)
            throws IOException {
        TextFormat reading = format.forReading(configuration);
        CompressionCodecFactory codecs = new CompressionCodecFactory(configuration);
        InputFile file = new InputFile(ranges.get(0).path(), ranges.get(0).fileLength(), configuration);
        TextFile text = new TextFile(file, codecs.getCodec(file.path()));
        return file.decodeOrClose(TextFile.FORMAT, () -> new TextReader(reading, positions, ranges, batchRows, text));
    }

    @Override
    public @Nullable Batch next() throws IOException {
        Batch batch = text.file()
                .decode(
                        TextFile.FORMAT,
                        () -> records == null
                                ? parser.parse(lines.nextRows(limit), positions)
                                : parser.parseFields(records.next(limit, leading), positions));
        return batch.size() == 0 ? null : batch;
    }

    /** With the wrong separator every column but the first would silently be NULL. This usually ends at the first line. */
    private void requireSeparator() throws IOException {
        byte[] separator = {format.separators()[0]};
        try (Lines all = new Lines(text, 0, text.file().length(), format)) {
            Line line = all.nextRow();
            String first = line == null ? null : line.beginning();
            for (; line != null; line = all.nextRow()) {
                if (LineScanner.indexOf(separator, line.data(), line.start(), line.start() + line.length()) >= 0) {
                    return;
                }
            }
            if (first != null) {
                throw missingSeparator(first);
            }
        }
    }

    private TenonException missingSeparator(String line) {
        char declared = (char) Byte.toUnsignedInt(format.separators()[0]);
        String found = USUAL_SEPARATORS.entrySet().stream()
                .filter(usual -> line.indexOf(usual.getKey()) >= 0)
                .findFirst()
                .map(usual -> " Its first line has '" + usual.getValue() + "'.")
                .orElse("");
        return TenonException.data(
                text.path() + " has no occurrence of the declared separator '"
                        + USUAL_SEPARATORS.getOrDefault(declared, String.valueOf(declared))
                        + "', though its table has " + format.columns().size() + " columns." + found + " Correct "
                        + (format.csv() == null ? "FIELDS TERMINATED BY." : "separatorChar."),
                null);
    }

    @Override
    public Oddities oddities() {
        return parser.oddities()
                .plus(Oddities.blankLines(text.path(), lines.skippedBlanks()))
                .plus(records == null ? Oddities.NONE : records.oddities());
    }

    @Override
    public void close() throws IOException {
        try (InputFile unused = text.file()) {
            lines.close();
        }
    }
}
