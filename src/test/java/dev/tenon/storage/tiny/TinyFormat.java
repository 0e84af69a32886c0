package dev.tenon.storage.tiny;

import static java.util.stream.Collectors.joining;

import dev.tenon.common.TenonException;
import dev.tenon.fs.InputFile;
import dev.tenon.storage.format.FileContents;
import dev.tenon.storage.format.Footer;
import dev.tenon.storage.format.FormatNames;
import dev.tenon.storage.format.FormatReader;
import dev.tenon.storage.format.FormatWriter;
import dev.tenon.storage.format.OutputFormat;
import dev.tenon.storage.format.SelfDescribingFormat;
import dev.tenon.storage.format.schema.ColumnMapping;
import dev.tenon.storage.layout.LayoutStamp;
import dev.tenon.storage.table.Chunk;
import dev.tenon.storage.table.ColumnSummary;
import dev.tenon.storage.table.DataFile;
import dev.tenon.storage.table.Table;
import dev.tenon.storage.table.TableScan;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Field;
import dev.tenon.vector.Type;
import dev.tenon.vector.Values;
import dev.tenon.vector.Vector;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.Path;

/**
 * A format of which the product knows nothing, but for its line in the tests' {@code META-INF/services}. A file has the names of its
 * BIGINT columns, and then a flag and a number for each value.
 */
public final class TinyFormat implements SelfDescribingFormat {
    private static final int VALUE_BYTES = 1 + Long.BYTES;
    private static final int ROWS_PER_PART = 16;

    @Override
    public String name() {
        return "TINY";
    }

    @Override
    public FormatNames names() {
        return new FormatNames(
                "tiny",
                List.of("tiny files"),
                List.of("TINYFILE"),
                List.of("tiny.SerDe"),
                "tiny.In",
                Set.of("tiny.Out"));
    }

    @Override
    public List<String> magics() {
        return List.of("TINY");
    }

    @Override
    public Footer footer(DataFile file, Configuration configuration) throws IOException {
        try (InputFile in = new InputFile(file.path(), file.length(), configuration)) {
            List<Field> fields = header(in);
            long rowBytes = (long) VALUE_BYTES * fields.size();
            List<FileContents.Part> parts = new ArrayList<>();
            for (long offset = in.getPos(); offset < file.length(); offset += ROWS_PER_PART * rowBytes) {
                long length = Math.min(ROWS_PER_PART * rowBytes, file.length() - offset);
                parts.add(new FileContents.Part(offset, length, length / rowBytes));
            }
            return new Footer(
                    file.path(),
                    fields,
                    parts,
                    Collections.nCopies(fields.size(), file.length() / fields.size()),
                    Collections.nCopies(fields.size(), ColumnSummary.UNKNOWN),
                    null);
        }
    }

    private List<Field> header(InputFile in) throws IOException {
        in.seek(magics().get(0).length());
        return Stream.of(new DataInputStream(in).readUTF().split(",", -1))
                .map(name -> new Field(name, Type.BIGINT))
                .toList();
    }

    @Override
    public int[] sources(Table table, Footer footer, Configuration configuration) {
        return ColumnMapping.of(table.columns(), footer.fields());
    }

    @Override
    public FormatReader reader(TableScan scan, List<Chunk> chunks, int batchRows, Configuration configuration)
            throws IOException {
        InputFile in = new InputFile(chunks.get(0).path(), chunks.get(0).fileLength(), configuration);
        List<Field> fields = header(in);
        int[] sources = ColumnMapping.of(scan.table().columns(), fields);
        Iterator<Chunk> left = chunks.iterator();
        return new FormatReader() {
            @Override
            public Batch next() throws IOException {
                if (!left.hasNext()) {
                    return null;
                }
                Chunk chunk = left.next();
                in.seek(chunk.offset());
                ByteBuffer bytes = ByteBuffer.wrap(in.readNBytes((int) chunk.length()));
                return new Batch(
                        (int) chunk.rows(),
                        scan.positions().stream()
                                .map(position -> column(bytes, sources[position], fields.size()))
                                .toList());
            }

            @Override
            public void close() throws IOException {
                in.close();
            }
        };
    }

    private static Vector column(ByteBuffer bytes, int source, int columns) {
        List<Long> values = new ArrayList<>();
        for (int row = 0; row < bytes.limit(); row += VALUE_BYTES * columns) {
            int at = row + source * VALUE_BYTES;
            values.add(source == ColumnMapping.MISSING || bytes.get(at) != 0 ? null : bytes.getLong(at + 1));
        }
        return Values.toVector(Type.BIGINT, values);
    }

    @Override
    public void checkOutput(List<Field> fields, Map<String, String> properties) {
        if (!fields.stream().allMatch(field -> field.type().equals(Type.BIGINT))) {
            throw TenonException.usage("Tiny files hold only BIGINT.");
        }
    }

    @Override
    public FormatWriter writer(
            OutputFormat output,
            LayoutStamp stamp,
            Path file,
            FSDataOutputStream stream,
            long memoryBytes,
            Configuration configuration)
            throws IOException {
        stream.writeBytes(magics().get(0));
        stream.writeUTF(output.fields().stream().map(Field::name).collect(joining(",")));
        return new FormatWriter() {
            @Override
            public void accept(Batch batch) throws IOException {
                for (int row = 0; row < batch.size(); row++) {
                    for (int column = 0; column < output.fields().size(); column++) {
                        Long value = (Long) Values.get(Type.BIGINT, batch.column(column), row);
                        stream.writeBoolean(value == null);
                        stream.writeLong(value == null ? 0 : value);
                    }
                }
            }

            @Override
            public void finish() {}
        };
    }
}
