package dev.tenon.storage.table;

import dev.tenon.common.TenonException;
import dev.tenon.expression.Literal;
import dev.tenon.fs.FileSystems;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * The smallest part of a file that one task can read, such as an ORC stripe or a range of a text file.
 *
 * @param path fully qualified
 * @param fileModified as it was listed; 0 for a file that no listing gave
 * @param rowsAreExact whether a reader gives just so many {@code rows}. Otherwise they are an estimate
 * @param hosts where its blocks are, best first; empty if the file system does not say
 * @param partitionValues one per partition column
 * @param storage its partition's, which need not be the table's
 * @param bucket as the file's name claims; it means nothing in a table without a layout
 * @param unlikely whether the scan's filter rules out that bucket, so that the file is of use only if the claim is false
 * @param sieve null if all its rows count
 */
public record Chunk(
        String path,
        long fileLength,
        long fileModified,
        long offset,
        long length,
        long rows,
        boolean rowsAreExact,
        List<String> hosts,
        List<Literal> partitionValues,
        Storage storage,
        int bucket,
        boolean unlikely,
        @Nullable Sieve sieve) {
    /** The same bytes, less some of their rows. */
    public Chunk through(Sieve otherSieve) {
        return new Chunk(
                path,
                fileLength,
                fileModified,
                offset,
                length,
                rows,
                false,
                hosts,
                partitionValues,
                storage,
                bucket,
                unlikely,
                otherSieve);
    }

    public Chunk inBucket(int number) {
        return placed(number, unlikely);
    }

    Chunk asUnlikely() {
        return placed(bucket, true);
    }

    public Chunk asLikely() {
        return placed(bucket, false);
    }

    private Chunk placed(int number, boolean isUnlikely) {
        return new Chunk(
                path,
                fileLength,
                fileModified,
                offset,
                length,
                rows,
                rowsAreExact,
                hosts,
                partitionValues,
                storage,
                number,
                isUnlikely,
                sieve);
    }

    /**
     * Fails if the path no longer leads to the file that was listed, for an overwrite uses names again. Call it after reading as
     * well as before: HDFS and object stores look the name up anew while a stream is open.
     */
    public void requireListedFile(Configuration configuration) throws IOException {
        if (fileModified == 0) {
            return;
        }
        Path file = FileSystems.path(path);
        try {
            FileStatus now = FileSystems.of(file, configuration).getFileStatus(file);
            if (new FileIdentity(path, fileLength, fileModified).livesOnIn(now.getLen(), now.getModificationTime())) {
                return;
            }
        } catch (FileNotFoundException removed) {
            // As bad as a file that was replaced.
        }
        throw TenonException.data(
                path + " was replaced or removed while the query ran. Run it again when the table is at rest.", null);
    }
}
