package dev.tenon.storage.format.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.tenon.common.TenonException;
import dev.tenon.storage.format.text.line.BatchLimit;
import dev.tenon.storage.format.text.line.Dialect;
import dev.tenon.storage.format.text.line.Failures;
import dev.tenon.storage.format.text.line.Line;
import dev.tenon.storage.format.text.line.Lines;
import dev.tenon.storage.table.Oddities;
import dev.tenon.vector.Batch;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Makes rows of lines that have fields: delimited text, and CSV. */
final class FieldRows implements Dialect.RowParser {
    private static final Map<Character, String> USUAL_SEPARATORS =
            new TreeMap<>(Map.of('\t', "\\t", ',', ",", ';', ";", '|', "|", '\1', "\\001"));

    private final TextFormat format;
    private final Lines lines;
    private final List<Integer> positions;

    /** The columns up to the last that is wanted. */
    private final int leading;

    private final BatchLimit limit;
    private final Failures failures;
    private final LineParser parser;
    private final @Nullable CsvRecords records;

    FieldRows(TextFormat format, Lines lines, List<Integer> positions, int batchRows) throws IOException {
        this.format = format;
        this.lines = lines;
        this.positions = positions;
        leading = 1 + positions.stream().mapToInt(position -> position).max().orElse(0);
        limit = BatchLimit.of(format.columns().subList(0, leading), batchRows);
        failures = new Failures(lines.file().path());
        parser = new LineParser(format, failures);
        long fileBytes = lines.file().file().length();
        boolean whole = lines.file().codec() != null || fileBytes <= format.wholeFileBytes();
        records = format.csv() == null
                ? null
                : new CsvRecords(format.csv(), format.columns().size(), lines, failures, whole);
        // Whoever reads the start of a file checks it.
        if (lines.startsFile() && format.columns().size() > 1) {
            checkSeparator();
        }
    }

    @Override
    public Batch next() throws IOException {
        return records == null
                ? parser.parse(lines.nextRows(limit), positions)
                : parser.parseFields(records.next(limit, leading), positions);
    }

    @Override
    public Oddities oddities() {
        return failures.oddities();
    }

    /**
     * A file may be older than all its table's columns but the first. If another separator is in every line, though, the declared one is
     * wrong. This usually ends at the first line.
     */
    private void checkSeparator() throws IOException {
        byte[] separator = format.fieldSeparator();
        Set<Character> everywhere = new TreeSet<>(USUAL_SEPARATORS.keySet());
        Line first = null;
        try (Lines all = new Lines(lines.file(), 0, lines.file().file().length(), format)) {
            for (Line line = all.nextRow(); line != null; line = all.nextRow()) {
                if (line.contains(separator)) {
                    return;
                }
                Line current = line;
                everywhere.removeIf(usual -> !current.contains(new byte[] {(byte) usual.charValue()}));
                first = first == null ? line.copy() : first;
            }
        }
        if (first != null && !everywhere.isEmpty()) {
            String declared = new String(separator, ISO_8859_1);
            throw TenonException.data(
                    lines.file().path() + " has no occurrence of the declared separator '"
                            + (declared.length() == 1
                                    ? USUAL_SEPARATORS.getOrDefault(declared.charAt(0), declared)
                                    : declared)
                            + "', though its table has " + format.columns().size() + " columns. Each of its lines has '"
                            + USUAL_SEPARATORS.get(everywhere.iterator().next()) + "'. Correct "
                            + (format.csv() == null ? "FIELDS TERMINATED BY." : "separatorChar."),
                    null);
        }
        if (first != null) {
            failures.note(Oddities.Kind.UNDIVIDED, first);
        }
    }
}
