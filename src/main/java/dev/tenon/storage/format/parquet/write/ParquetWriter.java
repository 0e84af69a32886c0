package dev.tenon.storage.format.parquet.write;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;

import dev.tenon.common.Units;
import dev.tenon.fs.InputFile;
import dev.tenon.storage.format.FormatWriter;
import dev.tenon.storage.format.parquet.encoding.PageOutput;
import dev.tenon.storage.format.parquet.file.Codec;
import dev.tenon.storage.format.parquet.file.ParquetSettings;
import dev.tenon.storage.format.parquet.file.Tail;
import dev.tenon.storage.format.parquet.file.Timekeeping;
import dev.tenon.storage.layout.LayoutStamp;
import dev.tenon.storage.table.WrittenFile;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Field;
import dev.tenon.vector.Type;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.io.IOUtils;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.ColumnOrder;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.TypeDefinedOrder;
import org.jspecify.annotations.Nullable;

/**
 * Writes one file. The pages of all columns end at the same rows, and everything else is decided between pages, so the bytes depend on
 * the rows and not on their batches.
 *
 * <p>Half of the memory is for the finished pages and the dictionaries of a row group. The rest is for the pages in hand.
 */
public final class ParquetWriter implements FormatWriter {
    /** As in Apache's writer. */
    private static final int PAGE_ROWS = 20_000;

    /** Hive converts timestamps back only for a name that starts so. */
    private static final String CREATOR = Timekeeping.JAVA_WRITER + "-tenon version 1.0.0 (build none)";

    private final FSDataOutputStream out;
    private final @Nullable LayoutStamp stamp;
    private final Codec codec;
    private final Timestamps timestamps;
    private final Shredding shredding;
    private final long mostPageBytes;
    private final long mostGroupBytes;
    private final PageOutput page = new PageOutput();
    private final List<RowGroup> groups = new ArrayList<>();

    private int pageRows;
    private long pageBytes;
    private long groupRows;

    public ParquetWriter(
            List<Field> fields,
            ParquetSettings settings,
            @Nullable LayoutStamp stamp,
            FSDataOutputStream out,
            long memoryBytes)
            throws IOException {
        this.out = out;
        // The file cannot say that a string was a CHAR or VARCHAR, whose hashes differ.
        this.stamp = Type.struct(fields).anyPart(type -> type.isText() && !type.equals(Type.STRING)) ? null : stamp;
        codec = new Codec(CompressionCodec.valueOf(settings.codec()));
        timestamps = new Timestamps(settings.timeUnitsPerSecond());
        long leaves = Math.max(1, leavesOf(Type.struct(fields)));
        shredding = new Shredding(
                fields,
                new Spellings(timestamps, settings.usesDictionaries() ? Math.max(1, memoryBytes / 4 / leaves) : 0));
        mostPageBytes = Math.max(64 * Units.KB, Math.min(memoryBytes / 16, Math.min(leaves, 16) * Units.MB));
        mostGroupBytes = Math.min(settings.rowGroupBytes(), Math.max(memoryBytes / 2, Units.MB));
        out.write(Tail.MAGIC.getBytes(US_ASCII));
    }

    private static long leavesOf(Type type) {
        return type.isNested()
                ? type.children().stream()
                        .mapToLong(child -> leavesOf(child.type()))
                        .sum()
                : 1;
    }

    @Override
    public void accept(Batch batch) throws IOException {
        long[] weights = RowWeights.of(batch);
        int start = 0;
        for (int row = 0; row < weights.length; row++) {
            pageBytes += weights[row];
            if (++pageRows == PAGE_ROWS || pageBytes >= mostPageBytes) {
                shredding.add(batch.slice(start, row + 1 - start));
                start = row + 1;
                endPage();
                if (shredding.leaves().stream().mapToLong(LeafWriter::heldBytes).sum() >= mostGroupBytes) {
                    endGroup();
                }
            }
        }
        if (start < weights.length) {
            shredding.add(batch.slice(start, weights.length - start));
        }
    }

    private void endPage() throws IOException {
        for (LeafWriter leaf : shredding.leaves()) {
            leaf.endPage(page, codec);
        }
        groupRows += pageRows;
        pageRows = 0;
        pageBytes = 0;
    }

    private void endGroup() throws IOException {
        long start = out.getPos();
        List<ColumnChunk> chunks = new ArrayList<>();
        for (LeafWriter leaf : shredding.leaves()) {
            chunks.add(leaf.writeChunk(out, page, codec));
        }
        long plainBytes = chunks.stream()
                .mapToLong(chunk -> chunk.getMeta_data().getTotal_uncompressed_size())
                .sum();
        groups.add(new RowGroup(chunks, plainBytes, groupRows)
                .setFile_offset(start)
                .setTotal_compressed_size(out.getPos() - start));
        groupRows = 0;
    }

    @Override
    public void finish() throws IOException {
        if (pageRows > 0) {
            endPage();
        }
        if (groupRows > 0) {
            endGroup();
        }
        Map<String, String> properties = timestamps.footerProperties();
        if (stamp != null) {
            properties.put(LayoutStamp.KEY, stamp.toText());
        }
        FileMetaData metadata = new FileMetaData(1, shredding.schema(), 0, groups)
                .setCreated_by(CREATOR)
                .setColumn_orders(
                        Collections.nCopies(shredding.leaves().size(), ColumnOrder.TYPE_ORDER(new TypeDefinedOrder())));
        end(metadata, groups, properties, out);
    }

    private static void end(
            FileMetaData metadata, List<RowGroup> groups, Map<String, String> properties, OutputStream out)
            throws IOException {
        out.write(Tail.bytesOf(metadata.setRow_groups(groups)
                .setNum_rows(groups.stream().mapToLong(RowGroup::getNum_rows).sum())
                .setKey_value_metadata(new TreeMap<>(properties)
                        .entrySet().stream()
                                .map(entry -> new KeyValue(entry.getKey()).setValue(entry.getValue()))
                                .toList())));
    }

    /** Copies the row groups of files that were written alike, as they are. */
    public static void concatenate(List<WrittenFile> parts, FSDataOutputStream out, Configuration configuration)
            throws IOException {
        out.write(Tail.MAGIC.getBytes(US_ASCII));
        List<RowGroup> groups = new ArrayList<>();
        Map<String, String> properties = new HashMap<>();
        FileMetaData metadata = null;
        for (WrittenFile part : parts) {
            try (InputFile in = new InputFile(part.path(), part.bytes(), configuration)) {
                Tail tail = in.decode(Tail.FORMAT, () -> Tail.read(in));
                long distance = out.getPos() - Tail.MAGIC.length();
                in.seek(Tail.MAGIC.length());
                IOUtils.copyBytes(in, out, tail.start() - Tail.MAGIC.length(), false);
                metadata = tail.metadata();
                metadata.getKey_value_metadata().forEach(entry -> properties.put(entry.getKey(), entry.getValue()));
                tail.rowGroups().forEach(group -> groups.add(moved(group, distance)));
            }
        }
        properties.remove(LayoutStamp.KEY);
        end(requireNonNull(metadata), groups, properties, out);
    }

    private static RowGroup moved(RowGroup group, long distance) {
        for (ColumnChunk column : group.getColumns()) {
            ColumnMetaData chunk = column.getMeta_data();
            chunk.setData_page_offset(chunk.getData_page_offset() + distance);
            if (chunk.isSetDictionary_page_offset()) {
                chunk.setDictionary_page_offset(chunk.getDictionary_page_offset() + distance);
            }
        }
        return group.setFile_offset(group.getFile_offset() + distance);
    }
}
