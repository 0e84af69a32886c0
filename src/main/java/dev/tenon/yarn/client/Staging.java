package dev.tenon.yarn.client;

import dev.tenon.common.TenonException;
import dev.tenon.fs.FileSystems;
import dev.tenon.yarn.launch.Deployment;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.util.Map;
import java.util.Optional;
import java.util.TimeZone;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.util.ClassUtil;

/** The folder from which NodeManagers fetch an application's files. */
final class Staging {
    /** The configuration may hold passwords. */
    private static final FsPermission OWNER_ONLY = new FsPermission("700");

    private final Path folder;
    private final Configuration hadoop;
    private final FileSystem files;

    Staging(Path folder, Configuration hadoop) {
        this.folder = folder;
        this.hadoop = hadoop;
        this.files = FileSystems.of(folder, hadoop);
    }

    private interface Content {
        void writeTo(OutputStream out) throws IOException;
    }

    Deployment upload(ApplicationSpec spec) throws IOException {
        // The code source would be the folder into which `yarn jar` has unpacked it.
        String jar = ClassUtil.findContainingJar(Staging.class);
        if (jar == null) {
            throw TenonException.usage("To run on YARN, Tenon must be started from tenon.jar, not from loose classes.");
        }
        files.mkdirs(folder, OWNER_ONLY);
        return new Deployment(
                uploadJar(java.nio.file.Path.of(jar)),
                describe(upload(Deployment.CONFIGURATION, withoutDefaults(hadoop)::writeXml)),
                spec.javaHome(),
                spec.access(),
                UserGroupInformation.getCurrentUser().getShortUserName(),
                TimeZone.getDefault().getID());
    }

    private Deployment.Upload uploadJar(java.nio.file.Path jar) throws IOException {
        JarCache cache = new JarCache(files, jar);
        Optional<FileStatus> cached = cache.find();
        return describe(
                cached.isPresent() ? cached.get() : cache.adopt(upload(Deployment.JAR, out -> Files.copy(jar, out))));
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
            if (Origins.isChosen(hadoop, setting.getKey())) {
                chosen.set(setting.getKey(), setting.getValue());
            }
        }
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
