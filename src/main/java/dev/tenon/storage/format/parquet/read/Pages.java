package dev.tenon.storage.format.parquet.read;

import dev.tenon.common.TenonException;
import dev.tenon.common.Units;
import dev.tenon.fs.InputFile;
import dev.tenon.storage.format.parquet.encoding.Malformed;
import dev.tenon.storage.format.parquet.encoding.PageInput;
import dev.tenon.storage.format.parquet.file.Codec;
import dev.tenon.storage.format.parquet.file.Levels;
import dev.tenon.storage.format.parquet.file.Tail;
import dev.tenon.storage.format.parquet.file.Thrift;
import dev.tenon.storage.format.parquet.file.Window;
import java.io.IOException;
import java.util.zip.CRC32;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.OffsetIndex;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageLocation;
import org.apache.parquet.format.PageType;
import org.jspecify.annotations.Nullable;

/** The pages of one chunk of a column, one at a time, so that a row group of any size takes no more memory than a small one. */
final class Pages {
    /** While pages are passed over, little more than their headers is read. */
    private static final int HEADER_READ_BYTES = 2048;

    /** The first writers left the header of a dictionary out of their chunks' sizes. */
    private static final int UNCOUNTED_BYTES = 100;

    /** The size of a larger page is believed only if its chunk's bears it out. */
    private static final long USUAL_PAGE_BYTES = 2 * Units.MB;

    /** A page and what is made of it are in memory together, and so are those of other columns and tasks. */
    private static final long LARGEST_PAGE_BYTES =
            Math.min(Units.GB, Runtime.getRuntime().maxMemory() / 4);

    /** A page of data. The levels are empty where the column has none. */
    record Page(int entries, PageInput repetitions, PageInput definitions, Encoding encoding, PageInput values) {}

    private final InputFile file;
    private final ColumnChunk chunk;
    private final ColumnMetaData metadata;
    private final Levels levels;
    private final int readAhead;
    private final Window window;
    private final Codec codec;

    private @Nullable PageHeader header;
    private byte[] body = new byte[0];
    private long entriesLeft;

    /** After a jump, how many entries are left is not known, and the chunk's last byte ends it. */
    private long end = Long.MAX_VALUE;

    Pages(InputFile file, long pagesEnd, ColumnChunk chunk, Levels levels, int readAhead) {
        this.file = file;
        this.chunk = chunk;
        this.levels = levels;
        this.readAhead = readAhead;
        metadata = chunk.getMeta_data();
        if (metadata.getCodec() == CompressionCodec.BROTLI) {
            throw TenonException.data(
                    file.path()
                            + " is compressed with Brotli, which Tenon cannot read. Write it with Snappy, gzip, Zstandard or LZ4.",
                    null);
        }
        codec = new Codec(metadata.getCodec());
        window = new Window(file, Tail.startOf(metadata), Math.min(pagesEnd, chunkEnd() + UNCOUNTED_BYTES), readAhead);
        entriesLeft = metadata.getNum_values();
    }

    private long chunkEnd() {
        return Tail.startOf(metadata) + metadata.getTotal_compressed_size();
    }

    long bufferBytes() {
        return (long) window.buffer().length + body.length;
    }

    /** Only the first page can be a dictionary. Its values are plain. */
    @Nullable
    Page dictionary() throws IOException {
        PageHeader first = peek();
        if (first == null || first.getType() != PageType.DICTIONARY_PAGE) {
            return null;
        }
        Malformed.unless(first.isSetDictionary_page_header(), "a page lacks its header");
        int entries = first.getDictionary_page_header().getNum_values();
        Malformed.unless(entries >= 0, "a dictionary has fewer than no values");
        PageInput values = load(first, 0, true);
        return new Page(entries, values.part(0), values.part(0), Encoding.PLAIN, values);
    }

    private @Nullable PageHeader peek() throws IOException {
        while (header == null && entriesLeft > 0 && window.position() < end) {
            PageHeader next = Thrift.read(new PageHeader(), window, window.remaining());
            if (next.getType() == PageType.INDEX_PAGE) {
                window.pass(next.getCompressed_page_size());
            } else {
                header = next;
            }
        }
        return header;
    }

    /** Null after the last. What it gives is good until the next call. */
    @Nullable
    Page next() throws IOException {
        PageHeader next = peek();
        if (next == null) {
            return null;
        }
        int entries = count(next);
        if (next.getType() == PageType.DATA_PAGE_V2) {
            DataPageHeaderV2 layout = next.getData_page_header_v2();
            int repetitionBytes = layout.getRepetition_levels_byte_length();
            int definitionBytes = layout.getDefinition_levels_byte_length();
            PageInput page = load(next, (long) repetitionBytes + definitionBytes, layout.isIs_compressed());
            return new Page(
                    entries, page.part(repetitionBytes), page.part(definitionBytes), layout.getEncoding(), page);
        }
        DataPageHeader layout = next.getData_page_header();
        PageInput page = load(next, 0, true);
        return new Page(
                entries,
                levelsIn(page, levels.repetition(), layout.getRepetition_level_encoding()),
                levelsIn(page, levels.present(), layout.getDefinition_level_encoding()),
                layout.getEncoding(),
                page);
    }

    private PageInput levelsIn(PageInput page, int greatest, Encoding encoding) {
        if (greatest > 0 && encoding != Encoding.RLE) {
            throw TenonException.data(
                    file.path() + " has levels in the encoding " + encoding
                            + ", which Tenon cannot read. Copy the table in Hive.",
                    null);
        }
        return page.part(greatest == 0 ? 0 : page.readInt());
    }

    /** Takes the entries of a page of data from those that are left. */
    private int count(PageHeader page) {
        int entries = entriesOf(page);
        Malformed.unless(entries >= 0 && entries <= entriesLeft, "a page has more values than its column");
        entriesLeft -= entries;
        return entries;
    }

    private static int entriesOf(PageHeader page) {
        boolean second = page.getType() == PageType.DATA_PAGE_V2;
        Malformed.unless(
                second
                        ? page.isSetData_page_header_v2()
                        : page.getType() == PageType.DATA_PAGE && page.isSetData_page_header(),
                "a page lacks its header");
        return second
                ? page.getData_page_header_v2().getNum_values()
                : page.getData_page_header().getNum_values();
    }

    /** The first {@code plainBytes} of a page are never compressed. */
    private PageInput load(PageHeader page, long plainBytes, boolean compressed) throws IOException {
        header = null;
        int stored = page.getCompressed_page_size();
        int size = page.getUncompressed_page_size();
        Malformed.unless(
                plainBytes >= 0
                        && plainBytes <= Math.min(stored, size)
                        && stored <= window.remaining()
                        && size <= Math.max(USUAL_PAGE_BYTES, metadata.getTotal_uncompressed_size()),
                "a page has an impossible size");
        if (Math.max(size, stored) > LARGEST_PAGE_BYTES) {
            throw TenonException.resources(
                    file.path() + " has a page of " + Units.bytes(Math.max(size, stored))
                            + ", and this process has memory for " + Units.bytes((double) LARGEST_PAGE_BYTES)
                            + ". Write the file with smaller pages, or give Tenon more memory.",
                    null);
        }
        int start = window.take(stored);
        byte[] source = window.buffer();
        if (page.isSetCrc()) {
            CRC32 sum = new CRC32();
            sum.update(source, start, stored);
            Malformed.unless((int) sum.getValue() == page.getCrc(), "a page does not have its checksum");
        }
        int room = size + PageInput.SLACK;
        body = room > body.length || room < body.length / 4 ? new byte[room] : body;
        // A page of NULLs may have no values at all to compress.
        int copied = compressed && size > plainBytes ? (int) plainBytes : size;
        Malformed.unless(copied <= stored, "a page is not of the size that it says");
        System.arraycopy(source, start, body, 0, copied);
        if (copied < size) {
            codec.decompress(source, start + copied, stored - copied, body, copied, size - copied);
        }
        window.release();
        return new PageInput(body, 0, size);
    }

    /** Passes over whole pages at the start, as far as it can without decoding them, and returns their rows: at most so many. */
    long pass(long rows) throws IOException {
        window.readAhead(HEADER_READ_BYTES);
        long passed = chunk.isSetOffset_index_offset() ? jump(rows) : 0;
        for (PageHeader next = peek(); next != null; next = peek()) {
            long own = levels.repetition() == 0
                    ? entriesOf(next)
                    : next.isSetData_page_header_v2()
                            ? next.getData_page_header_v2().getNum_rows()
                            : Long.MAX_VALUE;
            if (own > rows - passed) {
                break;
            }
            Malformed.unless(own >= 0, "a page has fewer than no rows");
            count(next);
            window.pass(next.getCompressed_page_size());
            header = null;
            passed += own;
        }
        window.readAhead(readAhead);
        return passed;
    }

    private long jump(long row) throws IOException {
        long start = chunk.getOffset_index_offset();
        int length = chunk.getOffset_index_length();
        Malformed.unless(start > 0 && length > 0 && start <= file.length() - length, "an index lies outside it");
        OffsetIndex index = Thrift.read(new OffsetIndex(), new Window(file, start, start + length, 1 << 16), length);
        PageLocation nearest = null;
        for (PageLocation page : index.getPage_locations()) {
            nearest = page.getFirst_row_index() > 0 && page.getFirst_row_index() <= row ? page : nearest;
        }
        if (nearest == null) {
            return 0;
        }
        window.pass(nearest.getOffset() - window.position());
        header = null;
        end = chunkEnd();
        return nearest.getFirst_row_index();
    }
}
