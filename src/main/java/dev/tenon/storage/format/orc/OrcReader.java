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
    private interface Output {
        Vector of(Decoded rows) throws IOException;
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

    /** Gives the columns at some distinct positions in {@link Table#columns}, less row groups and batches that do not meet the filter. */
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
        return batch -> Vectors.allNull(column.type(), batch.size());
    }

    /** {@code place} is the column's among those that are read. */
    private Output stored(int position, int place) {
        Field column = table.columns().get(position);
        int source = sources[position];
        Type stored = footer.fields().get(source).type();
        UnaryOperator<Vector> evolution = new Evolution(footer.path(), column.name(), new OrcConversion())
                .change(stored, column.type(), matching.inner());
        return batch -> {
            Vector values = batch.column(place);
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
        for (Decoded decoded = rows.next(); decoded != null; decoded = rows.next()) {
            if (!isUnwanted(decoded)) {
                List<Vector> columns = new ArrayList<>(outputs.size());
                for (Output output : outputs) {
                    columns.add(output.of(decoded));
                }
                return new Batch(decoded.size(), columns);
            }
            screenedRows += decoded.size();
        }
        return new Batch(0, List.of());
    }

    private boolean isUnwanted(Decoded decoded) throws IOException {
        return screen.rejects(decoded.size(), index -> outputs.get(index).of(decoded));
    }

    /** How many of the file's rows lie before the end of the latest batch, whether they were read or skipped. */
    public long position() {
        return rows.position();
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
