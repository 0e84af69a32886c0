package dev.tenon.storage.publish;

import dev.tenon.fs.FileSystems;
import dev.tenon.storage.table.Names;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.CreateFlag;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.util.Progressable;

/**
 * Another file system as one process sees it, which may be killed or suspended before any change. As a {@code store}, it keeps the
 * contract of S3A: a rename copies file by file and then deletes, times cannot be set, and everything belongs to whoever asks.
 */
public final class Simulated extends FileSystem {
    /** What happens to a process. */
    public static final class Fate {
        private int stepsLeft = Integer.MAX_VALUE;
        private Callable<?> meanwhile;
        private Predicate<String> fatal = change -> false;
        private Predicate<String> hidden = path -> false;
        private Predicate<String> refused = change -> false;
        private Consumer<String> beforeReading = read -> {};
        private final List<String> changes = new ArrayList<>();

        /** No change arrives after so many more. */
        public synchronized void dieAfter(int steps) {
            stepsLeft = steps;
        }

        /** No change arrives from the first one on whose description matches. */
        public synchronized void dieBefore(String pattern) {
            fatal = Pattern.compile(pattern).asMatchPredicate();
        }

        /** Stands still after so many more changes, while the others act. */
        public synchronized void suspendAfter(int steps, Callable<?> others) {
            stepsLeft = steps;
            meanwhile = others;
        }

        /** Changes are described as {@code rename /from /to}, {@code create /file} and so on. */
        public synchronized void refuse(Predicate<String> chosen) {
            refused = chosen;
        }

        /** The process may not look into this directory. */
        public void hide(String directory) {
            hidden = path -> path.startsWith(directory + "/");
        }

        /** Reads are {@code list /folder} and {@code open /file}. */
        public void beforeReading(Consumer<String> action) {
            beforeReading = action;
        }

        public synchronized boolean isDead() {
            return stepsLeft < 0;
        }

        public synchronized boolean isYetToBeSuspended() {
            return meanwhile != null;
        }

        public synchronized List<String> changes() {
            return List.copyOf(changes);
        }

        /** The staging directories that the process has made. */
        public synchronized List<String> stagings() {
            return changes.stream()
                    .filter(change -> change.matches("mkdirs .*/" + Names.STAGING))
                    .map(change -> change.substring("mkdirs ".length()))
                    .toList();
        }

        /** Counts a change, or anything else before which the process may die. */
        public synchronized void step(String change) throws IOException {
            if (meanwhile != null && stepsLeft == 0) {
                Callable<?> others = meanwhile;
                meanwhile = null;
                stepsLeft = Integer.MAX_VALUE;
                try {
                    others.call();
                } catch (Exception failure) {
                    throw new AssertionError(failure);
                }
            }
            if (fatal.test(change)) {
                stepsLeft = 0;
            }
            if (--stepsLeft < 0) {
                throw new IOException("Dead");
            }
            if (refused.test(change)) {
                throw new AccessDeniedException("Refused: " + change);
            }
            changes.add(change);
        }
    }

    private record Setup(FileSystem real, boolean store, Fate fate) {}

    private static final Map<String, Setup> SETUPS = new ConcurrentHashMap<>();

    private FileSystem real;
    private boolean store;
    private Fate fate;

    /** Under this configuration, {@code simulated:/a} is the real file system's {@code /a}. */
    public static Configuration over(FileSystem real, boolean store, Fate fate, Configuration base) {
        Configuration configuration = new Configuration(base);
        String key = UUID.randomUUID().toString();
        SETUPS.put(key, new Setup(real, store, fate));
        configuration.set("fs.simulated.setup", key);
        configuration.setClass("fs.simulated.impl", Simulated.class, FileSystem.class);
        configuration.setBoolean("fs.simulated.impl.disable.cache", true);
        return configuration;
    }

    @Override
    public void initialize(URI name, Configuration configuration) throws IOException {
        super.initialize(name, configuration);
        setConf(configuration);
        Setup setup = SETUPS.get(configuration.get("fs.simulated.setup"));
        real = setup.real();
        store = setup.store();
        fate = setup.fate();
    }

    private static String name(Path path) {
        return path.toUri().getPath();
    }

    private Path inner(Path path) {
        return real.makeQualified(new Path(null, null, name(path)));
    }

    private FileStatus outer(FileStatus status) {
        return new FileStatus(
                status.getLen(),
                status.isDirectory(),
                1,
                status.getBlockSize(),
                store && status.isDirectory() ? System.currentTimeMillis() : status.getModificationTime(),
                0,
                status.getPermission(),
                store ? "whoever" : status.getOwner(),
                status.getGroup(),
                new Path("simulated", null, name(status.getPath())));
    }

    @Override
    public URI getUri() {
        return URI.create("simulated:///");
    }

    @Override
    public Path resolvePath(Path path) throws IOException {
        return store ? getFileStatus(path).getPath() : real.resolvePath(inner(path));
    }

    @Override
    public FileStatus getFileStatus(Path path) throws IOException {
        if (fate.hidden.test(name(path))) {
            throw new AccessDeniedException("Hidden: " + path);
        }
        return outer(real.getFileStatus(inner(path)));
    }

    @Override
    public FileStatus[] listStatus(Path path) throws IOException {
        try {
            fate.beforeReading.accept("list " + name(path));
        } catch (UncheckedIOException refusal) {
            throw refusal.getCause();
        }
        return Stream.of(real.listStatus(inner(path))).map(this::outer).toArray(FileStatus[]::new);
    }

    @Override
    public FSDataInputStream open(Path path, int bufferSize) throws IOException {
        fate.beforeReading.accept("open " + name(path));
        return real.open(inner(path), bufferSize);
    }

    @Override
    public FSDataOutputStream create(
            Path path,
            FsPermission mode,
            boolean overwrite,
            int buffer,
            short replication,
            long block,
            Progressable progress)
            throws IOException {
        fate.step("create " + name(path));
        return real.create(inner(path), overwrite);
    }

    @Override
    public FSDataOutputStream createNonRecursive(
            Path path,
            FsPermission mode,
            EnumSet<CreateFlag> flags,
            int buffer,
            short replication,
            long block,
            Progressable progress)
            throws IOException {
        fate.step("create " + name(path));
        return real.createNonRecursive(
                inner(path),
                true,
                4096,
                real.getDefaultReplication(inner(path)),
                real.getDefaultBlockSize(inner(path)),
                null);
    }

    @Override
    public FSDataOutputStream append(Path path, int bufferSize, Progressable progress) {
        throw new UnsupportedOperationException();
    }

    @Override
    public boolean rename(Path source, Path destination) throws IOException {
        if (!store) {
            fate.step("rename " + name(source) + " " + name(destination));
            return real.rename(inner(source), inner(destination));
        }
        boolean isDirectory = getFileStatus(source).isDirectory();
        if (exists(destination)) {
            throw new FileAlreadyExistsException(destination + " exists");
        }
        if (isDirectory) {
            mkdirs(destination);
            for (FileStatus entry : listStatus(source)) {
                rename(
                        entry.getPath(),
                        FileSystems.child(destination, entry.getPath().getName()));
            }
        } else {
            fate.step("copy " + name(source) + " " + name(destination));
            // An object appears whole, or not at all.
            java.nio.file.Path upload = Files.createTempFile("upload", "");
            Files.write(upload, Files.readAllBytes(java.nio.file.Path.of(name(source))));
            Files.createDirectories(java.nio.file.Path.of(name(destination)).getParent());
            Files.move(upload, java.nio.file.Path.of(name(destination)));
        }
        delete(source, false);
        return true;
    }

    @Override
    public boolean delete(Path path, boolean recursive) throws IOException {
        fate.step("delete " + name(path));
        return real.delete(inner(path), recursive);
    }

    @Override
    public boolean mkdirs(Path path, FsPermission mode) throws IOException {
        fate.step("mkdirs " + name(path));
        return real.mkdirs(inner(path), mode);
    }

    @Override
    public void setTimes(Path path, long modified, long accessed) throws IOException {
        if (!store) {
            fate.step("touch " + name(path));
            real.setTimes(inner(path), modified, accessed);
        }
    }

    @Override
    public void setWorkingDirectory(Path path) {}

    @Override
    public Path getWorkingDirectory() {
        return new Path("simulated:/nowhere");
    }
}
