package dev.tenon.fs;

import dev.tenon.common.TenonException;
import java.io.EOFException;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSInputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FilterFileSystem;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * An open file that knows whom to blame. Decoders throw {@link IOException} both for bad bytes and for a lost DataNode,
 * and only the second is worth another attempt. So this stream remembers whether the file system itself ever failed.
 */
public final class InputFile extends FSInputStream {
    private final Path path;
    private final long length;
    private final FileSystem fileSystem;
    private final FSDataInputStream stream;
    private long position;
    private @Nullable IOException failure;

    /** Reads no further than {@code length}, so that a file that grows gives every attempt the same rows. */
    public InputFile(String path, long length, Configuration configuration) throws IOException {
        this.path = FileSystems.path(path);
        this.length = length;
        this.fileSystem = FileSystems.of(this.path, configuration);
        this.stream = fileSystem.open(this.path);
    }

    public Path path() {
        return path;
    }

    public long length() {
        return length;
    }

    /** For libraries that insist on opening files themselves. */
    public FileSystem asFileSystem() {
        return new FilterFileSystem(fileSystem) {
            @Override
            public FSDataInputStream open(Path ignored, int bufferSize) {
                // A request costs a local disk less than the copy that joining takes.
                return fileSystem instanceof LocalFiles
                        ? new FSDataInputStream(InputFile.this)
                        : new JoinedRanges(InputFile.this);
            }
        };
    }

    /** A step in reading this file. */
    @FunctionalInterface
    public interface Decoding<T> {
        T run() throws IOException;
    }

    /**
     * Runs the step, and explains its failure.
     *
     * @param format what the file should be, such as "an ORC file"
     * @throws IOException only if the file system was at fault
     */
    public <T> T decode(String format, Decoding<T> step) throws IOException {
        try {
            return step.run();
        } catch (IOException | RuntimeException thrown) {
            throw blame(thrown, format);
        }
    }

    /** For the step that makes this file's new owner. If it fails, there is none to close the file. */
    public <T> T decodeOrClose(String format, Decoding<T> step) throws IOException {
        try {
            return decode(format, step);
        } catch (IOException | RuntimeException failure) {
            close();
            throw failure;
        }
    }

    private TenonException blame(Exception thrown, String format) throws IOException {
        if (failure != null) {
            throw new IOException("Cannot read " + path + ": " + TenonException.firstLine(failure), failure);
        }
        if (thrown instanceof TenonException explained) {
            return explained;
        }
        Throwable cause = thrown;
        while (cause.getCause() != null) {
            cause = cause.getCause();
        }
        return TenonException.data(
                path + " is truncated, damaged or not " + format + " (" + TenonException.firstLine(cause)
                        + "). Restore the file, or move it out of the table.",
                thrown);
    }

    @Override
    public int read(long start, byte[] buffer, int offset, int count) throws IOException {
        if (start < 0 || start >= length) {
            return count == 0 ? 0 : -1;
        }
        try {
            return expected(stream.read(start, buffer, offset, (int) Math.min(count, length - start)));
        } catch (IOException thrown) {
            failure = thrown;
            throw thrown;
        }
    }

    @Override
    public int read(byte[] buffer, int offset, int count) throws IOException {
        if (position < 0 || position >= length) {
            return count == 0 ? 0 : -1;
        }
        try {
            if (stream.getPos() != position) {
                stream.seek(position);
            }
            int done = expected(stream.read(buffer, offset, (int) Math.min(count, length - position)));
            position += done;
            return done;
        } catch (IOException thrown) {
            failure = thrown;
            throw thrown;
        }
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    private static int expected(int count) throws EOFException {
        if (count < 0) {
            throw new EOFException("it ends before the length that it had when it was listed");
        }
        return count;
    }

    @Override
    public int available() {
        return (int) Math.min(Integer.MAX_VALUE, Math.max(0, length - position));
    }

    @Override
    public void seek(long target) {
        position = target;
    }

    @Override
    public long getPos() {
        return position;
    }

    @Override
    public boolean seekToNewSource(long target) {
        return false;
    }

    @Override
    public void close() throws IOException {
        stream.close();
    }
}
