package dev.tenon.storage.format.orc;

import dev.tenon.common.TenonException;
import dev.tenon.expression.Expression;
import dev.tenon.fs.InputFile;
import dev.tenon.storage.format.FileContents;
import dev.tenon.storage.format.Footer;
import dev.tenon.storage.format.FormatReader;
import dev.tenon.storage.format.schema.ColumnMapping;
import dev.tenon.storage.format.schema.Evolution;
import dev.tenon.storage.format.schema.Matching;
import dev.tenon.storage.table.Chunk;
import dev.tenon.storage.table.Table;
import dev.tenon.storage.table.Transactions;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Field;
import dev.tenon.vector.Type;
import dev.tenon.vector.Vector;
import dev.tenon.vector.Vectors;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.hadoop.conf.Configuration;
import org.apache.orc.OrcConf;
import org.apache.orc.Reader;
import org.apache.orc.StripeInformation;
import org.apache.orc.TypeDescription;
import org.apache.orc.impl.ReaderImpl;
import org.jspecify.annotations.Nullable;

/** Reads adjacent stripes of one file as columns of a table. */
public final class OrcReader implements FormatReader {
    /** A batch has those {@code rows}, or else all, of the {@code count} that start at the file's row number {@code first}. */
    public record Origin(long first, int count, int @Nullable [] rows) {}

    private interface Output {
        Vector of(Decoded batch, int @Nullable [] rows) throws IOException;
    }

    private final InputFile file;
    private final Table table;
    private final Footer footer;
    private final Matching matching;
    private final Calendar calendar;
    private final int[] sources;
    private final List<Output> outputs = new ArrayList<>();
    private final OrcRows rows;
    private final Screen screen;
    private final long lastOffset;
    private long screenedRows;
    private Origin latest = new Origin(0, 0, null);

    /** Gives the columns at some distinct positions in {@link Table#columns}, less many of the rows that do not meet the filter. */
    public static OrcReader open(
            Table table,
            List<Integer> positions,
            Expression filter,
            List<Chunk> stripes,
            int batchRows,
            Configuration configuration)
            throws IOException {
        InputFile file = new InputFile(stripes.get(0).path(), stripes.get(0).fileLength(), configuration);
        return file.decodeOrClose(
                OrcFooter.FORMAT,
                () -> new OrcReader(file, table, positions, filter, stripes, batchRows, configuration));
    }

    private OrcReader(
            InputFile file,
            Table table,
            List<Integer> positions,
            Expression filter,
            List<Chunk> chunks,
            int batchRows,
            Configuration configuration)
            throws IOException {
        this.file = file;
        this.table = table;
        lastOffset = chunks.get(chunks.size() - 1).offset();
        ReaderImpl reader = OrcFooter.open(file, configuration);
        ReadSettings settings = new ReadSettings(table, configuration);
        footer = OrcFooter.of(file.path().toString(), file.length(), reader, Transactions.areFull(table.properties()));
        matching = settings.matching();
        calendar = Calendar.of(reader, settings);
        sources = settings.sources(footer);
        List<TypeDescription> storedColumns = OrcTypes.columnsOf(OrcEvents.rowOf(reader));
        BitSet included = new BitSet();
        positions.stream()
                .mapToInt(position -> sources[position])
                .filter(source -> source != ColumnMapping.MISSING)
                .forEach(included::set);
        Map<Integer, Integer> searchable = new HashMap<>();
        long missingBytes = 0;
        for (int position : positions) {
            Type declared = table.columns().get(position).type();
            int source = sources[position];
            if (!settings.allowsEvolution()) {
                requireUnchanged(position);
            }
            if (source == ColumnMapping.MISSING) {
                outputs.add(missing(position));
                missingBytes += Vectors.allNull(declared, 1).logicalBytes();
                continue;
            }
            outputs.add(stored(position, included.get(0, source).cardinality()));
            if (SearchArguments.canTrust(footer.fields().get(source).type(), declared, reader.getWriterVersion())) {
                searchable.put(position, storedColumns.get(source).getId());
            }
        }
        screen = new Screen(filter, positions.stream().map(table::filterColumn).toList());
        rows = new OrcRows(
                file,
                reader,
                new OrcRows.Request(
                        locate(chunks, reader),
                        OrcEvents.rowOf(reader).getId(),
                        included,
                        SearchArguments.of(filter, searchable),
                        missingBytes,
                        batchRows,
                        calendar != Calendar.HYBRID,
                        settings.flagOrDefault(OrcConf.SKIP_CORRUPT_DATA)));
    }

    private List<StripeInformation> locate(List<Chunk> chunks, Reader reader) {
        Map<FileContents.Part, StripeInformation> stripes = new HashMap<>();
        reader.getStripes().forEach(stripe -> stripes.put(OrcFooter.partOf(stripe), stripe));
        List<StripeInformation> found = new ArrayList<>();
        for (Chunk chunk : chunks) {
            StripeInformation stripe = stripes.get(new FileContents.Part(chunk.offset(), chunk.length(), chunk.rows()));
            if (stripe == null) {
                throw TenonException.data(
                        footer.path() + " was replaced while the query ran. Run the query again.", null);
            }
            found.add(stripe);
        }
        return found;
    }

    /** Without evolution, what Hive reads of a changed column depends on how it happens to run the query. */
    private void requireUnchanged(int position) {
        Field column = table.columns().get(position);
        List<Field> stored = footer.fields();
        if (position < stored.size()
                && (ColumnMapping.of(table.columns(), stored)[position] != position
                        || !OrcTypes.toOrc(stored.get(position).type()).equals(OrcTypes.toOrc(column.type())))) {
            throw TenonException.data(
                    "Column " + column.name() + " has another name, place or type in " + footer.path() + ". Set "
                            + ReadSettings.SCHEMA_EVOLUTION + " to true to read it.",
                    null);
        }
    }

    private Output missing(int position) {
        Field column = table.columns().get(position);
        Optional<Field> former = matching.formerly(position, sources, footer.fields())
                .filter(field -> table.partitionColumns().stream()
                        .noneMatch(partition -> partition.name().equals(field.name())));
        if (former.isPresent()) {
            throw matching.renamed(footer.path(), column.name(), former.get());
        }
        return (batch, picked) -> Vectors.allNull(column.type(), picked == null ? batch.size() : picked.length);
    }

    /** {@code place} is the column's among those that are read. */
    private Output stored(int position, int place) {
        Field column = table.columns().get(position);
        int source = sources[position];
        Type stored = footer.fields().get(source).type();
        UnaryOperator<Vector> evolution = new Evolution(footer.path(), column.name(), new OrcConversion())
                .change(stored, column.type(), matching.inner());
        return (batch, picked) -> {
            Vector values = batch.column(place, picked);
            calendar.requireCertain(stored, values, column.name(), footer.path());
            return evolution.apply(values);
        };
    }

    @Override
    public void seek(long row) throws IOException {
        file.decode(OrcFooter.FORMAT, () -> {
            rows.seek(row);
            return row;
        });
    }

    @Override
    public @Nullable Batch next() throws IOException {
        Batch batch = file.decode(OrcFooter.FORMAT, this::read);
        return batch.size() == 0 ? null : batch;
    }

    private Batch read() throws IOException {
        for (Decoded next = rows.next(); next != null; next = rows.next()) {
            Decoded decoded = next;
            Screen.Passed passed = screen.apply(
                    decoded.size(), (index, picked) -> outputs.get(index).of(decoded, picked));
            screenedRows +=
                    decoded.size() - (passed == null ? 0 : passed.batch().size());
            if (passed != null) {
                latest = new Origin(rows.position() - decoded.size(), decoded.size(), passed.rows());
                return passed.batch();
            }
        }
        return new Batch(0, List.of());
    }

    /** Of the latest batch. */
    public Origin origin() {
        return latest;
    }

    /** How many of the file's rows lie before the end of the last of the stripes. */
    public long end() {
        return footer.parts().stream()
                .filter(part -> part.offset() <= lastOffset)
                .mapToLong(FileContents.Part::rows)
                .sum();
    }

    @Override
    public long screenedRows() {
        return screenedRows;
    }

    @Override
    public long bufferBytes() {
        return rows.bufferBytes();
    }

    @Override
    public void close() throws IOException {
        try (file) {
            rows.close();
        }
    }
}
