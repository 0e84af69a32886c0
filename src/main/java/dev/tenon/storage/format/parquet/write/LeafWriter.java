package dev.tenon.storage.format.parquet.write;

import dev.tenon.storage.format.parquet.encoding.PageOutput;
import dev.tenon.storage.format.parquet.encoding.RunDecoder;
import dev.tenon.storage.format.parquet.file.Codec;
import dev.tenon.storage.format.parquet.file.Levels;
import dev.tenon.storage.format.parquet.file.Thrift;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Vector;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.zip.CRC32;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Type;

/** Collects one chunk of a leaf, as compressed pages of the first version. */
final class LeafWriter {
    private final List<String> path;
    private final Levels levels;
    private final Spellings.Form form;

    private final Numbers repetitions = new Numbers();
    private final Numbers definitions = new Numbers();
    private final List<byte[]> pages = new ArrayList<>();
    private final Set<Encoding> encodings = EnumSet.of(Encoding.RLE);
    private ValueBuffer values;
    private long entries;
    private long nulls;
    private long storedBytes;
    private long plainBytes;

    LeafWriter(List<String> path, Levels levels, Spellings.Form form) {
        this.path = path;
        this.levels = levels;
        this.form = form;
        values = form.buffers().get();
    }

    /** For a leaf that is a column of the table. */
    void addColumn(Vector column) {
        int start = definitions.extend(column.size());
        int[] defined = definitions.array();
        Arrays.fill(defined, start, start + column.size(), 1);
        boolean[] flags = column.nulls();
        Vector dense = column;
        if (flags != null) {
            for (int row = 0; row < flags.length; row++) {
                defined[start + row] = flags[row] ? 0 : 1;
            }
            int[] present = Rows.where(flags, false);
            dense = column.gather(present, 0, present.length);
        }
        addValues(dense, column.size());
    }

    void add(int[] repeated, int[] defined, Vector dense) {
        if (levels.repetition() > 0) {
            repetitions.addAll(repeated);
        }
        definitions.addAll(defined);
        addValues(dense, defined.length);
    }

    private void addValues(Vector dense, int count) {
        entries += count;
        nulls += count - dense.size();
        if (dense.size() > 0) {
            values.add(form.conversion().apply(dense));
        }
    }

    void endPage(PageOutput page, Codec codec) throws IOException {
        int count = definitions.size();
        page.clear();
        if (levels.repetition() > 0) {
            page.putMeasuredRuns(repetitions.array(), count, RunDecoder.widthOf(levels.repetition()));
        }
        page.putMeasuredRuns(definitions.array(), count, RunDecoder.widthOf(levels.present()));
        repetitions.clear();
        definitions.clear();
        Encoding encoding = values.endPage(page);
        encodings.add(encoding);
        PageHeader header = new PageHeader(PageType.DATA_PAGE, 0, 0)
                .setData_page_header(new DataPageHeader(count, encoding, Encoding.RLE, Encoding.RLE));
        pages.addAll(seal(header, page, codec));
    }

    private List<byte[]> seal(PageHeader header, PageOutput page, Codec codec) throws IOException {
        byte[] body = codec.compress(page.data(), page.size(), form.element().getType() == Type.BYTE_ARRAY);
        CRC32 sum = new CRC32();
        sum.update(body);
        byte[] head = Thrift.bytesOf(header.setUncompressed_page_size(page.size())
                .setCompressed_page_size(body.length)
                .setCrc((int) sum.getValue()));
        storedBytes += head.length + body.length;
        plainBytes += head.length + page.size();
        return List.of(head, body);
    }

    /** Between pages. */
    long heldBytes() {
        return storedBytes + values.dictionaryMemory();
    }

    /** Between pages. Starts the next chunk. */
    ColumnChunk writeChunk(FSDataOutputStream out, PageOutput page, Codec codec) throws IOException {
        ColumnMetaData chunk = new ColumnMetaData();
        long start = out.getPos();
        page.clear();
        int size = values.writeDictionary(page);
        if (size > 0) {
            chunk.setDictionary_page_offset(start);
            PageHeader header = new PageHeader(PageType.DICTIONARY_PAGE, 0, 0)
                    .setDictionary_page_header(new DictionaryPageHeader(size, Encoding.PLAIN_DICTIONARY));
            writeAll(seal(header, page, codec), out);
        }
        chunk.setData_page_offset(out.getPos())
                .setType(form.element().getType())
                .setPath_in_schema(path)
                .setEncodings(List.copyOf(encodings))
                .setCodec(codec.kind())
                .setNum_values(entries)
                .setTotal_compressed_size(storedBytes)
                .setTotal_uncompressed_size(plainBytes)
                .setStatistics(new Statistics().setNull_count(nulls));
        values.describe(chunk);
        writeAll(pages, out);

        pages.clear();
        encodings.retainAll(Set.of(Encoding.RLE));
        values = form.buffers().get();
        entries = 0;
        nulls = 0;
        storedBytes = 0;
        plainBytes = 0;
        return new ColumnChunk(0).setMeta_data(chunk);
    }

    private static void writeAll(List<byte[]> parts, OutputStream out) throws IOException {
        for (byte[] part : parts) {
            out.write(part);
        }
    }
}
