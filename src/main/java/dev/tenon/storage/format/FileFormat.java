package dev.tenon.storage.format;

import dev.tenon.common.Settings;
import dev.tenon.storage.layout.LayoutStamp;
import dev.tenon.storage.table.Chunk;
import dev.tenon.storage.table.DataFile;
import dev.tenon.storage.table.Table;
import dev.tenon.storage.table.TableScan;
import dev.tenon.storage.table.WrittenFile;
import dev.tenon.vector.Field;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * A way to keep rows in files. One is added by naming its class in {@code META-INF/services}, where {@link Formats} finds it. An
 * instance has no state, and is made in every process, so it loads its libraries only when it is asked to work.
 *
 * <p>A {@link Table} that is given here has the columns and properties of the files at hand, which may be older than the table's.
 */
public interface FileFormat {
    /** What tables and plans call it, in capitals. */
    String name();

    FormatNames names();

    /** Whether it heeds this setting of Hive's, which Tenon would otherwise warn has no effect. */
    default boolean obeys(String setting) {
        return false;
    }

    /** What each file holds. Those that are known to have no rows are left out. */
    List<FileContents> inspect(Table table, List<DataFile> files, Configuration configuration) throws IOException;

    /**
     * A damaged file is a {@link TenonException} that names it, and only a failure of the file system is an {@link IOException}.
     *
     * @param scan of distinct stored columns. There are none only if the chunks' rows are not exact
     * @param chunks adjacent ones of one file
     */
    FormatReader reader(TableScan scan, List<Chunk> chunks, int batchRows, Configuration configuration)
            throws IOException;

    /** Whether its readers can {@linkplain FormatReader#seek seek}, and skip the rows outside a range of a sorted column. */
    default boolean canSeek() {
        return false;
    }

    /** Refuses columns and properties that it cannot write, before anything runs. */
    void checkOutput(List<Field> fields, Map<String, String> properties);

    /** Adds what a script's settings say of the files, so that a writer needs no more than the result. */
    default OutputFormat complete(OutputFormat declared, Settings settings, Configuration configuration) {
        return declared;
    }

    /**
     * The same batches must always give the same bytes.
     *
     * @param stamp for the file's {@link Footer}, if it has one
     */
    FormatWriter writer(
            OutputFormat output,
            @Nullable LayoutStamp stamp,
            Path file,
            FSDataOutputStream stream,
            long memoryBytes,
            Configuration configuration)
            throws IOException;

    /** The size of the file system's blocks that its files are laid out for, if any. */
    default OptionalLong blockBytes(OutputFormat output) {
        return OptionalLong.empty();
    }

    /** The most bytes of a file that may be made of several by {@link #concatenate}; 0 if none may. */
    default long largestConcatenation(OutputFormat output) {
        return 0;
    }

    /** Writes the rows of files that were written as {@code output} says, without parsing them. The stream stays open. */
    default void concatenate(
            OutputFormat output,
            List<WrittenFile> parts,
            Path file,
            FSDataOutputStream stream,
            Configuration configuration)
            throws IOException {
        throw new UnsupportedOperationException(name() + " files cannot be concatenated");
    }
}
