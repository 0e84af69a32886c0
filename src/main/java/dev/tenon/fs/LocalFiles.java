package dev.tenon.fs;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tenon.common.Units;
import java.io.File;
import java.io.FileNotFoundException;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.net.URI;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.BlockLocation;
import org.apache.hadoop.fs.BufferedFSInputStream;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.PathFilter;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.security.AccessControlException;
import org.jspecify.annotations.Nullable;

/**
 * The local disk. Hadoop's own view of it keeps a checksum file beside each file, forks {@code chmod} and {@code ls}
 * where its native library is missing, copies when a rename fails, and throws an {@link Error} when the disk is full.
 * This one does none of that.
 */
public final class LocalFiles extends RawLocalFileSystem {
    static final String SCHEME = "file";

    private static final long BLOCK_BYTES = 128 * Units.MB;
    private static final int LONGEST_NAME_BYTES = 255;
    private static @Nullable LocalFiles instance;

    private LocalFiles() {}

    static synchronized LocalFiles instance(Configuration configuration) throws IOException {
        if (instance == null) {
            LocalFiles files = new LocalFiles();
            files.initialize(URI.create(SCHEME + ":///"), configuration);
            instance = files;
        }
        return instance;
    }

    @Override
    public String getScheme() {
        return SCHEME;
    }

    @Override
    public FileStatus getFileStatus(Path path) throws IOException {
        return status(path);
    }

    /** Hadoop's also answers false for what the user may not see. */
    @Override
    public boolean exists(Path path) throws IOException {
        try {
            Files.readAttributes(pathToFile(path).toPath(), BasicFileAttributes.class);
            return true;
        } catch (FileSystemException failure) {
            IOException meaning = translate(failure, path);
            if (meaning instanceof FileNotFoundException) {
                return false;
            }
            throw meaning;
        }
    }

    private FileStatus status(Path path, LinkOption... options) throws IOException {
        PosixFileAttributes attributes;
        try {
            attributes = Files.readAttributes(pathToFile(path).toPath(), PosixFileAttributes.class, options);
        } catch (FileSystemException failure) {
            throw translate(failure, path);
        }
        return new FileStatus(
                attributes.size(),
                attributes.isDirectory(),
                1,
                BLOCK_BYTES,
                attributes.lastModifiedTime().toMillis(),
                attributes.lastAccessTime().toMillis(),
                FsPermission.valueOf("-" + PosixFilePermissions.toString(attributes.permissions())),
                attributes.owner().getName(),
                attributes.group().getName(),
                attributes.isSymbolicLink() ? path : null,
                makeQualified(path));
    }

    private IOException translate(FileSystemException failure, Path path) {
        if (failure instanceof AccessDeniedException) {
            return new AccessControlException("Permission denied: " + path);
        }
        // Neither a name that is too long nor a path that leads through a plain file has an exception of its own.
        Path parent = path.getParent();
        return failure instanceof NoSuchFileException
                        || path.getName().getBytes(UTF_8).length > LONGEST_NAME_BYTES
                        || (parent != null && !pathToFile(parent).isDirectory())
                ? new FileNotFoundException(path + " does not exist")
                : failure;
    }

    @Override
    public FileStatus[] listStatus(Path path) throws IOException {
        return listStatus(path, entry -> true);
    }

    @Override
    public FileStatus[] listStatus(Path path, PathFilter filter) throws IOException {
        return list(path, filter).toArray(FileStatus[]::new);
    }

    /** Looks only at the entries that pass, so that a directory's other entries can neither slow nor fail it. */
    List<FileStatus> list(Path path, PathFilter filter, LinkOption... options) throws IOException {
        List<java.nio.file.Path> found = new ArrayList<>();
        try (DirectoryStream<java.nio.file.Path> names =
                Files.newDirectoryStream(pathToFile(path).toPath())) {
            names.forEach(found::add);
        } catch (NotDirectoryException plainFile) {
            return List.of(getFileStatus(path));
        } catch (FileSystemException failure) {
            throw translate(failure, path);
        } catch (DirectoryIteratorException failure) {
            throw failure.getCause();
        }
        List<FileStatus> entries = new ArrayList<>();
        for (java.nio.file.Path file : found) {
            Path entry = FileSystems.child(path, file.getFileName().toString());
            try {
                if (filter.accept(entry)) {
                    entries.add(status(entry, options));
                }
            } catch (FileNotFoundException gone) {
                // Only an entry that has really gone since may be left out.
                if (Files.isSymbolicLink(file)) {
                    throw new IOException(entry + " is a link that leads nowhere", gone);
                }
                if (!file.equals(pathToFile(entry).toPath())) {
                    throw new IOException(entry + " has a name that is not UTF-8. Rename it", gone);
                }
            }
        }
        return entries;
    }

    /** Hadoop's looks whether a directory is empty and then removes it with whatever has come since. */
    @Override
    public boolean delete(Path path, boolean recursive) throws IOException {
        return recursive
                ? super.delete(path, true)
                : Files.deleteIfExists(pathToFile(path).toPath());
    }

    @Override
    public BlockLocation[] getFileBlockLocations(FileStatus file, long start, long length) {
        return new BlockLocation[0];
    }

    @Override
    public void setPermission(Path path, FsPermission permission) throws IOException {
        Files.setPosixFilePermissions(pathToFile(path).toPath(), posix(permission));
    }

    @Override
    protected boolean mkOneDirWithMode(Path path, File directory, @Nullable FsPermission permission)
            throws IOException {
        try {
            Files.createDirectory(
                    directory.toPath(),
                    PosixFilePermissions.asFileAttribute(
                            posix(permission == null ? FsPermission.getDirDefault() : permission)));
            return true;
        } catch (FileAlreadyExistsException exists) {
            return false;
        } catch (AccessDeniedException denied) {
            throw translate(denied, path);
        }
    }

    @Override
    protected OutputStream createOutputStreamWithMode(Path path, boolean append, @Nullable FsPermission permission)
            throws IOException {
        OutputStream stream = new FileOutputStream(pathToFile(path), append);
        if (permission != null) {
            setPermission(path, permission.applyUMask(FsPermission.getUMask(getConf())));
        }
        return stream;
    }

    /** As in HDFS, nothing is replaced. */
    @Override
    public boolean rename(Path source, Path destination) throws IOException {
        try {
            Files.move(pathToFile(source).toPath(), pathToFile(destination).toPath());
            return true;
        } catch (FileAlreadyExistsException | NoSuchFileException refused) {
            return false;
        } catch (AccessDeniedException denied) {
            throw translate(denied, source);
        }
    }

    @Override
    public FSDataInputStream open(Path path, int bufferSize) throws IOException {
        RandomAccessFile file = new RandomAccessFile(pathToFile(path), "r");
        return new FSDataInputStream(new BufferedFSInputStream(new Input(file), bufferSize));
    }

    Path followLinks(Path path) throws IOException {
        Path parent = path.getParent();
        if (parent != null && !pathToFile(path).exists()) {
            return FileSystems.child(followLinks(parent), path.getName());
        }
        return new Path(SCHEME, null, pathToFile(path).toPath().toRealPath().toString());
    }

    private static Set<PosixFilePermission> posix(FsPermission permission) {
        return PosixFilePermissions.fromString(permission.getUserAction().SYMBOL
                + permission.getGroupAction().SYMBOL
                + permission.getOtherAction().SYMBOL);
    }

    private static final class Input extends FSInputStream {
        /** The JDK stages each read in native memory of the same size, which no ledger sees. */
        private static final int LARGEST_READ = 1 << 16;

        private final RandomAccessFile file;

        Input(RandomAccessFile file) {
            this.file = file;
        }

        @Override
        public void seek(long position) throws IOException {
            file.seek(position);
        }

        @Override
        public long getPos() throws IOException {
            return file.getFilePointer();
        }

        @Override
        public boolean seekToNewSource(long position) {
            return false;
        }

        @Override
        public int available() throws IOException {
            return (int) Math.min(Integer.MAX_VALUE, Math.max(0, file.length() - getPos()));
        }

        @Override
        public int read() throws IOException {
            return file.read();
        }

        @Override
        public int read(byte[] buffer, int offset, int length) throws IOException {
            int done = 0;
            while (done < length) {
                int count = file.read(buffer, offset + done, Math.min(length - done, LARGEST_READ));
                if (count < 0) {
                    return done == 0 ? -1 : done;
                }
                done += count;
            }
            return done;
        }

        @Override
        public void close() throws IOException {
            file.close();
        }
    }
}
