package dev.tenon.storage.format;

import dev.tenon.bridge.Hive;
import dev.tenon.common.Units;
import dev.tenon.expression.Casts;
import dev.tenon.fs.FileSystems;
import dev.tenon.storage.format.schema.Evolution;
import dev.tenon.storage.format.schema.Matching;
import dev.tenon.storage.table.Chunk;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Field;
import dev.tenon.vector.Type;
import dev.tenon.vector.Vector;
import dev.tenon.vector.Vectors;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Reads through an input format and a SerDe, and gives what that makes the table's types. */
final class BridgedReader implements FormatReader {
    private final BridgedFiles files;
    private final String file;
    private final Hive.@Nullable Range part;
    private final int batchRows;
    private final List<Function<Batch, Vector>> outputs = new ArrayList<>();
    private final Hive.Records records;
    private long rowsToSkip;
    private long rowsLeft = Long.MAX_VALUE;

    BridgedReader(BridgedFiles files, List<Integer> positions, List<Chunk> chunks, int batchRows) throws IOException {
        this.files = files;
        this.batchRows = batchRows;
        Chunk first = chunks.get(0);
        long length = chunks.stream().mapToLong(Chunk::length).sum();
        file = first.path();
        part = length == first.fileLength() ? null : new Hive.Range(first.offset(), length);

        List<Field> made = files.columns();
        List<Integer> places = files.placesAmong(made);
        List<Integer> read = new ArrayList<>();
        for (int position : positions) {
            Field column = files.table.columns().get(position);
            int place = places.get(position);
            if (place < 0) {
                outputs.add(batch -> Vectors.allNull(column.type(), batch.size()));
                continue;
            }
            Type type = made.get(place).type();
            UnaryOperator<Vector> change = isWidened(column.type(), type)
                    ? values -> Casts.cast(values, type, column.type())
                    : new Evolution(file, column.name(), Casts::cast).change(type, column.type(), Matching.BY_POSITION);
            int index = read.size();
            read.add(place);
            outputs.add(batch -> change.apply(batch.column(index)));
        }

        rowsToSkip = BridgedFiles.count(files.table.properties(), BridgedFiles.HEADER);
        long footer = BridgedFiles.count(files.table.properties(), BridgedFiles.FOOTER);
        if (footer > 0) {
            rowsLeft = Math.max(0, files.reading(file, part, hive -> countRecords()) - rowsToSkip - footer);
        }
        records = files.reading(file, part, hive -> files.serDe.read(FileSystems.path(file), part, read));
    }

    /** Avro has no integers below INT. */
    private static boolean isWidened(Type declared, Type made) {
        return !declared.equals(made)
                && declared.toString()
                        .replaceAll("\\b(tiny|small)int\\b", "int")
                        .equals(made.toString());
    }

    private long countRecords() throws Exception {
        Hive.Records all = files.serDe.read(FileSystems.path(file), null, List.of());
        try {
            long count = 0;
            while (all.skip()) {
                count++;
            }
            return count;
        } finally {
            all.close();
        }
    }

    @Override
    public @Nullable Batch next() throws IOException {
        Batch read = files.reading(file, part, hive -> {
            while (rowsToSkip > 0 && records.skip()) {
                rowsToSkip--;
            }
            return records.next((int) Math.min(batchRows, rowsLeft));
        });
        rowsLeft -= read.size();
        return read.size() == 0
                ? null
                : new Batch(
                        read.size(),
                        outputs.stream().map(output -> output.apply(read)).toList());
    }

    /** RCFile's groups of rows have 4 MB, which it holds both packed and unpacked. */
    @Override
    public long bufferBytes() {
        return 8 * Units.MB;
    }

    @Override
    public void close() throws IOException {
        files.reading(file, part, hive -> {
            records.close();
            return true;
        });
    }
}
