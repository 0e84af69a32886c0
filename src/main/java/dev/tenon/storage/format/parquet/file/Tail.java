package dev.tenon.storage.format.parquet.file;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.tenon.common.TenonException;
import dev.tenon.fs.InputFile;
import dev.tenon.storage.format.parquet.encoding.Malformed;
import dev.tenon.storage.format.parquet.encoding.PageInput;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;

/**
 * The end of a file, checked so far that its rows can be counted and its chunks found.
 *
 * @param start where the footer starts, and so the pages end
 */
public record Tail(FileMetaData metadata, Node.Group root, long start) {
    /** What the file should be, for {@link InputFile#decode}. */
    public static final String FORMAT = "a Parquet file";

    public static final String MAGIC = "PAR1";

    public static final String ENCRYPTED_MAGIC = "PARE";

    private static final int END_BYTES = Integer.BYTES + MAGIC.length();

    public static Tail read(InputFile file) throws IOException {
        Malformed.unless(file.length() > MAGIC.length() + END_BYTES, "it is too short");
        byte[] end = new byte[END_BYTES];
        file.readFully(file.length() - END_BYTES, end);
        String magic = new String(end, Integer.BYTES, MAGIC.length(), US_ASCII);
        if (magic.equals(ENCRYPTED_MAGIC)) {
            throw encrypted(file);
        }
        Malformed.unless(magic.equals(MAGIC), "it does not end with " + MAGIC);
        int length = PageInput.intAt(end, 0);
        long start = file.length() - END_BYTES - length;
        Malformed.unless(length > 0 && start >= MAGIC.length(), "its footer has an impossible length");
        FileMetaData metadata =
                Thrift.read(new FileMetaData(), new Window(file, start, start + length, 1 << 20), length);
        if (metadata.isSetEncryption_algorithm()) {
            throw encrypted(file);
        }
        Tail tail = new Tail(metadata, Schema.of(metadata.getSchema()), start);
        tail.check(file);
        return tail;
    }

    private static TenonException encrypted(InputFile file) {
        return TenonException.data(
                file.path() + " is an encrypted Parquet file, which Tenon cannot read. Copy the table without Parquet's"
                        + " encryption, such as into an encryption zone of HDFS.",
                null);
    }

    private void check(InputFile file) {
        List<Node.Leaf> leaves = root.leaves();
        long rows = 0;
        for (RowGroup group : metadata.getRow_groups()) {
            Malformed.unless(group.getNum_rows() >= 0, "a row group has fewer than no rows");
            rows = Math.addExact(rows, group.getNum_rows());
        }
        Malformed.unless(rows == metadata.getNum_rows(), "its row groups do not have the rows that it is said to have");
        for (RowGroup group : rowGroups()) {
            Malformed.unless(group.getColumnsSize() == leaves.size(), "a row group has other columns than the schema");
            for (Node.Leaf leaf : leaves) {
                ColumnChunk chunk = group.getColumns().get(leaf.column());
                if (!Objects.toString(chunk.getFile_path(), "").isEmpty()) {
                    throw TenonException.data(
                            file.path()
                                    + " is a summary of other Parquet files, and has no rows of its own. Start its name"
                                    + " with _, or move it out of the table.",
                            null);
                }
                Malformed.unless(chunk.isSetMeta_data(), "a column has no metadata");
                check(chunk.getMeta_data(), leaf, group.getNum_rows());
            }
        }
    }

    private void check(ColumnMetaData chunk, Node.Leaf leaf, long rows) {
        Malformed.unless(chunk.getType().name().equals(leaf.physical().name()), "a column is not of its type");
        Malformed.unless(
                leaf.levels().repetition() == 0 ? chunk.getNum_values() == rows : chunk.getNum_values() >= rows,
                "a column does not have its row group's rows");
        Malformed.unless(
                startOf(chunk) >= MAGIC.length()
                        && chunk.getTotal_compressed_size() > 0
                        && chunk.getTotal_uncompressed_size() >= 0
                        && chunk.getTotal_compressed_size() <= start - startOf(chunk),
                "a column lies outside it");
    }

    /** Where the first page is. Writers give 0 for a dictionary that there is not, or count it as the first page of data. */
    public static long startOf(ColumnMetaData chunk) {
        long dictionary = chunk.getDictionary_page_offset();
        return dictionary > 0 && dictionary < chunk.getData_page_offset() ? dictionary : chunk.getData_page_offset();
    }

    /** Those that have rows. */
    public List<RowGroup> rowGroups() {
        return metadata.getRow_groups().stream()
                .filter(group -> group.getNum_rows() > 0)
                .toList();
    }

    /** A key without a value has an empty one. */
    public Optional<String> property(String key) {
        return Stream.ofNullable(metadata.getKey_value_metadata())
                .flatMap(List::stream)
                .filter(entry -> entry.getKey().equals(key))
                .map(entry -> Objects.toString(entry.getValue(), ""))
                .findFirst();
    }

    public String writer() {
        return Objects.toString(metadata.getCreated_by(), "");
    }

    /** All that follows the pages of a file. */
    public static byte[] bytesOf(FileMetaData metadata) {
        byte[] footer = Thrift.bytesOf(metadata);
        return ByteBuffer.allocate(footer.length + END_BYTES)
                .order(ByteOrder.LITTLE_ENDIAN)
                .put(footer)
                .putInt(footer.length)
                .put(MAGIC.getBytes(US_ASCII))
                .array();
    }
}
