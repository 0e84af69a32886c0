package dev.tenon.yarn.client;

import dev.tenon.bridge.Libraries;
import dev.tenon.common.Distribution;
import dev.tenon.common.Settings;
import dev.tenon.common.TenonException;
import dev.tenon.fs.FileSystems;
import dev.tenon.yarn.launch.ClassArchive;
import dev.tenon.yarn.launch.Deployment;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TimeZone;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.security.UserGroupInformation;
import org.jspecify.annotations.Nullable;

/** The folder from which NodeManagers fetch an application's files. */
final class Staging {
    /** The configuration may hold passwords. */
    private static final FsPermission OWNER_ONLY = new FsPermission("700");

    /** All nodes fetch the jar at once. MapReduce gives its own this many. */
    private static final int MOST_REPLICAS = 10;

    private static final int NODES_PER_REPLICA = 5;

    private final int nodes;
    private final Path folder;
    private final Configuration hadoop;
    private final FileSystem files;

    Staging(Path folder, int nodes, Configuration hadoop) {
        this.nodes = nodes;
        this.folder = folder;
        this.hadoop = hadoop;
        this.files = FileSystems.of(folder, hadoop);
    }

    interface Content {
        void writeTo(OutputStream out) throws IOException;
    }

    Deployment upload(ApplicationSpec spec, List<Libraries.Parcel> parcels) throws IOException {
        File jar = Distribution.jar()
                .orElseThrow(() -> TenonException.usage(
                        "To run on YARN, Tenon must be started from tenon.jar, not from loose classes."));
        files.mkdirs(folder, OWNER_ONLY);
        return new Deployment(
                uploadOnce(jar, Deployment.JAR),
                describe(upload(Deployment.CONFIGURATION, withoutDefaults(hadoop)::writeXml)),
                runtime(spec),
                classes(jar),
                parcels.isEmpty() ? List.of() : Parcels.upload(parcels, this),
                spec.javaHome(),
                spec.environment(),
                spec.access(),
                UserGroupInformation.getCurrentUser().getShortUserName(),
                TimeZone.getDefault().getID());
    }

    private Deployment.@Nullable Upload runtime(ApplicationSpec spec) throws IOException {
        // YARN goes by the ending, and only with this one keeps a program executable.
        String name = Distribution.RUNTIME + ".tar.gz";
        if (!spec.javaHome().isEmpty()) {
            return null;
        }
        if (spec.javaArchive().isEmpty()) {
            Optional<File> own = Distribution.runtimeArchive();
            return own.isPresent() ? uploadOnce(own.get(), name) : null;
        }
        Path archive = FileSystems.path(FileSystems.qualifyLocal(spec.javaArchive(), hadoop));
        FileSystem holder = FileSystems.of(archive, hadoop);
        if (!archive.getName().matches(".*\\.(tar\\.gz|tgz)")
                || !holder.exists(archive)
                || !holder.getFileStatus(archive).isFile()) {
            throw TenonException.usage("There is no .tar.gz file at " + archive + ". Set "
                    + Settings.JAVA_ARCHIVE.name() + " to an archive of a Java 17 or later for the cluster's nodes.");
        }
        return archive.toUri().getScheme().equals("file")
                ? uploadOnce(new File(archive.toUri().getPath()), name)
                : describe(holder.getFileStatus(archive));
    }

    private Deployment.@Nullable Upload classes(File jar) throws IOException {
        Optional<File> archive = ClassArchive.of(jar);
        return archive.isPresent() ? uploadOnce(archive.get(), archive.get().getName()) : null;
    }

    private Deployment.Upload uploadOnce(File file, String name) throws IOException {
        return uploadOnce(name, out -> Files.copy(file.toPath(), out));
    }

    Deployment.Upload uploadForNow(String name, Content content) throws IOException {
        return describe(upload(name, content));
    }

    /** The content must be the same each time that it is written. */
    Deployment.Upload uploadOnce(String name, Content content) throws IOException {
        JarCache cache = new JarCache(files, content, name.substring(name.indexOf('.')));
        Optional<FileStatus> cached = cache.find();
        if (cached.isPresent()) {
            return describe(cached.get());
        }
        FileStatus uploaded = upload(name, content);
        int replicas = Math.min(
                Math.min(MOST_REPLICAS, nodes / NODES_PER_REPLICA),
                hadoop.getInt("dfs.replication.max", MOST_REPLICAS));
        if (replicas > uploaded.getReplication()) {
            files.setReplication(uploaded.getPath(), (short) replicas);
        }
        return describe(cache.adopt(uploaded));
    }

    private Deployment.Upload describe(FileStatus file) {
        return new Deployment.Upload(
                file.getPath().toString(),
                file.getLen(),
                file.getModificationTime(),
                !file.getPath().getParent().equals(folder));
    }

    private FileStatus upload(String name, Content content) throws IOException {
        Path path = FileSystems.child(folder, name);
        try (OutputStream out = files.create(path)) {
            content.writeTo(out);
        }
        return files.getFileStatus(path);
    }

    /** Hadoop's defaults would hide what a node has set for itself. */
    private static Configuration withoutDefaults(Configuration hadoop) {
        Configuration chosen = new Configuration(false);
        for (Map.Entry<String, String> setting : hadoop) {
            if (FileSystems.isChosen(hadoop, setting.getKey())) {
                chosen.set(setting.getKey(), setting.getValue());
            }
        }
        FileSystems.passOnKnown(chosen);
        return chosen;
    }

    void delete() throws IOException {
        files.delete(folder, true);
    }

    @Override
    public String toString() {
        return folder.toString();
    }
}
