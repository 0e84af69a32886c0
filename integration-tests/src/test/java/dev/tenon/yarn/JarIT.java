package dev.tenon.yarn;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.yarn.launch.Deployment;
import java.nio.file.Files;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.yarn.api.records.URL;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The jar is uploaded once, is trusted only in a folder that nobody else can write to, and works unpacked. */
class JarIT {
    @Test
    void laterRunsUseTheKeptJarUnlessItsFolderIsOpen() throws Exception {
        FileSystem files = FileSystem.get(Cluster.CONFIGURATION);
        Path folder = new Path(files.getHomeDirectory(), ".tenon/jars");
        files.delete(folder, true);
        files.mkdirs(folder, new FsPermission("700"));
        Path forgotten = new Path(folder, "tenon-1-2-3.jar");
        files.create(forgotten).close();
        files.setTimes(forgotten, 0, -1);

        URL first = jarOfARun();
        assertThat(files.listStatus(folder, file -> file.getName().endsWith(".jar")))
                .extracting(FileStatus::getPath)
                .containsExactly(first.toPath());
        long written = files.getFileStatus(first.toPath()).getModificationTime();
        assertThat(jarOfARun()).isEqualTo(first);
        assertThat(files.getFileStatus(first.toPath()).getModificationTime()).isEqualTo(written);

        files.setPermission(folder, new FsPermission("777"));
        try {
            assertThat(jarOfARun().getFile()).doesNotContain(".tenon");
        } finally {
            files.setPermission(folder, new FsPermission("700"));
        }
        Cluster.awaitNoContainers();
    }

    @Test
    void workersMapTheTarballsArchiveOfClasses(@TempDir java.nio.file.Path folder) throws Exception {
        java.nio.file.Path loaded = folder.resolve("loaded.log");
        Cluster.upload("/jar/numbers/f", "1\n2\n");
        String script = "SET tenon.container.java.opts=-Xlog:class+load:file=" + loaded + ";"
                + "CREATE EXTERNAL TABLE n (k BIGINT) LOCATION '/jar/numbers'; SELECT sum(k) FROM n";
        try (Run run = Run.installed(script).finish(0)) {
            assertThat(run.rows()).containsExactly("3");
        }
        assertThat(Files.readAllLines(loaded))
                .filteredOn(line -> line.contains(" dev.tenon.vector.Batch "))
                .singleElement()
                .asString()
                .endsWith("source: shared objects file");
    }

    @Test
    void theJarKnowsItsVersionWhenUnpacked() throws Exception {
        try (Run run = Run.unpacked("", "--version").finish(0)) {
            assertThat(run.rows()).singleElement().asString().matches("Tenon \\d+\\.\\d+\\.\\d+.*");
        }
    }

    private static URL jarOfARun() throws Exception {
        try (Client client = new Client()) {
            Client.finish(client.start("SELECT id FROM users LIMIT 0"));
            return Cluster.DAEMONS
                    .resourceManager()
                    .getRMContext()
                    .getRMApps()
                    .get(client.application())
                    .getApplicationSubmissionContext()
                    .getAMContainerSpec()
                    .getLocalResources()
                    .get(Deployment.JAR)
                    .getResource();
        }
    }
}
